// Every metric, declared once, with how it follows from a simulation.
#pragma once

#include <array>
#include <limits>
#include <numeric>
#include <string_view>

#include "scenario/table_ref.hpp"
#include "scenario/units.hpp"
#include "sim/bounds.hpp"
#include "sim/outcome.hpp"

namespace initbench {

// What a metric reads where it has no value.
inline constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

// In dollars.
struct Prices {
  double worker_second;
  double provisioned_share;  // of that
  double provisioned_busy_share;
  double bundle;

  bool any() const { return worker_second + bundle > 0; }
  double cost_of(const Bill& bill) const {
    if (!any()) return no_value;
    const double seconds = bill.worker_seconds + provisioned_share * bill.provisioned_seconds +
                           provisioned_busy_share * bill.provisioned_busy_seconds;
    return seconds * worker_second + bill.bundles * bundle;
  }
};

// One seed's outcome, with what turns it into shares and money. For a step, the Usage and the ceiling are its
// own.
struct Reading : Outcome {
  Ceiling ceiling;
  Prices prices;
  double cores;  // in the job, on average
  double gpus;
  double seconds;  // from the warm-up until the traffic and the work have both ended

  double inits_for(Cause cause) const { return static_cast<double>(inits[static_cast<std::size_t>(cause)]); }
};

inline constexpr double seconds_per_month = 730 * 3600.0;

// How a limit judges a metric's seeds.
enum class Judged : std::uint8_t { mean, worst };

// A latency is of the steady state, and a delay is any other time that messages take. Pressure is what more
// workers would ease besides those. A ceiling follows from the scenario alone.
enum class Topic : std::uint8_t { tally, latency, delay, pressure, ceiling, cost };

enum class Applies : std::uint8_t { to_job, to_steps };

struct Metric {
  std::string_view name;
  std::string_view label;
  Topic topic;
  Unit unit;
  Judged judged;
  double (*read)(const Reading&);
  std::string_view help;
  Applies applies_to = Applies::to_job;
  std::string_view own_label = {};  // where `label` is the article's, which means nothing away from its table
  std::string_view why_zero = {};   // where a simulated 0 means only that an input was not given

  constexpr std::string_view plain_label() const { return own_label.empty() ? label : own_label; }
  // Whether it means nothing for a job that fails.
  constexpr bool needs_working_job() const {
    return topic == Topic::latency || topic == Topic::delay || topic == Topic::cost;
  }
};

namespace metric_table {

inline constexpr std::string_view no_size =
    "the object has no size; give --object-size, or --gpu-memory for a GPU";
inline constexpr std::string_view no_connections = "the object has no connections; give --connections";

using R = const Reading&;

template <auto member>
double field(R reading) {
  return static_cast<double>(reading.*member);
}

template <auto member>
double latency(R reading) {
  return reading.timed_messages > 0 ? reading.*member : no_value;
}

template <Cause cause>
double inits_for(R reading) {
  return reading.inits_for(cause);
}

constexpr double ratio(double part, double whole) { return whole > 0 ? part / whole : no_value; }

// clang-format off
inline constexpr auto all = std::to_array<Metric>({
  {"bundles", "NEW BUNDLE", Topic::tally, Unit::count, Judged::mean, field<&Outcome::bundles>, "Attempts at a bundle, failed ones too.", Applies::to_job, "bundles"},
  {"inits", "INITIALIZATION", Topic::tally, Unit::count, Judged::mean, [](R r) { return static_cast<double>(std::reduce(r.inits.begin(), r.inits.end())); }, "Builds of the object.", Applies::to_steps, "builds"},
  {"messages", "TOTAL MESSAGES", Topic::tally, Unit::count, Judged::mean, field<&Outcome::messages>, "Messages processed to the end.", Applies::to_job, "messages"},
  {"inits_first_use", "inits at first use", Topic::tally, Unit::count, Judged::mean, inits_for<Cause::first_use>, "A process's first build.", Applies::to_steps},
  {"inits_concurrency", "inits for concurrency", Topic::tally, Unit::count, Judged::mean, inits_for<Cause::concurrency>, "Builds because more bundles ran at once than ever before.", Applies::to_steps},
  {"inits_after_idle", "inits after idle", Topic::tally, Unit::count, Judged::mean, inits_for<Cause::idle>, "Builds that replace an evicted copy.", Applies::to_steps},
  {"inits_after_failure", "inits after a failure", Topic::tally, Unit::count, Judged::mean, inits_for<Cause::failure>, "Builds that replace a copy lost with a failed bundle.", Applies::to_steps},
  {"inits_new_worker", "inits on a new worker", Topic::tally, Unit::count, Judged::mean, inits_for<Cause::new_worker>, "Builds on a worker that autoscaling added.", Applies::to_steps},
  {"inits_every_bundle", "inits for every bundle", Topic::tally, Unit::count, Judged::mean, inits_for<Cause::every_bundle>, "Builds that the strategy or the runner repeats for each bundle or message.", Applies::to_steps},
  {"init_seconds", "time initialising", Topic::tally, Unit::seconds, Judged::mean, field<&Outcome::init_seconds>, "Thread time spent building or deserialising the object.", Applies::to_steps},
  {"waited_share", "waited for an init", Topic::tally, Unit::share, Judged::mean, [](R r) { return ratio(static_cast<double>(r.waited_messages), static_cast<double>(r.messages)); }, "The share of messages that arrived before the copy that served them was ready."},
  {"instances", "instances", Topic::tally, Unit::count, Judged::mean, field<&Outcome::instances>, "Instances created."},
  {"mean_instances", "mean instances", Topic::tally, Unit::number, Judged::mean, field<&Outcome::mean_instances>, "Instances alive, on average, while traffic lasts."},
  {"calls", "calls", Topic::tally, Unit::count, Judged::mean, field<&Outcome::calls>, "Calls of the object, those of failed bundles too.", Applies::to_steps},
  {"mean_batch_size", "mean batch size", Topic::tally, Unit::number, Judged::mean, [](R r) { return ratio(static_cast<double>(r.called_messages), static_cast<double>(r.calls)); }, "Messages in a call.", Applies::to_steps},
  {"latency_mean", "mean latency", Topic::latency, Unit::seconds, Judged::mean, latency<&Outcome::latency_mean>, "From a message's arrival to the end of its bundle, or of its last gathered batch."},
  {"latency_p50", "p50 latency", Topic::latency, Unit::seconds, Judged::mean, latency<&Outcome::latency_p50>, "The median, by nearest rank, within 0.4%."},
  {"latency_p99", "p99 latency", Topic::latency, Unit::seconds, Judged::mean, latency<&Outcome::latency_p99>, "The 99th percentile, by nearest rank, within 0.4%."},
  {"latency_max", "max latency", Topic::latency, Unit::seconds, Judged::worst, latency<&Outcome::latency_max>, "The longest latency."},
  {"startup_latency", "start-up delay", Topic::delay, Unit::seconds, Judged::worst, [](R r) { return r.messages > r.timed_messages ? r.warmup_latency_max : no_value; }, "The longest latency of a message that arrived during the warm-up."},
  {"makespan", "makespan", Topic::delay, Unit::seconds, Judged::mean, [](R r) { return r.messages + r.abandoned_messages > 0 ? r.makespan : no_value; }, "When the last message is done."},
  {"peak_backlog", "peak backlog", Topic::pressure, Unit::count, Judged::worst, field<&Outcome::peak_backlog>, "The most messages that had arrived and were not yet in a bundle, or waited for a batch."},
  {"failed_bundles", "failed bundles", Topic::tally, Unit::count, Judged::mean, field<&Outcome::failed_bundles>, "Attempts that failed."},
  {"abandoned_messages", "abandoned messages", Topic::tally, Unit::count, Judged::mean, field<&Outcome::abandoned_messages>, "Messages whose bundle ran out of attempts."},
  {"peak_copies", "peak copies", Topic::tally, Unit::count, Judged::worst, [](R r) { return r.peak_in_job.copies; }, "The most copies at once, in the whole job.", Applies::to_steps},
  {"max_copies", "copies ceiling", Topic::ceiling, Unit::count, Judged::worst, [](R r) { return r.ceiling.in_job.copies; }, "The most copies that a burst could cause, in the whole job.", Applies::to_steps},
  {"peak_worker_memory", "peak worker memory", Topic::tally, Unit::bytes, Judged::worst, [](R r) { return r.peak_on_worker.bytes; }, "The most bytes of copies seen on one worker.", Applies::to_steps, "", no_size},
  {"max_worker_memory", "worker memory ceiling", Topic::ceiling, Unit::bytes, Judged::worst, [](R r) { return r.ceiling.on_worker.bytes; }, "The most bytes of copies that a burst could cause on one worker.", Applies::to_steps, "", no_size},
  {"peak_gpu_memory", "peak GPU memory", Topic::tally, Unit::bytes, Judged::worst, [](R r) { return r.peak_on_worker.gpu_bytes; }, "The most bytes of copies seen on one worker's GPUs.", Applies::to_steps, "", no_size},
  {"max_gpu_memory", "GPU memory ceiling", Topic::ceiling, Unit::bytes, Judged::worst, [](R r) { return r.ceiling.on_worker.gpu_bytes; }, "The most bytes of copies that a burst could cause on one worker's GPUs.", Applies::to_steps, "", no_size},
  {"peak_connections", "peak connections", Topic::tally, Unit::count, Judged::worst, [](R r) { return r.peak_in_job.connections; }, "The most connections at once, in the whole job.", Applies::to_steps, "", no_connections},
  {"max_connections", "connections ceiling", Topic::ceiling, Unit::count, Judged::worst, [](R r) { return r.ceiling.in_job.connections; }, "The most connections that a burst could cause.", Applies::to_steps, "", no_connections},
  {"peak_workers", "peak workers", Topic::tally, Unit::count, Judged::worst, field<&Outcome::peak_workers>, "The most workers at once."},
  {"cpu_load", "core load", Topic::pressure, Unit::share, Judged::mean, [](R r) { return ratio(r.mean_busy_cores, r.cores); }, "Core time asked for after the warm-up, as a share of what the fleet has while traffic lasts.", Applies::to_steps},
  {"gpu_load", "GPU load", Topic::pressure, Unit::share, Judged::mean, [](R r) { return ratio(r.mean_busy_gpus, r.gpus); }, "The same for GPUs.", Applies::to_steps},
  {"cost", "cost", Topic::cost, Unit::dollars, Judged::mean, [](R r) { return r.prices.cost_of(r.bill); }, "Worker time at the profile's prices."},
  {"monthly_cost", "cost a month", Topic::cost, Unit::dollars, Judged::mean, [](R r) { return ratio((r.prices.cost_of(r.bill) - r.prices.cost_of(r.warmup_bill)) * seconds_per_month, r.seconds); }, "The cost of 730 hours like those after the warm-up."},
});
// clang-format on

}  // namespace metric_table

inline constexpr const auto& all_metrics = metric_table::all;

using MetricRef = TableRef<metric_table::all>;

// The article's word for inits, which is right only where the strategy is lazy.
inline constexpr std::string_view lazy_inits_label = "LAZY INITIALIZATION";

inline const Metric& find_metric(std::string_view name) { return MetricRef::find(name, "metric"); }

inline const Metric& find_step_metric(std::string_view name) {
  const Metric& metric = find_metric(name);
  if (metric.applies_to != Applies::to_steps) reject("only the whole job has {}", metric.name);
  return metric;
}

// Either of the job, or steps.NAME.METRIC.
inline MetricRef parse_metric(std::string_view name) {
  return MetricRef::parse(name, "metric", find_step_metric);
}

}  // namespace initbench
