// The fleet's processes, their threads, and each process's caches of idle instances.
#pragma once

#include <vector>

#include "sim/agenda.hpp"
#include "sim/copies.hpp"
#include "sim/features.hpp"
#include "sim/load_order.hpp"
#include "sim/tournament.hpp"

namespace initbench {

class WorkerPool {
 public:
  WorkerPool(const Model& model, const Program& program, std::vector<Instance>& instances, Copies& copies,
             Agenda& agenda, Ledger& ledger);

  std::uint32_t workers() const { return workers_; }

  bool has_free_thread(std::uint32_t process) const { return caches_[process].busy < thread_limit_; }
  // In any process, where bundles go to the least loaded.
  template <Features used>
  bool has_free_thread() const {
    return used.many_processes ? loads_.least_load() < thread_limit_ : has_free_thread(0);
  }

  // Occupies a free thread of `process`, with an idle instance or a new one. It leaves the order of load
  // alone.
  InstanceId take(std::uint32_t process, Nanos now) {
    Cache& cache = caches_[process];
    ++cache.busy;
    if (cache.idle.empty() || !cache.provisioned_idle.empty()) [[unlikely]]
      return take_provisioned_or_new(0, process, now);
    return take_idle(cache);
  }
  // Counts a bundle against the least loaded process, and returns that for take().
  template <Features used>
  std::uint32_t claim_least_loaded() {
    return used.many_processes ? loads_.load_least() : 0;
  }

  // Frees the thread of a bundle that succeeded. Returns whether next_eviction() may have moved.
  template <Features used>
  bool give_back(InstanceId id, Instance& instance, Nanos now) {
    const std::uint32_t process = used.many_processes ? instance.process : 0;
    Cache& cache = caches_[process];
    --cache.busy;
    if (used.many_processes) publish_load(process, cache);
    return put_away(id, instance, process, cache, now);
  }

  // The same for a gathered batch, which has instances of its own and needs no thread.
  InstanceId take_for_batch(std::uint8_t leg, std::uint32_t process, Nanos now);
  bool give_back_from_batch(InstanceId id, Nanos now);

  // Frees the thread of a bundle that failed, and loses its instance.
  void discard(InstanceId id, Nanos now);

  Nanos next_eviction() const {
    return static_cast<Nanos>(std::min<WideEntry>(evictions_.least() >> 64, never));
  }
  void evict(Nanos now);

  void resize(std::uint32_t workers, Nanos now);
  bool can_add_thread() const { return thread_limit_ < most_threads_; }
  void add_thread() { ++thread_limit_; }
  Nanos last_end() const;

 private:
  using WideEntry = __uint128_t;  // a time, then the index of a cache

  // The instances of one leg in one process. Those of the first leg come first, by process.
  struct alignas(128) Cache {
    std::uint32_t busy = 0;
    bool unwatched = false;  // eviction applies, and no timer is set
    Nanos last_success = 0;
    Deque<InstanceId> idle;  // the longest idle first
    Deque<InstanceId> provisioned_idle;
    std::uint32_t worker = 0;
    std::uint32_t provisioned = 0;
    std::uint32_t provisioned_missing = 0;
  };

  void publish_load(std::uint32_t process, const Cache& cache) {
    if (process < listed_processes_) loads_.list(process, cache.busy);
  }

  InstanceId take_idle(Cache& cache) const {
    return lifecycle_.reuse == Reuse::fifo ? cache.idle.pop_front() : cache.idle.pop_back();
  }

  bool put_away(InstanceId id, Instance& instance, std::uint32_t process, Cache& cache, Nanos now) {
    cache.last_success = instance.since = now;
    if (process >= reusing_processes_) [[unlikely]] {
      if (!put_away_specially(id, cache, now)) return false;
    } else {
      cache.idle.push_back(id);
    }
    if (!cache.unwatched) [[likely]]
      return false;
    watch(static_cast<std::uint32_t>(&cache - caches_.data()));
    return true;
  }

  bool is_active(std::uint32_t process) const { return process < active_processes_; }
  std::uint32_t index_of(std::uint32_t leg, std::uint32_t process) const {
    return leg * processes_ + process;
  }
  InstanceId take_provisioned_or_new(std::uint8_t leg, std::uint32_t process, Nanos now);
  InstanceId create(std::uint8_t leg, std::uint32_t process, Nanos now);
  void create_ahead(std::uint32_t process, Nanos now);
  bool put_away_specially(InstanceId id, Cache& cache, Nanos now);
  void drop(InstanceId id, Cause cause, Nanos now);
  void drop_idle(std::uint32_t process, Cause cause, Nanos now);
  void close_process(std::uint32_t process, Nanos now);
  void watch(std::uint32_t index);
  void set_eviction(std::uint32_t index, Nanos time);
  Nanos expiry(std::uint32_t index) const;

  const Model& model_;
  const Program& program_;
  Lifecycle lifecycle_;
  std::vector<Instance>& instances_;
  Copies& copies_;
  Agenda& agenda_;
  Ledger& ledger_;
  std::uint32_t processes_;
  std::vector<Cache> caches_;
  std::vector<std::uint32_t> instances_on_worker_;
  std::vector<InstanceId> unused_ids_;
  LoadOrder loads_;
  Tournament<WideEntry> evictions_;
  Nanos last_failure_ = 0;
  std::uint32_t workers_ = 0;
  std::uint32_t active_processes_ = 0;
  std::uint32_t listed_processes_ = 0;   // in the order of load
  std::uint32_t reusing_processes_ = 0;  // those whose instances simply fall idle
  std::uint32_t most_threads_;
  std::uint32_t first_thread_limit_;
  std::uint32_t thread_limit_;
  bool balances_;
};

}  // namespace initbench
