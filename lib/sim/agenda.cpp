#include "sim/agenda.hpp"

namespace initbench {

void Agenda::grow() {
  Tournament<double> larger(near_count_ + 1);
  for (std::uint32_t slot = 0; slot < near_count_; ++slot) larger.lower(slot, near_.at(slot));
  near_ = std::move(larger);
  while (free_slots_.size() < near_.size())
    free_slots_.push_back(static_cast<std::uint32_t>(free_slots_.size()));
}

void Agenda::add_far(std::uint32_t id, Nanos time) {
  far_times_.resize(places_.size());
  far_times_[id] = time;
  places_[id] = far_away;
  far_.emplace(time, id);
  first_far_ = std::min(first_far_, time);
  next_ = std::min(next_, time);
}

void Agenda::remove_far(std::uint32_t id) {
  far_.erase({far_times_[id], id});
  first_far_ = far_.empty() ? never : far_.begin()->first;
}

std::uint32_t Agenda::pop_far() {
  epoch_ = first_far_ - lead;
  while (!far_.empty() && is_near(first_far_)) {
    const auto [time, id] = *far_.begin();
    remove_far(id);
    add(id, time);
  }
  return pop();
}

}  // namespace initbench
