// The counters of a run, and its timeline.
#pragma once

#include <span>

#include "sim/invariant.hpp"
#include "sim/simulate.hpp"

namespace initbench {

// The state of the queues at one moment.
struct Backlog {
  std::uint64_t arrived = 0;
  std::uint64_t waiting = 0;
};

// What a step's calls have been asked to do so far.
struct StepWork {
  std::uint64_t messages;
  std::uint64_t calls;
  double nanos;
};

class Ledger {
 public:
  Ledger(const Model& model, const LatencyWatch& watch);

  // `arrivals` is in order and not empty. `ready_at` is when the copy that served them was ready.
  void messages_done(std::span<const Nanos> arrivals, Nanos now, Nanos ready_at) {
    outcome_.messages += arrivals.size();
    if (arrivals.front() >= ready_at && arrivals.front() >= warmup_) [[likely]] {
      latencies_.add(arrivals, now);
    } else if (arrivals.front() >= warmup_ && arrivals.back() < ready_at) {
      outcome_.waited_messages += arrivals.size();
      latencies_.add(arrivals, now);
    } else {
      early_messages_done(arrivals, now, ready_at);
    }
  }
  void bundle_started() { ++outcome_.bundles; }
  void bundle_failed() { ++outcome_.failed_bundles; }
  void messages_abandoned(std::uint64_t count) { outcome_.abandoned_messages += count; }
  void cores_used_building(std::uint32_t step, double nanos) { steps_[step].build_core_nanos += nanos; }
  void time_spent_building(std::uint32_t step, double nanos) { steps_[step].build_nanos += nanos; }
  void count_inits(std::uint32_t step, Cause cause, std::uint64_t count) {
    outcome_.steps[step].inits[static_cast<std::size_t>(cause)] += count;
    outcome_.timeline.back().inits[static_cast<std::size_t>(cause)] += count;
  }
  // Its machine then has `on_machine` of the step's copies.
  void copy_added(std::uint32_t step, std::uint32_t on_machine) {
    StepTally& tally = steps_[step];
    tally.most_in_job = std::max(tally.most_in_job, ++tally.live_copies);
    tally.most_on_worker = std::max(tally.most_on_worker, on_machine);
    slice_peak_copies_ = std::max(slice_peak_copies_, ++live_copies_);
  }
  void copy_freed(std::uint32_t step) {
    --steps_[step].live_copies;
    --live_copies_;
  }
  // For a job of several steps, with what a machine has of them all.
  void footprint_grew(const Footprint& on_machine);
  void instance_created(Nanos now) {
    integrate_instances(now);
    ++live_instances_;
    ++outcome_.instances;
  }
  void instance_dropped(Nanos now) {
    invariant(live_instances_ > 0, "an instance was dropped twice");
    integrate_instances(now);
    --live_instances_;
  }

  std::uint64_t bundles() const { return outcome_.bundles; }
  std::uint64_t messages_settled() const { return outcome_.messages + outcome_.abandoned_messages; }

  Nanos warmup_end() const { return warmed_up_ ? never : warmup_; }
  void end_warmup(const Bill& bill, std::vector<StepWork> work);
  Nanos slice_end() const { return outcome_.slice_width * static_cast<Nanos>(outcome_.timeline.size()); }
  void end_slice(std::uint64_t arrived, std::uint64_t peak_backlog, std::uint32_t workers);
  void begin_slice();

  Outcome close(Nanos makespan, const Bill& bill, const std::vector<StepWork>& work);

 private:
  struct StepTally {
    std::uint64_t live_copies = 0;
    std::uint64_t most_in_job = 0;
    std::uint32_t most_on_worker = 0;
    double build_nanos = 0;
    double build_core_nanos = 0;  // since the warm-up
  };

  void close_steps(const std::vector<StepWork>& work, double timed_nanos);
  void early_messages_done(std::span<const Nanos> arrivals, Nanos now, Nanos ready_at);
  void integrate_instances(Nanos now) {
    const Nanos until = traffic_end_ > 0 ? std::min(now, traffic_end_) : now;
    instance_nanos_ += static_cast<double>(live_instances_) * static_cast<double>(until - integrated_until_);
    integrated_until_ = until;
  }
  void halve_timeline();

  const Model& model_;
  const LatencyWatch& watch_;
  Outcome outcome_;
  Histogram latencies_;
  LagMeter lag_;
  Nanos warmup_;
  Nanos traffic_end_;
  bool warmed_up_;
  std::vector<StepTally> steps_;
  std::vector<StepWork> warmup_work_;
  std::uint64_t live_copies_ = 0;
  std::uint64_t slice_peak_copies_ = 0;
  std::int64_t live_instances_ = 0;
  Nanos integrated_until_ = 0;
  double instance_nanos_ = 0;
  std::uint64_t arrived_before_slice_ = 0;
  std::uint64_t done_before_slice_ = 0;
  Histogram::Recent recent_warming_;
};

}  // namespace initbench
