#include "sim/resources.hpp"

namespace initbench {

Vcpus::Vcpus(const Model& model, bool used, Agenda& agenda)
    : cores_(model.fleet.cores),
      slowdown_per_task_(1 / cores_),
      slowdown_per_vcpu_(1 / model.fleet.vcpus),
      workers_(used ? model.scaling.max_workers : 0),
      locks_(used ? model.most_processes() : 0),
      agenda_(agenda) {}

Vcpus::Worker& Vcpus::catch_up(std::uint32_t index, Nanos now) {
  Worker& worker = workers_[index];
  worker.natives.advance(static_cast<double>(now - std::exchange(worker.updated_at, now)));
  if (worker.tasks == 0) {
    worker.natives.restart();
    worker.asked = 0;
  }
  return worker;
}

template <class Change>
void Vcpus::change_lock(Worker& worker, std::uint32_t process, Change&& change) {
  Lock& lock = locks_[process];
  Share& share = lock.share;
  share.advance(worker.natives.clock() - std::exchange(lock.updated_at, worker.natives.clock()));
  if (share.size() == 0) {
    share.restart();
    worker.busy_locks.push_back(process);
  }
  worker.asked -= std::min<double>(cores_, share.size());
  change(share);
  worker.asked += std::min<double>(cores_, share.size());
  if (share.size() == 0) {
    *std::find(worker.busy_locks.begin(), worker.busy_locks.end(), process) = worker.busy_locks.back();
    return worker.busy_locks.pop_back();
  }
  share.set_slowdown(std::max(1.0, share.size() * slowdown_per_task_));
  lock.due = finish_of(lock.updated_at + share.time_until(reading_of(share.first())), task_of(share.first()));
}

void Vcpus::task_left(Worker& worker) {
  --worker.tasks;
  worker.has_timer = false;
  left_ = &worker;
}

[[gnu::flatten]] void Vcpus::set_timer(Worker& worker) {
  Share& natives = worker.natives;
  natives.set_slowdown(std::max(1.0, worker.asked * slowdown_per_vcpu_));
  Finish first = natives.first();
  for (const std::uint32_t process : worker.busy_locks) first = lesser(first, locks_[process].due);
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
  change_lock(worker, process, [&](Share& share) { share.add(id, work); });
  ++worker.tasks;
  set_timer(worker);
}

[[gnu::flatten]] void Vcpus::leave_lock(std::uint32_t index, std::uint32_t process, Nanos now) {
  Worker& worker = catch_up(index, now);
  change_lock(worker, process, [](Share& share) { share.remove_first(); });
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
