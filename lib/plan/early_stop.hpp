// Stops a simulation once so many messages are late that a limit on latency must break.
#pragma once

#include <exception>

#include "results/limits.hpp"
#include "sim/histogram.hpp"

namespace initbench {

struct TrialLost : std::exception {
  explicit TrialLost(const Outcome& outcome) : so_far(std::make_shared<const Outcome>(outcome)) {}

  std::shared_ptr<const Outcome> so_far;  // only its latencies
};

// Nothing, unless it bounds a percentile of the latency.
std::optional<double> share_allowed_late(const Limit& limit);

// Throws TrialLost. The latencies are `earlier`, if that is not null, and `latest` counted `times` over;
// there will be `expected` in all.
void stop_if_lost(std::span<const Limit> limits, const Histogram* earlier, const Histogram& latest,
                  std::uint64_t times, double expected);

}  // namespace initbench
