#include "sim/ledger.hpp"

#include <utility>

namespace initbench {
namespace {

// The traffic takes this many slices. A run that outgrows `most_slices` doubles their width.
constexpr Nanos traffic_slices = LagMeter::readings;
constexpr std::size_t most_slices = 160;
constexpr Nanos first_batch_slice = 1'000'000;

}  // namespace

Ledger::Ledger(const Model& model, const LatencyWatch& watch)
    : model_(model),
      watch_(watch),
      warmup_(model.warmup),
      traffic_end_(model.traffic_end),
      warmed_up_(model.warmup == 0),
      steps_(model.steps.size()),
      warmup_work_(model.steps.size()) {
  outcome_.steps.resize(steps_.size());
  outcome_.slice_width =
      traffic_end_ > 0 ? round_up(traffic_end_, traffic_slices) / traffic_slices : first_batch_slice;
  begin_slice();
}

void Ledger::early_messages_done(std::span<const Nanos> arrivals, Nanos now, Nanos ready_at) {
  const auto count_before = [&](Nanos time) {
    return static_cast<std::size_t>(std::lower_bound(arrivals.begin(), arrivals.end(), time) -
                                    arrivals.begin());
  };
  outcome_.waited_messages += count_before(ready_at);
  const std::size_t warming = count_before(warmup_);
  if (warming > 0) {
    outcome_.warmup_latency_max = std::max(outcome_.warmup_latency_max, to_seconds(now - arrivals.front()));
    recent_warming_.most = std::max(recent_warming_.most, now - arrivals.front());
    __uint128_t sum = 0;
    for (const Nanos arrival : arrivals.first(warming)) sum += static_cast<std::uint64_t>(now - arrival);
    recent_warming_.sum += static_cast<double>(sum);
  }
  if (warming < arrivals.size()) latencies_.add(arrivals.subspan(warming), now);
}

void Ledger::footprint_grew(const Footprint& on_machine) {
  Footprint in_job;
  for (std::size_t step = 0; step < steps_.size(); ++step)
    in_job.add(model_.steps[step].one_copy, static_cast<double>(steps_[step].live_copies));
  outcome_.peak_in_job.raise_to(in_job);
  outcome_.peak_on_worker.raise_to(on_machine);
}

void Ledger::end_warmup(const Bill& bill, std::vector<StepWork> work) {
  outcome_.warmup_bill = bill;
  warmup_work_ = std::move(work);
  warmed_up_ = true;
  for (StepTally& step : steps_) step.build_core_nanos = 0;
}

void Ledger::end_slice(std::uint64_t arrived, std::uint64_t peak_backlog, std::uint32_t workers) {
  TimeSlice& slice = outcome_.timeline.back();
  const Histogram::Recent timed = latencies_.take_recent();
  const Histogram::Recent warming = std::exchange(recent_warming_, {});
  slice.done = outcome_.messages - std::exchange(done_before_slice_, outcome_.messages);
  slice.latency_mean = (timed.sum + warming.sum) /
                       static_cast<double>(std::max<std::uint64_t>(slice.done, 1)) / nanos_per_second;
  slice.latency_max = to_seconds(std::max(timed.most, warming.most));
  slice.workers = model_.lifecycle.own_process ? static_cast<std::uint64_t>(live_instances_) : workers;
  slice.arrivals = arrived - arrived_before_slice_;
  slice.peak_backlog = peak_backlog;
  slice.peak_copies = std::exchange(slice_peak_copies_, live_copies_);
  arrived_before_slice_ = arrived;
  lag_.read(slice_end(), arrived, messages_settled());
  outcome_.peak_backlog = std::max(outcome_.peak_backlog, peak_backlog);
  if (watch_ != nullptr) watch_(latencies_, false);
}

void Ledger::begin_slice() {
  if (outcome_.timeline.size() == most_slices) halve_timeline();
  outcome_.timeline.emplace_back();
}

void Ledger::halve_timeline() {
  auto& slices = outcome_.timeline;
  for (std::size_t index = 0; index < most_slices / 2; ++index) {
    TimeSlice merged = slices[2 * index];
    const TimeSlice& next = slices[2 * index + 1];
    merged.arrivals += next.arrivals;
    merged.workers = next.workers;
    merged.done += next.done;
    if (next.done > 0)
      merged.latency_mean += (next.latency_mean - merged.latency_mean) * static_cast<double>(next.done) /
                             static_cast<double>(merged.done);
    merged.latency_max = std::max(merged.latency_max, next.latency_max);
    merged.peak_backlog = std::max(merged.peak_backlog, next.peak_backlog);
    merged.peak_copies = std::max(merged.peak_copies, next.peak_copies);
    for (std::size_t cause = 0; cause < merged.inits.size(); ++cause)
      merged.inits[cause] += next.inits[cause];
    slices[index] = merged;
  }
  slices.resize(most_slices / 2);
  outcome_.slice_width *= 2;
}

void Ledger::close_steps(const std::vector<StepWork>& work, double timed_nanos) {
  const auto mean_of = [&](double nanos) { return timed_nanos > 0 ? nanos / timed_nanos : 0; };
  outcome_.mean_busy_cores =
      mean_of((outcome_.bill.bundles - outcome_.warmup_bill.bundles) * model_.bundling.overhead_nanos);
  for (std::size_t index = 0; index < steps_.size(); ++index) {
    const Step& step = model_.steps[index];
    Usage& usage = outcome_.steps[index];
    const double call_nanos = work[index].nanos - warmup_work_[index].nanos;
    usage.init_seconds = steps_[index].build_nanos / nanos_per_second;
    usage.calls = work[index].calls;
    usage.called_messages = work[index].messages;
    usage.peak_in_job.add(step.one_copy, static_cast<double>(steps_[index].most_in_job));
    usage.peak_on_worker.add(step.one_copy, steps_[index].most_on_worker);
    usage.mean_busy_cores = mean_of(call_nanos * step.cores_in_call() + steps_[index].build_core_nanos);
    usage.mean_busy_gpus = mean_of(call_nanos * step.gpu_fraction);

    for (std::size_t cause = 0; cause < usage.inits.size(); ++cause)
      outcome_.inits[cause] += usage.inits[cause];
    outcome_.peak_in_job.raise_to(usage.peak_in_job);
    outcome_.peak_on_worker.raise_to(usage.peak_on_worker);
    outcome_.init_seconds += usage.init_seconds;
    outcome_.calls += usage.calls;
    outcome_.called_messages += usage.called_messages;
    outcome_.mean_busy_cores += usage.mean_busy_cores;
    outcome_.mean_busy_gpus += usage.mean_busy_gpus;
  }
}

Outcome Ledger::close(Nanos makespan, const Bill& bill, const std::vector<StepWork>& work) {
  outcome_.bill = bill;
  const Nanos traffic_span = traffic_end_ > 0 ? traffic_end_ : makespan;
  integrate_instances(traffic_span);
  outcome_.mean_instances = traffic_span > 0 ? instance_nanos_ / static_cast<double>(traffic_span)
                                             : static_cast<double>(live_instances_);
  close_steps(work, static_cast<double>(traffic_span - warmup_));
  outcome_.lag = lag_.summary();
  outcome_.makespan = to_seconds(makespan);
  latencies_.settle();
  if (watch_ != nullptr) watch_(latencies_, true);
  outcome_.set_latencies(latencies_);
  return std::move(outcome_);
}

}  // namespace initbench
