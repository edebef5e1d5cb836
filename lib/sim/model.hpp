// Everything that the engine needs to know about a job, apart from its traffic. Zero means "not used".
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/step.hpp"

namespace initbench {

enum class Routing : std::uint8_t { key, least_loaded };
enum class Reuse : std::uint8_t { lifo, fifo, none };
enum class Eviction : std::uint8_t { instance, pool, process };

// Messages that have arrived and are not done. Each takes 8 to 9 bytes.
inline constexpr std::uint64_t max_backlog = 250'000'000;

struct Bundling {
  std::uint32_t keys = 0;
  std::uint32_t keys_per_process = 0;
  std::uint32_t max_size = unlimited;
  Nanos linger = 0;
  Nanos batch_interval = 0;
  Nanos open_time = 0;
  double overhead_nanos = 0;
  double commit_nanos = 0;
  double commit_jitter = 0;
  Nanos sampler_period = 0;
  std::uint32_t taken_while_open = 1;  // a bundle that stays open is fed this many at a time
};

struct Fleet {
  std::uint32_t workers = 1;
  std::uint32_t processes = 1;
  std::uint32_t threads = 1;
  double cores = INFINITY;  // that a process can use under its lock
  double vcpus = INFINITY;  // that a worker's work shares
  double gpus = 0;
  Routing routing = Routing::key;
};

struct Lifecycle {
  Reuse reuse = Reuse::lifo;
  Eviction eviction = Eviction::instance;
  Nanos idle_timeout = never;
  Nanos sweep_interval = 0;
  bool eager = false;
  std::uint32_t provisioned = 0;
  bool own_process = false;
};

struct Failures {
  double rate = 0;
  Nanos retry_delay = 0;
  std::uint32_t max_attempts = unlimited;
};

struct Scaling {
  std::uint32_t min_workers = 1;
  std::uint32_t max_workers = 1;
  Nanos startup_delay = 0;
  Nanos interval = 0;
  Nanos down_delay = 0;
  double target_load = 1;
  std::uint32_t initial_threads = 0;
  Nanos thread_interval = 0;
};

struct Model {
  std::vector<Step> steps;
  Bundling bundling;
  Fleet fleet;
  Lifecycle lifecycle;
  Failures failures;
  Scaling scaling;
  Nanos warmup = 0;
  Nanos traffic_end = 0;  // 0 for a batch, whose messages all arrive at once

  bool keyed() const { return bundling.keys > 0 || bundling.keys_per_process > 0; }
  bool autoscales() const { return scaling.min_workers < scaling.max_workers; }
  std::uint32_t most_processes() const { return scaling.max_workers * fleet.processes; }

  std::uint32_t keys_with(std::uint32_t workers) const {
    return bundling.keys > 0 ? bundling.keys : bundling.keys_per_process * fleet.processes * workers;
  }

  std::uint32_t most_taken_at_once() const {
    return bundling.open_time > 0 ? bundling.taken_while_open : bundling.max_size;
  }

  // Whether the step runs on gathered batches, of which a process has one at a time.
  bool gathers_by(std::size_t step) const {
    return std::ranges::any_of(std::span(steps).first(step + 1),
                               [](const Step& each) { return each.batch_wait > 0; });
  }
  // The most that may want one of its copies at once, where that is shared.
  double most_callers(std::size_t step) const {
    return (gathers_by(step) ? 1.0 : fleet.threads) *
           (steps[step].scope == Scope::worker ? fleet.processes : 1);
  }
  bool is_short_of_callers(std::size_t step) const {
    return is_shared(steps[step].scope) && steps[step].callers < most_callers(step);
  }
  // The cores that the widest native call keeps busy; 0 if there is none.
  double widest_native() const {
    double widest = 0;
    for (const Step& step : steps)
      widest = std::max(widest, step.native_share() > 0 ? step.native_threads : 0);
    return widest;
  }

  // Whether what waits is cut evenly over the threads.
  bool cuts_evenly() const {
    return bundling.batch_interval > 0 || (traffic_end == 0 && most_taken_at_once() == unlimited);
  }

  Nanos next_batch_tick(Nanos time) const {
    return round_up(std::max<Nanos>(time, 1), bundling.batch_interval);
  }
};

}  // namespace initbench
