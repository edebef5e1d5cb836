#include "study/run_jobs.hpp"

#include <utility>

#include "sim/invariant.hpp"
#include "study/findings.hpp"

namespace initbench {
namespace {

constexpr std::size_t max_activities = 1'000'000;

// The engine asks for traffic all through a run, which makes this the place to watch it and to stop it.
class WatchedArrivals : public Arrivals {
 public:
  WatchedArrivals(std::unique_ptr<Arrivals> source, const Execution& execution)
      : source_(std::move(source)), execution_(execution) {}

  std::size_t fill(std::span<Nanos> times, std::span<std::uint32_t> keys) override {
    const std::size_t count = source_->fill(times, keys);
    unreported_ += count;
    // Threads share the counter, so they touch it seldom.
    if (unreported_ >= 1U << 16 || count < times.size()) execution_.report(std::exchange(unreported_, 0));
    return count;
  }
  bool has_keys() const override { return source_->has_keys(); }

 private:
  std::unique_ptr<Arrivals> source_;
  const Execution& execution_;
  std::uint64_t unreported_ = 0;
};

// Collects one job's seeds from any threads.
class RunInProgress {
 public:
  void simulate_seed(const Job& job, std::size_t repeat, const Execution& execution) {
    Outcome outcome = simulate_job(job, job.seed_of(repeat), execution);
    if (repeat == 0) run_.timeline = {to_seconds(outcome.slice_width), std::move(outcome.timeline)};
    seeds_[repeat] = job.measure(outcome);
    lags_[repeat] = outcome.lag;
    if (--seeds_left_ == 0) finish(job);
  }

  void expect(std::size_t repeats) {
    seeds_.resize(repeats);
    lags_.resize(repeats);
    seeds_left_ = repeats;
  }
  bool finished() const { return seeds_left_ == 0; }
  Run take() { return std::move(run_); }

 private:
  void finish(const Job& job) {
    run_.name = job.scenario.text("name");
    run_.scenario = job.scenario;
    run_.assumed = job.assumed;
    const std::vector<MetricRef> metrics = job.metrics();
    for (std::size_t index = 0; index < metrics.size(); ++index) {
      std::vector<double> samples;
      samples.reserve(seeds_.size());
      for (const std::vector<double>& seed : seeds_) samples.push_back(seed[index]);
      run_.set(metrics[index], std::move(samples));
    }
    seeds_ = {};
    run_.findings = findings_for(job, run_, std::exchange(lags_, {}));
    for (const Limit& limit : job.limits) run_.limits.push_back(limit.check(run_));
  }

  Run run_;
  std::vector<std::vector<double>> seeds_;
  std::vector<Lag> lags_;
  std::atomic<std::size_t> seeds_left_{0};
};

}  // namespace

Outcome simulate_job(const Job& job, std::uint64_t seed, const Execution& execution) {
  WatchedArrivals arrivals(job.traffic.open(seed), execution);
  return simulate(job.model, arrivals, seed, {.latencies = job.watch});
}

Result run_jobs(std::span<const Job> jobs, const Execution& execution) {
  std::vector<RunInProgress> runs(jobs.size());
  std::vector<std::size_t> first_task{0};
  bool needs_much_memory = false;
  for (const Job& job : jobs) {
    if (job.outgrows_backlog()) throw_backlog_too_large();
    needs_much_memory =
        needs_much_memory || job.traffic.least_peak_backlog(job.capacity()) > max_backlog / 4.0;
    first_task.push_back(first_task.back() + job.repeats());
    if (first_task.back() > max_simulations)
      reject("runs × repeat is over the limit of {}; lower one of them", max_simulations);
    runs[first_task.size() - 2].expect(job.repeats());
  }
  Result result;
  try {
    // A great backlog on every core at once could use up the machine's memory.
    (needs_much_memory ? execution.serial() : execution).for_each(first_task.back(), [&](std::size_t task) {
      const auto job = static_cast<std::size_t>(std::upper_bound(first_task.begin(), first_task.end(), task) -
                                                first_task.begin() - 1);
      runs[job].simulate_seed(jobs[job], task - first_task[job], execution);
    });
  } catch (const Interrupted&) {
    result.partial = true;
  }
  result.runs.reserve(runs.size());
  for (RunInProgress& run : runs) {
    if (run.finished()) result.runs.push_back(run.take());
  }
  return result;
}

std::vector<Run> run_all(std::span<const Job> jobs, const Execution& execution) {
  Result result = run_jobs(jobs, execution);
  if (result.partial) throw Interrupted();
  return std::move(result.runs);
}

Run run_job(const Job& job, const Execution& execution) {
  return std::move(run_all({&job, 1}, execution).front());
}

std::vector<Activity> record_activity(const Job& job) {
  std::vector<Activity> activities;
  const auto arrivals = job.traffic.open(job.seed_of(0));
  simulate(job.model, *arrivals, job.seed_of(0), {.activity = [&](const Activity& activity) {
             if (activities.size() == max_activities)
               reject("--events: the run has more than the limit of {} events; shorten it", max_activities);
             activities.push_back(activity);
           }});
  return activities;
}

}  // namespace initbench
