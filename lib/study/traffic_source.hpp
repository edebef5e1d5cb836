#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "scenario/scenario.hpp"
#include "traffic/traffic.hpp"

namespace initbench {

// Makes the traffic that a scenario describes. Each file is read once, however many runs use it.
class TrafficSource {
 public:
  // `tell` is given a description of each file that is read.
  explicit TrafficSource(std::function<void(const std::string&)> tell = {}) : tell_(std::move(tell)) {}

  // Writes what it learns of a trace, its kind and hash, into `scenario`.
  Traffic traffic_of(Scenario& scenario);

 private:
  Traffic replay(Scenario& scenario);
  std::shared_ptr<const Trace> trace_of(const Scenario& scenario);

  std::function<void(const std::string&)> tell_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Trace>> traces_;
  std::map<std::tuple<const Trace*, Nanos, Nanos, double, bool>, Traffic> replays_;
};

// Leaves only `seconds` of a resolved scenario's traffic, from `from` on. Not for a batch.
void cut_traffic(Scenario& scenario, double from, double seconds);

Spelling spelling_of(const Scenario& scenario);

}  // namespace initbench
