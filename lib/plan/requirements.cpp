#include "plan/requirements.hpp"

#include "plan/early_stop.hpp"
#include "scenario/resolve.hpp"
#include "sim/invariant.hpp"
#include "study/build_model.hpp"
#include "study/run_jobs.hpp"

namespace initbench {
namespace {

constexpr double most_in_warmup = 0.75;
// Traffic of fewer messages is searched whole.
constexpr double short_traffic = 60'000;
// Unless the user gives their number, seeds are as many as have so many messages between them.
constexpr double messages_to_confirm = 4e6;
constexpr double most_seeds_to_confirm = 10;

Scenario completed(Scenario given) {
  if (!given.has("arrivals")) given.set("arrivals", std::string("poisson"));
  const Scenario usual = resolve(given, profile_for(given));
  if (given.is_batch() && !given.has("runner.paid_start") && !usual.flag("runner.own_process"))
    given.set("runner.paid_start", usual.number("runner.startup_delay"));
  return given;
}

// A rate that has no duration gets any for now.
Scenario resolved_of(const Scenario& given) {
  Scenario scenario = resolve(given, profile_for(given));
  if (given.has("rate") && !given.has("duration")) scenario.set("duration", given.number("warmup") + 1);
  return scenario;
}

// Without prices, the fewest vCPUs win.
Prices prices_for_ranking(const Scenario& scenario) {
  Prices prices = prices_of(scenario);
  if (!prices.any()) prices.worker_second = scenario.number("runner.vcpus");
  return prices;
}

// With full bundles, and no builds but those that never stop.
Bill least_bill(const Job& job) {
  const Model& model = job.model;
  const bool is_batch = job.traffic.is_batch();
  const double messages = is_batch ? job.traffic.messages() : job.traffic.mean_rate() * seconds_per_month;
  const double working = messages / job.capacity();
  const double seconds = is_batch ? job.scenario.number("runner.paid_start") + working : seconds_per_month;
  const double bundles = model.bundling.max_size == unlimited ? 0 : messages / model.bundling.max_size;
  if (!model.lifecycle.own_process)
    return {.worker_seconds = model.fleet.workers * std::max(seconds, 1e-9), .bundles = bundles};
  const double busy = std::max(working * model.fleet.threads, 1e-9);
  const double ready = model.lifecycle.provisioned * seconds;
  return {std::max(0.0, busy - ready), ready, std::min(busy, ready), bundles};
}

void set_machine(const SetUp& set_up, Scenario& resolved) {
  for (const auto& [key, value] : set_up.offer->values) {
    if (key != KeyRef("runner.processes") && key != KeyRef("runner.threads")) resolved.set(key, value);
  }
  if (set_up.offer->is_made_to_order())
    resolved.set("runner.memory_per_vcpu", set_up.memory / set_up.layout->vcpus);
}

}  // namespace

Requirements::Requirements(Scenario given, const std::vector<Limit>& limits, const PlanSpace& space,
                           TrafficSource& source)
    : given_(completed(std::move(given))),
      resolved_(resolved_of(given_)),
      judge_(limits),
      space_(&space),
      source_(&source),
      traffic_(source.traffic_of(resolved_)),
      estimator_({}, source) {
  if (traffic_.is_batch() && !given_.is_batch())
    reject("trace: its messages all come at one moment; plan them with --messages {:.0f}",
           traffic_.messages());
  if (!given_.has("rate") && !traffic_.is_batch()) pace_long_traffic();
}

void Requirements::pace_long_traffic() {
  const Layout& layout = space_->layouts().front();
  const Job any =
      sketch({space_->first_recipe(), &layout, space_->thread_counts(layout).front(), space_->least_count()})
          .job;
  if (!given_.has("warmup")) {
    const double warmup = period_of(any, Purpose::confirm).warmup;
    times_cold_start_ = traffic_.messages_before(to_nanos(warmup)) > most_in_warmup * traffic_.messages();
    given_.set("warmup", times_cold_start_ ? 0 : warmup);
  }
  if (traffic_.messages() > short_traffic)
    estimator_ = {stretches_of(traffic_, given_.number("warmup"), seconds_to_settle(any)), *source_};
}

Requirements Requirements::with(KeyRef key, double value) const {
  Requirements changed = *this;
  changed.given_.set(key, value);
  changed.resolved_ = resolved_of(changed.given_);
  return changed;
}

Requirements Requirements::without_latency_limits() const {
  Requirements changed = *this;
  changed.judge_.allow_any_latency();
  return changed;
}

Requirements Requirements::with_load(double most) const {
  Requirements changed = *this;
  changed.judge_.allow_load(most);
  return changed;
}

// Failing any that fits, the one that comes nearest.
void Requirements::choose_machine(SetUp& set_up, const Job& job) const {
  const Footprint most = ceiling_of(job.model).on_worker;
  const double held = most.bytes > 0 ? job.memory_to_hold(most.bytes) : 0;
  std::tuple<double, double, double> best{INFINITY, 0, 0};
  for (const Offer& offer : set_up.layout->offers) {
    const MemoryRange* range =
        offer.family != nullptr && offer.family->memory ? &*offer.family->memory : nullptr;
    const double wanted =
        range != nullptr ? range->round_up(held + range->spare * set_up.layout->processes) : held;
    const double memory = std::clamp(wanted, offer.least_memory, offer.most_memory);
    // A listed machine is the safer buy, so it wins a tie.
    const double price =
        offer.is_made_to_order()
            ? price_tie * (offer.second_price + offer.byte_price * (memory - offer.least_memory))
            : offer.second_price;
    const std::tuple merit{std::max(0.0, most.gpu_bytes - set_up.layout->gpus * offer.gpu_memory),
                           std::max(0.0, held - memory), price};
    if (merit >= best) continue;
    best = merit;
    set_up.offer = &offer;
    set_up.memory = memory;
  }
}

Trial Requirements::sketch(SetUp set_up) const {
  const bool has_machine = set_up.offer != nullptr;
  if (!has_machine) {
    set_up.offer = set_up.layout->offers.data();
    set_up.memory = set_up.offer->least_memory;
  }
  Scenario scenario = resolved_;
  space_->apply(set_up, scenario);
  set_machine(set_up, scenario);
  Model model = build_model(scenario, traffic_);
  Job job{std::move(scenario), {}, traffic_, std::move(model)};
  if (!has_machine) {
    choose_machine(set_up, job);
    set_machine(set_up, job.scenario);
  }
  const double price = prices_for_ranking(job.scenario).cost_of(least_bill(job));
  return {std::move(set_up), std::move(job), price, {}};
}

void Requirements::reprice(Trial& trial) const {
  const Model& model = trial.job.model;
  const bool is_batch = traffic_.is_batch();
  const bool metered = is_batch || model.lifecycle.own_process || model.autoscales() ||
                       resolved_.number("runner.bundle_price") > 0;
  if (const auto& cost = trial.run->figure(is_batch ? MetricRef("cost") : MetricRef("monthly_cost"));
      cost && metered)
    trial.price = cost->mean;
}

Period Requirements::period_of(const Job& job, Purpose purpose) const {
  if (traffic_.is_batch()) return {0, 0};
  const double span = to_seconds(traffic_.span());
  const double warmup = given_.number(
      "warmup", std::min(seconds_to_settle(job), picks_duration() ? key_types::year : span / 2));
  return {warmup,
          picks_duration() ? warmup + seconds_to_time(job.model, traffic_.mean_rate(), purpose) : span};
}

Estimate Requirements::estimate(const Job& job, Builds builds, double surge, bool stops_early,
                                const Execution& execution) const {
  const std::span<const Limit> limits = stops_early ? judge_.limits() : std::span<const Limit>();
  const Period period = period_of(job, Purpose::confirm);
  if (surge == 1) return estimator_.estimate(job, period, builds, limits, execution);
  Scenario busier = job.scenario;
  busier.set("scale", surge * busier.number("scale"));
  return estimator_.estimate(job_from(std::move(busier), *source_), period, builds, limits, execution);
}

Job Requirements::whole_job(const Trial& trial, Purpose purpose) const {
  const SetUp& set_up = trial.set_up;
  Scenario scenario = given_;
  // The line of a call's times may come from the profile.
  for (const StepName step : resolved_.steps()) {
    for (const KeyRef key : {KeyRef("work.message_time"), KeyRef("work.batch_time")})
      scenario.set(key.of(step), resolved_.value(key.of(step)));
  }
  space_->apply(set_up, scenario);
  if (const MachineFamily* family = set_up.offer->family) {
    scenario.set(
        "runner.machine",
        family->name_of(set_up.offer->size, family->memory ? family->memory->round_up(set_up.memory) : 0));
  } else {
    scenario.set("runner.vcpus", set_up.layout->vcpus);
  }
  const Period period = period_of(trial.job, purpose);
  if (!traffic_.is_batch()) scenario.set("warmup", period.warmup);
  if (picks_duration()) scenario.set("duration", period.end);
  const double messages = picks_duration() ? traffic_.mean_rate() * period.end : traffic_.messages();
  if (purpose == Purpose::search) {
    scenario.set("seed", static_cast<double>(derive_seed(trial.job.seed_of(0), 0) >> 12));
    scenario.set("repeat", 1.0);
  } else if (!given_.has("repeat")) {
    const double seeds = std::min(most_seeds_to_confirm, std::floor(messages_to_confirm / messages));
    scenario.set("repeat", std::max(1.0, seeds));
  }
  return prepare_job(scenario, *source_);
}

void Requirements::simulate(Trial& trial, Job whole, bool stops_early, const Execution& execution) const {
  // A seed that is so many times later than allowed answers for them all.
  constexpr std::size_t telling = 3;
  const double expected = whole.traffic.messages() * static_cast<double>(std::min(telling, whole.repeats()));
  if (stops_early)
    whole.watch = [&](const Histogram& latencies, bool) {
      stop_if_lost(judge_.limits(), nullptr, latencies, 1, expected);
    };
  trial.run.reset();
  try {
    trial.run = run_job(whole, execution);
    trial.misses = judge_.of_run(whole, *trial.run);
    reprice(trial);
  } catch (const TrialLost& lost) {
    trial.misses =
        judge_.of_estimate(whole, run_from({*lost.so_far, true}, whole, period_of(whole, Purpose::confirm)));
    if (trial.misses.empty())
      trial.misses.push_back({{"the limits on latency", "too many messages are late"}, 2, true});
  } catch (const RunTooLarge& error) {
    trial.misses = {miss_of(error)};
  }
}

}  // namespace initbench
