#include "traffic/trace_replay.hpp"

#include <cmath>
#include <utility>

namespace initbench {
namespace {

class TraceSegments {
 public:
  TraceSegments(const Trace& trace, const Replay& replay)
      : trace_(&trace), replay_(replay), reader_(trace.rows, trace.origin + replay.from) {
    advance();
  }

  std::optional<Segment> operator()() {
    while (following_) {
      const TraceRow row = *following_;
      advance();
      if (!following_) break;
      const Nanos covered = following_->time - row.time;
      const Nanos row_start = row.time - trace_->origin - replay_.from;
      if (row_start >= replay_.length) break;
      const Nanos start = std::max<Nanos>(row_start, 0);
      const Nanos length = std::min(row_start + covered, replay_.length) - start;
      if (length <= 0 || std::isnan(row.value)) continue;
      const double messages =
          row.value * replay_.scale * (static_cast<double>(length) / static_cast<double>(covered));
      if (trace_->kind == TraceKind::rate) return Segment{start, length, messages};
      // Rounding the running total keeps the sum right when counts are scaled, cut or fractional.
      const double before = std::round(total_);
      total_ += messages;
      return Segment{
          .start = start, .length = length, .messages = std::round(total_) - before, .exact = true};
    }
    return std::nullopt;
  }

 private:
  void advance() {
    const TraceRow* row = reader_.next();
    following_ = row != nullptr ? std::optional(*row) : std::nullopt;
  }

  const Trace* trace_;
  Replay replay_;
  Spool::Reader reader_;
  std::optional<TraceRow> following_;
  double total_ = 0;
};

}  // namespace

Segments trace_segments(const Trace& trace, const Replay& replay) { return TraceSegments(trace, replay); }

RowArrivals::RowArrivals(const Trace& trace, const Replay& replay)
    : reader_(trace.rows, trace.origin + replay.from),
      has_keys_(trace.has_keys),
      scale_(replay.scale),
      start_(trace.origin + replay.from),
      end_(trace.origin + std::min(replay.from + replay.length - 1, trace.span)),
      mean_gap_(trace.span / static_cast<Nanos>(trace.rows.size())),
      following_(reader_.next()) {
  while (following_ != nullptr && following_->time < start_) following_ = reader_.next();
}

bool RowArrivals::next_row() {
  if (following_ == nullptr || following_->time > end_) return false;
  row_ = *following_;
  following_ = reader_.next();
  issued_ += copies_;
  copies_ = std::llround(++rows_ * scale_) - issued_;
  copy_ = 0;
  return true;
}

std::size_t RowArrivals::fill_as_they_are(std::span<Nanos> times, std::span<std::uint32_t> keys) {
  const bool wants_keys = has_keys_ && !keys.empty();
  const TraceRow* row = following_;
  std::size_t count = 0;
  for (; count < times.size() && row != nullptr && row->time <= end_; ++count, row = reader_.next()) {
    times[count] = row->time - start_;
    if (wants_keys) keys[count] = static_cast<std::uint32_t>(row->value);
  }
  following_ = row;
  return count;
}

[[gnu::flatten]] std::size_t RowArrivals::fill(std::span<Nanos> times, std::span<std::uint32_t> keys) {
  if (scale_ == 1) return fill_as_they_are(times, keys);
  for (std::size_t index = 0; index < times.size(); ++index, ++copy_) {
    while (copy_ == copies_) {
      if (!next_row()) return index;
    }
    times[index] = row_.time - start_;
    if (copy_ > 0) {
      const Nanos room =
          std::min(mean_gap_, std::min(following_ != nullptr ? following_->time : end_, end_) - row_.time);
      times[index] += room / copies_ * copy_;
    }
    if (has_keys_ && !keys.empty()) keys[index] = static_cast<std::uint32_t>(row_.value);
  }
  return times.size();
}

}  // namespace initbench
