// Finds the least of many entries, each in a numbered slot. Unlike a heap's, an update has no
// data-dependent branch to mispredict.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <vector>

namespace initbench {

// With no branch, which would be mispredicted half the time.
template <class Entry>
Entry lesser(Entry a, Entry b) {
  return __builtin_expect_with_probability(b < a, 1, 0.5) ? b : a;
}
inline double lesser(double a, double b) { return a < b ? a : b; }
inline double greater(double a, double b) { return a > b ? a : b; }

template <class Entry>
inline constexpr Entry after_all = ~Entry{0};
template <>
inline constexpr double after_all<double> = std::numeric_limits<double>::infinity();

// Entries are numbers that order as their holders should, such as a time with an id in its last bits.
template <class Entry>
class Tournament {
 public:
  static constexpr Entry empty = after_all<Entry>;

  explicit Tournament(std::size_t slots = 2)
      : size_(std::bit_ceil(std::max<std::size_t>(slots, 2))),
        depth_(static_cast<unsigned>(std::countr_zero(size_))),
        nodes_(2 * size_, empty) {}

  std::size_t size() const { return size_; }
  Entry least() const { return least_; }
  Entry at(std::uint32_t slot) const { return nodes_[size_ + slot]; }

  void set(std::uint32_t slot, Entry entry) {
    climb(slot, [&, nodes = nodes_.data()](std::size_t node) {
      nodes[node] = entry;
      entry = lesser(entry, nodes[node ^ 1]);
    });
    least_ = entry;
  }

  // As set(), and quicker, for an entry that is less than the slot's.
  void lower(std::uint32_t slot, Entry entry) {
    least_ = lesser(least_, entry);
    climb(slot,
          [&, nodes = nodes_.data()](std::size_t node) { nodes[node] = entry = lesser(entry, nodes[node]); });
  }

 private:
  // Visits the nodes from a slot's up to the root's child. A compiler's own unrolling takes longer to set up.
  template <class Visit>
  void climb(std::uint32_t slot, Visit visit) const {
    std::size_t node = size_ + slot;
    const auto go_up = [&](unsigned levels) {
      for (unsigned level = 0; level < levels; ++level) visit(node >> level);
      node >>= levels;
    };
    const unsigned depth = depth_;
    if ((depth & 1) != 0) go_up(1);
    if ((depth & 2) != 0) go_up(2);
    if ((depth & 4) != 0) go_up(4);
    for (unsigned left = depth / 8; left > 0; --left) go_up(8);
  }

  Entry least_ = empty;
  std::size_t size_;
  unsigned depth_;
  std::vector<Entry> nodes_;
};

}  // namespace initbench
