#include "plan/pacing.hpp"

#include <algorithm>
#include <cmath>

namespace initbench {
namespace {

constexpr double least_warmup = 10;
// For a runner that adds threads one by one, under traffic that does not say how many it will need.
constexpr double usual_ramp = 60;

struct Amounts {
  double messages;  // enough for a 99th percentile
  double seconds;
  double cycles;
  double triggers;
  double affordable_messages;
};
constexpr std::array<Amounts, 2> amounts{{{20'000, 0, 20, 4, 100'000}, {100'000, 30, 100, 24, 2'000'000}}};

double trigger_of(const Model& model) { return to_seconds(model.bundling.batch_interval); }
double cycle_of(const Model& model) { return bundle_cycle_seconds(model) - trigger_of(model); }

// Long cycles at a high rate have so many messages that two of them tell enough.
double cycles_for_search(const Model& model, double cycles, double rate) {
  return std::min(cycles * cycle_of(model),
                  std::max({2 * cycle_of(model), least_warmup, amounts.front().affordable_messages / rate}));
}

// Part of a trigger would leave some of its waits out.
double in_whole_triggers(const Model& model, double seconds) {
  const double trigger = trigger_of(model);
  return trigger > 1 ? std::ceil(seconds / trigger - 1e-9) * trigger : std::ceil(seconds);
}

}  // namespace

double seconds_to_fill(const Model& model, double rate) {
  return in_whole_triggers(model, cycles_for_search(model, 10, rate) + 2 * trigger_of(model));
}

double seconds_to_settle(const Job& job) {
  const Model& model = job.model;
  const bool ramps = model.scaling.initial_threads > 0;
  // Where the rate varies, a slow starter's long warm-up would hide part of the traffic from the limits.
  // So every set-up gets the same: the time to recover from one build.
  if (!job.scenario.has("rate")) {
    double builds = 0;
    for (const Step& step : model.steps) builds += step.init_nanos / nanos_per_second;
    return std::ceil(least_warmup + trigger_of(model) + (ramps ? usual_ramp : 0) + builds / (1 - max_load) -
                     1e-9);
  }
  const double load = std::min(max_load, job.traffic.mean_rate() / job.capacity());
  // The backlog grows until there are threads enough, and takes as long again to clear.
  const double ramp = ramps ? 2 * load * model.fleet.threads * to_seconds(model.scaling.thread_interval) : 0;
  // That of the cold start clears at the rate that the job has to spare.
  return in_whole_triggers(model, std::max(least_warmup, seconds_to_fill(model, 0)) +
                                      1.25 * (cold_start_seconds(model) + ramp) / (1 - load));
}

double seconds_to_time(const Model& model, double rate, Purpose purpose) {
  const Amounts& least = amounts.at(static_cast<std::size_t>(purpose));
  const Amounts& fewest = amounts.front();
  const double affordable = least.affordable_messages / rate;
  const Lifecycle& lifecycle = model.lifecycle;
  // Instances that time out one by one go on being built, which shows only after a few timeouts.
  const double evictions = lifecycle.eviction == Eviction::instance && lifecycle.idle_timeout != never
                               ? 3 * to_seconds(lifecycle.idle_timeout)
                               : 0;
  const double needed =
      std::max({least.messages / rate, least.seconds,
                cycles_for_search(model, fewest.cycles, purpose == Purpose::search ? rate : 0),
                fewest.triggers * trigger_of(model)});
  const double wanted =
      std::max({least.cycles * cycle_of(model), least.triggers * trigger_of(model), evictions});
  return in_whole_triggers(model, std::min(key_types::year, std::max(needed, std::min(wanted, affordable))));
}

}  // namespace initbench
