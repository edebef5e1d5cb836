#include "sim/program.hpp"

#include <utility>

namespace initbench {
namespace {

using Kind = Op::Kind;

enum class Entry : std::uint8_t { cold, warm, continuing };

Contention contention_in(const Model& model, double legs) {
  const Fleet& fleet = model.fleet;
  // Each instance is alone on its machine.
  if (model.lifecycle.own_process) return {};
  const double tasks = fleet.threads + legs - 1;
  bool hosted = false;
  bool on_gpu = false;
  const double widest_native = model.widest_native();
  for (const Step& step : model.steps) {
    hosted = hosted || step.scope == Scope::worker;
    on_gpu = on_gpu || step.gpu_fraction > 0;
  }
  const double asked = widest_native > 0 ? tasks * widest_native : std::min(fleet.cores, tasks);
  Contention contention{.vcpus = asked * fleet.processes > fleet.vcpus * (1 + 1e-9),
                        .gpus = on_gpu && tasks * fleet.processes > fleet.gpus,
                        .lock_cores = fleet.cores};
  // With one process and nothing outside its lock, the vCPUs are only a narrower lock.
  if (contention.vcpus && fleet.processes == 1 && widest_native == 0) {
    contention.vcpus = false;
    contention.lock_cores = std::min(fleet.cores, fleet.vcpus);
  }
  contention.lock = contention.vcpus || (hosted ? tasks * fleet.processes : tasks) > contention.lock_cores;
  return contention;
}

class Compiler {
 public:
  Compiler(const Model& model, const Contention& contention, const Leg& leg, bool takes_bundles, Entry entry)
      : model_(model), contention_(contention), leg_(leg), takes_bundles_(takes_bundles), entry_(entry) {}

  std::vector<Op> compile() {
    if (takes_bundles_ && entry_ != Entry::continuing) overhead_nanos_ = model_.bundling.overhead_nanos;
    for (const Asked asked : {Asked::with_instance, Asked::with_bundle}) {
      for (step_ = leg_.first_step; step_ < leg_.end_step; ++step_) {
        if (step().strategy.asked == asked && must_ask()) add_acquire();
      }
    }
    in_step_ = true;
    for (step_ = leg_.first_step; step_ < leg_.end_step; ++step_) add_step();
    // Where the first step gathers, a bundle has only its overhead.
    step_ = std::max(leg_.end_step, 1U) - 1;
    in_step_ = leg_.end_step > 0;
    add_overhead();
    // A bundle never ends inside the dispatch that starts it.
    if (!has_timer_) add({});
    in_step_ = false;
    if (takes_bundles_ && model_.bundling.sampler_period > 0) add({.kind = Kind::sample});
    add({.kind = Kind::finish});
    return std::move(ops_);
  }

 private:
  const Step& step() const { return model_.steps[step_]; }

  bool must_ask() const {
    if (step().scope == Scope::message || step().scope == Scope::pool) return true;
    return step().scope == Scope::bundle ? entry_ != Entry::continuing : entry_ == Entry::cold;
  }

  void add_step() {
    // A pooled copy is held for its step only.
    if (step().scope == Scope::pool) add_overhead();
    if (step().strategy.asked == Asked::at_step && must_ask()) add_acquire();
    add_overhead();
    if (model_.is_short_of_callers(step_)) add({.kind = Kind::enter});
    times_calls_ = step().varies();
    const bool hosted = step().scope == Scope::worker;
    add_calls(hosted ? Kind::host_lock : Kind::lock, step().lock_share());
    add_calls(Kind::native, step().native_share());
    add_calls(Kind::gpu, step().gpu_fraction);
    add_calls(Kind::wait, step().wait_share());
    if (hosted) add_time({.message_nanos = step().hop_nanos});
    if (model_.is_short_of_callers(step_)) add({.kind = Kind::leave});
    if (step().scope == Scope::message || step().scope == Scope::pool) add({.kind = Kind::release});
  }

  void add_overhead() { add_time({.kind = Kind::lock, .bundle_nanos = std::exchange(overhead_nanos_, 0)}); }

  void add_calls(Kind kind, double share) {
    if (share <= 0) return;
    if (!step().varies()) return add_time({.kind = kind, .message_nanos = share * step().message_nanos});
    const bool takes_time = step().message_nanos + step().batch_nanos > 0;
    add_time({.kind = takes_time ? kind : Kind::wait,
              .has_calls = true,
              .times_calls = std::exchange(times_calls_, false),
              .share_of_calls = share});
  }

  void add_acquire() {
    const std::size_t acquire = ops_.size();
    add({.kind = Kind::acquire});
    const auto part = [&](Kind kind, double share) {
      const double nanos = share * step().build_nanos();
      const bool each = step().scope == Scope::message;
      add_time({.kind = kind,
                .builds = true,
                .bundle_nanos = each ? 0 : nanos,
                .message_nanos = each ? nanos : 0});
    };
    part(Kind::lock, step().init_cpu_fraction);
    part(Kind::wait, 1 - step().init_cpu_fraction);
    // Even a build that takes no time lets the bundles of the same instant find it under way.
    if (ops_.size() == acquire + 1) add({.builds = true});
    add({.kind = Kind::built,
         .jump = static_cast<std::int16_t>(-static_cast<int>(ops_.size() - acquire - 1))});
    ops_[acquire].jump = static_cast<std::int16_t>(ops_.size() - acquire);
  }

  bool can_be_short(Kind kind) const {
    return kind == Kind::gpu ? contention_.gpus : kind == Kind::native ? contention_.vcpus : contention_.lock;
  }

  void add_time(Op op) {
    if (op.bundle_nanos + op.message_nanos + op.share_of_calls == 0) return;
    if (op.is_shared() && !can_be_short(op.kind)) {
      const double slowdown = slowdown_alone(model_, op.kind, step());
      for (double* term : {&op.bundle_nanos, &op.message_nanos, &op.share_of_calls}) *term *= slowdown;
      op.kind = Kind::wait;
    }
    has_timer_ = has_timer_ || !op.builds;
    op = placed(op);
    if (ops_.empty() || !can_merge(ops_.back(), op)) return ops_.push_back(op);
    Op& last = ops_.back();
    if (last.parts.empty() && last.step != op.step) last.parts = {last};
    if (!last.parts.empty()) last.parts.push_back(op);
    if (op.has_calls) last.step = op.step;
    last.has_calls = last.has_calls || op.has_calls;
    last.times_calls = last.times_calls || op.times_calls;
    last.bundle_nanos += op.bundle_nanos;
    last.message_nanos += op.message_nanos;
    last.share_of_calls += op.share_of_calls;
  }

  static bool can_merge(const Op& first, const Op& second) {
    if (first.kind != second.kind) return false;
    const bool belongs_to_step = first.kind == Kind::host_lock || first.kind == Kind::native;
    return first.step == second.step || !(belongs_to_step || (first.has_calls && second.has_calls));
  }

  Op placed(Op op) const {
    op.step = static_cast<std::uint8_t>(step_);
    op.in_step = in_step_;
    return op;
  }
  void add(const Op& op) { ops_.push_back(placed(op)); }

  const Model& model_;
  const Contention& contention_;
  const Leg& leg_;
  bool takes_bundles_;
  Entry entry_;
  std::vector<Op> ops_;
  std::uint32_t step_ = 0;
  double overhead_nanos_ = 0;
  bool in_step_ = false;
  bool times_calls_ = false;
  bool has_timer_ = false;
};

}  // namespace

double slowdown_alone(const Model& model, Kind kind, const Step& step) {
  const Fleet& fleet = model.fleet;
  if (kind == Kind::native) return std::max(1.0, step.native_threads / fleet.vcpus);
  return kind == Kind::lock || kind == Kind::host_lock ? 1 / std::min({1.0, fleet.cores, fleet.vcpus}) : 1;
}

Program compile(const Model& model) {
  Program program;
  program.legs.emplace_back();
  for (std::uint32_t step = 0; step < model.steps.size(); ++step) {
    if (model.steps[step].batch_wait > 0) program.legs.emplace_back().first_step = step;
    program.legs.back().end_step = step + 1;
  }
  program.contention = contention_in(model, static_cast<double>(program.legs.size()));
  for (Leg& leg : program.legs) {
    const auto ops_for = [&](Entry entry) {
      return Compiler(model, program.contention, leg, &leg == program.legs.data(), entry).compile();
    };
    leg.cold = ops_for(Entry::cold);
    leg.warm = ops_for(Entry::warm);
    leg.continuing = ops_for(Entry::continuing);
  }
  return program;
}

}  // namespace initbench
