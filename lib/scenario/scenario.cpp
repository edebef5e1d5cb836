#include "scenario/scenario.hpp"

#include <algorithm>
#include <set>

namespace initbench {
namespace {

bool only_echoes(KeyRef key, std::span<const Scenario* const> scenarios) {
  const auto always_equals = [&](KeyRef other) {
    return std::all_of(scenarios.begin(), scenarios.end(), [&](const Scenario* scenario) {
      return !scenario->gives(key) || scenario->value(key) == scenario->value(other);
    });
  };
  if (key == KeyRef("runner.vcpus")) return always_equals("runner.processes");
  return !key->same_as.empty() && always_equals(KeyRef(find_key(key->same_as)).of(key.step()));
}

}  // namespace

const Value* Scenario::find(KeyRef key) const {
  const Values* values = key.step() == nullptr ? &values_ : nullptr;
  for (const StepValues& step : steps_) values = step.name == key.step() ? &step.values : values;
  if (values == nullptr) return nullptr;
  const std::optional<Value>& value = (*values)[key.index()];
  return value ? &*value : nullptr;
}

std::optional<Value>& Scenario::slot(KeyRef key) {
  if (key.step() == nullptr) {
    if (!lists_steps_ || !is_step_key(*key)) return values_[key.index()];
    // With one step, there is no doubt which is meant.
    if (steps_.size() == 1) return steps_[0].values[key.index()];
    reject("{}: the job has steps, so say which, as in {}", key->name, key.of(steps_[0].name).name());
  }
  for (StepValues& step : steps_) {
    if (step.name == key.step()) return step.values[key.index()];
  }
  if (lists_steps_) reject("{}: {}", key.name(), no_such_step(key.step(), *this));
  return steps_.emplace_back(StepValues{key.step()}).values[key.index()];
}

const Value& Scenario::value(KeyRef key) const {
  static const Value null;
  const Value* found = find(key);
  return found != nullptr ? *found : null;
}

double Scenario::number(KeyRef key, double otherwise) const {
  const double* number = std::get_if<double>(&value(key));
  return number != nullptr ? *number : otherwise;
}

std::size_t Scenario::choice(KeyRef key) const {
  if (!has(key)) reject("{}: the scenario lacks it", key.name());
  const std::vector<std::string>& choices = choices_of(*key);
  return static_cast<std::size_t>(std::find(choices.begin(), choices.end(), text(key)) - choices.begin());
}

void Scenario::set(KeyRef key, Value value) { slot(key) = std::move(value); }

void Scenario::forget(KeyRef key) {
  if (gives(key)) slot(key).reset();
  if (lists_steps_) return;
  std::erase_if(steps_, [](const StepValues& step) { return step == StepValues{step.name}; });
}

void Scenario::set_once(KeyRef key, Value value) {
  if (slot(key)) reject("{}: repeated key; keep one", key.name());
  set(key, std::move(value));
}

void Scenario::list_steps(std::span<const StepName> names) {
  for (const Key& key : all_keys) {
    if (is_step_key(key)) forget(key);
  }
  steps_.clear();
  for (const StepName name : names) steps_.push_back({name});
  lists_steps_ = true;
}

std::vector<StepName> Scenario::steps() const {
  if (!lists_steps_) return {nullptr};
  std::vector<StepName> names;
  names.reserve(steps_.size());
  for (const StepValues& step : steps_) names.push_back(step.name);
  return names;
}

std::vector<KeyRef> Scenario::keys() const {
  std::vector<KeyRef> keys;
  keys.reserve(all_keys.size());
  const auto add = [&](const Values& values, StepName step) {
    for (const Key& key : all_keys) {
      if (values[KeyRef(key).index()]) keys.push_back(KeyRef(key).of(step));
    }
  };
  add(values_, nullptr);
  for (const StepValues& step : steps_) add(step.values, step.name);
  return keys;
}

void Scenario::overlay(const Scenario& later) {
  const auto in_later = [&](KeyRef source) { return later.has(source); };
  if (std::any_of(traffic_sources.begin(), traffic_sources.end(), in_later)) {
    // A rate's duration would otherwise cut a trace short.
    if (has("rate") && !later.has("rate")) forget("duration");
    for (const KeyRef source : traffic_sources) forget(source);
    forget("trace_hash");
  }
  if (later.gives("runner.keys")) forget("runner.keys_per_process");
  if (later.has("runner.keys_per_process")) forget("runner.keys");
  if (later.lists_steps_) list_steps(later.steps());
  for (const KeyRef key : later.keys()) set(key, later.value(key));
}

std::string name_of(StepName step) { return step != nullptr ? *step : "work"; }

const Strategy& strategy_of(const Scenario& scenario, StepName step) {
  return strategies.at(scenario.choice(KeyRef("strategy").of(step)));
}

std::string strategies_of(const Scenario& scenario) {
  std::vector<std::string> names;
  for (const StepName step : scenario.steps()) names.push_back(scenario.text(KeyRef("strategy").of(step)));
  return join(names, "+");
}

std::string no_such_step(StepName step, const Scenario& scenario) {
  std::vector<std::string> names;
  for (const StepName each : scenario.steps()) names.push_back(name_of(each));
  return fmt::format("no step is called {}; {}", quote(*step),
                     scenario.lists_steps() ? suggest(*step, names) : "the job has no list of steps");
}

std::vector<KeyRef> differing_keys(std::span<const Scenario* const> scenarios) {
  std::vector<KeyRef> keys(all_keys.begin(), all_keys.end());
  std::set<StepName> steps{nullptr};
  for (const Scenario* scenario : scenarios) {
    for (const StepName step : scenario->steps()) {
      if (!steps.insert(step).second) continue;
      for (const Key& key : all_keys) {
        if (is_step_key(key)) keys.push_back(KeyRef(key).of(step));
      }
    }
  }
  std::erase_if(keys, [&](KeyRef key) {
    const Value* first = nullptr;
    const bool differs = std::any_of(scenarios.begin(), scenarios.end(), [&](const Scenario* scenario) {
      if (!scenario->gives(key)) return false;
      if (first == nullptr) first = &scenario->value(key);
      return *first != scenario->value(key);
    });
    return !differs || only_echoes(key, scenarios);
  });
  return keys;
}

}  // namespace initbench
