#include "sim/copies.hpp"

#include <memory>
#include <utility>

#include "sim/invariant.hpp"

namespace initbench {

Copies::Copies(const Model& model, const Program& program, std::vector<Instance>& instances, Ledger& ledger)
    : model_(model),
      program_(program),
      instances_(instances),
      ledger_(ledger),
      steps_(model.steps.size()),
      last_shared_(model.most_processes(), no_step),
      added_later_(model.scaling.max_workers, true) {
  std::fill_n(added_later_.begin(), model.fleet.workers, false);
  for (std::uint32_t index = 0; index < steps_.size(); ++index) {
    const Step& step = model.steps[index];
    if (step.scope > Scope::instance)
      steps_[index].sites.resize(step.scope == Scope::worker ? model.scaling.max_workers
                                                             : model.most_processes());
    steps_[index].histories.resize(model.most_processes());
    steps_[index].live_on_worker.resize(model.scaling.max_workers);
    if (!step.strategy.built_at_launch) continue;
    ledger_.count_inits(index, Cause::first_use, 1);
    ledger_.time_spent_building(index, step.init_nanos);
  }
}

void Copies::instance_created(InstanceId id) {
  for (StepCopies& step : steps_) {
    if (id == step.holds.size()) step.holds.emplace_back();
    std::construct_at(&step.holds[id]);
  }
}

Copies::Site& Copies::site_of(const Instance& instance, std::uint32_t step) {
  return steps_[step].sites[model_.steps[step].scope == Scope::worker ? instance.worker : instance.process];
}

std::uint32_t Copies::copies_at_site(std::uint32_t step) const {
  return model_.steps[step].strategy.has_copies() ? model_.steps[step].copies : 1;
}

Copies::Access Copies::acquire_shared(InstanceId id, std::uint32_t step) {
  Site& site = site_of(instances_[id], step);
  if (site.finished == copies_at_site(step)) {
    take_shared(id, step);
    return Access::ready;
  }
  if (site.begun > 0 && !model_.steps[step].strategy.races) {
    site.waiting.push_back(id);
    return Access::wait;
  }
  site.begun = 1;
  site.host = instances_[id].process;
  return begin_build(id, step);
}

[[gnu::flatten]] Copies::Access Copies::acquire_pooled(InstanceId id, std::uint32_t step) {
  Site& site = site_of(instances_[id], step);
  if (!site.free.empty()) {
    take_pooled(id, step, site.free.pop_back());
    return Access::ready;
  }
  if (site.begun == copies_at_site(step)) {
    site.waiting.push_back(id);
    return Access::wait;
  }
  ++site.begun;
  return begin_build(id, step);
}

void Copies::take_shared(InstanceId id, std::uint32_t step) {
  Instance& instance = instances_[id];
  Site& site = site_of(instance, step);
  hold_of(id, step).held = true;
  ++site.holders;
  instance.kept_ready_at = std::max(instance.kept_ready_at, site.ready_at);
  instance.ready_at = std::max(instance.ready_at, site.ready_at);
  // RunInference goes through Shared too, so it displaces another's object, but its own does not last.
  const Kept kept = model_.steps[step].strategy.kept;
  if (kept == Kept::by_process) return;
  const std::uint32_t displaced =
      std::exchange(last_shared_[instance.process], kept == Kept::by_instances ? no_step : step);
  if (displaced != no_step) free_if_unused(instance.process, displaced, Cause::idle);
}

void Copies::take_pooled(InstanceId id, std::uint32_t step, Nanos ready_at) {
  hold_of(id, step).ready_at = ready_at;
  instances_[id].ready_at = std::max(instances_[id].ready_at, ready_at);
}

[[gnu::flatten]] Copies::Access Copies::begin_build(InstanceId id, std::uint32_t index) {
  const Instance& instance = instances_[id];
  const Step& step = model_.steps[index];
  const std::uint32_t builds = step.scope == Scope::message ? instance.bundle.size : 1;
  if (!step.strategy.built_at_launch) ledger_.count_inits(index, cause_of_build(instance, index), builds);
  if (step.scope <= Scope::instance) ++hold_of(id, index).own_copies;
  const std::uint32_t on_worker = ++steps_[index].live_on_worker[instance.worker];
  ledger_.copy_added(index, model_.lifecycle.own_process ? hold_of(id, index).own_copies : on_worker);
  if (steps_.size() > 1) note_footprint(id);
  return Access::build;
}

// The steps' peaks need not come together.
[[gnu::noinline]] void Copies::note_footprint(InstanceId id) {
  Footprint on_machine;
  for (std::uint32_t step = 0; step < steps_.size(); ++step) {
    on_machine.add(model_.steps[step].one_copy, model_.lifecycle.own_process
                                                    ? hold_of(id, step).own_copies
                                                    : steps_[step].live_on_worker[instances_[id].worker]);
  }
  ledger_.footprint_grew(on_machine);
}

Cause Copies::cause_of_build(const Instance& instance, std::uint32_t step) {
  if (model_.steps[step].scope <= Scope::bundle) return Cause::every_bundle;
  History& history = steps_[step].histories[instance.process];
  for (const Cause cause : {Cause::failure, Cause::idle, Cause::every_bundle, Cause::new_worker}) {
    std::uint32_t& lost = history.copies_lost[static_cast<std::size_t>(cause)];
    if (lost > 0) {
      --lost;
      return cause;
    }
  }
  if (added_later_[instance.worker]) return Cause::new_worker;
  const bool first = !std::exchange(history.has_built, true);
  const bool planned =
      model_.lifecycle.eager || instance.provisioned || model_.steps[step].scope == Scope::worker;
  return first || planned ? Cause::first_use : Cause::concurrency;
}

[[gnu::flatten]] bool Copies::built(InstanceId id, std::uint32_t index, Nanos now) {
  Instance& instance = instances_[id];
  const Step& step = model_.steps[index];
  // Nobody waits for a build that takes no time.
  const Nanos ready_at = step.build_nanos() > 0 ? now : 0;
  instance.ready_at = std::max(instance.ready_at, ready_at);
  if (is_shared(step.scope)) return built_shared(id, index, ready_at);
  Hold& hold = hold_of(id, index);
  hold.ready_at = ready_at;
  if (step.scope == Scope::bundle || step.scope == Scope::instance) {
    if (hold.own_copies > 1) free_own_copy(id, index);
    hold.held = step.scope == Scope::instance;
    instance.kept_ready_at = instance.ready_at;
  }
  return false;
}

[[gnu::noinline]] bool Copies::built_shared(InstanceId id, std::uint32_t step, Nanos ready_at) {
  Site& site = site_of(instances_[id], step);
  if (site.finished == copies_at_site(step)) {
    free_copy(instances_[id].worker, step);  // a loser of the race overwrites the winner's copy
  } else if (++site.finished < copies_at_site(step)) {
    ++site.begun;
    begin_build(id, step);
    return true;
  } else {
    site.ready_at = ready_at;
  }
  take_shared(id, step);
  while (!site.waiting.empty()) {
    woken_.push_back(site.waiting.front());
    take_shared(site.waiting.pop_front(), step);
  }
  return false;
}

[[gnu::flatten]] void Copies::release(InstanceId id, std::uint32_t step) {
  if (model_.steps[step].scope == Scope::message) return free_own_copy(id, step);
  Site& site = site_of(instances_[id], step);
  const Nanos ready_at = hold_of(id, step).ready_at;
  if (site.waiting.empty()) return site.free.push_back(ready_at);
  const InstanceId next = site.waiting.pop_front();
  take_pooled(next, step, ready_at);
  woken_.push_back(next);
}

// Bundles take a worker's copies in turn, as RunInference's do.
bool Copies::enter(InstanceId id, std::uint32_t step) {
  Site& site = site_of(instances_[id], step);
  const std::uint32_t copy = hold_of(id, step).called_copy = site.next_copy;
  if (++site.next_copy == copies_at_site(step)) site.next_copy = 0;
  if (copy == site.callers.size()) site.callers.emplace_back();
  Callers& callers = site.callers[copy];
  const bool has_room = callers.active < model_.steps[step].callers;
  if (has_room) {
    ++callers.active;
  } else {
    callers.waiting.push_back(id);
  }
  return has_room;
}

void Copies::leave(InstanceId id, std::uint32_t step) {
  Callers& callers = site_of(instances_[id], step).callers[hold_of(id, step).called_copy];
  if (callers.waiting.empty()) {
    --callers.active;
  } else {
    woken_.push_back(callers.waiting.pop_front());
  }
}

void Copies::build_ahead(InstanceId id) {
  const Instance& instance = instances_[id];
  const Leg& leg = program_.legs[instance.leg];
  for (std::uint32_t index = leg.first_step; index < leg.end_step; ++index) {
    const Strategy& strategy = model_.steps[index].strategy;
    const bool set_up = strategy.scope == Scope::instance && strategy.asked == Asked::with_instance;
    const bool shared = is_shared(strategy.scope);
    // A worker that autoscaling adds may find a build under way, and then gets its copy with its first
    // bundle.
    const bool under_way = model_.steps[index].scope > Scope::instance &&
                           site_of(instance, index).begun > site_of(instance, index).finished;
    if (!(set_up || (shared && instance.provisioned)) || under_way || acquire(id, index) == Access::ready)
      continue;
    do {
      ledger_.time_spent_building(index, model_.steps[index].build_nanos());
    } while (built(id, index, 0));
  }
}

[[gnu::flatten]] void Copies::instance_dropped(InstanceId id, Cause cause) {
  const Instance& instance = instances_[id];
  for (std::uint32_t step = 0; step < steps_.size(); ++step) {
    const Hold& hold = hold_of(id, step);
    if (hold.own_copies > 0) {
      free_own_copy(id, step);
      ++steps_[step].histories[instance.process].copies_lost[static_cast<std::size_t>(cause)];
    } else if (hold.held) {
      --site_of(instance, step).holders;
      if (model_.steps[step].strategy.kept != Kept::by_process) free_if_unused(instance.process, step, cause);
    }
  }
}

[[gnu::noinline]] void Copies::free_if_unused(std::uint32_t process, std::uint32_t step, Cause cause) {
  Site& site = steps_[step].sites[process];
  if (site.holders == 0 && last_shared_[process] != step) free_site(site, process, step, cause);
}

void Copies::process_closed(std::uint32_t process, Cause cause) {
  last_shared_[process] = no_step;
  for (std::uint32_t step = 0; step < steps_.size(); ++step) {
    const Scope scope = model_.steps[step].scope;
    if (scope == Scope::process || scope == Scope::pool)
      free_site(steps_[step].sites[process], process, step, cause);
  }
}

void Copies::worker_emptied(std::uint32_t worker, Cause cause) {
  for (std::uint32_t step = 0; step < steps_.size(); ++step) {
    if (model_.steps[step].scope != Scope::worker) continue;
    Site& site = steps_[step].sites[worker];
    free_site(site, site.host, step, cause);
  }
}

void Copies::worker_stopped(std::uint32_t worker) {
  const std::uint32_t first = worker * model_.fleet.processes;
  worker_emptied(worker, Cause::new_worker);
  for (std::uint32_t process = first; process < first + model_.fleet.processes; ++process) {
    process_closed(process, Cause::new_worker);
    for (StepCopies& step : steps_) step.histories[process] = {};
  }
  for (const StepCopies& step : steps_)
    invariant(step.live_on_worker[worker] == 0, "a worker stopped with copies on it");
  added_later_[worker] = true;
}

void Copies::free_site(Site& site, std::uint32_t process, std::uint32_t step, Cause cause) {
  for (std::uint32_t copy = 0; copy < site.begun; ++copy) free_copy(process / model_.fleet.processes, step);
  steps_[step].histories[process].copies_lost[static_cast<std::size_t>(cause)] += site.begun;
  site = {};
}

void Copies::free_own_copy(InstanceId id, std::uint32_t step) {
  --hold_of(id, step).own_copies;
  free_copy(instances_[id].worker, step);
}

void Copies::free_copy(std::uint32_t worker, std::uint32_t step) {
  invariant(steps_[step].live_on_worker[worker]-- > 0, "a worker freed a copy that it did not hold");
  ledger_.copy_freed(step);
}

}  // namespace initbench
