// From what a user gives to a value for every key.
#pragma once

#include "scenario/profile.hpp"

namespace initbench {

inline constexpr const char* article_profile = "dataflow-2018";
inline constexpr const char* own_job_profile = "dataflow-python";

// The one that `given` names, or else the default for what it describes.
const Profile& profile_for(const Scenario& given);

// The keys' initial values, then the profile's, then those given; then what follows from them.
Scenario resolve(const Scenario& given, const Profile& profile);

// The profile's assumed values that have an effect on this run.
std::vector<KeyRef> assumed_keys(const Scenario& given, const Scenario& resolved, const Profile& profile);

// The mean time of a step's call with so many messages.
double call_seconds(const Scenario& resolved, StepName step, double messages);

// The values that must be given with its profile to get `resolved` again.
Scenario departures_from_profile(const Scenario& resolved);

}  // namespace initbench
