// The copies of each step's object: who builds one, who waits for one, who calls one, and when one is freed.
#pragma once

#include <vector>

#include "sim/deque.hpp"
#include "sim/instance.hpp"
#include "sim/ledger.hpp"

namespace initbench {

class Copies {
 public:
  enum class Access : std::uint8_t { ready, build, wait };

  Copies(const Model& model, const Program& program, std::vector<Instance>& instances, Ledger& ledger);

  void instance_created(InstanceId id);
  // After `build`, call built(). After `wait`, the instance comes back in woken(), with its copy.
  Access acquire(InstanceId id, std::uint32_t step) {
    const Scope scope = model_.steps[step].scope;
    if (scope == Scope::pool) return acquire_pooled(id, step);
    if (hold_of(id, step).held) return Access::ready;
    return scope <= Scope::instance ? begin_build(id, step) : acquire_shared(id, step);
  }
  // Returns whether it has another copy to build.
  bool built(InstanceId id, std::uint32_t index, Nanos now);
  void release(InstanceId id, std::uint32_t step);

  // Returns whether it may call its copy now. If not, it comes back in woken().
  bool enter(InstanceId id, std::uint32_t step);
  void leave(InstanceId id, std::uint32_t step);

  // Instances whose wait is over, in the order in which they began it.
  Deque<InstanceId>& woken() { return woken_; }
  std::uint32_t host_of(std::uint32_t step, std::uint32_t worker) const {
    return steps_[step].sites[worker].host;
  }

  // Builds what an eager or a provisioned instance has before any traffic.
  void build_ahead(InstanceId id);
  // `cause` is what the builds that replace the lost copies are put down to.
  void instance_dropped(InstanceId id, Cause cause);
  // These have no instances left.
  void process_closed(std::uint32_t process, Cause cause);
  void worker_emptied(std::uint32_t worker, Cause cause);
  void worker_stopped(std::uint32_t worker);

 private:
  static constexpr std::uint32_t no_step = unlimited;

  struct Callers {
    std::uint32_t active = 0;
    Deque<InstanceId> waiting;
  };

  // The copies of one step that a process, or a worker, shares.
  struct Site {
    std::uint32_t begun = 0;
    std::uint32_t finished = 0;
    std::uint32_t holders = 0;
    std::uint32_t host = 0;
    std::uint32_t next_copy = 0;
    Nanos ready_at = 0;
    Deque<Nanos> free;  // of a pool: when each free copy was ready
    Deque<InstanceId> waiting;
    std::vector<Callers> callers;  // for each copy
  };

  // What a process's next builds are put down to.
  struct History {
    bool has_built = false;
    std::array<std::uint32_t, cause_names.size()> copies_lost{};
  };

  // What one instance has of one step.
  struct Hold {
    bool held = false;
    std::uint32_t own_copies = 0;
    std::uint32_t called_copy = 0;
    Nanos ready_at = 0;  // of a pooled copy
  };

  struct StepCopies {
    std::vector<Hold> holds;  // by instance
    std::vector<Site> sites;
    std::vector<History> histories;
    std::vector<std::uint32_t> live_on_worker;
  };

  Hold& hold_of(InstanceId id, std::uint32_t step) { return steps_[step].holds[id]; }
  Site& site_of(const Instance& instance, std::uint32_t step);
  std::uint32_t copies_at_site(std::uint32_t step) const;
  Access acquire_shared(InstanceId id, std::uint32_t step);
  Access acquire_pooled(InstanceId id, std::uint32_t step);
  bool built_shared(InstanceId id, std::uint32_t step, Nanos ready_at);
  void take_shared(InstanceId id, std::uint32_t step);
  void take_pooled(InstanceId id, std::uint32_t step, Nanos ready_at);
  Access begin_build(InstanceId id, std::uint32_t index);
  void note_footprint(InstanceId id);
  Cause cause_of_build(const Instance& instance, std::uint32_t step);
  void free_if_unused(std::uint32_t process, std::uint32_t step, Cause cause);
  void free_site(Site& site, std::uint32_t process, std::uint32_t step, Cause cause);
  void free_own_copy(InstanceId id, std::uint32_t step);
  void free_copy(std::uint32_t worker, std::uint32_t step);

  const Model& model_;
  const Program& program_;
  std::vector<Instance>& instances_;
  Ledger& ledger_;
  std::vector<StepCopies> steps_;
  std::vector<std::uint32_t> last_shared_;  // by process: the step whose object Beam's Shared keeps alive
  std::vector<bool> added_later_;           // by worker
  Deque<InstanceId> woken_;
};

}  // namespace initbench
