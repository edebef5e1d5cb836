#pragma once

#include <cmath>

namespace initbench {

// The least whole number from `low` to `high` that passes `test`, or `high`.
template <class Test>
double bisect(double low, double high, Test&& test) {
  while (low < high) {
    const double middle = std::floor((low + high) / 2);
    if (test(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return high;
}

}  // namespace initbench
