// A queue of arrival times for each key, in small blocks from one store, so that memory follows what waits.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "sim/invariant.hpp"

namespace initbench {

class MessageQueues {
  static constexpr std::uint32_t block_size = 15;  // with the link, two cache lines

  struct alignas(64) Block {
    std::array<Nanos, block_size> times;
    Block* next;
  };

 public:
  struct Queue {
    Block* head = nullptr;
    Block* tail = nullptr;
    std::uint32_t head_position = 0;
    std::uint32_t tail_position = block_size;
  };

  explicit MessageQueues(std::size_t queues) : most_blocks_(max_backlog / block_size + 2 * queues) {}

  static Nanos front(const Queue& queue) { return queue.head->times[queue.head_position]; }

  void push(Queue& queue, Nanos time) {
    if (queue.tail_position == block_size) [[unlikely]]
      extend(queue);
    queue.tail->times[queue.tail_position++] = time;
  }

  // Removes the first `count` times, at least one, and passes them to `visit` in spans.
  template <class Visit>
  void consume(Queue& queue, std::uint32_t count, Visit&& visit) {
    while (queue.head != queue.tail && count >= block_size - queue.head_position) [[unlikely]] {
        visit(std::span<const Nanos>(queue.head->times).subspan(queue.head_position));
        count -= block_size - std::exchange(queue.head_position, 0);
        Block* const spent = std::exchange(queue.head, queue.head->next);
        spent->next = std::exchange(free_, spent);
        if (count == 0) return;
      }
    const std::uint32_t first = queue.head_position;
    const std::span<const Nanos> times(&queue.head->times[first], count);
    queue.head_position += count;
    if (queue.head == queue.tail && first + count == queue.tail_position)
      queue.head_position = queue.tail_position = 0;
    visit(times);
  }

 private:
  static constexpr std::size_t blocks_in_slab = 256;
  using Slab = std::array<Block, blocks_in_slab>;

  void extend(Queue& queue) {
    if (free_ == nullptr) [[unlikely]]
      add_slab();
    Block* const block = std::exchange(free_, free_->next);
    (queue.tail == nullptr ? queue.head : queue.tail->next) = block;
    queue.tail = block;
    queue.tail_position = 0;
  }

  [[gnu::noinline]] void add_slab() {
    if (slabs_.size() * blocks_in_slab > most_blocks_) throw_backlog_too_large();
    for (Block& block : *slabs_.emplace_back(std::make_unique<Slab>()))
      block.next = std::exchange(free_, &block);
  }

  std::size_t most_blocks_;
  std::vector<std::unique_ptr<Slab>> slabs_;
  Block* free_ = nullptr;
};

}  // namespace initbench
