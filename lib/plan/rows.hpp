// A trial, as a row of a plan's result.
#pragma once

#include "plan/examiner.hpp"

namespace initbench {

// A trial that is confirmed, or has missed its confirmation, with its own run.
Run confirmed_row(const Trial& trial, const Requirements& requirements);

// The nearest miss, or a fixed fleet, with everything that stands in its way.
Run first_row(const Trial& trial, const Requirements& requirements, const Examiner& examiner,
              const Execution& execution);

// Any other. It is simulated whole where that is quick, estimated where it is not, and has only its ceilings
// where it is proved impossible or too dear to try.
Run rival_row(Trial trial, const Requirements& requirements, const Examiner& examiner,
              const Execution& execution);

}  // namespace initbench
