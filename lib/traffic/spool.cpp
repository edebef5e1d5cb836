#include "traffic/spool.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstring>

#include "io/error.hpp"

namespace initbench {

void Spool::write(const void* bytes, std::size_t size) {
  if (file_ == nullptr) file_.reset(std::tmpfile());
  if (file_ == nullptr || std::fwrite(bytes, 1, size, file_.get()) != size || std::fflush(file_.get()) != 0)
    reject("cannot keep the rows in a temporary file: {}", std::strerror(errno));
  file_bytes_ += size;
}

void Spool::read(void* bytes, std::size_t size, std::uint64_t offset) const {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = pread(fileno(file_.get()), static_cast<char*>(bytes) + done, size - done,
                                static_cast<off_t>(offset + done));
    if (count <= 0) reject("cannot read the rows back from a temporary file: {}", std::strerror(errno));
    done += static_cast<std::size_t>(count);
  }
}

void Spool::spill() {
  std::array<Gap, block_rows> gaps;
  bool only_gaps = true;
  for (std::size_t row = 0; row < block_rows; ++row) {
    const auto gap = static_cast<std::uint64_t>(tail_[row].time) -
                     static_cast<std::uint64_t>(tail_[row > 0 ? row - 1 : 0].time);
    gaps[row] = static_cast<Gap>(gap);
    only_gaps = only_gaps && gaps[row] == gap && std::isnan(tail_[row].value);
  }
  blocks_.push_back({file_bytes_, tail_.front().time, only_gaps});
  if (only_gaps) {
    write(gaps.data(), sizeof gaps);
  } else {
    write(tail_.data(), block_rows * sizeof(TraceRow));
  }
  tail_.clear();
}

void Spool::read_block(const Block& block, TraceRow* rows) const {
  if (!block.only_gaps) return read(rows, block_rows * sizeof(TraceRow), block.offset);
  std::array<Gap, block_rows> gaps;
  read(gaps.data(), sizeof gaps, block.offset);
  Nanos time = block.first_time;
  for (const Gap gap : gaps) *rows++ = {time += gap, NAN};
}

void Spool::sort() {
  if (in_order_) return;
  std::vector<TraceRow> rows(size());
  for (std::size_t index = 0; index < blocks_.size(); ++index)
    read_block(blocks_[index], &rows[index * block_rows]);
  std::ranges::copy_backward(tail_, rows.end());
  std::ranges::stable_sort(rows, {}, &TraceRow::time);
  tail_ = std::move(rows);
  blocks_.clear();
  file_.reset();
}

Spool::Reader::Reader(const Spool& spool, Nanos time) : spool_(&spool) {
  const auto in_file =
      std::ranges::lower_bound(spool.blocks_, time, {}, &Block::first_time) - spool.blocks_.begin();
  const auto in_memory =
      std::ranges::lower_bound(spool.tail_, time, {}, &TraceRow::time) - spool.tail_.begin();
  // Up to the last row that is known to be earlier.
  const std::uint64_t earlier =
      static_cast<std::uint64_t>(in_file) * block_rows + static_cast<std::uint64_t>(in_memory);
  next_row_ = (std::max<std::uint64_t>(earlier, 1) - 1) / block_rows * block_rows;
}

bool Spool::Reader::refill() {
  const std::uint64_t spilled = spool_->blocks_.size() * block_rows;
  block_.resize(std::min<std::uint64_t>(block_rows, spool_->size() - next_row_));
  if (next_row_ < spilled) {
    spool_->read_block(spool_->blocks_[next_row_ / block_rows], block_.data());
  } else {
    std::copy_n(spool_->tail_.data() + (next_row_ - spilled), block_.size(), block_.begin());
  }
  next_row_ += block_.size();
  position_ = 0;
  return !block_.empty();
}

}  // namespace initbench
