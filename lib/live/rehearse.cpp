#include "live/rehearse.hpp"

#include <numeric>

#include "live/beam_run.hpp"
#include "live/host.hpp"
#include "live/worker_share.hpp"
#include "sim/bounds.hpp"
#include "study/run_jobs.hpp"

namespace initbench {
namespace {

// As a share of the time that passes, a faster growth of latency is a backlog that does not clear.
constexpr double most_drift = 0.05;

bool is_among(MetricRef metric, std::initializer_list<MetricRef> list) {
  return std::find(list.begin(), list.end(), metric) != list.end();
}

// In order of arrival.
std::vector<double> latencies_of(const BeamRun& beam, double from, double until) {
  std::vector<double> latencies;
  for (const auto& [arrived, done] : beam.messages) {
    if (arrived >= from && arrived < until) latencies.push_back(done - arrived);
  }
  return latencies;
}

double mean_of(std::span<const double> values) {
  return values.empty() ? no_value
                        : std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double percentile(std::vector<double> values, double share) {
  if (values.empty()) return no_value;
  const auto rank =
      values.begin() + static_cast<std::ptrdiff_t>(std::ceil(share * static_cast<double>(values.size()))) - 1;
  std::nth_element(values.begin(), rank, values.end());
  return *rank;
}

void set_counts(Run& run, StepName step, const StepCounts& counts) {
  run.set(MetricRef("inits").of(step), {counts.builds});
  run.set(MetricRef("calls").of(step), {counts.calls});
  run.set(MetricRef("mean_batch_size").of(step),
          {counts.calls > 0 ? counts.messages / counts.calls : no_value});
}

Run measured_run(const BeamRun& beam, const Job& job) {
  Run run;
  run.name = job.scenario.text("name");
  run.source = Source::measured;
  run.scenario = job.scenario;
  run.set("bundles", {beam.bundles});
  run.set("messages", {static_cast<double>(beam.messages.size())});
  StepCounts total;
  for (std::size_t index = 0; const StepName step : job.scenario.steps()) {
    const StepCounts& counts = beam.steps.at(index++);
    set_counts(run, step_name(name_of(step)), counts);
    total = {total.builds + counts.builds, total.calls + counts.calls, total.messages + counts.messages};
  }
  set_counts(run, nullptr, total);
  const double warmup = to_seconds(job.model.warmup);
  const std::vector<double> timed = latencies_of(beam, warmup, INFINITY);
  run.set("latency_mean", {mean_of(timed)});
  run.set("latency_p50", {percentile(timed, 0.5)});
  run.set("latency_p99", {percentile(timed, 0.99)});
  run.set("latency_max", {percentile(timed, 1)});
  run.set("startup_latency", {percentile(latencies_of(beam, 0, warmup), 1)});
  double last = no_value;
  for (const Passage& message : beam.messages) last = std::fmax(last, message.done);
  run.set("makespan", {last});
  run.set("peak_worker_memory", {beam.bytes});
  run.set("peak_connections", {beam.connections});
  return run;
}

std::optional<std::string> backlog_of(const BeamRun& beam, const Job& job) {
  if (const double left = beam.offered - static_cast<double>(beam.messages.size()); left > 0)
    return fmt::format("{} of {} were still not done when it was stopped", left,
                       counted(beam.offered, "message"));
  if (!job.scenario.has("rate")) return std::nullopt;
  const double warmup = to_seconds(job.model.warmup);
  const double third = (to_seconds(job.traffic.span()) - warmup) / 3;
  const double early = mean_of(latencies_of(beam, warmup, warmup + third));
  const double late = mean_of(latencies_of(beam, warmup + 2 * third, INFINITY));
  if (late > 1.5 * early && late - early > std::max(0.5, most_drift * 2 * third)) {
    return fmt::format("its mean latency grew from {} to {}", format_quantity(early, Unit::seconds),
                       format_quantity(late, Unit::seconds));
  }
  return std::nullopt;
}

// The measured run, with memory and connections as a burst would find them in the whole job: its ceilings,
// corrected by how far the twin was off.
Run scaled_to_whole(Run run, const Run& twin, const Job& whole, double share) {
  const Ceiling ceiling = ceiling_of(whole.model);
  const auto scale = [&](MetricRef peak, MetricRef most, double planned, double parts) {
    const double value = run.mean(peak) * (twin.mean(peak) > 0 ? planned / twin.mean(peak) : parts);
    for (const MetricRef metric : {peak, most}) run.set(metric, {value});
  };
  scale("peak_worker_memory", "max_worker_memory", ceiling.on_worker.bytes,
        1 / (share * whole.model.fleet.workers));
  scale("peak_connections", "max_connections", ceiling.in_job.connections, 1 / share);
  return run;
}

void judge(Run& run, const Run& twin, const Job& whole, double share, double freed_bytes) {
  const double of_worker = share * whole.model.fleet.workers;
  Run scaled = scaled_to_whole(run, twin, whole, share);
  if (const double needed = scaled.mean("max_worker_memory"); needed > whole.memory_for_copies()) {
    const double seen = run.mean("peak_worker_memory") / of_worker;
    run.findings.push_back(
        {seen <= whole.memory_for_copies() ? FindingCode("burst_memory") : FindingCode("out_of_memory"),
         fmt::format("at the measured size, a worker's copies could need {}, and it has {} for them",
                     format_quantity(needed, Unit::bytes),
                     format_quantity(whole.memory_for_copies(), Unit::bytes))});
  }
  scaled.findings = run.findings;
  // The room for copies allows for freed memory through import_size, but a limit does not.
  for (const MetricRef metric : {MetricRef("peak_worker_memory"), MetricRef("max_worker_memory")})
    scaled.set(metric, {scaled.mean(metric) + freed_bytes / of_worker});
  for (const Limit& limit : whole.limits) {
    run.limits.push_back(
        scaled.figure(limit.metric) || scaled.failure() != nullptr
            ? limit.check(scaled)
            : LimitCheck{limit.text, false, limit.metric.name() + " has no value: no message was timed"});
  }
}

}  // namespace

bool speaks_for_whole_job(MetricRef metric) {
  return metric->topic == Topic::latency ||
         is_among(metric, {"startup_latency", "peak_worker_memory", "max_worker_memory", "peak_connections",
                           "max_connections"});
}

bool is_rehearsed(MetricRef metric) {
  return speaks_for_whole_job(metric) || is_among(metric, {"bundles", "messages", "makespan"}) ||
         is_among(metric.of(nullptr), {"inits", "calls", "mean_batch_size"});
}

Rehearsal rehearse(const Job& whole, std::optional<double> seconds, TrafficSource& source,
                   const Workspace& workspace) {
  const WorkerShare part = share_of(whole, seconds, available_cores(), source);
  Run twin = run_job(part.job, workspace.execution());
  if (part.job.traffic.messages() < 1 || twin.mean("messages") == 0)
    reject("no message would come in the rehearsal; give a longer --duration");
  if (const double needed = twin.mean("peak_worker_memory"); needed > free_memory()) {
    reject("the rehearsal's copies need {}, and this machine has {} free",
           format_quantity(needed, Unit::bytes), format_quantity(free_memory(), Unit::bytes));
  }
  workspace.options().tell(fmt::format("This really runs your code, about {:.0f} times: {}.",
                                       twin.mean("calls"), part.description));

  const double span = to_seconds(part.job.traffic.span());
  const double predicted_tail = std::max(0.0, twin.mean("makespan") - span);
  // A job that is predicted to fail is not waited for.
  const double grace =
      workspace.options().call_seconds + 5 + (twin.failure() == nullptr ? 3 * predicted_tail : 0);
  const BeamRun beam = run_on_beam(part.job, grace, workspace);
  Run run = measured_run(beam, part.job);
  run.credit = fmt::format("on Beam {} and Python {}, on {}; {}", beam.beam_version, beam.python_version,
                           processor_name(), part.description);
  if (const auto backlog = backlog_of(beam, part.job))
    run.findings.push_back({"cannot_keep_up", "cannot keep up: " + *backlog});
  judge(run, twin, whole, part.share, beam.freed_bytes);

  Rehearsal rehearsal{{.runs = {std::move(run), std::move(twin)}}, {}};
  if (beam.freed_bytes > 0.1 * beam.bytes) {
    rehearsal.notes.push_back(fmt::format("Besides the copies, the processes kept {} that had been freed.",
                                          format_quantity(beam.freed_bytes, Unit::bytes)));
  }
  if (const double assumed = whole.scenario.number("runner.bundle_overhead");
      beam.empty_bundle_seconds > 2 * assumed) {
    rehearsal.notes.push_back(fmt::format(
        "An empty bundle costs this Beam {}, and runner.bundle_overhead is {}.",
        format_quantity(beam.empty_bundle_seconds, Unit::seconds), format_quantity(assumed, Unit::seconds)));
  }
  return rehearsal;
}

}  // namespace initbench
