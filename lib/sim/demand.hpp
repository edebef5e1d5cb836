// What each message asks of each resource, read from the program that the simulation runs.
#pragma once

#include "sim/program.hpp"

namespace initbench {

// What a job runs out of first.
struct Bottleneck {
  enum class Kind : std::uint8_t { keys, threads, batches, copies, callers, lock, host_lock, vcpus, gpus };

  Kind kind;
  std::uint32_t step = 0;  // of batches, copies or callers
};

class Demand {
 public:
  // With every bundle and batch as full as it may be.
  explicit Demand(const Model& model);
  // With `bundle_size` messages in a bundle, on average.
  Demand(const Model& model, double bundle_size);

  // The most messages a second that `workers` could sustain. Infinite for work that takes no time.
  double capacity(std::uint32_t workers) const { return tightest(workers).first; }
  Bottleneck bottleneck(std::uint32_t workers) const { return tightest(workers).second; }

 private:
  // `nanos` of a message's time, on something of which there are so many.
  struct Need {
    Bottleneck of;
    double nanos = 0;
    double in_process = 0;
    double on_worker = 0;
  };

  std::pair<double, Bottleneck> tightest(std::uint32_t workers) const;

  const Model* model_;
  double key_nanos_ = 0;
  std::vector<Need> needs_;
};

// The time for which one message alone is worked on, in a job that is as warm as it can get.
double warm_message_seconds(const Model& model);

// The time for which a cold instance builds its objects, where nothing else is going on.
double lone_build_seconds(const Model& model);
// The part of that which comes before it takes any message.
double start_up_seconds(const Model& model);

// Whether its strategy, or the runner, builds the step's object again for every bundle or message.
bool is_built_constantly(const Model& model, const Step& step);

}  // namespace initbench
