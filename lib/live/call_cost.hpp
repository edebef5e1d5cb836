// From rounds of calls to the model's terms.
#pragma once

#include <span>

#include "live/subject.hpp"

namespace initbench {

struct Ranged {
  double value = 0;
  double low = 0;
  double high = 0;

  // Its range covers `others`.
  static Ranged among(double value, std::span<const double> others);
  static Ranged median_of(std::vector<double> values);
};

// Of calls of one size.
struct CallCost {
  double seconds_alone;
  Ranged seconds;  // under load
  Ranged cpu_fraction;
  Ranged spread;
  Ranged cores_used;  // while it is busy
};

CallCost cost_of(std::span<const Round> alone, std::span<const Round> loaded, unsigned cores);

struct NativeWork {
  Ranged fraction;
  Ranged threads;
};

// `under_lock` has readings of the share of CPU time that holds the interpreter's lock.
NativeWork native_work(const CallCost& cost, const std::vector<double>& under_lock, unsigned cores);

}  // namespace initbench
