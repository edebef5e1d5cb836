// What becomes of a plan if its inputs are off.
#pragma once

#include "plan/examiner.hpp"
#include "scenario/measurement.hpp"

namespace initbench {

// How the searches for this are run.
struct Effort {
  Execution execution;
  Caution caution;
};

// Fills in the record's sensitivities and ranges, and notes what a tight limit costs. `winner` is a fixed
// fleet.
void add_trust(const Trial& winner, const Scenario& given, const Measurement& measurement,
               const Requirements& requirements, const Effort& effort, PlanRecord& record);

// Where the user has not said how much of the work needs a core: the answer if none does.
void add_waiting_alternative(const Scenario& given, const Requirements& requirements,
                             const Execution& execution, PlanRecord& record);

}  // namespace initbench
