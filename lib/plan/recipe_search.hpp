// The cheapest recipe. Each step in turn tries every choice while the others stay, for up to three rounds.
#pragma once

#include "plan/fleet_search.hpp"

namespace initbench {

// Holding, then the price, then the more usual; of misses, the nearer.
bool is_better(const Trial& one, const Trial& other, const PlanSpace& space);

// The best for less than `bound`, or the nearest miss.
Trial best_recipe(FleetSearch& search, const PlanSpace& space, double bound = INFINITY);

// For each step and each strategy that `best` does not give it, the best with that one change.
std::vector<Trial> rivals_of(const Trial& best, FleetSearch& search, const PlanSpace& space, double bound);

}  // namespace initbench
