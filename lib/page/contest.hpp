// Runs that a reader could choose between. A conclusion about one contest says nothing of another.
#pragma once

#include "report/run_tables.hpp"

namespace initbench {

// Delays within about this ratio are a tie.
inline constexpr double same_delay = 1.05;

struct Entry {
  const Run* run;
  std::string label;  // what was chosen in it
};

struct Contest {
  std::string setting;  // the job, the traffic and the work that its runs share; empty if it is the only one
  std::vector<Entry> entries;  // the best first

  // Null unless the best works, and meets its limits.
  const Entry* winner() const { return entries.front().run->passes() ? entries.data() : nullptr; }
  // Among all the runs.
  std::string name_of(const Entry& entry) const;
};

// In the order of their settings, whatever the order of the runs. A plan is one contest.
std::vector<Contest> contests_in(const Result& result);

// Each with its name among them all. The best of each contest comes before any other.
std::vector<Entry> best_first(std::span<const Contest> contests);

// What a limit bounds, or else the 99th percentile, or a batch's makespan.
MetricRef delay_metric(const Run& run);
std::optional<double> limit_on(const Run& run, MetricRef metric);
bool includes_cold_start(const Run& run, MetricRef metric);
// As a limit would judge it.
double judged_figure(const Run& run, MetricRef metric);
// With the reason, or with any warning.
Cell verdict_in_full(const Run& run);

}  // namespace initbench
