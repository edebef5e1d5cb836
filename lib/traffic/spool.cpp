#include "traffic/spool.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "io/error.hpp"

namespace initbench {

void Spool::spill() {
  if (file_ == nullptr) file_.reset(std::tmpfile());
  if (file_ == nullptr ||
      std::fwrite(tail_.data(), sizeof(TraceRow), tail_.size(), file_.get()) != tail_.size() ||
      std::fflush(file_.get()) != 0) {
    reject("cannot keep the rows in a temporary file: {}", std::strerror(errno));
  }
  spilled_ += tail_.size();
  tail_.clear();
}

void Spool::read_spilled(std::uint64_t first, std::vector<TraceRow>& rows) const {
  auto* const bytes = reinterpret_cast<char*>(rows.data());
  const std::size_t size = rows.size() * sizeof(TraceRow);
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = pread(fileno(file_.get()), bytes + done, size - done,
                                static_cast<off_t>(first * sizeof(TraceRow) + done));
    if (count <= 0) reject("cannot read the rows back from a temporary file: {}", std::strerror(errno));
    done += static_cast<std::size_t>(count);
  }
}

void Spool::sort() {
  if (in_order_) return;
  std::vector<TraceRow> rows;
  rows.reserve(size());
  rows.resize(spilled_);
  read_spilled(0, rows);
  rows.insert(rows.end(), tail_.begin(), tail_.end());
  std::stable_sort(rows.begin(), rows.end(),
                   [](const TraceRow& a, const TraceRow& b) { return a.time < b.time; });
  tail_ = std::move(rows);
  spilled_ = 0;
  file_.reset();
}

Spool::Reader::Reader(const Spool& spool, Nanos time) : spool_(&spool) {
  std::vector<TraceRow> first(1);
  std::uint64_t low = 0;
  for (std::uint64_t high = (spool.size() + block_rows - 1) / block_rows; high - low > 1;) {
    const std::uint64_t middle = (low + high) / 2;
    spool.read(middle * block_rows, first);
    (first[0].time < time ? low : high) = middle;
  }
  next_row_ = low * block_rows;
}

void Spool::read(std::uint64_t first, std::vector<TraceRow>& rows) const {
  if (first < spilled_) return read_spilled(first, rows);
  std::copy_n(tail_.data() + (first - spilled_), rows.size(), rows.begin());
}

bool Spool::Reader::refill() {
  static_assert(rows_in_memory % block_rows == 0, "a block is never part on disk and part in memory");
  block_.resize(std::min(block_rows, spool_->size() - next_row_));
  spool_->read(next_row_, block_);
  next_row_ += block_.size();
  position_ = 0;
  return !block_.empty();
}

}  // namespace initbench
