#pragma once

#include "plan/plan.hpp"
#include "testing/support.hpp"

namespace initbench {

inline std::vector<Limit> limits_in(const std::string& texts) {
  std::vector<Limit> limits;
  for (const std::string& text : split(texts, ' ')) limits.push_back(parse_limit(text, false));
  return limits;
}

inline Result planned(const Scenario& given, const std::string& limits = "") {
  TrafficSource source;
  return plan({given, limits_in(limits)}, source, Execution(2));
}

inline Result planned(const std::string& settings, const std::string& limits = "") {
  return planned(scenario_of("profile=dataflow-python " + settings), limits);
}

}  // namespace initbench
