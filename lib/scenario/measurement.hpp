// Where a scenario's values come from, if `measure` wrote them, and how far each may be off.
#pragma once

#include "scenario/scenario.hpp"

namespace initbench {

struct Range {
  KeyRef key;
  double low;
  double high;
};

// A figure that went into a key's value, such as the time of a call alone.
struct Part {
  StepName step;
  std::string name;
  double value;
};

struct Measurement {
  std::string processor;
  double cores = 0;
  std::string python;
  std::vector<Range> ranges = {};
  std::vector<Part> parts = {};
  std::vector<std::string> notes = {};
};

Json measurement_to_json(const Measurement& measurement);
Measurement measurement_from_json(const Json& json);

}  // namespace initbench
