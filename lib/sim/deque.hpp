#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <utility>

namespace initbench {

// A double-ended queue that, unlike std::deque, is in one piece, and allocates nothing while it is unused or
// steady.
template <class T>
class Deque {
 public:
  bool empty() const { return first_ == end_; }
  std::size_t size() const { return static_cast<std::size_t>(end_ - first_); }
  T& front() const { return *first_; }

  void push_back(T item) {
    if (end_ == limit_) [[unlikely]]
      make_room();
    *end_++ = item;
  }
  T pop_front() { return *first_++; }
  T pop_back() { return *--end_; }
  // They can be read until the next push.
  std::span<const T> pop_front(std::size_t count) { return {std::exchange(first_, first_ + count), count}; }

 private:
  static constexpr std::size_t spare_items = 256 / sizeof(T);

  // Moves the items to the start, with room for half as many again.
  [[gnu::noinline]] void make_room() {
    const std::size_t needed = size() + size() / 2 + spare_items;
    std::unique_ptr<T[]> outgrown;
    if (items_ == nullptr || needed > static_cast<std::size_t>(limit_ - items_.get())) {
      const std::size_t capacity = needed + size() / 2;
      outgrown = std::exchange(items_, std::make_unique_for_overwrite<T[]>(capacity));
      limit_ = items_.get() + capacity;
    }
    end_ = std::copy(first_, end_, items_.get());
    first_ = items_.get();
  }

  T* first_ = nullptr;
  T* end_ = nullptr;
  T* limit_ = nullptr;
  std::unique_ptr<T[]> items_;
};

}  // namespace initbench
