#include "study/job.hpp"

#include <cmath>

#include "scenario/machines.hpp"
#include "scenario/resolve.hpp"
#include "study/build_model.hpp"

namespace initbench {
namespace {

double imports_of(const Scenario& scenario) {
  double bytes = 0;
  for (const StepName step : scenario.steps())
    bytes += scenario.number("runner.processes") * scenario.number(KeyRef("work.import_size").of(step));
  return bytes;
}

}  // namespace

Job prepare_job(const Scenario& given, TrafficSource& source) {
  const Profile& profile = profile_for(given);
  Job job = job_from(resolve(given, profile), source);
  job.assumed = assumed_keys(given, job.scenario, profile);
  return job;
}

Job job_from(Scenario resolved, TrafficSource& source) {
  Traffic traffic = source.traffic_of(resolved);
  Model model = build_model(resolved, traffic);
  return {std::move(resolved), {}, std::move(traffic), std::move(model)};
}

std::uint64_t Job::seed_of(std::size_t repeat) const {
  return derive_seed(static_cast<std::uint64_t>(scenario.number("seed")), repeat);
}

double Job::capacity() const { return Demand(model).capacity(model.scaling.max_workers); }

double Job::memory_for_copies() const { return initbench::memory_for_copies(scenario); }

double memory_for_copies(const Scenario& scenario) {
  if (!scenario.has("runner.memory_per_vcpu")) return INFINITY;
  const double memory = worker_memory(scenario);
  const double heap = std::max(memory * scenario.number("runner.heap_share"),
                               memory - scenario.number("runner.max_outside_heap", memory));
  return std::max(0.0,
                  std::min(heap, memory - scenario.number("runner.memory_overhead")) - imports_of(scenario));
}

double Job::memory_to_hold(double copies) const {
  const double held = copies + imports_of(scenario);
  const double for_heap = std::min(held / std::max(1e-9, scenario.number("runner.heap_share")),
                                   held + scenario.number("runner.max_outside_heap", INFINITY));
  return std::max(for_heap, held + scenario.number("runner.memory_overhead"));
}

Prices prices_of(const Scenario& scenario) {
  const double vcpus = scenario.number("runner.vcpus");
  const double gigabytes = worker_memory(scenario) / 1e9;
  const double hourly = vcpus * scenario.number("runner.vcpu_price") +
                        gigabytes * scenario.number("runner.memory_price") +
                        scenario.number("runner.gpus") * scenario.number("runner.gpu_price");
  return {hourly / 3600, scenario.number("runner.provisioned_price"),
          scenario.number("runner.provisioned_busy_price"), scenario.number("runner.bundle_price")};
}

// Those that the work could use. With no limit on cores, each thread has its own.
double Job::cores_on_worker() const {
  const Fleet& fleet = model.fleet;
  const double widest_native = model.widest_native();
  const double threads = 1.0 * fleet.processes * fleet.threads;
  if (model.lifecycle.own_process) return threads * std::min(fleet.vcpus, std::max(1.0, widest_native));
  if (std::isinf(fleet.vcpus)) return threads * std::max(1.0, widest_native);
  return widest_native > 0 ? fleet.vcpus : std::min(fleet.vcpus, fleet.processes * fleet.cores);
}

std::vector<MetricRef> Job::metrics() const {
  std::vector<MetricRef> metrics(all_metrics.begin(), all_metrics.end());
  for (const StepName step : scenario.steps()) {
    const StepName name = step != nullptr ? step : step_name(name_of(step));
    for (const Metric& metric : all_metrics) {
      if (metric.applies_to == Applies::to_steps) metrics.push_back(MetricRef(metric).of(name));
    }
  }
  return metrics;
}

std::vector<double> Job::measure(const Outcome& outcome) const {
  const double seconds = std::max(outcome.makespan, to_seconds(model.traffic_end));
  const double workers =
      model.autoscales() && seconds > 0 ? outcome.bill.worker_seconds / seconds : model.fleet.workers;
  Reading reading{outcome,
                  ceiling_of(model),
                  prices_of(scenario),
                  workers * cores_on_worker(),
                  workers * model.fleet.gpus * (model.lifecycle.own_process ? model.fleet.threads : 1),
                  seconds - to_seconds(model.warmup)};
  const double paid_start =
      model.lifecycle.own_process ? 0 : model.fleet.workers * scenario.number("runner.paid_start");
  reading.bill.worker_seconds += paid_start;
  reading.warmup_bill.worker_seconds += paid_start;
  std::vector<double> values;
  values.reserve(all_metrics.size() * (1 + model.steps.size()));
  for (const Metric& metric : all_metrics) values.push_back(metric.read(reading));
  for (std::size_t step = 0; step < model.steps.size(); ++step) {
    static_cast<Usage&>(reading) = step < outcome.steps.size() ? outcome.steps[step] : Usage{};
    if (model.steps.size() > 1) reading.ceiling = ceiling_of(model, step);
    for (const Metric& metric : all_metrics) {
      if (metric.applies_to == Applies::to_steps) values.push_back(metric.read(reading));
    }
  }
  return values;
}

}  // namespace initbench
