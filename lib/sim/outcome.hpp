// What one seed of one run gives.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "sim/histogram.hpp"
#include "sim/lag.hpp"
#include "sim/step.hpp"

namespace initbench {

// Why the object was built.
enum class Cause : std::uint8_t { first_use, concurrency, idle, failure, new_worker, every_bundle };
inline constexpr std::array<std::string_view, 6> cause_names{"first_use",     "concurrency", "after_idle",
                                                             "after_failure", "new_worker",  "every_bundle"};
using InitsByCause = std::array<std::uint64_t, cause_names.size()>;

struct TimeSlice {
  std::uint64_t arrivals = 0;
  std::uint64_t peak_backlog = 0;
  std::uint64_t peak_copies = 0;
  InitsByCause inits{};
  std::uint64_t workers = 0;  // at its end; where instances are their own machines, those
  // Of the messages that were done in it, those of the warm-up too. In seconds, and 0 if there were none.
  double latency_mean = 0;
  double latency_max = 0;
  std::uint64_t done = 0;
};

// A stretch of one thread's time.
struct Activity {
  enum class Kind : std::uint8_t { bundle, failed_bundle, batch, step, init };
  Kind kind;
  std::uint32_t process;
  std::uint32_t instance;
  std::uint32_t messages;
  std::uint32_t step;
  Nanos start;
  Nanos end;
};

// What one step, or the whole job, built and used.
struct Usage {
  InitsByCause inits{};
  double init_seconds = 0;
  std::uint64_t calls = 0;
  std::uint64_t called_messages = 0;
  Footprint peak_in_job;
  Footprint peak_on_worker;
  double mean_busy_cores = 0;  // after the warm-up
  double mean_busy_gpus = 0;
};

// What is paid for. Where instances are their own machines, a worker's time is an instance's while it is
// busy.
struct Bill {
  double worker_seconds = 0;
  double provisioned_seconds = 0;
  double provisioned_busy_seconds = 0;
  double bundles = 0;
};

struct Outcome : Usage {
  std::vector<Usage> steps;
  std::uint64_t messages = 0;
  std::uint64_t abandoned_messages = 0;
  std::uint64_t waited_messages = 0;
  std::uint64_t bundles = 0;
  std::uint64_t failed_bundles = 0;
  std::uint64_t instances = 0;
  std::uint64_t peak_backlog = 0;
  std::uint32_t peak_workers = 0;
  std::uint64_t timed_messages = 0;  // those after the warm-up
  double latency_mean = 0;           // seconds, like every double below but the mean
  double latency_p50 = 0;
  double latency_p99 = 0;
  double latency_max = 0;
  double warmup_latency_max = 0;
  double makespan = 0;
  double mean_instances = 0;
  Bill bill;
  Bill warmup_bill;
  Lag lag;
  Nanos slice_width = 0;
  std::vector<TimeSlice> timeline;

  void set_latencies(const Histogram& latencies) {
    timed_messages = latencies.count();
    latency_mean = latencies.mean_seconds();
    latency_p50 = latencies.percentile_seconds(50);
    latency_p99 = latencies.percentile_seconds(99);
    latency_max = latencies.max_seconds();
  }
};

}  // namespace initbench
