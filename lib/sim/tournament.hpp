// Finds the least of many entries, each in a numbered slot. Unlike a heap's, an update has no
// data-dependent branch to mispredict.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace initbench {

// With no branch, which would be mispredicted half the time.
template <class Entry>
Entry lesser(Entry a, Entry b) {
  return __builtin_expect_with_probability(b < a, 1, 0.5) ? b : a;
}

// Entries are whole numbers that order as their holders should, such as a time with an id in its last bits.
template <class Entry>
class Tournament {
 public:
  static constexpr Entry empty = ~Entry{0};

  explicit Tournament(std::size_t slots = 1)
      : size_(std::bit_ceil(slots)), depth_(std::countr_zero(size_)), nodes_(2 * size_, empty) {}

  std::size_t size() const { return size_; }
  Entry least() const { return least_; }
  Entry at(std::uint32_t slot) const { return nodes_[size_ + slot]; }

  void set(std::uint32_t slot, Entry entry) {
    Entry* const nodes = nodes_.data();
    std::size_t node = size_ + slot;
#pragma GCC unroll 4
    for (int level = depth_; level > 0; --level, node /= 2) {
      nodes[node] = entry;
      entry = lesser(entry, nodes[node ^ 1]);
    }
    nodes[1] = least_ = entry;
  }

  // As set(), for an entry that is less than the slot's. Few get far, so it stops once this one has lost.
  void lower(std::uint32_t slot, Entry entry) {
    constexpr int levels_before_looking = 5;
    Entry* const nodes = nodes_.data();
    std::size_t node = size_ + slot;
    // A small tree's climb runs on into node 0, which nothing reads.
    for (int level = 0; level < levels_before_looking; ++level, node /= 2)
      nodes[node] = lesser(nodes[node], entry);
    for (; node > 0 && entry < nodes[node]; node /= 2) nodes[node] = entry;
    least_ = lesser(least_, entry);
  }

 private:
  Entry least_ = empty;
  std::size_t size_;
  int depth_;
  std::vector<Entry> nodes_;
};

}  // namespace initbench
