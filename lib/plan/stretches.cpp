#include "plan/stretches.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace initbench {
namespace {

constexpr double most_bins = 200'000;
constexpr double window_messages = 8000;
constexpr double window_seconds = 10;
constexpr double quiet_seconds = 60;
// Traffic has woken if it is so many times what it just was, and chance does not explain it.
constexpr double waking_ratio = 4;
constexpr double by_chance = 20;

// The traffic, cut end to end.
std::vector<Stretch> windows_of(const Traffic& traffic, double warmup, double recovery) {
  const double span = to_seconds(traffic.span());
  const double width = std::ceil(span / most_bins);
  const std::vector<double> before = traffic.running_total(to_nanos(width));
  const std::size_t bins = before.size() - 1;
  const auto quiet = static_cast<std::size_t>(std::ceil(quiet_seconds / width));
  const auto wakes_at = [&](std::size_t bin) {
    if (bin < quiet) return false;
    const double earlier = before[bin] - before[bin - quiet];
    const double later = before[std::min(bins, bin + quiet)] - before[bin];
    return before[bin + 1] - before[bin] > waking_ratio * earlier / static_cast<double>(quiet) &&
           later > waking_ratio * earlier + (earlier < 1 ? 0 : by_chance);
  };

  std::vector<Stretch> windows;
  double earlier = warmup;
  for (auto bin = static_cast<std::size_t>(warmup / width); bin < bins;) {
    Stretch window{static_cast<double>(bin) * width, 0, 0, false, earlier};
    for (double least = window_seconds;
         bin < bins && (window.stands_for < window_messages || window.seconds < least); ++bin) {
      if (wakes_at(bin)) {
        if (!window.just_woken) least = std::max(least, window.seconds + recovery);
        window.just_woken = true;
      }
      window.stands_for += before[bin + 1] - before[bin];
      window.seconds = std::min(window.seconds + width, span - window.from);
    }
    earlier = window.seconds;
    if (window.stands_for > 0) windows.push_back(window);
  }
  return windows;
}

// Splits the windows by rate, at these shares of their messages. The middle one of each part stands for it,
// but the busiest stands for the first.
void add_representatives(std::vector<Stretch> windows, std::initializer_list<double> cuts,
                         std::vector<Stretch>& chosen) {
  std::ranges::stable_sort(windows, std::greater(),
                           [](const Stretch& each) { return each.stands_for / each.seconds; });
  double total = 0;
  for (const Stretch& window : windows) total += window.stands_for;
  double taken = 0;
  auto next = windows.begin();
  for (const double cut : cuts) {
    const auto first = next;
    const double before = taken;
    for (; next != windows.end() && taken < cut * total; ++next) taken += next->stands_for;
    if (first == next) continue;
    chosen.push_back(first == windows.begin() ? *first : first[(next - first) / 2]);
    chosen.back().stands_for = taken - before;
  }
}

}  // namespace

std::vector<Stretch> stretches_of(const Traffic& traffic, double warmup, double recovery) {
  std::vector<Stretch> calm;
  std::vector<Stretch> woken;
  for (const Stretch& window : windows_of(traffic, warmup, recovery))
    (window.just_woken ? woken : calm).push_back(window);
  std::vector<Stretch> chosen;
  add_representatives(std::move(calm), {0.005, 0.05, 0.2, 0.5, 1}, chosen);
  add_representatives(std::move(woken), {0.05, 0.4, 1}, chosen);
  return chosen;
}

}  // namespace initbench
