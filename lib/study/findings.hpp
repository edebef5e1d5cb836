// What went wrong in a run, or could.
#pragma once

#include "study/refusals.hpp"

namespace initbench {

// Whether a burst could put more copies on a worker than its GPUs hold.
bool outgrows_gpus(const Job& job);

// The fatal ones first. `lags` has one for each seed.
std::vector<Finding> findings_for(const Job& job, const Run& run, std::span<const Lag> lags);

std::string cannot_keep_up(double capacity);

}  // namespace initbench
