#pragma once

#include <span>
#include <string>
#include <vector>

#include "scenario/units.hpp"

namespace initbench {

// A range with round ends, and ticks that are few enough for a phone.
class Axis {
 public:
  struct Tick {
    double value;
    std::string label;
  };

  // From 0.
  static Axis linear(double most, Unit unit);
  // Values of 0 are left out.
  static Axis logarithmic(std::span<const double> values, Unit unit);
  // Logarithmic only where a linear one would squash most of the values.
  static Axis fitting(std::span<const double> values, Unit unit);
  // From 0 to exactly `seconds`, in round seconds, minutes, hours or days.
  static Axis of_time(double seconds);

  // From 0 at its start to 1 at its end. What lies outside is at the edge.
  double share_of(double value) const;
  const std::vector<Tick>& ticks() const { return ticks_; }
  bool is_logarithmic() const { return least_ > 0; }

 private:
  Axis(double least, double most) : least_(least), most_(most) {}

  double least_;
  double most_;
  std::vector<Tick> ticks_;
};

}  // namespace initbench
