#include "plan/examiner.hpp"

#include <utility>

#include "sim/invariant.hpp"

namespace initbench {
namespace {

// A miss by more than this is not the chance in an estimate.
constexpr double near_miss = 1.2;
constexpr double most_tightening = 0.96;
// After so many missed confirmations, the price must rise by ever larger steps.
constexpr int patience = 3;
constexpr double price_step = 0.04;
// Larger workers behave much alike unless they differ by half.
constexpr double small_worker = 8;

constexpr std::size_t any_strategy = strategies.size();

std::vector<std::size_t> strategies_in(const Trial& trial) {
  std::vector<std::size_t> indices;
  indices.reserve(trial.set_up.steps.size());
  for (const StepChoice& step : trial.set_up.steps) indices.push_back(step.strategy);
  return indices;
}

Miss missed_on_all(double excess) {
  return {{"the limits", "set-ups like it miss a limit on all of the traffic"}, excess, true};
}

}  // namespace

Examiner::Sized Examiner::behaviour_of(const Trial& trial, Check check) {
  const SetUp& set_up = trial.set_up;
  const Layout& layout = *set_up.layout;
  const Model& model = trial.job.model;
  Behaviour behaviour{check, set_up.steps, set_up.threads, layout.vcpus, layout.processes, layout.gpus};
  const bool builds_are_free = check <= Check::surge;
  bool shares_worker = false;
  for (std::size_t index = 0; index < model.steps.size(); ++index) {
    const Step& step = model.steps[index];
    shares_worker =
        shares_worker || step.scope == Scope::worker || step.native_share() > 0 || step.gpu_fraction > 0;
    // Once it is built, a copy that nobody waits for is like any other.
    if (builds_are_free && step.scope <= Scope::process && !is_built_constantly(model, step))
      behaviour.steps[index].strategy = any_strategy;
  }
  if (model.lifecycle.own_process) return {behaviour, builds_are_free ? 0 : set_up.count};
  if (shares_worker) return {behaviour, set_up.count * layout.vcpus};
  behaviour.vcpus = std::min(model.fleet.cores, layout.vcpus / layout.processes);
  behaviour.processes = 0;
  return {behaviour, set_up.count * layout.processes * behaviour.vcpus};
}

Examiner::Behaviour Examiner::roughly(Behaviour behaviour) {
  if (behaviour.vcpus < small_worker) return behaviour;
  const auto rounded = [](double value) { return std::exp2(std::round(2 * std::log2(value)) / 2); };
  behaviour.vcpus = rounded(behaviour.vcpus);
  behaviour.processes = rounded(behaviour.processes);
  return behaviour;
}

bool Examiner::is_known_too_small(Trial& trial, const Sized& sized) const {
  const auto known = too_small_.find(roughly(sized.first));
  if (known == too_small_.end() || sized.second > known->second.first) return false;
  trial.run.reset();
  trial.misses = known->second.second;
  // A much smaller fleet may be far from holding, and must not pass for the nearest miss.
  if (const double tried = known->second.first; sized.second < tried)
    trial.misses.front().excess *=
        std::isinf(tried) ? near_miss : std::max(near_miss, tried / (sized.second + 1));
  return true;
}

// Set-ups come cheapest first, so a miss that more would not ease rules out the rest.
void Examiner::note_if_too_small(const Trial& trial, const Sized& sized) {
  if (!trial.misses.empty())
    too_small_[roughly(sized.first)] = {trial.wants_more() ? sized.second : INFINITY, trial.misses};
}

const Estimate* Examiner::pass(Trial& trial, Check check, Builds builds) {
  const Sized sized = behaviour_of(trial, check);
  if (is_known_too_small(trial, sized)) return nullptr;
  const Job& job = trial.job;
  auto known = estimates_.find(sized);
  try {
    if (known == estimates_.end()) {
      const double surge = check == Check::surge ? 1 / max_load : 1;
      known = estimates_.emplace(sized, requirements_.estimate(job, builds, surge, true, execution_)).first;
    }
    Run run = run_from(known->second, job, requirements_.period_of(job, Purpose::confirm));
    trial.misses = requirements_.judge().of_estimate(job, run, caution_.allowed);
    if (check == Check::surge) {
      for (Miss& miss : trial.misses) miss.text = "with a quarter more traffic, " + miss.text;
    } else {
      trial.run = std::move(run);
      requirements_.reprice(trial);
    }
  } catch (const RunTooLarge& error) {
    trial.misses = {miss_of(error)};
  }
  // Where instances are their own machines, the count helps only with builds.
  const bool count_helps = check > Check::surge || !job.model.lifecycle.own_process;
  for (Miss& miss : trial.misses) miss.eased_by_more = miss.eased_by_more && count_helps;
  note_if_too_small(trial, sized);
  return trial.misses.empty() ? &known->second : nullptr;
}

void Examiner::pass_whole_run(Trial& trial) {
  const Sized sized = behaviour_of(trial, Check::whole_run);
  if (is_known_too_small(trial, sized)) return;
  if (const auto known = std::ranges::find(whole_runs_, trial.set_up, &Trial::set_up);
      known != whole_runs_.end()) {
    trial = *known;
    return;
  }
  requirements_.simulate(trial, requirements_.whole_job(trial, Purpose::search), true, execution_);
  note_if_too_small(trial, sized);
  if (trial.holds()) whole_runs_.push_back(trial);
}

void Examiner::examine(Trial& trial) {
  const Judge& judge = requirements_.judge();
  trial.misses = judge.before_run(trial.job);
  if (trial.misses.empty() && trial.price < caution_.least_price) trial.misses = {missed_on_all(near_miss)};
  if (!trial.misses.empty()) return;
  for (const Check check : {Check::real_builds, Check::whole_run}) {
    if (is_known_too_small(trial, behaviour_of(trial, check))) return;
  }
  bool builds_again = true;
  if (!trial.job.traffic.is_batch()) {
    const Estimate* steady = pass(trial, Check::free_builds, Builds::free);
    if (steady == nullptr) return;
    const bool leans_on_batches = takes_batches(trial.job.model) && busiest_load(*trial.run) > max_load;
    if (leans_on_batches && judge.limits_latency() && pass(trial, Check::surge, Builds::free) == nullptr)
      return;
    builds_again = steady->builds_again || caution_.builds_matter;
  }
  if (judge.needs_whole_run(trial.job) || caution_.distrusted.contains(strategies_in(trial)))
    return pass_whole_run(trial);
  if (builds_again || requirements_.meets_cold_start(trial.job))
    pass(trial, Check::real_builds, builds_again ? Builds::real : Builds::real_where_needed);
}

void Examiner::reject(const Trial& estimated, double excess) {
  Trial missed = estimated;
  missed.misses = {missed_on_all(excess)};
  // Or each of many set-ups at one price would get its turn to be lucky.
  if (const int beyond = ++caution_.rejections - patience; beyond > 0)
    caution_.least_price = requirements_.sketch(estimated.set_up).price * (1 + price_step * beyond);
  note_if_too_small(missed, behaviour_of(missed, Check::whole_run));
  if (excess > near_miss) {
    if (std::exchange(caution_.builds_matter, true)) caution_.distrusted.insert(strategies_in(missed));
    return;
  }
  // Whatever was as close to a limit would most likely miss it too.
  const Closeness closeness = requirements_.judge().closeness(*estimated.run);
  for (const auto member : {&Closeness::latency, &Closeness::load}) {
    if (closeness.*member * excess * excess > most_tightening * caution_.allowed.*member)
      caution_.allowed.*member = std::clamp(
          closeness.*member / excess, most_tightening * caution_.allowed.*member, caution_.allowed.*member);
  }
  if (!missed.job.model.lifecycle.own_process)
    note_if_too_small(missed, behaviour_of(missed, missed.job.traffic.is_batch() ? Check::real_builds
                                                                                 : Check::free_builds));
}

Run Examiner::estimate_to_the_end(const Trial& trial) const {
  const Job& job = trial.job;
  Estimate estimate = requirements_.estimate(job, Builds::real_where_needed, 1, false, execution_);
  if (estimate.builds_again) estimate = requirements_.estimate(job, Builds::real, 1, false, execution_);
  return run_from(estimate, job, requirements_.period_of(job, Purpose::confirm));
}

}  // namespace initbench
