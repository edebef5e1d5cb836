#include "study/free_key.hpp"

#include <algorithm>
#include <cmath>

namespace initbench {

FreeKey::FreeKey(std::string_view text, const Scenario& start)
    : key_(parse_key(text.substr(0, text.find('=')))) {
  const Type& type = key_->type;
  if (type.kind != Kind::quantity || !(is_work_key(*key_) || is_runner_key(*key_))) {
    reject("{}: only a number under work, steps or runner can be fitted", key_.name());
  }
  if (contains(text, "=")) {
    const std::vector<std::string> ends = split(text.substr(text.find('=') + 1), ':');
    if (ends.size() == 2) {
      low_ = within(key_.name(), [&] { return parse_quantity(ends[0], type.unit); });
      high_ = within(key_.name(), [&] { return parse_quantity(ends[1], type.unit); });
    }
    if (low_ >= high_ || low_ < type.least || high_ > type.most) {
      reject("{}: give its range as LOW:HIGH, within the key's own, as in runner.keys=1:100", key_.name());
    }
    return;
  }
  if (type.unit == Unit::share) {
    low_ = type.least;
    high_ = key_ == KeyRef("runner.failure_rate") ? 0.5 : type.most;
    return;
  }
  const double value = start.number(key_);
  low_ = std::max(type.least, value > 0 ? std::min(1e-3, value / 10) : 1e-3);
  high_ = std::min(type.most, std::max(1e3, value * 10));
}

// A range that starts above 0 is searched in ratios.
double FreeKey::value_at(double coordinate) const {
  const double value = low_ > 0 ? low_ * std::pow(high_ / low_, coordinate) : high_ * coordinate;
  if (key_->type.unit == Unit::count) return std::round(value);
  return std::clamp(to_digits(value, 3), low_, high_);
}

double FreeKey::coordinate_of(double value) const {
  value = std::clamp(value, low_, high_);
  return low_ > 0 ? std::log(value / low_) / std::log(high_ / low_) : value / high_;
}

}  // namespace initbench
