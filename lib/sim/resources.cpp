#include "sim/resources.hpp"

namespace initbench {

Vcpus::Vcpus(const Model& model, bool used, Agenda& agenda)
    : cores_(model.fleet.cores),
      slowdown_per_task_(1 / cores_),
      slowdown_per_vcpu_(1 / model.fleet.vcpus),
      workers_(used ? model.scaling.max_workers : 0),
      locks_(used ? model.most_processes() : 0),
      agenda_(agenda) {
  for (Worker& worker : workers_) worker.locks_due = Tournament<Finish>(model.fleet.processes);
  for (std::uint32_t process = 0; process < locks_.size(); ++process) {
    locks_[process].slot = process % model.fleet.processes;
    locks_[process].share.set_load(slowdown_per_task_);
  }
}

Vcpus::Worker& Vcpus::catch_up(std::uint32_t index, Nanos now) {
  Worker& worker = workers_[index];
  worker.natives.advance(static_cast<double>(now - std::exchange(worker.updated_at, now)));
  if (worker.tasks == 0) {
    worker.natives.restart();
    worker.asked = 0;
  }
  return worker;
}

Vcpus::Lock& Vcpus::catch_up(Worker& worker, std::uint32_t process) {
  Lock& lock = locks_[process];
  lock.share.advance(worker.natives.clock() - std::exchange(lock.updated_at, worker.natives.clock()));
  return lock;
}

// When a lock's first task finishes, on its worker's clock. It has one.
Finish Vcpus::pace(Lock& lock) const {
  Share& share = lock.share;
  return finish_of(lock.updated_at + share.pace(share.size() * slowdown_per_task_), task_of(share.first()));
}

void Vcpus::task_left(Worker& worker) {
  --worker.tasks;
  worker.has_timer = false;
  left_ = &worker;
}

[[gnu::flatten]] void Vcpus::set_timer(Worker& worker) {
  Share& natives = worker.natives;
  natives.set_load(worker.asked * slowdown_per_vcpu_);
  const Finish first = lesser(natives.first(), worker.locks_due.least());
  const Nanos finish = worker.updated_at + round_nanos(natives.time_until(reading_of(first)));
  if (std::exchange(worker.has_timer, true)) {
    agenda_.replace(worker.timed, task_of(first), finish);
  } else {
    agenda_.add(task_of(first), finish);
  }
  worker.timed = task_of(first);
}

[[gnu::flatten]] void Vcpus::enter_lock(std::uint32_t index, std::uint32_t process, InstanceId id,
                                        double work, Nanos now) {
  Worker& worker = catch_up(index, now);
  Lock& lock = catch_up(worker, process);
  const double tasks = lock.share.size();
  worker.asked += std::min(cores_, tasks + 1) - std::min(cores_, tasks);
  if (lock.share.size() == 0) {
    worker.locks_due.set(lock.slot, finish_of(lock.updated_at + lock.share.start(id, work), id));
  } else {
    lock.share.add(id, work);
    worker.locks_due.set(lock.slot, pace(lock));
  }
  ++worker.tasks;
  set_timer(worker);
}

[[gnu::flatten]] void Vcpus::leave_lock(std::uint32_t index, std::uint32_t process, Nanos now) {
  Worker& worker = catch_up(index, now);
  Lock& lock = catch_up(worker, process);
  const double tasks = lock.share.size();
  worker.asked -= std::min(cores_, tasks) - std::min(cores_, tasks - 1);
  lock.share.remove_first();
  worker.locks_due.set(lock.slot, lock.share.size() == 0 ? Tournament<Finish>::empty : pace(lock));
  task_left(worker);
}

[[gnu::flatten]] void Vcpus::enter_native(std::uint32_t index, InstanceId id, double work, double cores,
                                          Nanos now) {
  Worker& worker = catch_up(index, now);
  worker.natives.add(id, work);
  worker.asked += cores;
  ++worker.tasks;
  set_timer(worker);
}

[[gnu::flatten]] void Vcpus::leave_native(std::uint32_t index, double cores, Nanos now) {
  Worker& worker = catch_up(index, now);
  worker.natives.remove_first();
  worker.asked -= cores;
  task_left(worker);
}

}  // namespace initbench
