#pragma once

#include <cstdint>

#include "sim/program.hpp"

namespace initbench {

using InstanceId = std::uint32_t;

// The messages of one attempt at a bundle. They stay in their bundler, which alone reads `first` and `retry`.
struct Bundle {
  std::uint64_t first = 0;
  std::uint32_t size = 0;
  std::uint32_t retry = 0;
};

// One copy of the user's functions. A running bundle or batch has exactly one, so its state is kept here too.
struct alignas(64) Instance {
  const Op* op = nullptr;
  const Op* entry = nullptr;  // where its next bundle starts
  Bundle bundle;
  Nanos since = 0;          // when its bundle began, or when it fell idle
  Nanos ready_at = 0;       // of the last of the copies that this bundle uses
  Nanos kept_ready_at = 0;  // the same, of those that it keeps
  std::uint32_t process = 0;
  std::uint8_t leg = 0;
  bool provisioned = false;
  bool opens_bundle = true;
  bool parked = false;  // it waits for a copy, and its op is the one to go on from

  // What fewer bundles need begins on the next cache line.
  double calls_nanos = 0;  // of the step that it is in
  std::uint32_t worker = 0;
  std::uint32_t open_messages = 0;
  std::int32_t observed_step = -1;
  Nanos open_until = 0;
  Nanos build_started_at = 0;
  Nanos step_started_at = 0;
  Nanos op_started_at = 0;
  const Op* observed_op = nullptr;
};

}  // namespace initbench
