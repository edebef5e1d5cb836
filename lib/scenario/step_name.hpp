// A step's name, as a pointer that stays valid and is the same for the same name. A key or a metric can then
// carry its step and still be a constant that the compiler looks up.
#pragma once

#include <string>
#include <string_view>

namespace initbench {

using StepName = const std::string*;

// Rejects a name that could not be written inside steps.NAME.KEY.
StepName step_name(std::string_view text);

// What the names of its keys start with.
inline std::string section_of(StepName step) { return step != nullptr ? "steps." + *step : "work"; }

}  // namespace initbench
