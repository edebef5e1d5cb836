// Timers, one at most for each id, in the order of their times and then of their ids. There are three tiers.
// The first timer may be kept apart, so that one that ends and one that begins cost a single pass through the
// next tier: a tournament of narrow entries, for the coming quarter of an hour. Anything later waits in a
// set.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "sim/clock.hpp"
#include "sim/tournament.hpp"

namespace initbench {

// No time is added that is before the last one popped.
class Agenda {
 public:
  // Makes room for ids below `count`.
  void reserve(std::size_t count) {
    if (count > places_.size()) places_.resize(count);
  }

  Nanos next() const { return next_; }

  // Removes the timer at next(), and returns its id.
  std::uint32_t pop() {
    std::uint32_t id = first_id_;
    if (std::exchange(first_, none) == none) {
      if (least_near() == none) [[unlikely]]
        return pop_far();
      id = id_of(least_near());
      remove_near(places_[id]);
    }
    next_ = time_of(least_near());
    return id;
  }

  void add(std::uint32_t id, Nanos time) {
    if (!is_near(time)) [[unlikely]]
      return add_far(id, time);
    Entry entry = entry_for(id, time);
    if (first_ == none) {
      if (entry < least_near()) {
        next_ = time;
        return set_first(id, entry);
      }
      set_first(id_of(least_near()), least_near());
      return replace_near(places_[first_id_], id, entry);
    }
    if (entry < first_) {
      next_ = time;
      std::swap(entry, first_);
      std::swap(id, first_id_);
    }
    if (near_count_ == near_.size()) [[unlikely]]
      grow();
    const std::uint32_t slot = free_slots_[near_count_++];
    places_[id] = slot;
    near_.lower(slot, std::bit_cast<double>(entry));
  }

  // Cancels the timer of `old_id`, and adds one for `id`.
  void replace(std::uint32_t old_id, std::uint32_t id, Nanos time) {
    if (first_ != none && first_id_ == old_id) {
      first_ = none;
    } else if (places_[old_id] == far_away) [[unlikely]] {
      remove_far(old_id);
    } else if (is_near(time) && (first_ == none || entry_for(id, time) > first_)) {
      replace_near(places_[old_id], id, entry_for(id, time));
      return find_next();
    } else {
      remove_near(places_[old_id]);
    }
    find_next();
    add(id, time);
  }

 private:
  // A time and an id. The tournament holds the double with the same bits, which orders the same way and is
  // quicker to choose between.
  using Entry = std::uint64_t;

  // Enough for each instance of the largest job, or two for each key.
  static constexpr int id_bits = 23;
  static constexpr Entry none = std::bit_cast<Entry>(Tournament<double>::empty);
  // The epoch is this long before any timer, so that no entry is a subnormal double.
  static constexpr Nanos lead = Nanos{1} << (52 - id_bits);
  static constexpr std::uint32_t far_away = ~std::uint32_t{0};

  static std::uint32_t id_of(Entry entry) {
    return static_cast<std::uint32_t>(entry & ((Entry{1} << id_bits) - 1));
  }
  bool is_near(Nanos time) const { return time - epoch_ < static_cast<Nanos>(none >> id_bits); }
  Entry entry_for(std::uint32_t id, Nanos time) const {
    return static_cast<Entry>(time - epoch_) << id_bits | id;
  }

  Entry least_near() const { return std::bit_cast<Entry>(near_.least()); }
  Nanos time_of(Entry entry) const {
    return entry == none ? first_far_ : epoch_ + static_cast<Nanos>(entry >> id_bits);
  }
  void find_next() { next_ = time_of(std::min(first_, least_near())); }

  void set_first(std::uint32_t id, Entry entry) {
    first_ = entry;
    first_id_ = id;
  }
  void replace_near(std::uint32_t slot, std::uint32_t id, Entry entry) {
    places_[id] = slot;
    near_.set(slot, std::bit_cast<double>(entry));
  }
  void remove_near(std::uint32_t slot) {
    free_slots_[--near_count_] = slot;
    near_.set(slot, Tournament<double>::empty);
  }

  void grow();
  void add_far(std::uint32_t id, Nanos time);
  void remove_far(std::uint32_t id);
  std::uint32_t pop_far();

  Nanos next_ = never;
  Entry first_ = none;          // if there is one, it is before all that are near
  std::uint32_t first_id_ = 0;  // known long before its time is
  Nanos epoch_ = -lead;         // moves only while nothing is near
  Nanos first_far_ = never;
  Tournament<double> near_;
  std::size_t near_count_ = 0;
  std::vector<std::uint32_t> places_;            // by id: its slot, or far_away
  std::vector<std::uint32_t> free_slots_{0, 1};  // from `near_count_` on
  std::set<std::pair<Nanos, std::uint32_t>> far_;
  std::vector<Nanos> far_times_;  // by id
};

}  // namespace initbench
