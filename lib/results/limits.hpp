#pragma once

#include "results/result.hpp"

namespace initbench {

// 'latency_p99<=2s', or against a base run 'inits<=+10%'.
struct Limit {
  MetricRef metric;
  bool at_most;
  double value;  // for a relative limit, the change as a share
  bool relative;
  std::string text;

  // The worst seed of a peak or a maximum, otherwise the mean. Nothing if the run has no value for it.
  std::optional<double> judged_value(const Run& run) const;
  // What is wrong with the figure, if anything, whether or not the job works. A relative limit needs `base`.
  std::optional<std::string> breach_of_figure(const Run& run, const Run* base = nullptr) const;
  // It holds only for a job that works, and a figure that has a value.
  LimitCheck check(const Run& run, const Run* base = nullptr) const;
  // Rejects a limit on a step that the job does not have.
  void check_step(const Scenario& scenario) const;
};

Limit parse_limit(std::string_view text, bool may_be_relative);
// For the text in a result, which may be anything.
std::optional<Limit> limit_in(std::string_view text);

}  // namespace initbench
