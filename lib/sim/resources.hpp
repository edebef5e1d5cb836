// What work shares evenly: a process's lock, a worker's vCPUs, and its GPUs. Of the tasks on a resource, only
// the one that finishes first has a timer, under its own id, so the order of events is that of the agenda
// alone.
#pragma once

#include <vector>

#include "sim/agenda.hpp"
#include "sim/share.hpp"

namespace initbench {

// Several resources of `capacity` each, of which a task uses one unit at most.
class EvenResources {
 public:
  EvenResources(std::size_t count, double capacity, Agenda& agenda)
      : slowdown_per_task_(1 / capacity), resources_(count), agenda_(agenda) {
    for (Resource& resource : resources_) resource.share.set_load(slowdown_per_task_);
  }

  void enter(std::uint32_t index, InstanceId id, double work, Nanos now) {
    Resource& resource = resources_[index];
    Share& share = resource.share;
    if (share.size() == 0) {
      resource.updated_at = now;
      return agenda_.add(id, now + round_nanos(share.start(id, work)));
    }
    if (&resource == left_) {
      share.add(id, work);
      return;
    }
    catch_up(resource, now);
    const InstanceId timed = task_of(share.first());
    const double slowdown = share.slowdown();
    share.add(id, work);
    const Nanos finish = pace(resource);
    const InstanceId first = task_of(share.first());
    if (first != timed || share.slowdown() != slowdown) agenda_.replace(timed, first, finish);
  }

  // The first task's timer has ended. It often enters again at once, so the next timer waits for
  // restore_timer().
  void leave(std::uint32_t index, Nanos now) {
    Resource& resource = resources_[index];
    resource.share.remove_first();
    if (resource.share.size() == 0) return;
    catch_up(resource, now);
    left_ = &resource;
  }

  void restore_timer() {
    if (left_ == nullptr) return;
    agenda_.add(task_of(left_->share.first()), pace(*left_));
    left_ = nullptr;
  }

 private:
  struct alignas(64) Resource {
    Nanos updated_at = 0;
    Share share;
  };

  static void catch_up(Resource& resource, Nanos now) {
    resource.share.advance(static_cast<double>(now - std::exchange(resource.updated_at, now)));
  }

  // Returns when the first task finishes.
  Nanos pace(Resource& resource) const {
    Share& share = resource.share;
    return resource.updated_at + round_nanos(share.pace(share.size() * slowdown_per_task_));
  }

  double slowdown_per_task_;
  std::vector<Resource> resources_;
  Resource* left_ = nullptr;
  Agenda& agenda_;
};

// Workers whose vCPUs are shared among native calls and their processes' locks. A lock's own clock runs on
// its worker's, as a native call does.
class Vcpus {
 public:
  Vcpus(const Model& model, bool used, Agenda& agenda);

  void enter_lock(std::uint32_t index, std::uint32_t process, InstanceId id, double work, Nanos now);
  void leave_lock(std::uint32_t index, std::uint32_t process, Nanos now);
  void enter_native(std::uint32_t index, InstanceId id, double work, double cores, Nanos now);
  void leave_native(std::uint32_t index, double cores, Nanos now);
  // A task that leaves mostly enters again at once, so its worker has no timer until then, or until this.
  void restore_timer() {
    if (left_ != nullptr && !left_->has_timer && left_->tasks > 0) set_timer(*left_);
    left_ = nullptr;
  }

 private:
  struct Worker {
    Share natives;
    Nanos updated_at = 0;
    double asked = 0;
    std::uint32_t tasks = 0;
    InstanceId timed = 0;
    bool has_timer = false;
    Tournament<Finish> locks_due;
  };

  struct Lock {
    Share share;
    double updated_at = 0;  // on its worker's clock
    std::uint32_t slot = 0;
  };

  Worker& catch_up(std::uint32_t index, Nanos now);
  Lock& catch_up(Worker& worker, std::uint32_t process);
  Finish pace(Lock& lock) const;
  void set_timer(Worker& worker);
  void task_left(Worker& worker);

  double cores_;
  double slowdown_per_task_;
  double slowdown_per_vcpu_;
  std::vector<Worker> workers_;
  std::vector<Lock> locks_;
  Worker* left_ = nullptr;
  Agenda& agenda_;
};

}  // namespace initbench
