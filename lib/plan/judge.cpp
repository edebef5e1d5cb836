#include "plan/judge.hpp"

#include <boost/math/distributions/poisson.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>

#include "plan/early_stop.hpp"
#include "study/findings.hpp"

namespace initbench {
namespace {

constexpr double most_chance_of_loss = 0.01;
constexpr double most_turned_away = 0.001;
constexpr double standard_errors = 2;
constexpr double most_excess = 1e12;
const std::string keeping_up = fmt::format("keeping up at {:.0f}% load or less", 100 * max_load);
constexpr const char* runner_limits = "the runner's own limits";

// A plan that holds only until the first burst is no plan.
MetricRef ceiling_for(MetricRef metric) {
  constexpr std::array<std::array<MetricRef, 2>, 4> pairs{{{"peak_worker_memory", "max_worker_memory"},
                                                           {"peak_gpu_memory", "max_gpu_memory"},
                                                           {"peak_connections", "max_connections"},
                                                           {"peak_copies", "max_copies"}}};
  for (const auto& [peak, ceiling] : pairs) {
    if (metric.of(nullptr) == peak) return ceiling.of(metric.step());
  }
  return metric;
}

bool is_ceiling(const Limit& limit) { return limit.metric->topic == Topic::ceiling; }
bool is_cost(const Limit& limit) { return limit.metric->topic == Topic::cost; }
bool is_latency(const Limit& limit) { return limit.at_most && limit.metric->topic == Topic::latency; }
bool is_deadline(const Limit& limit, const Job& job) {
  return limit.at_most && limit.metric == MetricRef("makespan") && job.traffic.is_batch();
}
bool is_estimated(const Limit& limit, const Job& job) {
  return is_deadline(limit, job) || (is_latency(limit) && !job.traffic.is_batch());
}

bool is_eased_by_more(const Limit& limit) {
  const Topic topic = limit.metric->topic;
  return limit.at_most && (topic == Topic::latency || topic == Topic::delay || topic == Topic::pressure ||
                           limit.metric == MetricRef("waited_share"));
}

std::string bytes(double value) { return format_quantity(value, Unit::bytes); }
std::string seconds(double value) { return format_quantity(value, Unit::seconds); }
double times_over(double value, double bound) {
  return std::min(value / std::max(bound, 1e-12), most_excess);
}

// The figure can be no lower. Where times are random, half the messages may be much quicker than the mean.
double latency_floor(Model model, MetricRef metric) {
  if (model.bundling.open_time > 0) model.bundling.max_size = unlimited;
  for (Step& step : model.steps) {
    const bool may_be_quick = step.distribution != Distribution::fixed && metric == MetricRef("latency_p50");
    step.batch_nanos = step.message_nanos =
        may_be_quick ? 0 : std::min(step.message_nanos, step.call_nanos(step.batch_size));
  }
  return warm_message_seconds(model);
}

// The builds that hold up even the first message of a batch, and that its capacity does not count.
double first_build_seconds(const Job& job) {
  const Model& model = job.model;
  const auto is_for_each = [](const Step& step) { return step.scope == Scope::message; };
  const bool ahead = model.lifecycle.eager || model.lifecycle.provisioned > 0;
  return ahead || std::ranges::any_of(model.steps, is_for_each) ? 0 : lone_build_seconds(model);
}

// Of a batch, the share that must be done within the limit; 0 if it is no limit on a batch's time.
double share_due(const Limit& limit, const Job& job) {
  if (is_deadline(limit, job)) return 1;
  if (!is_latency(limit) || !job.traffic.is_batch()) return 0;
  return limit.metric == MetricRef("latency_p50") || limit.metric == MetricRef("latency_mean") ? 0.5 : 0.99;
}

std::string in_words(const Limit& limit, double judged) {
  const std::string value = format_quantity(judged, limit.metric->unit);
  if (limit.at_most && limit.metric == MetricRef("max_worker_memory"))
    return fmt::format("needs {} on a worker", value);
  if (limit.at_most && limit.metric == MetricRef("max_connections"))
    return fmt::format("could open {} connections", value);
  return fmt::format("{} {} {}", limit.metric->plain_label(),
                     limit.metric->plain_label().ends_with('s') ? "are" : "is", value);
}

void add_miss(const Limit& limit, const Run& run, std::vector<Miss>& misses) {
  const std::optional<std::string> breach = limit.breach_of_figure(run);
  if (!breach) return;
  const std::optional<double> value = limit.judged_value(run);
  if (!value) return misses.push_back({{limit.text, *breach}, 2, false});
  misses.push_back({{limit.text, in_words(limit, *value)},
                    limit.at_most ? times_over(*value, limit.value) : times_over(limit.value, *value),
                    is_eased_by_more(limit)});
}

void add_deadline_miss(const Limit& limit, const Job& job, double makespan, std::vector<Miss>& misses) {
  const double taken = job.scenario.number("runner.paid_start") + makespan;
  if (taken * deadline_margin <= limit.value * (1 + 1e-9)) return;
  misses.push_back({{limit.text, fmt::format("takes {} with the workers' start, and a tenth more must fit",
                                             seconds(taken))},
                    times_over(taken * deadline_margin, limit.value),
                    true});
}

void add_load_miss(double load, double most, std::vector<Miss>& misses) {
  if (load > most * (1 + 1e-9))
    misses.push_back({{keeping_up, fmt::format("too busy: {} load", format_quantity(load, Unit::share))},
                      load / most,
                      true});
}

// Batches grow to fit the load, so a job that has them is busy long before it is full. The search tries such
// a job on more traffic instead.
void add_load_and_loss_misses(const Job& job, const Run& run, double most_load, std::vector<Miss>& misses) {
  if (!job.traffic.is_batch() && !takes_batches(job.model))
    add_load_miss(busiest_load(run), most_load, misses);
  // A job of few bundles may lose none in ten seeds and still be likely to lose some.
  const Failures& failures = job.model.failures;
  const double lost_share = std::pow(failures.rate, failures.max_attempts);
  if (run.mean("abandoned_messages") == 0 && lost_share * run.mean("bundles") < most_chance_of_loss) return;
  misses.push_back({{"doing every message",
                     fmt::format("abandons messages: {} of them can be expected to run out of attempts",
                                 format_quantity(lost_share, Unit::share))},
                    2 + lost_share,
                    false});
}

// Erlang's loss formula, which holds for Poisson arrivals however the times of calls vary.
void add_turned_away_miss(const Job& job, double load, std::vector<Miss>& misses) {
  if (load <= 0 || !job.scenario.flag("runner.turns_away")) return;
  const Fleet& fleet = job.model.fleet;
  const double instances = static_cast<double>(fleet.workers) * fleet.processes * fleet.threads;
  const boost::math::poisson busy(load * instances);
  const double share = pdf(busy, instances) / cdf(busy, instances);
  if (share <= most_turned_away) return;
  misses.push_back({{"serving 99.9% of requests",
                     fmt::format("would throttle {} of requests", format_quantity(share, Unit::share))},
                    1 + share,
                    true});
}

void add_runner_misses(const Job& job, std::vector<Miss>& misses) {
  const Model& model = job.model;
  for (Refusal& refusal : refusals_of(job))
    misses.push_back({{runner_limits, std::move(refusal.text)},
                      std::min(refusal.excess, most_excess),
                      refusal.eased_by_provisioning});
  if (const double allowed = job.scenario.number("runner.max_bundle_time", INFINITY);
      std::isfinite(allowed)) {
    if (const double slowest = slowest_bundle_seconds(job.scenario); slowest > allowed) {
      misses.push_back({{runner_limits, fmt::format("a bundle could take {}, and the runner allows {}",
                                                    seconds(slowest), seconds(allowed))},
                        slowest / allowed,
                        false});
    }
  }
  for (std::size_t index = 0; index < model.steps.size(); ++index) {
    // The advised code has no lock round its calls.
    if (!model.is_short_of_callers(index)) continue;
    const double sharers = model.most_callers(index);
    const std::uint32_t served = model.steps[index].callers;
    misses.push_back(
        {{"the object's callers",
          fmt::format("would call one copy from {:.0f} threads, and it serves {}", sharers, served)},
         sharers / served,
         false});
  }
}

std::vector<Miss> worst_first(std::vector<Miss> misses) {
  std::ranges::stable_sort(misses, std::greater(), &Miss::excess);
  return misses;
}

}  // namespace

Miss miss_of(const RunTooLarge& error) { return {{"keeping up", error.what()}, most_excess, true}; }

bool takes_batches(const Model& model) {
  return std::ranges::any_of(model.steps, [](const Step& step) { return step.batch_size > 1; });
}

double busiest_load(const Run& run) { return std::max(run.mean("cpu_load"), run.mean("gpu_load")); }

Run ceilings_of(const Job& job) {
  Run run;
  const std::vector<double> values = job.measure({});
  const std::vector<MetricRef> metrics = job.metrics();
  for (std::size_t index = 0; index < metrics.size(); ++index) {
    if (metrics[index]->topic == Topic::ceiling) run.set(metrics[index], {values[index]});
  }
  return run;
}

Judge::Judge(std::vector<Limit> limits) : limits_(std::move(limits)) {
  for (Limit& limit : limits_) limit.metric = ceiling_for(limit.metric);
}

void Judge::allow_any_latency() { std::erase_if(limits_, is_latency); }

bool Judge::limits_latency() const { return std::ranges::any_of(limits_, is_latency); }

bool Judge::limits_job_ceiling() const {
  return std::ranges::any_of(
      limits_, [](const Limit& limit) { return is_ceiling(limit) && limit.metric->unit == Unit::count; });
}

bool Judge::needs_whole_run(const Job& job) const {
  return !std::ranges::all_of(limits_, [&](const Limit& limit) {
    return is_ceiling(limit) || is_cost(limit) || is_estimated(limit, job);
  });
}

double Judge::needed_rate(const Job& job) const {
  double rate = job.traffic.peak_rate() / most_load_;
  for (const Limit& limit : limits_) {
    const double share = share_due(limit, job);
    if (share == 0) continue;
    const double allowed = is_deadline(limit, job)
                               ? limit.value / deadline_margin - job.scenario.number("runner.paid_start")
                               : limit.value;
    const double left = allowed - first_build_seconds(job);
    // No fleet meets such a deadline, so the nearest miss is one that would without the start.
    rate = std::max(rate, share * job.traffic.messages() / (left > 0 ? left : std::max(1e-9, limit.value)));
  }
  return rate * (1 - 1e-9);
}

// A key goes round: a wait for a message, a bundle that is on time, and a commit. Messages that come at
// random find it early in a commit, and so are late, for the share of that round that it spends there.
double Judge::needed_keys(const Job& job) const {
  // A search may be a little lucky, so this leaves it the fleets that only just miss.
  constexpr double leeway = 0.8;
  constexpr double rarest_seen = 0.01;
  const Model& model = job.model;
  if (!model.keyed() || job.traffic.has_keys() || !job.traffic.is_random()) return 0;
  const double commit = model.bundling.commit_nanos / nanos_per_second;
  double keys = 0;
  for (const Limit& limit : limits_) {
    const std::optional<double> allowed = share_allowed_late(limit);
    if (!allowed) continue;
    const double slack = limit.value - latency_floor(model, limit.metric);
    if (slack < 0) continue;
    const double round = (commit - slack) / std::max(*allowed, rarest_seen);
    keys = std::max(keys, leeway * job.traffic.mean_rate() * (round - commit - limit.value));
  }
  return keys;
}

void Judge::add_ceiling_misses(const Job& job, std::vector<Miss>& misses) const {
  const Footprint most = ceiling_of(job.model).on_worker;
  if (const double room = job.memory_for_copies(); most.bytes > room * (1 + 1e-12)) {
    misses.push_back({{fmt::format("the machine's {} for copies", bytes(room)),
                       fmt::format("needs {} on a worker", bytes(most.bytes))},
                      times_over(most.bytes, room),
                      false});
  }
  if (most.gpu_bytes > 0 && outgrows_gpus(job)) {
    const double room = job.model.fleet.gpus * job.scenario.number("runner.gpu_memory");
    misses.push_back({{fmt::format("the GPU's {}", bytes(room)),
                       fmt::format("needs {} on a worker's GPUs", bytes(most.gpu_bytes))},
                      std::max(1.01, times_over(most.gpu_bytes, room)),
                      false});
  }
  if (std::ranges::none_of(limits_, is_ceiling)) return;
  const Run ceilings = ceilings_of(job);
  for (const Limit& limit : limits_) {
    if (is_ceiling(limit)) add_miss(limit, ceilings, misses);
  }
}

bool Judge::ceilings_fit(const Job& job) const {
  std::vector<Miss> misses;
  add_ceiling_misses(job, misses);
  return misses.empty();
}

std::vector<Miss> Judge::before_run(const Job& job) const {
  std::vector<Miss> misses;
  add_runner_misses(job, misses);
  add_ceiling_misses(job, misses);
  const double capacity = job.capacity();
  if (const double load = job.traffic.peak_rate() / capacity; load > 1) {
    misses.push_back({{keeping_up, cannot_keep_up(capacity)}, load / max_load, true});
  } else {
    add_load_miss(load, most_load_, misses);
    add_turned_away_miss(job, load, misses);
  }
  for (const Limit& limit : limits_) {
    if (is_deadline(limit, job))
      add_deadline_miss(limit, job, first_build_seconds(job) + job.traffic.messages() / capacity, misses);
    if (const double floor = is_latency(limit) ? latency_floor(job.model, limit.metric) : 0;
        floor > limit.value * (1 + 1e-9)) {
      misses.push_back(
          {{limit.text, "every message takes " + seconds(floor)}, times_over(floor, limit.value), false});
    } else if (const double share = is_latency(limit) ? share_due(limit, job) : 0; share > 0) {
      const double least = first_build_seconds(job) + share * job.traffic.messages() / capacity;
      if (least > limit.value * (1 + 1e-6))
        misses.push_back({{limit.text, fmt::format("{} is at least {}", limit.metric->label, seconds(least))},
                          times_over(least, limit.value),
                          true});
    }
  }
  return worst_first(std::move(misses));
}

std::vector<Miss> Judge::of_estimate(const Job& job, const Run& run, Closeness allowed) const {
  std::vector<Miss> misses;
  add_load_and_loss_misses(job, run, allowed.load * most_load_, misses);
  for (Limit limit : limits_) {
    if (is_deadline(limit, job)) {
      add_deadline_miss(limit, job, run.mean("makespan") / allowed.latency, misses);
    } else if (is_estimated(limit, job)) {
      limit.value *= allowed.latency;
      add_miss(limit, run, misses);
    }
  }
  return worst_first(std::move(misses));
}

std::vector<Miss> Judge::of_run(const Job& job, const Run& run) const {
  std::vector<Miss> misses;
  add_load_and_loss_misses(job, run, most_load_, misses);
  for (const Limit& limit : limits_) {
    if (is_ceiling(limit) || is_cost(limit)) continue;
    const std::size_t before = misses.size();
    if (is_deadline(limit, job)) add_deadline_miss(limit, job, run.mean("makespan"), misses);
    if (misses.size() == before) add_miss(limit, run, misses);
    if (misses.size() > before || !is_latency(limit) || limit.metric->judged != Judged::mean) continue;
    const auto& [mean, samples] = *run.figure(limit.metric);
    const double variance = samples.size() > 1 ? boost::math::statistics::sample_variance(samples) : 0;
    if (const double likely =
            mean + standard_errors * std::sqrt(variance / static_cast<double>(samples.size()));
        likely > limit.value * (1 + 1e-9))
      misses.push_back(
          {{limit.text, in_words(limit, mean) + ", which is too close to call"}, likely / limit.value, true});
  }
  // Whatever else makes a job fail, or puts it at risk from a burst.
  for (const auto& [code, text] : run.findings) {
    if (code == FindingCode("cannot_keep_up")) {
      misses.push_back({{keeping_up, text}, 1 / max_load, true});
    } else if (misses.empty() && (code->fatal || code == FindingCode("burst_memory"))) {
      misses.push_back({{"a job that works", text}, 2, false});
    }
  }
  return worst_first(std::move(misses));
}

std::vector<Miss> Judge::of_cost(const Run& run, bool only_known) const {
  std::vector<Miss> misses;
  for (const Limit& limit : limits_) {
    if (is_cost(limit) && (!only_known || run.figure(limit.metric))) add_miss(limit, run, misses);
  }
  return misses;
}

Closeness Judge::closeness(const Run& run) const {
  double most = 0;
  for (const Limit& limit : limits_) {
    if (is_latency(limit)) most = std::max(most, run.mean(limit.metric) / limit.value);
  }
  return {most, busiest_load(run) / most_load_};
}

}  // namespace initbench
