// A few stretches that stand for long traffic: the busiest, the ordinary, and those that follow a quiet
// spell.
#pragma once

#include <vector>

#include "traffic/traffic.hpp"

namespace initbench {

// In seconds.
struct Stretch {
  double from;
  double seconds;
  double stands_for;  // messages of the whole traffic
  bool just_woken;
  double earlier;  // so far back there is traffic enough to build every object
};

// For the traffic after `warmup`, busiest first. A job takes `recovery` to get over a quiet spell.
std::vector<Stretch> stretches_of(const Traffic& traffic, double warmup, double recovery);

}  // namespace initbench
