#include "sim/tasks.hpp"

#include <utility>

namespace initbench {
namespace {

// Beam's state sampler sleeps for a hundredth of its period, or a millisecond, then a fifth longer each time.
// A bundle ends only when it wakes (statesampler_fast.pyx, Beam 2.60).
Nanos sampler_wakes(Nanos elapsed, Nanos period) {
  Nanos woken = 0;
  Nanos sleep = std::min(period, std::max<Nanos>(period / 100, 1'000'000));
  for (; sleep < period; sleep += sleep / 5) {
    if ((woken += sleep) >= elapsed) return woken;
  }
  return woken + round_up(std::max<Nanos>(elapsed - woken, 1), period);
}

}  // namespace

Tasks::Tasks(const Model& model, const Program& program, std::uint64_t seed, std::vector<Instance>& instances,
             Copies& copies, Agenda& agenda, Ledger& ledger, const Observer& observer)
    : model_(model),
      instances_(instances),
      copies_(copies),
      agenda_(agenda),
      ledger_(ledger),
      observer_(observer),
      observed_(observer != nullptr),
      shares_vcpus_(program.contention.vcpus),
      locks_(program.contention.lock && !shares_vcpus_ ? model.most_processes() : 0,
             program.contention.lock_cores, agenda),
      gpus_(program.contention.gpus ? model.scaling.max_workers : 0, std::max(model.fleet.gpus, 1.0), agenda),
      vcpus_(model, shares_vcpus_, agenda) {
  call_times_.reserve(model.steps.size());
  for (const Step& step : model.steps)
    call_times_.emplace_back(step, random_for(seed, Stream::message_times, call_times_.size()));
}

void Tasks::wait_for_sampler(InstanceId id, Nanos now) {
  const Nanos since = instances_[id].since;
  agenda_.add(id, since + sampler_wakes(now - since, model_.bundling.sampler_period));
}

void Tasks::observe(Activity::Kind kind, InstanceId id, std::uint32_t step, Nanos start, Nanos end) {
  const Instance& instance = instances_[id];
  observer_({kind, instance.process, id, instance.bundle.size, step, start, end});
}

// The time that a merged op took is divided among its steps by their work.
void Tasks::observe_op(InstanceId id, const Op* op, Nanos now) {
  Instance& instance = instances_[id];
  const Nanos start = std::exchange(instance.op_started_at, now);
  if (const Op* const before = std::exchange(instance.observed_op, op); before != nullptr) {
    const auto work_in = [&](const Op& each) {
      return each.fixed_nanos(instance.bundle.size) + each.share_of_calls * instance.calls_nanos;
    };
    double done = 0;
    for (const Op& part : before->parts) {
      const double share = done > 0 ? done / work_in(*before) : 0;
      observe_step(id, part.step,
                   std::min(now, start + round_nanos(share * static_cast<double>(now - start))));
      done += work_in(part);
    }
  }
  if (op == nullptr || !op->in_step) return observe_step(id, -1, now);
  observe_step(id, op->parts.empty() ? op->step : op->parts.front().step, now);
}

void Tasks::observe_step(InstanceId id, std::int32_t step, Nanos now) {
  Instance& instance = instances_[id];
  const std::int32_t before = std::exchange(instance.observed_step, step);
  if (before == step) return;
  const Nanos start = std::exchange(instance.step_started_at, now);
  if (before >= 0) observe(Activity::Kind::step, id, static_cast<std::uint32_t>(before), start, now);
}

void Tasks::observe_end(Activity::Kind kind, InstanceId id, Nanos now) {
  if (!observed_) return;
  observe_op(id, nullptr, now);
  observe(kind, id, instances_[id].op->step, instances_[id].since, now);
}

}  // namespace initbench
