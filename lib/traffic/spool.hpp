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
    if (tail_.size() == rows_in_memory) spill();
  }

  // Once every row is there. Needs memory for them all only if they are out of order.
  void sort();
  bool was_in_order() const { return in_order_; }
  std::uint64_t size() const { return spilled_ + tail_.size(); }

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
  static constexpr std::size_t rows_in_memory = std::size_t{1} << 15;
  static constexpr std::uint64_t block_rows = 4096;

  struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  void spill();
  void read(std::uint64_t first, std::vector<TraceRow>& rows) const;
  void read_spilled(std::uint64_t first, std::vector<TraceRow>& rows) const;

  std::unique_ptr<std::FILE, CloseFile> file_;
  std::uint64_t spilled_ = 0;
  std::vector<TraceRow> tail_;
  Nanos latest_ = std::numeric_limits<Nanos>::min();
  bool in_order_ = true;
};

}  // namespace initbench
