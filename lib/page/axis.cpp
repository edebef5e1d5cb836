#include "page/axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace initbench {
namespace {

constexpr double most_steps = 4;
constexpr double widest_linear_ratio = 30;

// The least of 1, 2 and 5 times a power of ten that is at least `value`.
double round_step(double value) {
  const double power = std::pow(10, std::floor(std::log10(value)));
  for (const double digit : {1, 2, 5}) {
    if (digit * power >= value * (1 - 1e-9)) return digit * power;
  }
  return 10 * power;
}

std::string tick_label(double value, Unit unit) {
  if (value == 0) return "0";
  if (unit == Unit::seconds || unit == Unit::bytes) return format_quantity(value, unit);
  const char* sign = unit == Unit::dollars ? "$" : "";
  if (value >= 1e6) return fmt::format("{}{:g}M", sign, value / 1e6);
  return value >= 1e4 ? fmt::format("{}{:g}k", sign, value / 1e3) : fmt::format("{}{:g}", sign, value);
}

std::pair<double, double> positive_range(std::span<const double> values) {
  double least = INFINITY;
  double most = 0;
  for (const double value : values) {
    if (value > 0) least = std::min(least, value);
    most = std::max(most, value);
  }
  return most > 0 ? std::pair(least, most) : std::pair(1.0, 1.0);
}

}  // namespace

Axis Axis::linear(double most, Unit unit) {
  if (most <= 0) most = 1;
  const double step = std::max(unit == Unit::count ? 1 : 0.0, round_step(most / most_steps));
  const double steps = std::ceil(most / step - 1e-9);
  Axis axis(0, steps * step);
  for (int index = 0; index <= steps; ++index)
    axis.ticks_.push_back({index * step, tick_label(index * step, unit)});
  return axis;
}

Axis Axis::logarithmic(std::span<const double> values, Unit unit) {
  const auto [least, most] = positive_range(values);
  const int first = static_cast<int>(std::floor(std::log10(least) + 1e-9));
  const int last = std::max(first + 1, static_cast<int>(std::ceil(std::log10(most) - 1e-9)));
  const int stride = static_cast<int>(std::ceil((last - first) / (most_steps + 1)));
  Axis axis(std::pow(10, first), std::pow(10, last));
  for (int power = first; power <= last; power += stride)
    axis.ticks_.push_back({std::pow(10, power), tick_label(std::pow(10, power), unit)});
  return axis;
}

Axis Axis::fitting(std::span<const double> values, Unit unit) {
  const auto [least, most] = positive_range(values);
  return most > widest_linear_ratio * least ? logarithmic(values, unit) : linear(1.02 * most, unit);
}

Axis Axis::of_time(double seconds) {
  struct Measure {
    const char* name;
    double seconds;
  };
  constexpr std::array<Measure, 4> measures{{{"d", 86'400}, {"h", 3600}, {"min", 60}, {"s", 1}}};
  const auto* measure = std::find_if(measures.begin(), measures.end() - 1,
                                     [&](const Measure& each) { return seconds >= 3 * each.seconds; });
  const double step = round_step(seconds / measure->seconds / (most_steps + 1));
  Axis axis(0, seconds);
  for (int index = 0; index * step * measure->seconds <= seconds * (1 + 1e-9); ++index)
    axis.ticks_.push_back({index * step * measure->seconds,
                           index == 0 ? "0" : fmt::format("{:g} {}", index * step, measure->name)});
  return axis;
}

double Axis::share_of(double value) const {
  if (value <= least_) return 0;
  return std::min(1.0,
                  is_logarithmic() ? std::log(value / least_) / std::log(most_ / least_) : value / most_);
}

}  // namespace initbench
