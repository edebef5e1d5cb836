// A traffic file's rows, parsed once and kept in a temporary file for every seed to read.
#pragma once

#include <cstdio>
#include <memory>
#include <vector>

#include "sim/clock.hpp"

namespace initbench {

struct TraceRow {
  Nanos time;
  double value;  // a count, a rate or a key; NaN for none
};

class Spool {
 public:
  void append(Nanos time, double value) {
    in_order_ = in_order_ && time >= latest_;
    latest_ = time;
    TraceRow& row = tail_.emplace_back();
    row.time = time;
    row.value = value;
    if (tail_.size() == block_rows) spill();
  }

  // Once every row is there. Needs memory for them all only if they are out of order.
  void sort();
  bool was_in_order() const { return in_order_; }
  std::uint64_t size() const { return blocks_.size() * block_rows + tail_.size(); }

  // Any number may read at once.
  class Reader {
   public:
    explicit Reader(const Spool& spool) : spool_(&spool) {}
    // Starts a little before the first row at `time` or later, so that it gives the row before that too.
    Reader(const Spool& spool, Nanos time);

    // Null at the end. The row lives until the next call.
    const TraceRow* next() { return position_ < block_.size() || refill() ? &block_[position_++] : nullptr; }

   private:
    bool refill();

    const Spool* spool_;
    std::vector<TraceRow> block_;
    std::size_t position_ = 0;
    std::uint64_t next_row_ = 0;
  };

 private:
  static constexpr std::size_t block_rows = std::size_t{1} << 13;

  // Most rows have only a time, which this holds in a quarter of the room.
  using Gap = std::uint32_t;
  struct Block {
    std::uint64_t offset;  // in the file
    Nanos first_time;
    bool only_gaps;
  };

  struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  void spill();
  void read_block(const Block& block, TraceRow* rows) const;
  void write(const void* bytes, std::size_t size);
  void read(void* bytes, std::size_t size, std::uint64_t offset) const;

  std::unique_ptr<std::FILE, CloseFile> file_;
  std::uint64_t file_bytes_ = 0;
  std::vector<Block> blocks_;
  std::vector<TraceRow> tail_;
  Nanos latest_ = std::numeric_limits<Nanos>::min();
  bool in_order_ = true;
};

}  // namespace initbench
