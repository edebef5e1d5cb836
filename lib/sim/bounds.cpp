#include "sim/bounds.hpp"

namespace initbench {
namespace {

// Bundles that can be in flight in one process of a job that has `workers`.
double concurrency(const Model& model, std::uint32_t workers, std::uint32_t process) {
  if (!model.keyed() || model.lifecycle.eager || model.lifecycle.provisioned > 0) return model.fleet.threads;
  const std::uint32_t processes = workers * model.fleet.processes;
  const std::uint32_t keys = model.keys_with(workers);
  // A spare key belongs to one of the first processes, but under least-loaded routing it can reach any.
  const bool may_get_spare =
      model.fleet.routing == Routing::key ? process < keys % processes : keys % processes > 0;
  return std::min(model.fleet.threads, keys / processes + (may_get_spare ? 1 : 0));
}

double copies_in_process(const Model& model, std::size_t index, double bundles) {
  const Step& step = model.steps[index];
  if (model.gathers_by(index)) bundles = std::min(bundles, 1.0);
  if (step.scope == Scope::bundle) return 2 * bundles;
  if (step.scope == Scope::process && !step.strategy.races) return std::min(bundles, 1.0);
  return step.scope == Scope::pool ? std::min<double>(bundles, step.copies) : bundles;
}

// In the first `count` processes of a job that has `workers`. Those with a spare key come first.
double copies_in_processes(const Model& model, std::size_t step, std::uint32_t workers, std::uint32_t count) {
  const std::uint32_t per_worker = model.fleet.processes;
  const std::uint32_t with_spare = std::min(count, model.keys_with(workers) % (workers * per_worker));
  const double in_first = copies_in_process(model, step, concurrency(model, workers, 0));
  const double in_last = copies_in_process(model, step, concurrency(model, workers, count - 1));
  if (model.steps[step].scope != Scope::worker) return with_spare * in_first + (count - with_spare) * in_last;
  const std::uint32_t workers_in_use = ((in_last > 0 ? count : with_spare) + per_worker - 1) / per_worker;
  return 1.0 * workers_in_use * model.steps[step].copies;
}

}  // namespace

Ceiling ceiling_of(const Model& model, std::size_t step) {
  // The smallest fleet has the most keys on a worker.
  const std::uint32_t fewest = model.scaling.min_workers;
  const double on_worker = copies_in_processes(model, step, fewest, model.fleet.processes);
  const double in_job = model.autoscales() ? on_worker * model.scaling.max_workers
                                           : copies_in_processes(model, step, fewest, model.most_processes());
  Ceiling ceiling;
  ceiling.on_worker.add(model.steps[step].one_copy,
                        model.lifecycle.own_process ? copies_in_process(model, step, 1) : on_worker);
  ceiling.in_job.add(model.steps[step].one_copy, in_job);
  return ceiling;
}

Ceiling ceiling_of(const Model& model) {
  Ceiling total;
  for (std::size_t step = 0; step < model.steps.size(); ++step) {
    const Ceiling ceiling = ceiling_of(model, step);
    total.on_worker.add(ceiling.on_worker);
    total.in_job.add(ceiling.in_job);
  }
  return total;
}

double bundle_cycle_seconds(const Model& model) {
  const Bundling& bundling = model.bundling;
  double seconds = warm_message_seconds(model) + to_seconds(bundling.linger + bundling.batch_interval) +
                   bundling.commit_nanos / nanos_per_second;
  for (const Step& step : model.steps) seconds += to_seconds(step.batch_wait);
  return seconds;
}

double usual_wait_seconds(const Model& model) {
  const Bundling& bundling = model.bundling;
  double gathering = to_seconds(bundling.linger + bundling.batch_interval);
  double turn = warm_message_seconds(model) + bundling.commit_nanos / nanos_per_second;
  if (model.failures.rate > 0) turn += to_seconds(model.failures.retry_delay);
  for (const Step& step : model.steps) {
    gathering += to_seconds(step.batch_wait);
    if (step.batch_wait > 0) turn += step.call_nanos(step.batch_size) / nanos_per_second;
  }
  // It waits for a trigger, and then for as long again while what has gathered is done.
  return 2 * gathering + 3 * turn;
}

double cold_start_seconds(const Model& model) {
  const Fleet& fleet = model.fleet;
  const double cores =
      std::min(fleet.cores, model.lifecycle.own_process ? fleet.vcpus : fleet.vcpus / fleet.processes);
  double nanos = 0;
  for (std::size_t index = 0; index < model.steps.size(); ++index) {
    const Step& step = model.steps[index];
    const bool hosted = step.scope == Scope::worker;
    const double builders =
        hosted || model.lifecycle.own_process
            ? 1
            : std::min<double>(copies_in_process(model, index, fleet.threads), fleet.threads);
    const double on_core = step.init_cpu_fraction;
    nanos += (hosted ? step.copies : 1) * step.build_nanos() *
             (on_core * std::max(1.0, builders / cores) + 1 - on_core);
  }
  return nanos / nanos_per_second;
}

}  // namespace initbench
