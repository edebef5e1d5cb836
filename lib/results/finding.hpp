// What the user must know about a run that its figures do not say plainly. Code decides by the code alone.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "scenario/table_ref.hpp"

namespace initbench {

struct FindingKind {
  std::string_view name;
  bool fatal;  // the job does not work, so it breaks every limit
  std::string_view label;
  std::string_view help;
};

// clang-format off
inline constexpr auto all_finding_kinds = std::to_array<FindingKind>({
  {"cannot_launch", true, "cannot launch", "The runner refuses the object or its start-up, or would call it from a thread on which it does not work."},
  {"out_of_memory", true, "out of memory", "Copies outgrew the memory that a worker or its GPUs have for them, in any seed."},
  {"cannot_keep_up", true, "cannot keep up", "The backlog grows for as long as the traffic lasts, or is far from cleared when it ends."},
  {"abandoned", true, "abandons messages", "Messages ran out of attempts, in any seed."},
  {"falls_behind", false, "falls behind", "The traffic's peak is more than the job can do, but the job catches up."},
  {"burst_memory", false, "at risk from a burst", "The copies fitted, but their ceiling does not."},
  {"exposed_object", false, "exposes the object", "The object is shipped to the workers."},
  {"unused_keys", false, "ignores keys", "The trace has keys, and the runner has none."},
  {"estimated", false, "estimated", "A row of a plan whose figures come from stretches of the traffic, and not from all of it."},
  {"too_dear", false, "not tried", "A row of a plan that was not simulated, as it costs at least twice the winner's price."},
  {"note", false, "note", "Any other warning in a file of format 1."},
});
// clang-format on

using FindingCode = TableRef<all_finding_kinds>;

struct Finding {
  FindingCode code;
  std::string text;
};

// A plan does not search a rival that costs so many times its winner.
inline constexpr double too_dear = 2;
inline constexpr const char* far_dearer = "over twice the plan's price";

}  // namespace initbench
