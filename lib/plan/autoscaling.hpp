// Whether autoscaling does a fixed fleet's job for less. Its policy is assumed, so it must also hold with its
// delays doubled.
#pragma once

#include "plan/examiner.hpp"

namespace initbench {

// Set-ups that are likely to cost clearly less than `fixed`, the cheapest first.
std::vector<Trial> autoscaling_candidates(const Trial& fixed, const Requirements& requirements,
                                          Examiner& examiner);

struct AutoscalingVerdict {
  std::optional<Trial> confirmed;
  std::string note;  // why, or why not
};

AutoscalingVerdict try_autoscaling(std::vector<Trial> candidates, const Trial& fixed,
                                   const Requirements& requirements, const Execution& execution);

}  // namespace initbench
