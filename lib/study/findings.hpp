#pragma once

#include "study/job.hpp"

namespace initbench {

// Why the runner would refuse the job outright.
struct Refusal {
  std::string text;
  double excess;  // how many times over the runner's limit
  bool eased_by_provisioning = false;
};
std::vector<Refusal> refusals_of(const Job& job);
// Of an instance that is not provisioned.
std::optional<Refusal> slow_start(const Job& job);
// Whether a burst could put more copies on a worker than its GPUs hold.
bool outgrows_gpus(const Job& job);

// The fatal ones first. `lags` has one for each seed.
std::vector<Finding> findings_for(const Job& job, const Run& run, std::span<const Lag> lags);

std::string cannot_keep_up(const Job& job);

}  // namespace initbench
