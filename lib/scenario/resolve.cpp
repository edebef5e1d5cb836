#include "scenario/resolve.hpp"

#include <algorithm>
#include <cmath>

#include "io/error.hpp"
#include "io/text.hpp"
#include "sim/strategy.hpp"

namespace initbench {
namespace {

const Scenario& initial_values() {
  static const Scenario initial = [] {
    Scenario scenario;
    for (const Key& key : all_keys)
      scenario.set(key, key.initial.empty() ? Null{} : parse_value(key, key.initial));
    return scenario;
  }();
  return initial;
}

// Whether it is a result's scenario. That of any release has these keys, of which a user would not type all.
bool is_complete(const Scenario& given) {
  constexpr std::array<KeyRef, 6> telltales{
      "trace_hash",         "runner.thread_interval", "runner.max_payload",
      "runner.max_threads", "runner.sweep_interval",  "runner.bundle_price"};
  return std::all_of(telltales.begin(), telltales.end(), [&](KeyRef key) { return given.gives(key); });
}

// Either of a machine's size and the count that goes with it sets the other.
void size_machine(Scenario& scenario, const Scenario& given) {
  const std::string per_vcpu = scenario.text("runner.per_vcpu");
  if (per_vcpu == "none") return scenario.set("runner.vcpus", scenario.number("runner.vcpus", 1));
  const Key& count = find_key("runner." + per_vcpu);
  const double processes = per_vcpu == "processes" ? 1 : scenario.number("runner.processes");
  const double cores_each = per_vcpu == "processes" ? scenario.number("runner.cores", 1) : 1;
  if (given.has("runner.vcpus") && !given.gives(count)) {
    const double each = scenario.number("runner.vcpus") / processes / cores_each;
    scenario.set(count, parse_value(count, exact_text(per_vcpu == "cores" ? each : std::ceil(each))));
  } else if (!scenario.has("runner.vcpus") || (given.gives(count) && !given.has("runner.vcpus"))) {
    scenario.set("runner.vcpus", scenario.number(count, 1) * processes * cores_each);
  }
}

// Nothing if none is named. A result's scenario has every value, and needs no catalogue.
std::optional<Machine> machine_for(const Scenario& given, const Profile& profile) {
  const std::string name = (given.gives("runner.machine") ? given : profile.values).text("runner.machine");
  if (name.empty()) return std::nullopt;
  std::optional<Machine> machine = find_machine(profile.machines, name);
  if (machine || is_complete(given)) return machine;
  std::vector<std::string> names;
  for (const Machine& each : list_machines(profile.machines)) names.push_back(each.name);
  reject("runner.machine: {} is not in the catalogue of {}; {}", quote(name), profile.name,
         suggest(name, names, names.empty() ? "it has none" : "`initbench profiles NAME` lists it"));
}

void fill_in(KeyRef key, Scenario& scenario) {
  if (scenario.has(key)) return;
  if (key.of(nullptr) == KeyRef("work.cpu_fraction"))
    return scenario.set(key, 1 - scenario.number(KeyRef("work.gpu_fraction").of(key.step())));
  scenario.set(key, key->same_as.empty() ? initial_values().value(*key)
                                         : scenario.value(KeyRef(find_key(key->same_as)).of(key.step())));
}

bool any_step_has(KeyRef key, const Scenario& scenario) {
  const std::vector<StepName> steps = scenario.steps();
  return std::any_of(steps.begin(), steps.end(),
                     [&](StepName step) { return scenario.number(key.of(step)) > 0; });
}

bool has_effect(KeyRef key, const Scenario& scenario) {
  constexpr std::array<KeyRef, 4> only_for_plan{"runner.max_vcpus", "runner.min_threads",
                                                "runner.max_threads", "runner.fewer_processes"};
  if (std::ranges::count(only_for_plan, key) > 0) return false;
  if (key == KeyRef("runner.max_payload")) {
    return std::ranges::any_of(scenario.steps(),
                               [&](StepName step) { return strategy_of(scenario, step).built_at_launch; });
  }
  if (key == KeyRef("runner.memory_per_vcpu") || key == KeyRef("runner.memory_overhead"))
    return any_step_has("work.object_size", scenario);
  if (key == KeyRef("runner.commit_time") || key == KeyRef("runner.commit_jitter") ||
      key == KeyRef("runner.keys_per_process")) {
    const bool profile_keys = scenario.has("runner.keys_per_process") && !scenario.has("runner.bundle_size");
    return profile_keys || (scenario.has("runner.keys") && key != KeyRef("runner.keys_per_process"));
  }
  if (key->type.kind == Kind::flag && !scenario.flag(key)) return false;
  return key->needs.empty() || scenario.number(find_key(key->needs)) > 0;
}

}  // namespace

const Profile& profile_for(const Scenario& given) {
  if (given.has("profile")) {
    // A result's scenario must still run when its profile's file has gone.
    const bool needs_nothing = !is_profile_name(given.text("profile")) && is_complete(given);
    return load_profile(needs_nothing ? "plain" : given.text("profile"));
  }
  const std::vector<KeyRef> keys = given.keys();
  const bool gives_work = std::any_of(keys.begin(), keys.end(), [](KeyRef key) { return is_work_key(*key); });
  const bool own_job =
      gives_work || given.lists_steps() || given.has("trace") || given.is_batch() || given.has("stages");
  return load_profile(own_job ? own_job_profile : article_profile);
}

Scenario resolve(const Scenario& given, const Profile& profile) {
  Scenario chosen;
  if (const std::optional<Machine> machine = machine_for(given, profile)) chosen = machine->values;
  chosen.overlay(given);
  Scenario scenario = profile.values;
  // A profile's changes to steps, as from a fit, are for a job that has those steps.
  const Scenario changes = scenario.lists_steps() ? Scenario() : scenario;
  for (const KeyRef key : changes.keys()) {
    if (key.step() != nullptr) scenario.forget(key);
  }
  scenario.overlay(chosen);
  const std::vector<StepName> steps = scenario.steps();
  for (const KeyRef key : changes.keys()) {
    const bool listed = key.step() != nullptr && std::count(steps.begin(), steps.end(), key.step()) > 0;
    if (listed && !scenario.gives(key)) scenario.set(key, changes.value(key));
  }
  for (const KeyRef key : given.keys()) {
    if (key.step() != nullptr && !scenario.lists_steps())
      reject("{}: {}", key.name(), no_such_step(key.step(), scenario));
  }
  for (const Key& key : all_keys) {
    if (!is_step_key(key)) fill_in(key, scenario);
    for (const StepName step : is_step_key(key) ? std::span(steps) : std::span<const StepName>())
      fill_in(KeyRef(key).of(step), scenario);
  }
  if (!given.has("profile")) scenario.set("profile", profile.name);
  size_machine(scenario, chosen);
  return scenario;
}

std::vector<KeyRef> assumed_keys(const Scenario& given, const Scenario& resolved, const Profile& profile) {
  const std::optional<Machine> machine = machine_for(given, profile);
  std::vector<KeyRef> keys = resolved.keys();
  std::erase_if(keys, [&](KeyRef key) {
    const bool of_machine = machine && machine->values.gives(key) && key != KeyRef("runner.vcpus");
    const bool assumed = of_machine
                             ? machine->family->source.basis == "assumed"
                             : profile.assumes(key) && resolved.value(key) == profile.values.value(key);
    return given.gives(key) || !assumed || !has_effect(key, resolved);
  });
  return keys;
}

double call_seconds(const Scenario& resolved, StepName step, double messages) {
  const double one = resolved.number(KeyRef("work.message_time").of(step));
  const double most = resolved.number(KeyRef("work.batch_size").of(step), 1);
  return most == 1 ? one
                   : std::lerp(one, resolved.number(KeyRef("work.batch_time").of(step), most * one),
                               (messages - 1) / (most - 1));
}

Scenario departures_from_profile(const Scenario& resolved) {
  Scenario given;
  // A profile file is not at hand where a result is read.
  const std::string name = resolved.text("profile");
  given.set("profile", is_built_in_profile(name) ? name : "plain");
  if (resolved.lists_steps()) given.list_steps(resolved.steps());
  const Profile& profile = profile_for(given);
  std::vector<KeyRef> keys = resolved.keys();
  std::erase(keys, KeyRef("profile"));
  if (!find_machine(profile.machines, resolved.text("runner.machine")))
    std::erase(keys, KeyRef("runner.machine"));
  // In the table's order a key mostly comes before those that follow from it, but a later one may move an
  // earlier.
  Scenario so_far = resolve(given, profile);
  for (int pass = 0; pass < 2; ++pass) {
    for (const KeyRef key : keys) {
      if (so_far.value(key) == resolved.value(key)) continue;
      given.set(key, resolved.value(key));
      so_far = resolve(given, profile);
    }
  }
  return given;
}

}  // namespace initbench
