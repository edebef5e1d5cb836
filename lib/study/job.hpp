#pragma once

#include "results/limits.hpp"
#include "scenario/profile.hpp"
#include "sim/simulate.hpp"
#include "study/traffic_source.hpp"

namespace initbench {

// A scenario that has been resolved and checked, and is ready to simulate.
struct Job {
  Scenario scenario;
  std::vector<KeyRef> assumed;
  Traffic traffic;
  Model model;
  std::vector<Limit> limits = {};  // for its run to record
  LatencyWatch watch = {};

  std::size_t repeats() const { return static_cast<std::size_t>(scenario.number("repeat")); }
  std::uint64_t seed_of(std::size_t repeat) const;
  // With the most workers that it may have.
  double capacity() const;
  double memory_for_copies() const;
  // The least memory that a worker must have, to have so much for copies.
  double memory_to_hold(double copies) const;
  // Whether so many messages must wait that the run cannot be simulated.
  bool outgrows_backlog() const { return traffic.least_peak_backlog(capacity()) > max_backlog; }

  double cores_on_worker() const;
  // Every metric of the job and of its steps, and their values in that order.
  std::vector<MetricRef> metrics() const;
  std::vector<double> measure(const Outcome& outcome) const;
};

// These take a resolved scenario.
Prices prices_of(const Scenario& scenario);
// What a worker has left for copies; infinite if the profile does not say.
double memory_for_copies(const Scenario& scenario);

Job prepare_job(const Scenario& given, TrafficSource& source);
// For a scenario that is already resolved, and whose assumed values do not matter.
Job job_from(Scenario resolved, TrafficSource& source);

}  // namespace initbench
