#include "sim/arrival_log.hpp"

#include "sim/invariant.hpp"
#include "sim/model.hpp"

namespace initbench {

std::span<const Nanos> ArrivalLog::from(std::uint64_t index) {
  static constexpr auto past_the_end = [] {
    std::array<Nanos, page_size> times{};
    times.fill(never);
    return times;
  }();
  if (!generate_through(index)) return past_the_end;
  return {&page_of(index)->times[index % page_size],
          std::min(page_size - index % page_size, generated_ - index)};
}

Nanos ArrivalLog::at_if_by(std::uint64_t index, Nanos deadline) {
  while (index >= generated_ && latest_ <= deadline && !exhausted_) add_page();
  return index < generated_ ? at(index) : never;
}

std::uint64_t ArrivalLog::first_after(std::uint64_t index, Nanos time) {
  while (at(index) <= time) {
    const std::span<const Nanos> times = from(index);
    index += static_cast<std::uint64_t>(std::ranges::find_if(times, [=](Nanos each) { return each > time; }) -
                                        times.begin());
  }
  return index;
}

bool ArrivalLog::generate_through(std::uint64_t index) {
  while (index >= generated_ && !exhausted_) add_page();
  return index < generated_;
}

void ArrivalLog::add_page() {
  constexpr std::uint64_t slack_pages = 2;  // partly done, and partly still to come
  if (++live_pages_ > max_backlog / page_size + slack_pages) throw_backlog_too_large();
  if (page_of(generated_) != nullptr) {
    // The ring has come round to a page that is still in use.
    std::vector<std::unique_ptr<Page>> larger(2 * pages_.size());
    const std::uint64_t next = generated_ / page_size;
    for (std::uint64_t page = next - pages_.size(); page < next; ++page) {
      larger[page % larger.size()] = std::move(pages_[page & page_mask_]);
    }
    pages_ = std::move(larger);
    page_mask_ = pages_.size() - 1;
  }
  if (spare_pages_.empty()) spare_pages_.push_back(std::make_unique<Page>());
  Page& page = *(page_of(generated_) = std::move(spare_pages_.back()));
  spare_pages_.pop_back();
  const std::size_t count = source_.fill(page.times, {});
  page.unconsumed = count;
  generated_ += count;
  exhausted_ = count < page_size;
  if (count > 0) latest_ = page.times[count - 1];
}

void ArrivalLog::recycle(std::uint64_t index) {
  spare_pages_.push_back(std::move(page_of(index)));
  --live_pages_;
}

}  // namespace initbench
