#include "sim/demand.hpp"

#include <span>

namespace initbench {
namespace {

using Kind = Op::Kind;

double largest_bundle(const Model& model) {
  return model.bundling.max_size == unlimited ? INFINITY : static_cast<double>(model.bundling.max_size);
}

// Calls `visit` with each op that a leg repeats for ever, and the time of it that falls to one message.
template <class Visit>
void for_each_repeated_op(const Model& model, const Leg& leg, double bundle_size, double taken,
                          Visit&& visit) {
  for (const Op& op : model.lifecycle.reuse == Reuse::none ? leg.cold : leg.warm) {
    const Step& step = model.steps[op.step];
    if (op.builds && !is_built_constantly(model, step)) continue;
    visit(op,
          op.bundle_nanos / bundle_size + op.message_nanos + op.share_of_calls * step.nanos_for_each(taken));
  }
}

double alone(const Model& model, const Op& op, double nanos) {
  return nanos * slowdown_alone(model, op.kind, model.steps[op.step]);
}

double taken_from(const Model& model, double bundle_size) {
  return model.bundling.open_time > 0 ? std::min<double>(bundle_size, model.bundling.taken_while_open)
                                      : bundle_size;
}

double thread_nanos(const Model& model, const Leg& leg, double bundle_size, double taken) {
  double total = 0;
  for_each_repeated_op(model, leg, bundle_size, taken,
                       [&](const Op& op, double nanos) { total += alone(model, op, nanos); });
  return total;
}

// Failed attempts take their full time.
double attempts_for_each(const Failures& failures) {
  if (failures.rate >= 1) return failures.max_attempts;
  double all_fail = failures.max_attempts == unlimited ? 0 : 1;
  for (std::uint32_t attempt = 0; attempt < failures.max_attempts && all_fail > 0; ++attempt)
    all_fail *= failures.rate;
  return (1 - all_fail) / (1 - failures.rate);
}

template <class Test>
double build_seconds(const Model& model, Test&& counts) {
  double nanos = 0;
  for (const Leg& leg : compile(model).legs) {
    for (const Op& op : leg.cold) {
      const Step& step = model.steps[op.step];
      if (op.builds && counts(step))
        nanos += alone(model, op, op.bundle_nanos + op.message_nanos) *
                 (step.scope == Scope::worker ? step.copies : 1);
    }
  }
  return nanos / nanos_per_second;
}

}  // namespace

Demand::Demand(const Model& model) : Demand(model, largest_bundle(model)) {}

Demand::Demand(const Model& model, double bundle_size) : model_(&model) {
  const Fleet& fleet = model.fleet;
  const Program program = compile(model);
  using Short = Bottleneck::Kind;
  Need lock{.of = {Short::lock}, .in_process = program.contention.lock_cores};
  Need host_lock{.of = {Short::host_lock}, .on_worker = program.contention.lock_cores};
  Need vcpus{.of = {Short::vcpus}, .on_worker = fleet.vcpus};
  Need gpus{.of = {Short::gpus}, .on_worker = fleet.gpus};
  for (const Leg& leg : program.legs) {
    const bool first = &leg == program.legs.data();
    // A failure loses only the messages that opened a bundle.
    const double attempts = first && model.bundling.open_time == 0 ? attempts_for_each(model.failures) : 1;
    const double size = first ? bundle_size : model.steps[leg.first_step].batch_size;
    const double taken = first ? taken_from(model, size) : size;
    needs_.push_back({{first ? Short::threads : Short::batches, leg.first_step},
                      attempts * thread_nanos(model, leg, size, taken),
                      first ? fleet.threads : 1.0});
    double held = 0;
    for_each_repeated_op(model, leg, size, taken, [&](const Op& op, double once) {
      const Step& step = model.steps[op.step];
      const double nanos = attempts * once;
      held += alone(model, op, nanos);
      if (op.is_under_lock()) (op.kind == Kind::lock ? lock : host_lock).nanos += nanos;
      if (op.is_shared())
        (op.kind == Kind::gpu ? gpus : vcpus).nanos +=
            nanos * (op.kind == Kind::native ? step.native_threads : 1);
      if (op.kind == Kind::acquire || op.kind == Kind::enter) held = 0;
      if (op.kind == Kind::release && step.scope == Scope::pool)
        needs_.push_back({{Short::copies, op.step}, held, 1.0 * step.copies});
      if (op.kind == Kind::leave && step.scope == Scope::process)
        needs_.push_back({{Short::callers, op.step}, held, 1.0 * step.callers});
      if (op.kind == Kind::leave && step.scope == Scope::worker)
        needs_.push_back({{Short::callers, op.step}, held, 0, 1.0 * step.callers * step.copies});
    });
    if (!first) continue;
    // Bundles grow until the keys keep up, so it is full ones that bound those.
    const double full = largest_bundle(model);
    key_nanos_ = attempts * (thread_nanos(model, leg, full, taken_from(model, full)) +
                             (1 - model.failures.rate) * model.bundling.commit_nanos / full);
  }
  needs_.insert(needs_.end(), {lock, host_lock, vcpus, gpus});
}

std::pair<double, Bottleneck> Demand::tightest(std::uint32_t workers) const {
  const double keys = model_->keyed() ? static_cast<double>(model_->keys_with(workers)) : INFINITY;
  // A key keeps one process busy at most, unless it leaves batches behind in one after another.
  const bool roams =
      model_->fleet.routing == Routing::least_loaded && model_->gathers_by(model_->steps.size() - 1);
  const double busy = roams ? INFINITY : keys;
  const double processes = std::min(busy, static_cast<double>(workers) * model_->fleet.processes);
  const auto per_second = [](double servers, double nanos) {
    return nanos > 0 ? servers * nanos_per_second / nanos : INFINITY;
  };
  std::pair most{per_second(keys, key_nanos_), Bottleneck{Bottleneck::Kind::keys}};
  for (const Need& need : needs_) {
    const double servers =
        need.in_process > 0 ? need.in_process * processes : need.on_worker * std::min<double>(busy, workers);
    if (const double rate = per_second(servers, need.nanos); rate <= most.first) most = {rate, need.of};
  }
  return most;
}

double warm_message_seconds(const Model& model) {
  const Program program = compile(model);
  double nanos = 0;
  for (const Leg& leg : program.legs) {
    const bool stays_open = &leg == program.legs.data() && model.bundling.open_time > 0;
    nanos += thread_nanos(model, leg, stays_open ? largest_bundle(model) : 1, 1);
  }
  return nanos / nanos_per_second;
}

double lone_build_seconds(const Model& model) {
  return build_seconds(model, [](const Step&) { return true; });
}

double start_up_seconds(const Model& model) {
  return build_seconds(model, [](const Step& step) {
    return step.strategy.asked == Asked::with_instance || step.strategy.scope > Scope::instance;
  });
}

bool is_built_constantly(const Model& model, const Step& step) {
  return step.scope <= Scope::bundle ||
         (step.scope == Scope::instance && model.lifecycle.reuse == Reuse::none);
}

}  // namespace initbench
