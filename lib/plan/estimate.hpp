// What a job would do on all of its traffic, from a little of it: a few stretches, on part of a large fleet.
#pragma once

#include "plan/stretches.hpp"
#include "study/execution.hpp"
#include "study/job.hpp"

namespace initbench {

// Free builds are the best that any strategy could do, and need no long warm-up.
enum class Builds : std::uint8_t { free, real_where_needed, real };

struct Estimate {
  Outcome outcome;             // latencies, load, bundles and the bill, after the warm-up
  bool stopped_early = false;  // so it has only latencies
  bool builds_again = false;   // objects went on being built, so their time matters everywhere
};

// When the timed traffic starts and ends, in seconds.
struct Period {
  double warmup;
  double end;
};

class Estimator {
 public:
  // `stretches` is empty for a steady rate, a batch, and traffic that is short enough to take whole.
  Estimator(std::vector<Stretch> stretches, TrafficSource& source)
      : stretches_(std::move(stretches)), source_(&source) {}

  // It stops once one of `limits` must break.
  Estimate estimate(const Job& job, Period period, Builds builds, std::span<const Limit> limits,
                    const Execution& execution) const;
  // Whether there is a time at which builds matter, even to a job that does not go on building.
  bool meets_cold_start(const Job& job, Period period) const;

 private:
  struct Excerpt {
    double from;  // of its own warm-up
    double warmup;
    double seconds;
    std::optional<double> stands_for;  // messages, if not just its own
    bool builds_are_free;
  };

  std::vector<Excerpt> excerpts_for(const Job& job, Period period, Builds builds) const;
  Job job_for(const Job& whole, const Excerpt& excerpt) const;
  Estimate estimate_batch(const Job& job, const Execution& execution) const;

  std::vector<Stretch> stretches_;
  TrafficSource* source_;
};

// The estimate's figures, for `job` or another that behaves as it does.
Run run_from(const Estimate& estimate, const Job& job, Period period);

}  // namespace initbench
