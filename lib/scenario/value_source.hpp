// Where a profile's value comes from.
#pragma once

#include <string>
#include <string_view>

#include "io/json.hpp"

namespace initbench {

inline constexpr std::string_view source_bases = "documented measured fitted assumed";

struct ValueSource {
  std::string basis;  // one of source_bases
  std::string date;
  std::string source;
};

// From an object that may have other members too.
ValueSource source_in(const Json& entry);
Json source_to_json(const ValueSource& source);

}  // namespace initbench
