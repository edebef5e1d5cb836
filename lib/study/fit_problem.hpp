// The runs to explain and the keys to vary, as a function to minimise.
#pragma once

#include "study/fit.hpp"
#include "study/free_key.hpp"
#include "study/optimise.hpp"

namespace initbench {

// A metric that a fit tries to match.
struct Target {
  MetricRef metric;
  double tolerance;  // the relative error that counts as one unit of misfit
  double floor;      // added to both sides, so that 3 against 4 is a small miss

  double misfit(double predicted, double observed) const;
};

// Those that `run` has.
std::vector<Target> targets_of(const Run& run);

class FitProblem {
 public:
  // As a coordinate: the key keeps the value that it started with, even if that is null.
  static constexpr double at_start = -1;

  FitProblem(const FitRequest& request, TrafficSource& source, const Execution& execution);

  const std::vector<FreeKey>& free() const { return free_; }
  const std::vector<KeyRef>& measured() const { return measured_; }
  const Scenario& start_values() const { return start_; }
  Point start() const;

  // A long run is predicted from a short stretch of it, in proportion to how the two last compared.
  std::vector<Run> predict(const Point& point, std::span<const std::size_t> runs, double seeds) const;
  // Of every run, on all of its traffic.
  struct Confirmation {
    std::vector<Run> runs;
    bool as_predicted;
  };
  Confirmation confirm(const Point& point, double seeds);
  // The sum of squared misfits. Every point meets the same seeds, so the function is not random.
  Objective loss(std::vector<std::size_t> runs, double seeds) const;

 private:
  // What a short stretch's figures are multiplied by, for each of its run's targets.
  using Proportions = std::vector<double>;

  Job job_at(const Point& point, std::size_t run, double seeds, bool shortened) const;
  void shorten(Scenario& scenario, const Job& whole) const;

  const FitRequest& request_;
  TrafficSource& source_;
  const Execution& execution_;
  Scenario start_;
  std::vector<Scenario> scenarios_;
  std::vector<Job> wholes_;  // at the start
  std::vector<std::optional<Proportions>> proportions_;
  std::vector<FreeKey> free_;
  std::vector<KeyRef> measured_;
};

}  // namespace initbench
