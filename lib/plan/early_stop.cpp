#include "plan/early_stop.hpp"

namespace initbench {

std::optional<double> share_allowed_late(const Limit& limit) {
  struct Allowance {
    MetricRef metric;
    double share;
  };
  constexpr std::array<Allowance, 3> shares{
      {{"latency_p50", 0.5}, {"latency_p99", 0.01}, {"latency_max", 0}}};
  for (const auto& [metric, share] : shares) {
    if (limit.metric == metric && limit.at_most && limit.value <= key_types::year) return share;
  }
  return std::nullopt;
}

void stop_if_lost(std::span<const Limit> limits, const Histogram* earlier, const Histogram& latest,
                  std::uint64_t times, double expected) {
  // The messages that come may be more than expected.
  constexpr double leeway = 1.1;
  for (const Limit& limit : limits) {
    const std::optional<double> share = share_allowed_late(limit);
    if (!share) continue;
    const Nanos bound = to_nanos(limit.value);
    const std::uint64_t late =
        times * latest.count_over(bound) + (earlier != nullptr ? earlier->count_over(bound) : 0);
    if (static_cast<double>(late) <= leeway * *share * expected) continue;
    Histogram all = earlier != nullptr ? *earlier : Histogram();
    all.merge(latest, times);
    Outcome so_far;
    so_far.set_latencies(all);
    if (static_cast<double>(late) > *share * static_cast<double>(so_far.timed_messages))
      throw TrialLost(so_far);
  }
}

}  // namespace initbench
