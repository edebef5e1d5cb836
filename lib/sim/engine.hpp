// The event loop. At one instant, what ends comes first, by instance; then evictions and scaling, then all
// arrivals, then dispatch, and last the batches that have gathered.
#pragma once

#include <type_traits>

#include "sim/autoscaler.hpp"
#include "sim/gatherer.hpp"
#include "sim/invariant.hpp"
#include "sim/key_bundler.hpp"
#include "sim/queue_bundler.hpp"
#include "sim/tasks.hpp"
#include "sim/worker_pool.hpp"

namespace initbench {

template <Features used>
class Engine {
 public:
  Engine(const Model& model, const Program& program, Arrivals& arrivals, std::uint64_t seed,
         const Watchers& watchers)
      : model_(model),
        program_(program),
        ledger_(model_, watchers.latencies),
        copies_(model_, program_, instances_, ledger_),
        pool_(model_, program_, instances_, copies_, agenda_, ledger_),
        tasks_(model_, program_, seed, instances_, copies_, agenda_, ledger_, watchers.activity),
        bundler_(make_bundler(model_, arrivals, seed)),
        gatherer_(model_, program_),
        autoscaler_(model_),
        failure_random_(random_for(seed, Stream::failures)),
        warm_(program_.legs[0].warm.data()),
        messages_started_(program_.legs.size()),
        works_after_dispatch_(program_.legs.size() > 1 || pool_.can_add_thread()),
        gathers_(program_.legs.size() > 1),
        starts_plainly_(model.bundling.open_time == 0 && !model.autoscales()),
        ends_plainly_(!gathers_ && model.failures.rate == 0 && !model.autoscales() &&
                      model.lifecycle.provisioned == 0 && watchers.activity == nullptr) {
    const std::vector<Op>& warm = program_.legs[0].warm;
    first_warm_op_ = warm.front();
    if (starts_plainly_ && watchers.activity == nullptr && first_warm_op_.takes_time()) plain_entry_ = warm_;
    if (ends_plainly_) plain_exit_ = &warm[warm.size() - 2];
    plan_chores();
  }

  [[gnu::flatten, gnu::noinline, gnu::hot]] Outcome run() {
    for (Nanos now = 0, due = agenda_.next();;) {
      now = next_instant(now, std::min(due, next_chore_));
      for (; due == now; due = agenda_.next()) end_op(agenda_.pop(), now);
      if (next_chore_ <= now && !do_chores(now)) [[unlikely]]
        return close(now);
      dispatch(now);
      if (works_after_dispatch_) [[unlikely]]
        after_dispatch(now);
      due = agenda_.next();
    }
  }

 private:
  using Bundler = std::conditional_t<used.keys, KeyBundler, QueueBundler>;

  static Bundler make_bundler(const Model& model, Arrivals& arrivals, [[maybe_unused]] std::uint64_t seed) {
    if constexpr (used.keys) {
      return {model, arrivals, seed};
    } else {
      return {model, arrivals};
    }
  }

  bool has_free_thread() const { return pool_.template has_free_thread<used>(); }
  bool may_add_thread() const { return pool_.can_add_thread() && next_thread_ == never; }

  // The earlier of `next` and the next moment at which the bundler may have a bundle to start.
  Nanos next_instant([[maybe_unused]] Nanos now, Nanos next) {
    if constexpr (used.keys) {
      return bundler_.advance(next);
    } else {
      const bool listens = has_free_thread() || (may_add_thread() && bundler_.ready_at() > now);
      return listens ? std::min(next, bundler_.ready_at()) : next;
    }
  }

  bool has_ready([[maybe_unused]] Nanos now) const {
    if constexpr (used.keys) {
      return bundler_.has_ready();
    } else {
      return bundler_.ready_at() <= now;
    }
  }

  void dispatch(Nanos now) {
    if constexpr (used.keys) {
      bundler_.settle(now);
      if (used.many_processes && bundler_.has_lane_per_process()) {
        for (auto& stirred = bundler_.stirred_lanes(); !stirred.empty();) {
          const std::uint32_t lane = stirred.pop_front();
          while (bundler_.has_ready(lane) && pool_.has_free_thread(lane))
            start(lane, bundler_.take(lane), now);
        }
      } else {
        while (bundler_.has_ready_for_any() && has_free_thread())
          start(pool_.template claim_least_loaded<used>(), bundler_.take_for_any(), now);
      }
    } else {
      while (has_free_thread() && has_ready(now))
        start(pool_.template claim_least_loaded<used>(), bundler_.template take<used>(now), now);
    }
  }

  void after_dispatch(Nanos now) {
    if (may_add_thread() && has_ready(now)) {
      next_thread_ = now + model_.scaling.thread_interval;
      plan_chores();
    }
    if (gathers_) start_batches(now);
  }

  void start(std::uint32_t process, Bundle bundle, Nanos now) {
    const InstanceId id = pool_.take(process, now);
    Instance& instance = instances_[id];
    bundle_messages_ += bundle.size;
    const bool plain = instance.entry == plain_entry_;
    begin(instance, bundle, warm_, now);
    // The op and the process are not read from the instance, so the processor need not wait for that.
    if (plain) [[likely]] {
      ledger_.bundle_started();
      return tasks_.template spend<used>({id, process, bundle.size}, instance, first_warm_op_, now);
    }
    if (starts_plainly_ || start_specially(instance, now)) ledger_.bundle_started();
    tasks_.template proceed<used>(id, instance, now);
  }

  static void begin(Instance& instance, Bundle bundle, const Op* next_entry, Nanos now) {
    instance.bundle = bundle;
    instance.op = std::exchange(instance.entry, next_entry);
    instance.ready_at = instance.kept_ready_at;
    instance.since = now;
  }

  // Returns whether the messages open a bundle, as opposed to joining one.
  bool start_specially(Instance& instance, Nanos now) {
    if (model_.autoscales() && autoscaler_.thread_taken(now)) plan_chores();
    const Bundling& bundling = model_.bundling;
    if (bundling.open_time == 0) return true;
    instance.opens_bundle = now >= instance.open_until || instance.open_messages >= bundling.max_size;
    if (instance.opens_bundle) {
      instance.open_until = now + bundling.open_time;
      instance.open_messages = 0;
    } else {
      instance.op = program_.legs[0].continuing.data();
    }
    instance.open_messages += instance.bundle.size;
    return instance.opens_bundle;
  }

  void end_op(InstanceId id, Nanos now) {
    Instance& instance = instances_[id];
    const Op* const op = instance.op;
    tasks_.template end_op<used>(*op, instance, now);
    if (op == plain_exit_) [[likely]] {
      finish_plainly(id, instance, now);
    } else {
      ++instance.op;
      go_on(id, now);
    }
    tasks_.template after_op<used>();
  }

  // Runs the instance, and then any that it wakes.
  void go_on(InstanceId id, Nanos now) {
    while (true) {
      if (tasks_.template proceed<used>(id, instances_[id], now)) finish(id, instances_[id], now);
      if (copies_.woken().empty()) return;
      id = copies_.woken().pop_front();
    }
  }

  void finish(InstanceId id, Instance& instance, Nanos now) {
    if (!ends_plainly_) [[unlikely]]
      return finish_specially(id, now);
    finish_plainly(id, instance, now);
  }

  void finish_plainly(InstanceId id, Instance& instance, Nanos now) {
    free_thread(instance, now);
    bundler_.template complete<used>(instance.bundle, now, [&](std::span<const Nanos> arrivals) {
      ledger_.messages_done(arrivals, now, instance.ready_at);
    });
    if (pool_.template give_back<used>(id, instance, now)) [[unlikely]]
      plan_chores();
  }

  void free_thread(const Instance& instance, Nanos now) {
    if constexpr (used.keys && used.many_processes) bundler_.thread_freed(instance.process);
    busy_nanos_ += static_cast<double>(now - instance.since);
  }

  [[gnu::noinline]] void finish_specially(InstanceId id, Nanos now) {
    Instance& instance = instances_[id];
    const auto pass_on = [&](std::span<const Nanos> arrivals, Nanos ready_before = 0) {
      const Nanos ready_at = std::max(ready_before, instance.ready_at);
      if (instance.leg + 1U == program_.legs.size()) return ledger_.messages_done(arrivals, now, ready_at);
      gatherer_.add(instance.leg + 1U, instance.process, arrivals, ready_at, now);
    };
    if (instance.leg > 0) {
      tasks_.observe_end(Activity::Kind::batch, id, now);
      gatherer_.complete({instance.leg, instance.process, instance.bundle.size}, now, pass_on);
      if (pool_.give_back_from_batch(id, now)) plan_chores();
      return;
    }
    free_thread(instance, now);
    if (model_.autoscales()) autoscaler_.thread_freed(now);
    if (instance.provisioned) provisioned_busy_nanos_ += static_cast<double>(now - instance.since);
    const double failure_rate = model_.failures.rate;
    const bool fails = failure_rate > 0 && instance.opens_bundle && failure_random_.uniform() < failure_rate;
    tasks_.observe_end(fails ? Activity::Kind::failed_bundle : Activity::Kind::bundle, id, now);
    if (fails) {
      ledger_.bundle_failed();
      if (!bundler_.fail(instance.bundle, now)) ledger_.messages_abandoned(instance.bundle.size);
      pool_.discard(id, now);
    } else {
      bundler_.template complete<used>(instance.bundle, now, pass_on);
    }
    if (fails || pool_.template give_back<used>(id, instance, now)) plan_chores();
  }

  // Bundles that take no time end at this instant too, and their messages are in time for a batch.
  [[gnu::noinline]] void start_batches(Nanos now) {
    if (agenda_.next() == now) return;
    while (gatherer_.next() <= now) {
      const Gatherer::Batch batch = gatherer_.take();
      const InstanceId id = pool_.take_for_batch(batch.leg, batch.process, now);
      begin(instances_[id], {.size = batch.size}, program_.legs[batch.leg].warm.data(), now);
      messages_started_[batch.leg] += batch.size;
      go_on(id, now);
    }
    next_chore_ = std::min(next_planned_chore_, gatherer_.next());
  }

  [[gnu::noinline]] void plan_chores() {
    next_chore_ = next_planned_chore_ =
        std::min({pool_.next_eviction(), ledger_.slice_end(), ledger_.warmup_end(), autoscaler_.next_change(),
                  next_thread_, horizon});
  }

  // Everything that is not a bundle or a message. Returns false when the run is over.
  [[gnu::noinline]] bool do_chores(Nanos now) {
    // The loop may have stopped only for a batch.
    if (next_planned_chore_ > now) return true;
    if (now >= model_.traffic_end && bundler_.all_arrived_by(ledger_.messages_settled())) return false;
    if (now >= horizon)
      throw RunTooLarge("the job would run for more than 90 years; add workers or give it less work");
    pool_.evict(now);
    if (ledger_.slice_end() == now) {
      ledger_.end_slice(bundler_.backlog(now).arrived, take_peak_backlog(now), pool_.workers());
      ledger_.begin_slice();
    }
    if (ledger_.warmup_end() == now) ledger_.end_warmup(bill(now), work_so_far());
    if (autoscaler_.next_change() == now) rescale(now);
    if (next_thread_ == now) add_thread();
    plan_chores();
    return true;
  }

  std::uint64_t take_peak_backlog(Nanos now) {
    const std::uint64_t in_bundler = bundler_.take_peak_backlog(now);
    return gathers_ ? std::max({in_bundler, gatherer_.take_peak(),
                                bundler_.backlog(now).waiting + gatherer_.waiting()})
                    : in_bundler;
  }

  void rescale(Nanos now) {
    const Backlog backlog = bundler_.backlog(now);
    const std::uint32_t workers = autoscaler_.step(
        now, {backlog.arrived, backlog.waiting + gatherer_.waiting(), ledger_.bundles(), bundle_messages_});
    if (workers == pool_.workers()) return;
    pool_.resize(workers, now);
    bundler_.resize(workers);
  }

  void add_thread() {
    next_thread_ = never;
    pool_.add_thread();
    if constexpr (used.keys) {
      for (std::uint32_t process = 0; process < model_.most_processes(); ++process)
        bundler_.thread_freed(process);
    }
  }

  // Steps whose time is so much for each message are not counted call by call.
  std::vector<StepWork> work_so_far() {
    messages_started_[0] = bundle_messages_;
    std::vector<StepWork> work;
    for (std::size_t leg = 0; leg < program_.legs.size(); ++leg) {
      const std::uint64_t messages = messages_started_[leg];
      for (std::uint32_t step = program_.legs[leg].first_step; step < program_.legs[leg].end_step; ++step) {
        const CallTimes& times = tasks_.call_times(step);
        work.push_back({messages, times.calls(messages),
                        model_.steps[step].varies()
                            ? times.total_nanos()
                            : static_cast<double>(messages) * model_.steps[step].message_nanos});
      }
    }
    return work;
  }

  // An instance that is its own machine is paid for while it runs a bundle, and always if it is provisioned.
  Bill bill(Nanos until) const {
    const auto bundles = static_cast<double>(ledger_.bundles());
    if (!model_.lifecycle.own_process)
      return {.worker_seconds = autoscaler_.worker_seconds(until), .bundles = bundles};
    return {(busy_nanos_ - provisioned_busy_nanos_) / nanos_per_second,
            model_.lifecycle.provisioned * to_seconds(until), provisioned_busy_nanos_ / nanos_per_second,
            bundles};
  }

  [[gnu::noinline]] Outcome close(Nanos now) {
    ledger_.end_slice(ledger_.messages_settled(), take_peak_backlog(now), pool_.workers());
    const Nanos makespan = pool_.last_end();
    Outcome outcome = ledger_.close(makespan, bill(std::max(makespan, model_.traffic_end)), work_so_far());
    outcome.peak_workers = autoscaler_.peak_workers();
    return outcome;
  }

  const Model model_;
  const Program& program_;
  std::vector<Instance> instances_;
  Agenda agenda_;
  Ledger ledger_;
  Copies copies_;
  WorkerPool pool_;
  Tasks tasks_;
  Bundler bundler_;
  Gatherer gatherer_;
  Autoscaler autoscaler_;
  Random failure_random_;
  const Op* warm_;
  Op first_warm_op_;
  const Op* plain_entry_ = nullptr;
  const Op* plain_exit_ = nullptr;
  std::vector<std::uint64_t> messages_started_;  // by leg
  std::uint64_t bundle_messages_ = 0;            // those of the first
  double busy_nanos_ = 0;
  double provisioned_busy_nanos_ = 0;
  Nanos next_thread_ = never;
  Nanos next_planned_chore_ = 0;
  Nanos next_chore_ = 0;       // or the next batch, if that is sooner
  bool works_after_dispatch_;  // there may be batches to start, or threads to add
  bool gathers_;
  // Whether a bundle's start and end have none of the rarer things to see to.
  bool starts_plainly_;
  bool ends_plainly_;
};

}  // namespace initbench
