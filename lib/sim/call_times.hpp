#pragma once

#include "sim/draws.hpp"

namespace initbench {

// The time of a step's calls for a bundle, where that is not simply so much for each message.
class CallTimes {
 public:
  CallTimes(const Step& step, Random random) : step_(step), draws_(random, step.distribution, step.spread) {}

  double nanos_for(std::uint32_t messages) {
    if (step_.batch_size == 1) return spent(step_.message_nanos * sum_of_draws(messages));
    const std::uint32_t full_calls = messages / step_.batch_size;
    const std::uint32_t rest = messages % step_.batch_size;
    calls_ += full_calls + (rest > 0 ? 1 : 0);
    const double nanos = full_calls > 0 ? step_.batch_nanos * draw(full_calls) : 0;
    return spent(rest > 0 ? nanos + step_.call_nanos(rest) * draw(1) : nanos);
  }

  // For the `messages` that it has been given.
  std::uint64_t calls(std::uint64_t messages) const { return step_.batch_size == 1 ? messages : calls_; }
  double total_nanos() const { return total_nanos_; }

 private:
  // The sum of so many draws with a mean of 1.
  double draw(std::uint32_t count) {
    return step_.distribution == Distribution::fixed ? count : sum_of_draws(count);
  }
  double sum_of_draws(std::uint32_t count) {
    double sum = draws_.next();
    while (--count > 0) sum += draws_.next();
    return sum;
  }

  double spent(double nanos) {
    total_nanos_ += nanos;
    return nanos;
  }

  Step step_;
  std::uint64_t calls_ = 0;
  double total_nanos_ = 0;
  Draws draws_;
};

}  // namespace initbench
