#include "study/findings.hpp"

#include <cmath>

namespace initbench {
namespace {

// A job that ends this far behind has not cleared its backlog, however long its traffic.
constexpr double long_drain_seconds = 30;

std::string bytes(double value) { return format_quantity(value, Unit::bytes); }
std::string seconds(double value) { return format_quantity(value, Unit::seconds); }
std::string rate(double value) { return format_quantity(value, Unit::rate); }

Lag mean_of(std::span<const Lag> lags) {
  Lag mean;
  const auto count = static_cast<double>(lags.size());
  for (const Lag& lag : lags) {
    for (std::size_t quarter = 0; quarter < lag.least.size(); ++quarter)
      mean.least.at(quarter) += lag.least.at(quarter) / count;
    mean.most_midway += lag.most_midway / count;
    mean.at_end += lag.at_end / count;
  }
  return mean;
}

// `drain` is the time from the traffic's end until the last message is done.
bool never_catches_up(const Job& job, const Lag& lag, double drain) {
  const double span = to_seconds(job.model.traffic_end);
  const double usual = usual_wait_seconds(job.model);
  // A message may also have to wait for the object without anything being wrong.
  const double excused = usual + lone_build_seconds(job.model);
  if (drain <= usual) return false;

  // A queue near its capacity wanders by about the root of its messages.
  const double noise = span / std::sqrt(job.traffic.messages());
  const auto [first, second, third, last] = lag.least;
  const bool grows = second < third && third < last && last > excused && last - second > usual + noise;
  // One slow last message leaves a long drain too, but no lag.
  const bool ends_far_behind =
      lag.at_end > usual &&
      drain - excused > std::min(span / 10 + noise, cold_start_seconds(job.model) +
                                                        std::max(long_drain_seconds, 2 * lag.most_midway));
  return grows || ends_far_behind;
}

std::string bottleneck_in_words(const Job& job) {
  // In the order of Bottleneck::Kind.
  constexpr std::array<std::string_view, 9> causes{"each key has one bundle at a time",
                                                   "every thread is busy",
                                                   "a process runs one gathered batch{} at a time",
                                                   "every copy in the pool{} is in use",
                                                   "each copy{} has all the callers that it serves",
                                                   "each process is using all the cores that it can",
                                                   "one process on a worker makes all the calls",
                                                   "every vCPU is busy",
                                                   "every GPU is busy"};
  const auto [kind, index] = Demand(job.model).bottleneck(job.model.scaling.max_workers);
  const StepName step = job.scenario.steps().at(index);
  return fmt::format(fmt::runtime(causes.at(static_cast<std::size_t>(kind))),
                     step != nullptr ? " of " + *step : "");
}

std::optional<Finding> backlog_finding(const Job& job, const Run& run, const Lag& lag) {
  if (job.traffic.is_batch()) return std::nullopt;
  const double drain = run.mean("makespan") - to_seconds(job.model.traffic_end);
  const double capacity = job.capacity();
  // A slight overload takes long to stand out from a cold start, but with it a backlog can only grow.
  if (job.traffic.mean_rate() > capacity * (1 + 1e-9) && drain > usual_wait_seconds(job.model)) {
    return Finding{"cannot_keep_up", fmt::format("{}, and {} arrive; {}", cannot_keep_up(capacity),
                                                 rate(job.traffic.mean_rate()), bottleneck_in_words(job))};
  }
  if (never_catches_up(job, lag, drain)) {
    return Finding{
        "cannot_keep_up",
        fmt::format("cannot keep up: the last message is done {} after the traffic ends", seconds(drain))};
  }
  if (job.traffic.peak_rate() > capacity * (1 + 1e-9)) {
    return Finding{"falls_behind",
                   fmt::format("falls behind at its busiest: {} arrive, and it does at most {}; {}",
                               rate(job.traffic.peak_rate()), rate(capacity), bottleneck_in_words(job))};
  }
  return std::nullopt;
}

// A copy cannot straddle two GPUs.
template <class BytesOfStep>
bool outgrows_gpus(const Job& job, double all_bytes, BytesOfStep&& bytes_of_step) {
  const double each = job.scenario.number("runner.gpu_memory");
  for (std::size_t step = 0; step < job.model.steps.size(); ++step) {
    const double copy = job.model.steps[step].one_copy.gpu_bytes;
    if (copy > 0 && bytes_of_step(step) > job.model.fleet.gpus * std::floor(each / copy) * copy) return true;
  }
  return all_bytes > job.model.fleet.gpus * each;
}

void add_memory_findings(const Job& job, const Run& run, std::vector<Finding>& findings) {
  const auto most = [&](MetricRef metric) { return run.figure(metric)->most(); };
  const auto add = [&](bool peak_is_over, bool ceiling_is_over, MetricRef peak, MetricRef ceiling,
                       const std::string& room) {
    if (peak_is_over) {
      findings.push_back({"out_of_memory",
                          fmt::format("runs out of memory: copies take {} on {}", bytes(most(peak)), room)});
    } else if (ceiling_is_over) {
      findings.push_back(
          {"burst_memory", fmt::format("a burst could need {} on {}", bytes(most(ceiling)), room)});
    }
  };
  const double room = job.memory_for_copies();
  if (most("max_worker_memory") > room) {
    add(most("peak_worker_memory") > room, true, "peak_worker_memory", "max_worker_memory",
        fmt::format("a worker that has {} for them", bytes(room)));
  }
  if (most("max_gpu_memory") > 0) {
    const auto of_step = [&](std::size_t step) {
      return most(MetricRef("peak_gpu_memory").of(run.steps[step].name));
    };
    add(outgrows_gpus(job, most("peak_gpu_memory"), of_step), initbench::outgrows_gpus(job),
        "peak_gpu_memory", "max_gpu_memory",
        fmt::format("{} of {} (runner.gpu_memory)", counted(job.model.fleet.gpus, "GPU"),
                    bytes(job.scenario.number("runner.gpu_memory"))));
  }
}

}  // namespace

bool outgrows_gpus(const Job& job) {
  return outgrows_gpus(job, ceiling_of(job.model).on_worker.gpu_bytes,
                       [&](std::size_t step) { return ceiling_of(job.model, step).on_worker.gpu_bytes; });
}

std::string cannot_keep_up(double capacity) { return "cannot keep up: at most " + rate(capacity); }

std::vector<Finding> findings_for(const Job& job, const Run& run, std::span<const Lag> lags) {
  std::vector<Finding> findings;
  for (Refusal& refusal : refusals_of(job)) findings.push_back({"cannot_launch", std::move(refusal.text)});
  const std::uint32_t provisioned = job.model.lifecycle.provisioned;
  if (auto refusal =
          provisioned > 0 && run.figure("instances")->most() > provisioned ? slow_start(job) : std::nullopt)
    findings.push_back({"cannot_launch", "an instance beyond those provisioned " + refusal->text});
  const auto is_shipped = [](const Step& step) { return step.strategy.built_at_launch; };
  if (std::any_of(job.model.steps.begin(), job.model.steps.end(), is_shipped) && findings.empty())
    findings.push_back({"exposed_object", "the object is shipped to the workers, and is exposed in transit"});
  add_memory_findings(job, run, findings);
  if (auto finding = backlog_finding(job, run, mean_of(lags))) findings.push_back(std::move(*finding));
  if (const double lost = run.mean("abandoned_messages"); lost > 0) {
    findings.push_back({"abandoned", fmt::format("abandons messages: {} run out of attempts",
                                                 format_quantity(lost, Unit::count))});
  }
  if (job.traffic.has_keys() && !job.model.keyed()) {
    findings.push_back(
        {"unused_keys", "the trace's keys are not used, because the runner has none; set runner.keys"});
  }
  std::stable_partition(findings.begin(), findings.end(),
                        [](const Finding& each) { return each.code->fatal; });
  return findings;
}

}  // namespace initbench
