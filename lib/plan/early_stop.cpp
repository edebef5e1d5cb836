#include "plan/early_stop.hpp"

namespace initbench {

void stop_if_lost(std::span<const Limit> limits, const Histogram* earlier, const Histogram& latest,
                  std::uint64_t times, double expected) {
  struct Allowance {
    MetricRef metric;
    double share;
  };
  constexpr std::array<Allowance, 3> shares_allowed_late{
      {{"latency_p50", 0.5}, {"latency_p99", 0.01}, {"latency_max", 0}}};
  // The messages that come may be more than expected.
  constexpr double leeway = 1.1;
  for (const Limit& limit : limits) {
    for (const auto& [metric, share] : shares_allowed_late) {
      if (limit.metric != metric || !limit.at_most || limit.value > key_types::year) continue;
      const Nanos bound = to_nanos(limit.value);
      const std::uint64_t late =
          times * latest.count_over(bound) + (earlier != nullptr ? earlier->count_over(bound) : 0);
      if (static_cast<double>(late) <= leeway * share * expected) continue;
      Histogram all = earlier != nullptr ? *earlier : Histogram();
      all.merge(latest, times);
      Outcome so_far;
      so_far.set_latencies(all);
      if (static_cast<double>(late) > share * static_cast<double>(so_far.timed_messages))
        throw TrialLost(so_far);
    }
  }
}

}  // namespace initbench
