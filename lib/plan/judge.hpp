// Holds a job against the limits, and against what every plan requires.
#pragma once

#include "plan/pacing.hpp"
#include "plan/set_up.hpp"
#include "sim/invariant.hpp"

namespace initbench {

// A batch's deadline must leave this much to spare.
inline constexpr double deadline_margin = 1.1;

// Shares of what is allowed.
struct Closeness {
  double latency = 1;
  double load = 1;
};

class Judge {
 public:
  explicit Judge(std::vector<Limit> limits);

  void allow_load(double load) { most_load_ = load; }
  void allow_any_latency();

  // With ceilings in place of peaks.
  const std::vector<Limit>& limits() const { return limits_; }
  bool limits_latency() const;
  bool limits_job_ceiling() const;
  // Whether a limit is on something that an estimate does not tell.
  bool needs_whole_run(const Job& job) const;
  // The capacity without which the job cannot hold.
  double needed_rate(const Job& job) const;
  // The keys without which too many of its messages would be late for meeting a commit.
  double needed_keys(const Job& job) const;

  // The misses that need no simulation.
  std::vector<Miss> before_run(const Job& job) const;
  bool ceilings_fit(const Job& job) const;
  std::vector<Miss> of_estimate(const Job& job, const Run& run, Closeness allowed = {}) const;
  // With room for the chance that is left in a mean over its seeds.
  std::vector<Miss> of_run(const Job& job, const Run& run) const;
  // The search finds the least cost anyway, so these are for its answer. An estimate lacks some.
  std::vector<Miss> of_cost(const Run& run, bool only_known) const;
  Closeness closeness(const Run& run) const;

 private:
  void add_ceiling_misses(const Job& job, std::vector<Miss>& misses) const;

  std::vector<Limit> limits_;
  double most_load_ = max_load;
};

Miss miss_of(const RunTooLarge& error);
bool takes_batches(const Model& model);
double busiest_load(const Run& run);
// A run that has only the figures that follow from the scenario.
Run ceilings_of(const Job& job);

}  // namespace initbench
