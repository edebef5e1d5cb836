// A model, compiled to the short list of ops that each bundle runs. The simulation and the bounds both read
// it.
#pragma once

#include <vector>

#include "sim/model.hpp"

namespace initbench {

struct Op {
  // Those up to `wait` take time, and those before it share it with others.
  enum class Kind : std::uint8_t {
    lock,
    host_lock,  // of the process that hosts the step's object
    native,
    gpu,
    wait,
    acquire,  // the ops that build a copy follow, up to a `built`
    built,
    enter,  // becomes one of a copy's callers
    leave,
    release,
    sample,  // waits for the next tick of Beam's state sampler
    finish,
  };

  bool takes_time() const { return kind <= Kind::wait; }
  bool is_shared() const { return kind < Kind::wait; }
  bool is_under_lock() const { return kind <= Kind::host_lock; }
  // Without its share of the calls.
  double fixed_nanos(std::uint32_t messages) const { return bundle_nanos + message_nanos * messages; }

  Kind kind = Kind::wait;
  bool has_calls = false;    // of a step that varies
  bool times_calls = false;  // it is the first that needs the time of its step's calls
  bool in_step = false;      // as opposed to setting up, or overhead
  bool builds = false;
  std::uint8_t step = 0;
  std::int16_t jump = 0;  // from an `acquire` to past its `built`, or from that back to the build

  // Its time is the sum of these.
  double bundle_nanos = 0;
  double message_nanos = 0;
  double share_of_calls = 0;

  // Where several steps have been merged into it, the op of each. `step` is then the one that varies, if any.
  std::vector<Op> parts = {};
};

// Steps that run fused. The first leg takes bundles; any other begins where messages gather into batches.
struct Leg {
  std::uint32_t first_step = 0;
  std::uint32_t end_step = 0;
  std::vector<Op> cold;        // for an instance's first bundle
  std::vector<Op> warm;        // for the rest
  std::vector<Op> continuing;  // for more messages of a bundle that is open
};

// Which resources can be short. Work on any other only waits for its time to pass.
struct Contention {
  bool lock = false;
  bool vcpus = false;
  bool gpus = false;
  double lock_cores = 0;  // what a process's lock gives at most

  bool any() const { return lock || vcpus || gpus; }
};

struct Program {
  std::vector<Leg> legs;
  Contention contention;
};

Program compile(const Model& model);

// How many times longer than its own time a shared op takes with nothing else running.
double slowdown_alone(const Model& model, Op::Kind kind, const Step& step);

}  // namespace initbench
