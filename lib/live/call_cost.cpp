#include "live/call_cost.hpp"

#include <boost/math/statistics/univariate_statistics.hpp>

namespace initbench {
namespace {

namespace statistics = boost::math::statistics;

// Below this, helper threads cannot be told from noise.
constexpr double least_extra_threads = 1.15;
constexpr double least_seconds = 1e-9;

Round pooled(std::span<const Round> rounds) {
  Round all;
  for (const Round& round : rounds) all.times.insert(all.times.end(), round.times.begin(), round.times.end());
  for (const Round& round : rounds) {
    const double weight = static_cast<double>(round.times.size()) / static_cast<double>(all.times.size());
    for (const auto member : {&Taken::wall, &Taken::thread_cpu, &Taken::process_cpu})
      all.each.*member += weight * round.each.*member;
  }
  return all;
}

// The part of a call in which at least one core works for it.
double busy_seconds(const Taken& call, unsigned cores) {
  const bool caller_works = call.process_cpu < call.wall && call.thread_cpu * cores >= call.process_cpu;
  return std::max(least_seconds, caller_works ? call.thread_cpu : std::min(call.wall, call.process_cpu));
}

double spread_of(const Round& round) {
  const auto [mean, variance] = statistics::mean_and_sample_variance(
      round.times.size() > 1 ? round.times : std::vector<double>(2, round.times.at(0)));
  return std::sqrt(variance) / std::max(mean, least_seconds);
}

template <class Figure>
Ranged over(std::span<const Round> rounds, Figure figure) {
  std::vector<double> each;
  for (const Round& round : rounds) each.push_back(figure(round));
  return Ranged::among(figure(pooled(rounds)), each);
}

}  // namespace

Ranged Ranged::among(double value, std::span<const double> others) {
  Ranged figure{value, value, value};
  for (const double other : others)
    figure = {value, std::min(figure.low, other), std::max(figure.high, other)};
  return figure;
}

Ranged Ranged::median_of(std::vector<double> values) {
  const double median = statistics::median(values);
  return among(median, values);
}

CallCost cost_of(std::span<const Round> alone, std::span<const Round> loaded, unsigned cores) {
  const Taken usual = pooled(alone).each;
  const double busy = busy_seconds(usual, cores);
  // Under load a call also queues for the lock and the cores, which the simulation adds. So only the growth
  // of its CPU time is taken from there.
  const auto extra = [&](const Round& round) {
    return busy * std::max(0.0, round.each.process_cpu / std::max(usual.process_cpu, least_seconds) - 1);
  };
  const Ranged added = over(loaded, extra);
  const Ranged wall = over(alone, [](const Round& round) { return round.each.wall; });
  const auto cpu_fraction = [&](const Round& round) {
    return std::min(1.0, (busy_seconds(round.each, cores) + added.value) /
                             std::max(round.each.wall + added.value, least_seconds));
  };
  const auto cores_used = [&](const Round& round) {
    return std::max(1.0, round.each.process_cpu / busy_seconds(round.each, cores));
  };
  return {wall.value,
          {wall.value + added.value, wall.low, std::max(wall.value + added.high, wall.high + added.value)},
          over(alone, cpu_fraction),
          over(alone, spread_of),
          over(alone, cores_used)};
}

NativeWork native_work(const CallCost& cost, const std::vector<double>& under_lock, unsigned cores) {
  std::vector<double> fractions = under_lock;
  for (double& share : fractions) share = std::max(0.0, 1 - share * cost.cores_used.value);
  // A rival that is slow to get a core misses native time, and never invents any.
  const Ranged fraction = Ranged::among(*std::max_element(fractions.begin(), fractions.end()), fractions);
  const auto threads = [&](double cores_used) {
    if (cores_used < least_extra_threads) return 1.0;
    return std::min<double>(cores, 1 + (cores_used - 1) / std::max(fraction.value, least_seconds));
  };
  return {fraction,
          {threads(cost.cores_used.value), threads(cost.cores_used.low), threads(cost.cores_used.high)}};
}

}  // namespace initbench
