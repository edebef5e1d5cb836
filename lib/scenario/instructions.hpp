// A profile's advice, filled in for one set-up.
#pragma once

#include "scenario/profile.hpp"

namespace initbench {

struct Instructions {
  std::string language;
  std::string options;
  std::string code;
};

// `scenario` is resolved. There are no options for a machine that they cannot name, and
// no code if the runner lacks a step's strategy.
Instructions instructions_for(const Scenario& scenario, const Profile& profile);

// One step's code, as if it were the only one and its object were build() with a method handle().
std::string plain_code_for(const Scenario& scenario, StepName step, const Advice& advice);

// About the longest that a cold instance takes over a bundle, where it has a machine to itself.
double slowest_bundle_seconds(const Scenario& scenario);

}  // namespace initbench
