// Tasks that all progress at one pace. It keeps a clock of the work that any one of them has been given, so a
// task's finish is a fixed point on that clock however the pace changes.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "sim/instance.hpp"
#include "sim/tournament.hpp"

namespace initbench {

// A reading of a clock and a task, as one number that orders as they do. Choosing between two takes no
// branch.
using Finish = __uint128_t;

// A double that is not negative orders as its bits do.
inline Finish finish_of(double reading, InstanceId id) {
  return Finish{std::bit_cast<std::uint64_t>(reading)} << 64 | id;
}
inline double reading_of(Finish finish) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(finish >> 64));
}
inline InstanceId task_of(Finish finish) { return static_cast<InstanceId>(finish); }

class Share {
 public:
  std::uint32_t size() const { return size_; }
  double clock() const { return clock_; }
  double slowdown() const { return slowdown_; }

  // Of the task that finishes first. With none, it is later than any.
  Finish first() const { return first_; }

  // The time until the clock shows `reading`, at the present pace.
  double time_until(double reading) const { return (greater(reading, clock_) - clock_) * slowdown_; }

  void advance(double time) { clock_ += time * speed_; }
  // Starting afresh keeps the clock small, and so precise.
  void restart() { clock_ = 0; }
  // `load` is what the tasks ask for, over what there is.
  void set_load(double load) {
    slowdown_ = greater(load, 1);
    speed_ = 1 / slowdown_;
  }
  // The same, and returns the time until the first task finishes.
  double pace(double load) {
    set_load(load);
    return time_until(reading_of(first_));
  }

  // For one that is empty, and so has the pace of a lone task. Returns the task's time.
  double start(InstanceId id, double work) {
    restart();
    first_ = finish_of(work, id);
    size_ = 1;
    return work * slowdown_;
  }

  void add(InstanceId id, double work) {
    const Finish finish = finish_of(clock_ + work, id);
    const Finish other = first_ ^ finish ^ lesser(first_, finish);
    first_ = lesser(first_, finish);
    if (size_++ == 0) return;
    later_.push_back(other);
    std::push_heap(later_.begin(), later_.end(), std::greater<>());
  }

  void remove_first() {
    first_ = none;
    if (--size_ == 0) return;
    first_ = later_.front();
    std::pop_heap(later_.begin(), later_.end(), std::greater<>());
    later_.pop_back();
  }

 private:
  static constexpr Finish none = ~Finish{0};

  Finish first_ = none;
  std::uint32_t size_ = 0;
  double clock_ = 0;
  double slowdown_ = 1;
  double speed_ = 1;
  std::vector<Finish> later_;
};

}  // namespace initbench
