// Runs instances through their programs: the next op, parking and waking.
#pragma once

#include "sim/call_times.hpp"
#include "sim/copies.hpp"
#include "sim/features.hpp"
#include "sim/resources.hpp"
#include "sim/simulate.hpp"

namespace initbench {

// What an op needs to know of the bundle that runs it.
struct Task {
  InstanceId id;
  std::uint32_t process;
  std::uint32_t messages;
};

class Tasks {
 public:
  Tasks(const Model& model, const Program& program, std::uint64_t seed, std::vector<Instance>& instances,
        Copies& copies, Agenda& agenda, Ledger& ledger, const Observer& observer);

  // Runs the instance's ops from its present one. Returns whether it has come to the end of its program.
  template <Features used>
  bool proceed(InstanceId id, Instance& instance, Nanos now) {
    if (instance.op->kind == Op::Kind::finish) return true;
    if ((!instance.op->takes_time() || observed_) && !run_untimed(id, now))
      return instance.op->kind == Op::Kind::finish && !instance.parked;
    spend<used>({id, instance.process, instance.bundle.size}, instance, *instance.op, now);
    return false;
  }

  // Starts the instance's present op, which takes time.
  template <Features used>
  void spend(Task task, Instance& instance, const Op& op, Nanos now) {
    const auto [id, process, messages] = task;
    double nanos = op.fixed_nanos(messages);
    if (op.has_calls) {
      if (op.times_calls) instance.calls_nanos = call_times_[op.step].nanos_for(messages);
      nanos += op.share_of_calls * instance.calls_nanos;
    }
    if (!used.shared_resources) return agenda_.add(id, now + round_nanos(nanos));
    if (op.is_under_lock() && !shares_vcpus_)
      return locks_.enter(lock_of(op, process, instance), id, nanos, now);
    if (op.kind == Op::Kind::wait) return agenda_.add(id, now + round_nanos(nanos));
    if (op.kind == Op::Kind::gpu) return gpus_.enter(instance.worker, id, nanos, now);
    if (op.kind == Op::Kind::native)
      return vcpus_.enter_native(instance.worker, id, nanos, native_cores(op), now);
    vcpus_.enter_lock(instance.worker, lock_of(op, process, instance), id, nanos, now);
  }

  // The instance's timer has ended.
  template <Features used>
  void end_op(const Op& op, const Instance& instance, Nanos now) {
    if (!used.shared_resources) return;
    if (op.is_under_lock()) {
      if (!shares_vcpus_) return locks_.leave(lock_of(op, instance.process, instance), now);
      return vcpus_.leave_lock(instance.worker, lock_of(op, instance.process, instance), now);
    }
    if (op.kind == Op::Kind::gpu) return gpus_.leave(instance.worker, now);
    if (op.kind == Op::Kind::native) return vcpus_.leave_native(instance.worker, native_cores(op), now);
  }

  // Once the instance has gone as far as it can.
  template <Features used>
  void after_op() {
    if (!used.shared_resources) return;
    if (shares_vcpus_) {
      vcpus_.restore_timer();
    } else {
      locks_.restore_timer();
    }
    gpus_.restore_timer();
  }

  // Tells the observer of a stretch that ends now, and of any step that ends with it.
  void observe_end(Activity::Kind kind, InstanceId id, Nanos now);

  // Of a step that varies.
  const CallTimes& call_times(std::uint32_t step) const { return call_times_[step]; }

 private:
  // The process whose lock it shares.
  std::uint32_t lock_of(const Op& op, std::uint32_t process, const Instance& instance) const {
    return op.kind == Op::Kind::lock ? process : copies_.host_of(op.step, instance.worker);
  }
  double native_cores(const Op& op) const { return model_.steps[op.step].native_threads; }

  // Returns whether the instance has come to an op that takes time. If not, it is at its end, or parked.
  bool run_untimed(InstanceId id, Nanos now) {
    Instance& instance = instances_[id];
    for (instance.parked = false; !instance.parked;) {
      const Op& op = *instance.op;
      if (observed_) observe_op(id, &op, now);
      switch (op.kind) {
        case Op::Kind::acquire: {
          const Copies::Access access = copies_.acquire(id, op.step);
          if (access == Copies::Access::build) begin_build(instance, op.step, now);
          instance.op += access == Copies::Access::build ? 1 : op.jump;
          instance.parked = access == Copies::Access::wait;
          break;
        }
        case Op::Kind::built:
          instance.op += end_build(id, op.step, now) ? op.jump : 1;
          break;
        case Op::Kind::enter:
          instance.parked = !copies_.enter(id, op.step);
          ++instance.op;
          break;
        case Op::Kind::leave:
          copies_.leave(id, op.step);
          ++instance.op;
          break;
        case Op::Kind::release:
          copies_.release(id, op.step);
          ++instance.op;
          break;
        case Op::Kind::sample:
          wait_for_sampler(id, now);
          return false;
        default:
          return op.takes_time();
      }
    }
    return false;
  }

  void begin_build(Instance& instance, std::uint32_t index, Nanos now) {
    const Step& step = model_.steps[index];
    instance.build_started_at = now;
    const double builds = step.scope == Scope::message ? instance.bundle.size : 1;
    ledger_.cores_used_building(index, builds * step.build_nanos() * step.init_cpu_fraction);
  }

  // Returns whether it goes on to build another copy.
  bool end_build(InstanceId id, std::uint32_t step, Nanos now) {
    Instance& instance = instances_[id];
    ledger_.time_spent_building(step, static_cast<double>(now - instance.build_started_at));
    if (observed_) observe(Activity::Kind::init, id, step, instance.build_started_at, now);
    const bool again = copies_.built(id, step, now);
    if (again) begin_build(instance, step, now);
    return again;
  }

  void wait_for_sampler(InstanceId id, Nanos now);
  void observe(Activity::Kind kind, InstanceId id, std::uint32_t step, Nanos start, Nanos end);
  void observe_op(InstanceId id, const Op* op, Nanos now);
  void observe_step(InstanceId id, std::int32_t step, Nanos now);

  const Model& model_;
  std::vector<Instance>& instances_;
  Copies& copies_;
  Agenda& agenda_;
  Ledger& ledger_;
  const Observer& observer_;
  bool observed_;
  bool shares_vcpus_;
  std::vector<CallTimes> call_times_;
  EvenResources locks_;
  EvenResources gpus_;
  Vcpus vcpus_;
};

}  // namespace initbench
