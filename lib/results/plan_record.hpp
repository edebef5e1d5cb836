// What a plan found beyond its runs. A plan is printed from this, so a saved one reports as it printed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scenario/instructions.hpp"

namespace initbench {

// No plan runs closer to its capacity than this.
inline constexpr double max_load = 0.8;

// A requirement that a plan's row does not meet.
struct Shortfall {
  std::string limit;
  std::string text;
};

// A set-up that would win if an input were different.
struct Alternative {
  Scenario scenario;
  std::optional<double> monthly_cost;
};

// What becomes of the winner when one assumed value is halved or doubled.
struct Sensitivity {
  KeyRef key;
  double factor;
  std::string miss = {};                              // it no longer holds
  std::optional<Alternative> cheaper = std::nullopt;  // or something else costs less
};

// What becomes of the winner when every measured value is at one end of its range.
struct RangeCheck {
  std::string processor;
  std::string miss;                    // at the costly ends; empty if it holds
  std::optional<Alternative> safer;    // what holds there instead
  std::optional<Alternative> cheaper;  // what wins at the cheap ends
};

struct PlanRecord {
  std::optional<Scenario> asked;  // format 1 does not keep it
  std::vector<std::string> limits;
  bool fixed_fleet = false;
  Instructions instructions;
  std::optional<double> confirmed_seconds;  // of traffic after the warm-up
  std::vector<Sensitivity> sensitivities;
  std::optional<RangeCheck> across_ranges;
  std::vector<std::string> notes;            // whatever else bears on the answer, as sentences
  bool lists_all = false;                    // every row is shown, however dear
  bool times_cold_start = false;             // a warm-up would have hidden most of the messages
  bool sized_for_cpu = false;                // the user did not say how much of the work needs a core
  std::optional<Alternative> if_work_waits;  // the answer if none of it does
};

Json plan_record_to_json(const PlanRecord& record);
PlanRecord plan_record_from_json(const Json& json, const std::filesystem::path& folder);

}  // namespace initbench
