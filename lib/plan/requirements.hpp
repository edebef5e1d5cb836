// The job that a plan is for: turns a set-up into a job to simulate, with its machine and its price.
#pragma once

#include "plan/estimate.hpp"
#include "plan/judge.hpp"
#include "plan/pacing.hpp"
#include "plan/space.hpp"

namespace initbench {

class Requirements {
 public:
  Requirements(Scenario given, const std::vector<Limit>& limits, const PlanSpace& space,
               TrafficSource& source);

  // With a value changed that has no bearing on the machines or the traffic.
  Requirements with(KeyRef key, double value) const;

  Requirements with_load(double most) const;
  Requirements without_latency_limits() const;

  const PlanSpace& space() const { return *space_; }
  const Judge& judge() const { return judge_; }
  const Traffic& traffic() const { return traffic_; }
  // Whether it has no warm-up, because one would hide most of the messages from the limits.
  bool times_cold_start() const { return times_cold_start_; }

  // Quick, for the search. It is on the cheapest machine that fits unless it has one, and is not yet judged.
  Trial sketch(SetUp set_up) const;
  Period period_of(const Job& job, Purpose purpose) const;
  // `surge` multiplies the traffic.
  Estimate estimate(const Job& job, Builds builds, double surge, bool stops_early,
                    const Execution& execution) const;
  bool meets_cold_start(const Job& job) const {
    return estimator_.meets_cold_start(job, period_of(job, Purpose::confirm));
  }

  // The job as `run` would have it. For the search it has one seed, which no other purpose uses.
  Job whole_job(const Trial& trial, Purpose purpose) const;
  // Gives the trial the run of that job, with its misses and its price.
  void simulate(Trial& trial, Job whole, bool stops_early, const Execution& execution) const;
  // Where the price depends on the run.
  void reprice(Trial& trial) const;

 private:
  bool picks_duration() const { return given_.has("rate") && !given_.has("duration"); }
  void choose_machine(SetUp& set_up, const Job& job) const;
  void pace_long_traffic();

  Scenario given_;
  Scenario resolved_;
  Judge judge_;
  const PlanSpace* space_;
  TrafficSource* source_;
  Traffic traffic_;
  Estimator estimator_;
  bool times_cold_start_ = false;
};

}  // namespace initbench
