// Arrival times by message number. They are generated when first looked at and forgotten when done,
// so a queue without keys is just a position in the log, and an arrival is not an event.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "sim/arrivals.hpp"

namespace initbench {

class ArrivalLog {
 public:
  explicit ArrivalLog(Arrivals& source) : source_(source), pages_(1) {}

  // `never` past the last message. `index` is not yet consumed.
  Nanos at(std::uint64_t index) {
    if (index >= generated_ && !generate_through(index)) [[unlikely]]
      return never;
    return page_of(index)->times[index % page_size];
  }

  // Those from `index` on, as far as they lie side by side: at least one.
  std::span<const Nanos> from(std::uint64_t index);

  // As at(), but `never` if it is clear without looking that far ahead that it comes after `deadline`.
  Nanos at_if_by(std::uint64_t index, Nanos deadline);

  // The first message from `index` on that arrives after `time`.
  std::uint64_t first_after(std::uint64_t index, Nanos time);

  // Passes the times of `count` messages to `visit`, in spans, for the last time.
  template <class Visit>
  void consume(std::uint64_t first, std::uint64_t count, Visit&& visit) {
    if (count == 1) return consume_on_page(first, 1, visit);
    while (count > 0) {
      const std::uint64_t here = std::min(count, page_size - first % page_size);
      consume_on_page(first, here, visit);
      first += here;
      count -= here;
    }
  }

 private:
  static constexpr std::uint64_t page_size = 1024;

  struct Page {
    std::uint64_t unconsumed;
    std::array<Nanos, page_size> times;
  };

  template <class Visit>
  void consume_on_page(std::uint64_t first, std::uint64_t count, Visit& visit) {
    Page& page = *page_of(first);
    visit(std::span<const Nanos>(&page.times[first % page_size], count));
    page.unconsumed -= count;
    if (page.unconsumed == 0) [[unlikely]]
      recycle(first);
  }

  std::unique_ptr<Page>& page_of(std::uint64_t index) { return pages_[index / page_size & page_mask_]; }
  bool generate_through(std::uint64_t index);
  void add_page();
  void recycle(std::uint64_t index);

  Arrivals& source_;
  std::vector<std::unique_ptr<Page>> pages_;  // a ring
  std::uint64_t page_mask_ = 0;
  std::vector<std::unique_ptr<Page>> spare_pages_;
  std::uint64_t live_pages_ = 0;
  std::uint64_t generated_ = 0;
  Nanos latest_ = 0;
  bool exhausted_ = false;
};

}  // namespace initbench
