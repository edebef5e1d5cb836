// The cheapest set-up that holds, and how far to trust it.
#pragma once

#include "scenario/measurement.hpp"
#include "study/execution.hpp"
#include "study/job.hpp"

namespace initbench {

struct PlanRequest {
  Scenario given;
  std::vector<Limit> limits = {};
  Measurement measurement = {};
  bool fixed_fleet = false;
  bool lists_all = false;  // even strategies that cost over twice as much are searched
};

// The runs are the winner or the nearest miss; the best fixed fleet, if that autoscales; then the rivals,
// best first.
Result plan(PlanRequest request, TrafficSource& source, const Execution& execution);

}  // namespace initbench
