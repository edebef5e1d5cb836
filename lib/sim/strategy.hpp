// Where the expensive object is built. A strategy is a row here; Copies gives each scope its behaviour.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace initbench {

// What one copy of the object serves.
enum class Scope : std::uint8_t { message, bundle, instance, process, worker, pool };

// Whether several instances may call one copy at once.
constexpr bool is_shared(Scope scope) { return scope == Scope::process || scope == Scope::worker; }

// When a bundle asks for it.
enum class Asked : std::uint8_t { with_instance, with_bundle, at_step };

// What keeps a process's copy alive.
enum class Kept : std::uint8_t { by_process, by_instances, by_instances_or_last_use };

struct Strategy {
  std::string_view name;
  Scope scope = Scope::instance;
  Asked asked = Asked::with_instance;
  std::string_view help;
  std::string_view advice;       // follows "Build it"; {} stands for its copies
  bool built_at_launch = false;  // instances only deserialise it
  bool races = false;            // nothing makes a bundle wait for a build that has begun
  Kept kept = Kept::by_process;

  constexpr bool is_lazy() const { return scope == Scope::instance && asked == Asked::at_step; }
  // Whether work.copies says how many there are.
  constexpr bool has_copies() const { return scope == Scope::worker || scope == Scope::pool; }
};

// clang-format off
inline constexpr std::array<Strategy, 11> strategies{{
  {.name = "constructor", .help = "once at launch; shipped to the workers and deserialised for each instance", .advice = "at launch, and ship it with the job", .built_at_launch = true},
  {"per_message", Scope::message, Asked::at_step, "for each message", "for each message"},
  {"start_bundle", Scope::bundle, Asked::with_bundle, "for each bundle; the old copy lives until the new one is ready", "for each bundle"},
  {"lazy", Scope::instance, Asked::at_step, "for each instance, at its first message", "at its first use, in each instance of your function"},
  {.name = "setup", .help = "for each instance, when it is created", .advice = "as each instance of your function is set up"},
  {.name = "global", .scope = Scope::process, .asked = Asked::at_step, .help = "for each process, with no lock: bundles race to build it", .advice = "in a global of each process", .races = true},
  {.name = "locked_global", .scope = Scope::process, .help = "once for each process, under a lock", .advice = "once in each process, under a lock"},
  {.name = "shared", .scope = Scope::process, .help = "once for each process, through Beam's Shared", .advice = "once in each process, through Beam's Shared", .kept = Kept::by_instances_or_last_use},
  {.name = "run_inference", .scope = Scope::process, .help = "once for each process, and again once all its instances are gone", .advice = "once in each process, through RunInference", .kept = Kept::by_instances},
  {.name = "multi_process_shared", .scope = Scope::worker, .help = "work.copies times for each worker, by the first process to ask; the others call it", .advice = "as {} on each worker, for all its processes"},
  {"pool", Scope::pool, Asked::at_step, "up to work.copies times for each process; a bundle waits for a free copy", "in a pool of {} in each process"},
}};
// clang-format on

}  // namespace initbench
