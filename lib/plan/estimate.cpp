#include "plan/estimate.hpp"

#include <cmath>

#include "plan/early_stop.hpp"
#include "plan/pacing.hpp"
#include "study/run_jobs.hpp"

namespace initbench {
namespace {

// An excerpt of more messages than this is run on fewer workers, if it can be.
constexpr double affordable_messages = 40'000;
// With fewer, they would even out each other's load much less than the whole fleet does.
constexpr double least_processes = 16;
constexpr double most_messages = 200'000;
constexpr double least_messages = 20'000;
constexpr double most_seeds = 4;
constexpr double batch_messages_for_thread = 200;
// A histogram counts in whole numbers, so a message counts as so many.
constexpr double fineness = 1000;

// A stream that no repeat of a run uses.
std::uint64_t search_seed(const Job& job, std::size_t index) { return derive_seed(job.seed_of(0), index); }

// Returns the share of the fleet that is left.
double thin_fleet(Scenario& scenario, const Job& whole, double messages) {
  const Model& model = whole.model;
  if (model.lifecycle.own_process || model.lifecycle.provisioned > 0 || model.bundling.keys > 0 ||
      whole.traffic.has_keys())
    return 1;
  const double all = model.fleet.workers;
  const auto enough = [&](double budget) { return all * budget / messages; };
  const double for_evening_out = std::min(least_processes / model.fleet.processes, enough(most_messages));
  const double workers = std::min(all, std::ceil(std::max(for_evening_out, enough(affordable_messages))));
  scenario.set("runner.workers", workers);
  scenario.set("scale", scenario.number("scale") * workers / all);
  return workers / all;
}

void add_weighted(Outcome& total, const Outcome& excerpt, double weight, double seconds) {
  const auto timed = [&](double Bill::*member) {
    return weight * (excerpt.bill.*member - excerpt.warmup_bill.*member);
  };
  for (const auto member : {&Bill::worker_seconds, &Bill::provisioned_busy_seconds, &Bill::bundles})
    total.bill.*member += timed(member);
  total.mean_busy_cores += weight * excerpt.mean_busy_cores * seconds;
  total.mean_busy_gpus += weight * excerpt.mean_busy_gpus * seconds;
}

bool replaces_lost_copies(const Outcome& outcome) {
  return outcome.inits[static_cast<std::size_t>(Cause::idle)] +
             outcome.inits[static_cast<std::size_t>(Cause::failure)] >
         0;
}

}  // namespace

bool Estimator::meets_cold_start(const Job& job, Period period) const {
  return period.warmup < seconds_to_settle(job) || (stretches_.empty() && !job.scenario.has("rate")) ||
         std::ranges::any_of(stretches_, &Stretch::just_woken);
}

std::vector<Estimator::Excerpt> Estimator::excerpts_for(const Job& job, Period period, Builds builds) const {
  const double timed = period.end - period.warmup;
  const Excerpt all{0, period.warmup, timed, std::nullopt, builds == Builds::free};
  const bool steady = job.scenario.has("rate");
  if (!steady && stretches_.empty()) return {all};

  const double rate = job.traffic.mean_rate();
  const double settle = seconds_to_settle(job);
  const double fill =
      std::max(seconds_to_fill(job.model, rate), job.model.scaling.initial_threads > 0 ? settle : 0);
  const double enough = seconds_to_time(job.model, rate, Purpose::search);
  std::vector<Excerpt> excerpts;
  if (builds != Builds::free && period.warmup < settle) {
    if (settle + enough >= period.end) return {all};
    excerpts.push_back({0, period.warmup, settle - period.warmup, std::nullopt, false});
  }
  if (steady) {
    const bool real = builds == Builds::real;
    excerpts.push_back({0, real ? settle : fill, std::min(timed, enough), rate * timed, !real});
  }
  for (const Stretch& stretch : stretches_) {
    const bool real = builds == Builds::real || (builds != Builds::free && stretch.just_woken);
    const double warmup = std::min(stretch.from, real ? std::max(settle, stretch.earlier) : fill);
    const double seconds = std::max(stretch.seconds, seconds_to_time(job.model, INFINITY, Purpose::search));
    excerpts.push_back({stretch.from - warmup, warmup, std::min(seconds, period.end - stretch.from),
                        stretch.stands_for, !real});
  }
  // A job that loses mostly does so where it builds.
  std::ranges::stable_sort(excerpts, {}, &Excerpt::builds_are_free);
  return excerpts;
}

Job Estimator::job_for(const Job& whole, const Excerpt& excerpt) const {
  Scenario scenario = whole.scenario;
  cut_traffic(scenario, excerpt.from, excerpt.warmup + excerpt.seconds);
  scenario.set("warmup", excerpt.warmup);
  for (std::size_t index = 0; const StepName step : scenario.steps()) {
    if (!excerpt.builds_are_free || is_built_constantly(whole.model, whole.model.steps[index++])) continue;
    for (const KeyRef key : {KeyRef("work.init_time"), KeyRef("work.load_time")})
      scenario.set(key.of(step), 0.0);
  }
  const double messages = source_->traffic_of(scenario).messages();
  thin_fleet(scenario, whole, messages);
  return job_from(std::move(scenario), *source_);
}

// The start and the stragglers are simulated, and what lies between goes at the job's capacity.
Estimate Estimator::estimate_batch(const Job& job, const Execution& execution) const {
  Scenario scenario = job.scenario;
  const double messages = job.traffic.messages();
  const double share = thin_fleet(scenario, job, messages);
  const double threads = share * job.model.most_processes() * job.model.fleet.threads;
  const double taken = std::ceil(
      std::min(share * messages, std::max(affordable_messages, batch_messages_for_thread * threads)));
  scenario.set("messages", taken);
  scenario.set("scale", 1.0);
  const Outcome excerpt =
      simulate_job(job_from(std::move(scenario), *source_), search_seed(job, 0), execution);
  Estimate estimate;
  add_weighted(estimate.outcome, excerpt, messages / taken, 0);
  estimate.outcome.makespan = excerpt.makespan + std::max(0.0, messages - taken / share) / job.capacity();
  return estimate;
}

Estimate Estimator::estimate(const Job& job, Period period, Builds builds, std::span<const Limit> limits,
                             const Execution& execution) const {
  if (job.traffic.is_batch()) return estimate_batch(job, execution);
  const std::vector<Excerpt> excerpts = excerpts_for(job, period, builds);
  const double expected = job.scenario.has("rate") ? job.traffic.mean_rate() * (period.end - period.warmup)
                                                   : job.traffic.messages();
  Estimate estimate;
  estimate.builds_again = job.model.lifecycle.own_process;
  Histogram all;
  std::size_t runs = 0;
  for (const Excerpt& excerpt : excerpts) {
    Job own = job_for(job, excerpt);
    const double messages = own.traffic.messages() - own.traffic.messages_before(own.model.warmup);
    if (messages <= 0) continue;
    const double seeds =
        excerpts.size() > 1 ? 1 : std::clamp(std::round(least_messages / messages), 1.0, most_seeds);
    const double weight =
        excerpt.stands_for.value_or(messages * job.model.fleet.workers / own.model.fleet.workers) / messages /
        seeds;
    const auto times = static_cast<std::uint64_t>(std::ceil(fineness * weight));
    own.watch = [&](const Histogram& latencies, bool last) {
      stop_if_lost(limits, &all, latencies, times, fineness * expected);
      if (last) all.merge(latencies, times);
    };
    for (int seed = 0; seed < seeds; ++seed) {
      try {
        const Outcome outcome = simulate_job(own, search_seed(job, runs++), execution);
        // By the messages that really came, so that their chance leaves no mark on the load.
        const double luck = std::max(1.0, static_cast<double>(outcome.timed_messages)) / messages;
        add_weighted(estimate.outcome, outcome, weight / luck,
                     excerpt.seconds / (period.end - period.warmup));
        estimate.builds_again = estimate.builds_again || replaces_lost_copies(outcome);
      } catch (const TrialLost& lost) {
        return {*lost.so_far, true};
      }
    }
  }
  estimate.outcome.set_latencies(all);
  return estimate;
}

Run run_from(const Estimate& estimate, const Job& job, Period period) {
  Outcome outcome = estimate.outcome;
  if (!job.traffic.is_batch()) outcome.makespan = period.end;
  const double seconds = outcome.makespan - period.warmup;
  if (!job.model.lifecycle.own_process) outcome.bill.worker_seconds = job.model.fleet.workers * seconds;
  outcome.bill.provisioned_seconds =
      job.model.lifecycle.own_process ? job.model.lifecycle.provisioned * seconds : 0;
  outcome.bundles = static_cast<std::uint64_t>(outcome.bill.bundles);
  outcome.messages = 1;  // so that the makespan has a value
  Job timed = job;
  timed.model.warmup = to_nanos(period.warmup);
  timed.model.traffic_end = to_nanos(period.end);
  const std::vector<double> values = timed.measure(outcome);

  Run run;
  for (const Metric& metric : all_metrics) {
    const MetricRef ref = metric;
    const bool of_load = ref == MetricRef("cpu_load") || ref == MetricRef("gpu_load");
    const bool of_batch = ref == MetricRef("makespan") || ref == MetricRef("cost");
    const bool known = ref == MetricRef("bundles") ||
                       (job.traffic.is_batch() ? of_batch : of_load || ref == MetricRef("monthly_cost"));
    if (metric.topic == Topic::latency || (known && !estimate.stopped_early))
      run.set(ref, {values[ref.index()]});
  }
  return run;
}

}  // namespace initbench
