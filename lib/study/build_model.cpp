#include "study/build_model.hpp"

#include <cmath>

namespace initbench {
namespace {

// Reads a scenario's values in the engine's types.
class Values {
 public:
  explicit Values(const Scenario& scenario, StepName step = nullptr) : scenario_(scenario), step_(step) {}

  double number(KeyRef key, double otherwise = 0) const { return scenario_.number(key.of(step_), otherwise); }
  double nanos(KeyRef key, double otherwise = 0) const { return number(key, otherwise) * nanos_per_second; }
  Nanos time(KeyRef key, Nanos otherwise = 0) const {
    return scenario_.has(key.of(step_)) ? to_nanos(number(key)) : otherwise;
  }
  std::uint32_t count(KeyRef key, std::uint32_t otherwise = 0) const {
    return static_cast<std::uint32_t>(number(key, otherwise));
  }
  template <class Enum>
  Enum choice(KeyRef key) const {
    return static_cast<Enum>(scenario_.choice(key.of(step_)));
  }

 private:
  const Scenario& scenario_;
  StepName step_;
};

void check(const Step& step, StepName name, const Scenario& scenario) {
  const auto key = [&](KeyRef plain) { return plain.of(name).name(); };
  if (step.cpu_fraction + step.gpu_fraction > 1 + 1e-9)
    reject("{} and {} add up to more than the whole call", key("work.cpu_fraction"),
           key("work.gpu_fraction"));
  if (step.gpu_fraction + step.one_copy.gpu_bytes > 0 && scenario.number("runner.gpus") == 0) {
    reject(
        "{}: the workers have no GPU; set runner.gpus and runner.gpu_memory, or choose a runner.machine that "
        "has one",
        key(step.gpu_fraction > 0 ? KeyRef("work.gpu_fraction") : KeyRef("work.gpu_memory")));
  }
  if (step.batch_wait > 0 && scenario.flag("runner.own_process")) {
    reject(
        "{}: an instance that is its own process has nothing to gather from; use runner.linger and "
        "runner.max_bundle_size",
        key("work.batch_wait"));
  }
}

Step step_of(const Scenario& scenario, StepName name) {
  const Values values(scenario, name);
  const Strategy& strategy = strategies.at(values.choice<std::size_t>("strategy"));
  const std::uint32_t connections = values.count("work.connections");
  const Step step{
      .strategy = strategy,
      // Where an instance is its own process and machine, nothing can be shared more widely than that.
      .scope =
          scenario.flag("runner.own_process") ? std::min(strategy.scope, Scope::instance) : strategy.scope,
      .init_nanos = values.nanos("work.init_time"),
      .load_nanos = values.nanos("work.load_time"),
      .message_nanos = values.nanos("work.message_time"),
      .batch_nanos = values.nanos("work.batch_time",
                                  values.number("work.batch_size") * values.number("work.message_time")),
      .hop_nanos = values.nanos("work.call_overhead"),
      .batch_size = values.count("work.batch_size"),
      .batch_wait = values.time("work.batch_wait"),
      .distribution = values.choice<Distribution>("work.distribution"),
      .spread = values.number("work.spread"),
      .cpu_fraction = values.number("work.cpu_fraction"),
      .init_cpu_fraction = values.number("work.init_cpu_fraction"),
      .native_fraction = values.number("work.native_fraction"),
      .native_threads = values.number("work.native_threads"),
      .gpu_fraction = values.number("work.gpu_fraction"),
      .copies = values.count("work.copies"),
      .callers = values.count("work.callers", connections > 0 ? connections : unlimited),
      // Whole bytes add up and cancel exactly.
      .one_copy = {1, std::round(values.number("work.object_size")),
                   std::round(values.number("work.gpu_memory")), static_cast<double>(connections)}};
  check(step, name, scenario);
  return step;
}

Fleet fleet_of(const Values& values, const Scenario& scenario) {
  const bool bounded = scenario.has("runner.cores") || scenario.text("runner.per_vcpu") == "threads" ||
                       scenario.flag("runner.own_process");
  return {.workers = values.count("runner.workers"),
          .processes = values.count("runner.processes"),
          .threads = values.count("runner.threads"),
          .cores = values.number("runner.cores", INFINITY),
          .vcpus = bounded ? values.number("runner.vcpus") : INFINITY,
          .gpus = values.number("runner.gpus"),
          .routing = values.choice<Routing>("runner.routing")};
}

Lifecycle lifecycle_of(const Values& values, const Scenario& scenario) {
  Lifecycle lifecycle{.reuse = values.choice<Reuse>("runner.reuse"),
                      .eviction = values.choice<Eviction>("runner.eviction"),
                      .idle_timeout = values.time("runner.idle_timeout", never),
                      .sweep_interval = values.time("runner.sweep_interval"),
                      .eager = scenario.flag("runner.eager"),
                      .provisioned = values.count("runner.provisioned"),
                      .own_process = scenario.flag("runner.own_process")};
  const double threads = values.number("runner.min_workers", values.number("runner.workers")) *
                         values.number("runner.processes") * values.number("runner.threads");
  if (lifecycle.provisioned > threads)
    reject("runner.provisioned: {} is more than the job's {:.0f} threads", lifecycle.provisioned, threads);
  // A machine that stands ready is paid for.
  if (lifecycle.eager && lifecycle.own_process)
    lifecycle.provisioned = static_cast<std::uint32_t>(std::min(threads, max_job_threads));
  return lifecycle;
}

// BatchElements holds an open bundle's messages back until it has a batch, or the bundle closes.
void batch_open_bundles(Model& model) {
  Bundling& bundling = model.bundling;
  for (auto step = model.steps.begin(); step != model.steps.end() && step->batch_wait == 0; ++step)
    bundling.taken_while_open = std::clamp(step->batch_size, bundling.taken_while_open, bundling.max_size);
  if (bundling.open_time > 0 && bundling.open_time < horizon && bundling.taken_while_open > 1)
    bundling.linger = std::max(bundling.linger, bundling.open_time);
}

Bundling bundling_of(const Values& values, const Traffic& traffic) {
  const std::uint32_t keys_per_process = values.count("runner.keys_per_process");
  Bundling bundling{.keys = values.count("runner.keys"),
                    .keys_per_process =
                        keys_per_process > 0 ? std::max(keys_per_process, values.count("runner.threads")) : 0,
                    .max_size = values.count("runner.max_bundle_size", unlimited),
                    .linger = values.time("runner.linger"),
                    .batch_interval = values.time("runner.batch_interval"),
                    .open_time = values.time("runner.open_time"),
                    .overhead_nanos = values.nanos("runner.bundle_overhead"),
                    .commit_nanos = values.nanos("runner.commit_time"),
                    .commit_jitter = values.number("runner.commit_jitter"),
                    .sampler_period = values.time("runner.sampler_period")};
  if (const std::uint32_t size = values.count("runner.bundle_size"); size > 0) {
    // A bundle waits until it is full, but not through a quiet spell: long enough that nearly all are.
    const double queues = std::max(1U, bundling.keys);
    const double fill_seconds = !traffic.is_batch() ? (size - 1) * queues / traffic.mean_rate() : 0;
    bundling.keys_per_process = 0;
    bundling.max_size = size;
    bundling.batch_interval = 0;
    if (bundling.open_time > 0) {
      bundling.open_time = horizon;
    } else {
      bundling.linger = to_nanos(fill_seconds * (1 + 4 / std::sqrt(size)));
    }
  }
  return bundling;
}

Scaling scaling_of(const Values& values) {
  const std::uint32_t workers = values.count("runner.workers");
  const Scaling scaling{
      .min_workers = values.count("runner.min_workers", workers),
      .max_workers = values.count("runner.max_workers", workers),
      .startup_delay = values.time("runner.startup_delay"),
      .interval = values.time("runner.scale_interval"),
      .down_delay = values.time("runner.scale_down_delay"),
      .target_load = values.number("runner.target_load"),
      .initial_threads = std::min(values.count("runner.initial_threads"), values.count("runner.threads")),
      .thread_interval = values.time("runner.thread_interval")};
  if (scaling.min_workers > workers || workers > scaling.max_workers) {
    reject("runner.workers: {} is not between runner.min_workers and runner.max_workers ({} and {})", workers,
           scaling.min_workers, scaling.max_workers);
  }
  return scaling;
}

void check(const Model& model) {
  const double processes = static_cast<double>(model.scaling.max_workers) * model.fleet.processes;
  if (processes * model.fleet.threads > max_job_threads) {
    reject("the job has {:.0f} threads (workers × processes × threads), and the limit is {:.0f}",
           processes * model.fleet.threads, max_job_threads);
  }
  const auto steps = static_cast<double>(model.steps.size());
  if (processes * steps > max_job_threads)
    reject("the job's processes × steps are {:.0f}, and the limit is {:.0f}", processes * steps,
           max_job_threads);
  if (model.bundling.keys == 0 && processes * model.bundling.keys_per_process > max_job_keys) {
    reject("runner.keys_per_process: the job would have more than the limit of {:.0f} keys", max_job_keys);
  }
  if (model.failures.rate > 0.999 && model.failures.max_attempts == unlimited) {
    reject(
        "runner.failure_rate: at {} with endless retries the job never ends; lower it to 0.999 or less, or "
        "set "
        "runner.max_attempts",
        model.failures.rate);
  }
  if (model.warmup > 0 && model.warmup >= model.traffic_end) {
    reject("warmup: it covers all of the traffic, so no latency would be left; shorten it");
  }
}

}  // namespace

Model build_model(const Scenario& scenario, const Traffic& traffic) {
  const Values values(scenario);
  std::vector<Step> steps;
  for (const StepName name : scenario.steps()) steps.push_back(step_of(scenario, name));
  Model model{.steps = std::move(steps),
              .bundling = bundling_of(values, traffic),
              .fleet = fleet_of(values, scenario),
              .lifecycle = lifecycle_of(values, scenario),
              .failures = {.rate = values.number("runner.failure_rate"),
                           .retry_delay = values.time("runner.retry_delay"),
                           .max_attempts = values.count("runner.max_attempts", unlimited)},
              .scaling = scaling_of(values),
              .warmup = values.time("warmup"),
              .traffic_end = traffic.span()};
  batch_open_bundles(model);
  check(model);
  return model;
}

}  // namespace initbench
