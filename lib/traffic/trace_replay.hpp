// A trace played back: cut to a span, and scaled.
#pragma once

#include "traffic/segment_arrivals.hpp"
#include "traffic/trace.hpp"

namespace initbench {

struct Replay {
  Nanos from = 0;
  Nanos length = horizon;
  double scale = 1;
};

// For any kind but arrivals.
Segments trace_segments(const Trace& trace, const Replay& replay);

// For a row for each message. Scaling repeats or thins the rows, and spreads the repeats
// over the gap that follows, up to the trace's mean gap, so that quiet spells stay quiet.
class RowArrivals : public Arrivals {
 public:
  RowArrivals(const Trace& trace, const Replay& replay);

  std::size_t fill(std::span<Nanos> times, std::span<std::uint32_t> keys) override;
  bool has_keys() const override { return has_keys_; }

 private:
  std::size_t fill_as_they_are(std::span<Nanos> times, std::span<std::uint32_t> keys);
  bool next_row();

  Spool::Reader reader_;
  bool has_keys_;
  double scale_;
  Nanos start_;
  Nanos end_;
  Nanos mean_gap_;
  TraceRow row_{};
  const TraceRow* following_;
  double rows_ = 0;
  std::int64_t issued_ = 0;
  std::int64_t copies_ = 0;  // of row_
  std::int64_t copy_ = 0;
};

}  // namespace initbench
