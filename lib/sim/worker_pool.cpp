#include "sim/worker_pool.hpp"

#include <utility>

namespace initbench {

WorkerPool::WorkerPool(const Model& model, const Program& program, std::vector<Instance>& instances,
                       Copies& copies, Agenda& agenda, Ledger& ledger)
    : model_(model),
      program_(program),
      lifecycle_(model.lifecycle),
      instances_(instances),
      copies_(copies),
      agenda_(agenda),
      ledger_(ledger),
      processes_(model.most_processes()),
      caches_(program.legs.size() * processes_),
      instances_on_worker_(model.scaling.max_workers),
      loads_(processes_, processes_ > 1 ? model.fleet.threads : 0),
      evictions_(caches_.size()),
      most_threads_(model.fleet.threads),
      first_thread_limit_(model.scaling.initial_threads > 0 ? model.scaling.initial_threads : most_threads_),
      thread_limit_(first_thread_limit_),
      balances_(processes_ > 1 && (!model.keyed() || model.fleet.routing == Routing::least_loaded)) {
  for (Cache& cache : caches_) cache.unwatched = lifecycle_.idle_timeout != never;
  for (std::uint32_t process = 0; process < processes_; ++process)
    caches_[process].worker = process / model.fleet.processes;
  // Provisioned instances are spread over the processes that the job never gives up.
  const std::uint32_t lasting = model.scaling.min_workers * model.fleet.processes;
  for (std::uint32_t process = 0; process < lasting; ++process) {
    caches_[process].provisioned_missing = caches_[process].provisioned =
        lifecycle_.provisioned / lasting + (process < lifecycle_.provisioned % lasting ? 1 : 0);
  }
  resize(model.fleet.workers, 0);
}

InstanceId WorkerPool::create(std::uint8_t leg, std::uint32_t process, Nanos now) {
  if (unused_ids_.empty()) {
    unused_ids_.push_back(static_cast<InstanceId>(instances_.size()));
    instances_.emplace_back();
    agenda_.reserve(instances_.size());
  }
  const InstanceId id = unused_ids_.back();
  unused_ids_.pop_back();
  // Whatever else it has is written before it is read.
  Instance& instance = instances_[id];
  instance.kept_ready_at = instance.open_until = 0;
  instance.entry = program_.legs[leg].cold.data();
  instance.since = now;
  instance.process = process;
  instance.worker = caches_[process].worker;
  instance.leg = leg;
  // One that takes the place of a provisioned instance that failed starts cold.
  std::uint32_t& missing = caches_[index_of(leg, process)].provisioned_missing;
  instance.provisioned = missing > 0;
  if (instance.provisioned) --missing;
  ++instances_on_worker_[instance.worker];
  copies_.instance_created(id);
  ledger_.instance_created(now);
  return id;
}

void WorkerPool::create_ahead(std::uint32_t process, Nanos now) {
  for (std::size_t leg = 0; leg < program_.legs.size(); ++leg) {
    const std::uint32_t index = index_of(static_cast<std::uint32_t>(leg), process);
    Cache& cache = caches_[index];
    if (leg > 0 && caches_[process].provisioned > 0) cache.provisioned_missing = cache.provisioned = 1;
    const std::uint32_t wanted = !lifecycle_.eager ? cache.provisioned : leg == 0 ? most_threads_ : 1;
    while (cache.busy + cache.idle.size() + cache.provisioned_idle.size() < wanted) {
      const InstanceId id = create(static_cast<std::uint8_t>(leg), process, now);
      copies_.build_ahead(id);
      (instances_[id].provisioned ? cache.provisioned_idle : cache.idle).push_back(id);
    }
    if (cache.unwatched && !cache.idle.empty()) watch(index);
  }
}

[[gnu::flatten]] InstanceId WorkerPool::take_provisioned_or_new(std::uint8_t leg, std::uint32_t process,
                                                                Nanos now) {
  Deque<InstanceId>& provisioned = caches_[index_of(leg, process)].provisioned_idle;
  return provisioned.empty() ? create(leg, process, now) : provisioned.pop_back();
}

InstanceId WorkerPool::take_for_batch(std::uint8_t leg, std::uint32_t process, Nanos now) {
  Cache& cache = caches_[index_of(leg, process)];
  ++cache.busy;
  return cache.idle.empty() ? take_provisioned_or_new(leg, process, now) : take_idle(cache);
}

bool WorkerPool::give_back_from_batch(InstanceId id, Nanos now) {
  Instance& instance = instances_[id];
  Cache& cache = caches_[index_of(instance.leg, instance.process)];
  --cache.busy;
  return put_away(id, instance, instance.process, cache, now);
}

// Returns whether there is anything for eviction to watch.
[[gnu::flatten]] bool WorkerPool::put_away_specially(InstanceId id, Cache& cache, Nanos now) {
  if (instances_[id].provisioned) {
    cache.provisioned_idle.push_back(id);
    return false;
  }
  const bool active = is_active(instances_[id].process);
  if (active && lifecycle_.reuse != Reuse::none) {
    cache.idle.push_back(id);
    return true;
  }
  drop(id, lifecycle_.reuse == Reuse::none ? Cause::every_bundle : Cause::new_worker, now);
  return active && lifecycle_.eviction == Eviction::process;
}

void WorkerPool::discard(InstanceId id, Nanos now) {
  const std::uint32_t process = instances_[id].process;
  Cache& cache = caches_[process];
  --cache.busy;
  publish_load(process, cache);
  last_failure_ = now;
  if (instances_[id].provisioned) ++cache.provisioned_missing;
  drop(id, Cause::failure, now);
  if (lifecycle_.eviction != Eviction::process) return;
  cache.last_success = now;
  if (cache.unwatched) watch(process);
}

// The instance is already neither busy nor idle.
void WorkerPool::drop(InstanceId id, Cause cause, Nanos now) {
  const std::uint32_t worker = instances_[id].worker;
  copies_.instance_dropped(id, cause);
  ledger_.instance_dropped(now);
  unused_ids_.push_back(id);
  if (--instances_on_worker_[worker] == 0 && worker >= workers_) copies_.worker_stopped(worker);
}

void WorkerPool::drop_idle(std::uint32_t process, Cause cause, Nanos now) {
  for (std::uint32_t index = process; index < caches_.size(); index += processes_) {
    while (!caches_[index].idle.empty()) drop(caches_[index].idle.pop_front(), cause, now);
  }
}

void WorkerPool::close_process(std::uint32_t process, Nanos now) {
  for (std::uint32_t index = process; index < caches_.size(); index += processes_) {
    if (caches_[index].busy + caches_[index].provisioned > 0) return;
  }
  drop_idle(process, Cause::idle, now);
  copies_.process_closed(process, Cause::idle);
  const std::uint32_t worker = process / model_.fleet.processes;
  if (instances_on_worker_[worker] == 0) copies_.worker_emptied(worker, Cause::idle);
}

// When the cache's longest idle instance goes, or its process, if no bundle comes first.
Nanos WorkerPool::expiry(std::uint32_t index) const {
  const Cache& cache = caches_[index];
  const Nanos timeout = lifecycle_.idle_timeout;
  Nanos since = cache.idle.empty() ? 0 : instances_[cache.idle.front()].since;
  if (lifecycle_.eviction == Eviction::pool)
    return round_up(std::max(cache.last_success, since) + timeout + 1, timeout);
  if (lifecycle_.eviction == Eviction::process) {
    const std::uint32_t per_worker = model_.fleet.processes;
    for (std::uint32_t first = index % processes_ / per_worker * per_worker; first < caches_.size();
         first += processes_) {
      for (const Cache& other : std::span(caches_).subspan(first, per_worker))
        since = std::max(since, other.last_success);
    }
  }
  return lifecycle_.sweep_interval > 0 ? round_up(since + timeout, lifecycle_.sweep_interval)
                                       : since + timeout;
}

// Bundles only put an expiry off, so they leave the timer alone and evict() checks again.
void WorkerPool::watch(std::uint32_t index) {
  const bool anything_to_lose = !caches_[index].idle.empty() || lifecycle_.eviction == Eviction::process;
  set_eviction(index, anything_to_lose ? expiry(index) : never);
}

void WorkerPool::set_eviction(std::uint32_t index, Nanos time) {
  caches_[index].unwatched = time == never;
  evictions_.set(index, static_cast<WideEntry>(time) << 64 | index);
}

void WorkerPool::evict(Nanos now) {
  while (next_eviction() <= now) {
    const auto index = static_cast<std::uint32_t>(evictions_.least());
    Deque<InstanceId>& idle = caches_[index].idle;
    if (lifecycle_.eviction == Eviction::process && expiry(index) <= now) {
      close_process(index % processes_, now);
      set_eviction(index, never);
      continue;
    }
    while (!idle.empty() && expiry(index) <= now) {
      drop(idle.pop_front(), Cause::idle, now);
      if (thread_limit_ > first_thread_limit_) --thread_limit_;
    }
    watch(index);
  }
}

// A worker that is taken away finishes its running bundles first.
void WorkerPool::resize(std::uint32_t workers, Nanos now) {
  const std::uint32_t per_worker = model_.fleet.processes;
  const std::uint32_t before = std::exchange(workers_, workers);
  active_processes_ = workers * per_worker;
  listed_processes_ = balances_ ? active_processes_ : 0;
  reusing_processes_ = lifecycle_.reuse == Reuse::none || lifecycle_.provisioned > 0 ? 0 : active_processes_;
  for (std::uint32_t worker = workers; worker < before; ++worker) {
    if (instances_on_worker_[worker] == 0) copies_.worker_stopped(worker);
  }
  const auto [fewer, more] = std::minmax(before, workers);
  for (std::uint32_t process = fewer * per_worker; process < more * per_worker; ++process) {
    publish_load(process, caches_[process]);
    if (is_active(process)) {
      create_ahead(process, now);
    } else {
      if (balances_) loads_.unlist(process);
      drop_idle(process, Cause::new_worker, now);
    }
  }
}

Nanos WorkerPool::last_end() const {
  Nanos last = last_failure_;
  for (const Cache& cache : caches_) last = std::max(last, cache.last_success);
  return last;
}

}  // namespace initbench
