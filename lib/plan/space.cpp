#include "plan/space.hpp"

#include <set>

#include "scenario/resolve.hpp"
#include "study/build_model.hpp"

namespace initbench {
namespace {

constexpr double max_plan_vcpus = 20'000;

// Bounds the wait for a batch where no limit does.
constexpr double usual_latency_seconds = 2;

std::size_t index_of_strategy(std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(strategies, name, &Strategy::name) - strategies.begin());
}

// For a pipeline, whose combinations are many: of the strategies of one scope, the one that keeps its copy
// best.
void keep_best_of_each_scope(std::vector<std::size_t>& listed, bool serves_any_number) {
  const auto order = [&](std::size_t index) {
    const Strategy& strategy = strategies.at(index);
    const Scope fitting = serves_any_number ? Scope::process : Scope::pool;
    return std::tuple(strategy.scope != fitting, strategy.scope < Scope::instance,
                      strategy.races || strategy.built_at_launch || strategy.kept != Kept::by_process);
  };
  std::ranges::stable_sort(listed, {}, order);
  std::set<Scope> seen;
  std::erase_if(listed, [&](std::size_t index) { return !seen.insert(strategies.at(index).scope).second; });
}

}  // namespace

PlanSpace::PlanSpace(const Scenario& given, std::span<const Limit> limits)
    : given_(given),
      profile_(profile_for(given)),
      usual_(resolve(given, profile_)),
      own_process_(usual_.flag("runner.own_process")),
      layouts_(layouts_for(given)) {
  double latency = INFINITY;
  for (const Limit& limit : limits) {
    if (limit.at_most && limit.metric->topic == Topic::latency) latency = std::min(latency, limit.value);
  }
  for (const StepName name : usual_.steps()) {
    const auto batchings = batchings_for(name, std::isinf(latency) ? usual_latency_seconds : latency);
    drops_batches_ =
        drops_batches_ || batchings.front().first < usual_.number(KeyRef("work.batch_size").of(name));
    StepSpace& step = steps_.emplace_back(StepSpace{name, {}});
    for (const std::size_t strategy : strategies_for(name)) {
      std::vector<StepChoice>& choices = step.choices.emplace_back();
      for (const auto& [size, wait] : batchings)
        choices.push_back({strategy, usual_.number(KeyRef("work.copies").of(name)), size, wait});
    }
  }
}

std::vector<std::size_t> PlanSpace::strategies_for(StepName step) const {
  const auto number = [&](KeyRef key) { return usual_.number(key.of(step)); };
  if (given_.has(KeyRef("strategy").of(step))) return {usual_.choice(KeyRef("strategy").of(step))};
  // A profile that does not list its runner's strategies is taken to have them all, as Beam Python does.
  const Advice& advice =
      profile_.advice.code.empty() ? load_profile(own_job_profile).advice : profile_.advice;
  std::vector<std::size_t> listed;
  listed.reserve(advice.code.size());
  for (const auto& [name, code] : advice.code) listed.push_back(index_of_strategy(name));
  if (usual_.steps().size() > 1)
    keep_best_of_each_scope(listed, number("work.callers") + number("work.connections") == 0);
  return listed;
}

// Sizes and waits. The size that is given is the most that the step takes.
std::vector<std::pair<double, double>> PlanSpace::batchings_for(StepName step, double latency) const {
  const Advice& advice = profile_.advice;
  const double most = usual_.number(KeyRef("work.batch_size").of(step));
  const double wait = usual_.number(KeyRef("work.batch_wait").of(step));
  if (most == 1 || wait > 0) return {{most, wait}};
  if (!advice.code.empty() && !advice.uses("batched")) return {{1, 0}};
  std::vector<std::pair<double, double>> batchings{{most, 0}};
  const double each = usual_.number(KeyRef("work.message_time").of(step));
  if (usual_.has("runner.open_time") || usual_.number(KeyRef("work.batch_time").of(step)) > most * each)
    batchings.emplace_back(1, 0);
  if (given_.has(KeyRef("work.batch_wait").of(step)) || !advice.uses("batch_wait") || usual_.is_batch())
    return batchings;
  for (const auto& [size_share, latency_share] : {std::pair{1.0, 0.2}, {1.0, 0.5}, {0.5, 0.5}, {0.25, 0.5}}) {
    if (const double size = std::floor(most * size_share); size > 1)
      batchings.emplace_back(size, to_digits(latency * latency_share, 2));
  }
  return batchings;
}

Recipe PlanSpace::first_recipe() const {
  Recipe recipe;
  for (const StepSpace& step : steps_) recipe.push_back(step.choices.front().front());
  return recipe;
}

std::vector<std::size_t> PlanSpace::free_pools(const Recipe& recipe) const {
  std::vector<std::size_t> pools;
  for (std::size_t step = 0; step < recipe.size(); ++step) {
    if (strategies.at(recipe[step].strategy).scope == Scope::pool &&
        !sets(KeyRef("work.copies").of(steps_[step].name)))
      pools.push_back(step);
  }
  return pools;
}

std::vector<double> PlanSpace::thread_counts(const Layout& layout) const {
  if (!varies_threads()) return {layout.usual_threads};
  const double most = usual_.number("runner.max_threads");
  // More than the advice can set are there only if it may leave them unset.
  const double usual =
      profile_.advice.uses("capped_threads") ? layout.usual_threads : std::min(most, layout.usual_threads);
  if (own_process_) return {usual};
  std::set<double, std::greater<>> counts{usual};
  for (const double power : powers_up_to(most)) counts.insert(power);
  for (const StepSpace& step : steps_) {
    const double connections = usual_.number(KeyRef("work.connections").of(step.name));
    counts.insert(std::min(most, usual_.number(KeyRef("work.callers").of(step.name), connections)));
  }
  std::erase_if(counts, [&](double count) { return count < usual_.number("runner.min_threads"); });
  return counts.empty() ? std::vector{usual} : std::vector(counts.begin(), counts.end());
}

bool PlanSpace::may_autoscale() const {
  return profile_.advice.uses("autoscaled") && !given_.has("runner.workers") &&
         (usual_.has("trace") || usual_.has("stages"));
}

double PlanSpace::least_count() const {
  if (own_process_) return usual_.number("runner.provisioned");
  return given_.has("runner.workers") ? usual_.number("runner.workers")
                                      : usual_.number("runner.min_workers", 1);
}

double PlanSpace::most_count(const SetUp& set_up, double needed) const {
  if (own_process_) {
    return given_.has("runner.provisioned") || !profile_.advice.uses("provisioned")
               ? least_count()
               : std::min(set_up.threads, usual_.number("runner.max_threads", set_up.threads));
  }
  if (given_.has("runner.workers")) return least_count();
  const double vcpus = set_up.layout->vcpus;
  const double slots =
      set_up.layout->processes * std::max({set_up.threads, usual_.number("runner.keys_per_process"),
                                           static_cast<double>(steps_.size())});
  const double possible =
      std::min({max_plan_vcpus / vcpus, max_job_threads / slots,
                usual_.number("runner.max_workers", KeyRef("runner.workers")->type.most)});
  return std::max(
      least_count(),
      std::floor(std::min(possible, std::max(needed * most_headroom, vcpus_always_tried / vcpus))));
}

void PlanSpace::apply(const SetUp& set_up, Scenario& scenario) const {
  for (std::size_t index = 0; index < steps_.size(); ++index) {
    const auto key = [&](KeyRef plain) { return plain.of(steps_[index].name); };
    const StepChoice& choice = set_up.steps[index];
    scenario.set(key("strategy"), std::string(strategies.at(choice.strategy).name));
    scenario.set(key("work.copies"), choice.copies);
    scenario.set(key("work.batch_wait"), choice.batch_wait);
    const double most = usual_.number(key("work.batch_size"));
    if (choice.batch_size == most) continue;
    scenario.set(key("work.batch_time"), call_seconds(scenario, steps_[index].name, choice.batch_size));
    scenario.set(key("work.batch_size"), choice.batch_size);
    if (const auto* code = std::get_if<UserCode>(&usual_.value(key("work.code")))) {
      UserCode of_lists = *code;
      of_lists.takes_list = true;
      scenario.set(key("work.code"), of_lists);
    }
  }
  scenario.set("runner.processes", set_up.layout->processes);
  scenario.set("runner.threads", set_up.threads);
  if (own_process_) return scenario.set("runner.provisioned", set_up.count);
  const auto& scaling = set_up.autoscaling;
  scenario.set("runner.workers", scaling ? scaling->first : set_up.count);
  scenario.set("runner.min_workers", scaling ? Value(scaling->least) : Null{});
  scenario.set("runner.max_workers", scaling ? Value(set_up.count) : Null{});
}

Preference PlanSpace::preference(const Trial& trial) const {
  const SetUp& set_up = trial.set_up;
  double batching = 0;
  double strategy = 0;
  for (std::size_t index = 0; index < steps_.size(); ++index) {
    const StepChoice& choice = set_up.steps[index];
    const auto& all = steps_[index].choices;
    const auto own =
        std::ranges::find(all, choice.strategy, [](const auto& each) { return each.front().strategy; });
    strategy += static_cast<double>(own - all.begin());
    batching += choice.batch_wait + (choice.batch_size < own->front().batch_size ? 1 : 0);
  }
  const double thread_change = std::abs(std::log(set_up.threads / set_up.layout->usual_threads));
  return {batching,
          thread_change > 0 ? 1.0 : 0.0,
          set_up.layout->processes < set_up.layout->vcpus ? 1.0 : 0.0,
          std::floor(cold_start_seconds(trial.job.model)),
          strategy,
          std::abs(std::log(set_up.layout->vcpus / usual_.number("runner.vcpus"))),
          thread_change,
          set_up.count};
}

}  // namespace initbench
