// A runner, as data: a partial scenario, where each value comes from, and what to tell its users.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "scenario/advice.hpp"
#include "scenario/machines.hpp"

namespace initbench {

struct Profile {
  std::string name;
  std::string description;
  std::string caveat;   // printed with every run
  bool advises = true;  // false for a profile that describes one job only
  Scenario values;
  std::map<std::string, ValueSource, std::less<>> sources;  // by key
  Advice advice;
  Catalogue machines;
  std::vector<std::string> files;  // that it was read from

  bool assumes(KeyRef key) const;
};

// Changes to another profile, which leave all else to follow that one.
struct DerivedProfile {
  std::string base;
  std::string description;
  Scenario changes;
  std::map<std::string, ValueSource, std::less<>> sources;
};

// `name` is a built-in name or a path. A profile may start from another, by its own `profile` key.
const Profile& load_profile(const std::string& name);
std::vector<std::string> built_in_profiles();
bool is_built_in_profile(const std::string& name);
// Stands alone: what it inherited is written out.
Json profile_to_json(const Profile& profile);
// A base that is a file is named from `folder`, unless that is empty.
Json profile_to_json(const DerivedProfile& profile, const std::filesystem::path& folder = {});

// The format that a file is in. Rejects one from a later release.
int check_format(const Json& file);
inline constexpr int file_format = 2;
inline constexpr std::size_t max_scenario_bytes = std::size_t{16} << 20;

}  // namespace initbench
