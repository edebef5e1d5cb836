// Why the runner would refuse a job outright.
#pragma once

#include "study/job.hpp"

namespace initbench {

struct Refusal {
  std::string text;
  double excess;  // how many times over the runner's limit
  bool eased_by_provisioning = false;
};
std::vector<Refusal> refusals_of(const Job& job);
// Of an instance that is not provisioned.
std::optional<Refusal> slow_start(const Job& job);

}  // namespace initbench
