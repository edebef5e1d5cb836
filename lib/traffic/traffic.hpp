// A run's traffic, of any kind, ready to be played for any seed.
#pragma once

#include <memory>
#include <vector>

#include "traffic/stage.hpp"
#include "traffic/trace_replay.hpp"

namespace initbench {

class Traffic {
 public:
  static Traffic batch(double messages);
  static Traffic staged(std::vector<Stage> stages, bool poisson);
  static Traffic replayed(std::shared_ptr<const Trace> trace, Replay replay, bool poisson);

  std::unique_ptr<Arrivals> open(std::uint64_t seed) const;

  // Expected, where arrivals are by chance.
  double messages() const { return messages_; }
  // Whether the messages are all there at the start.
  bool is_batch() const { return span_ == 0; }
  // 0 for a batch.
  Nanos span() const { return span_; }
  double mean_rate() const { return span_ > 0 ? messages_ / to_seconds(span_) : 0; }
  // Over the busiest stage or interval; for a row for each message, over the busiest minute.
  double peak_rate() const { return peak_rate_; }
  double messages_before(Nanos time) const;
  // The messages in each `width` of the span. Not for a batch.
  std::vector<double> messages_by_bin(Nanos width) const;
  // The messages before each of those bins, and then all of them.
  std::vector<double> running_total(Nanos width) const;
  // Whether its arrivals are drawn by chance, as opposed to even or recorded.
  bool is_random() const { return poisson_ && !is_batch() && !has_rows(); }
  bool has_keys() const { return trace_ != nullptr && trace_->has_keys; }

  // The most messages that would wait for a job that does `capacity` a second.
  double least_peak_backlog(double capacity) const;

 private:
  Traffic() = default;

  bool has_rows() const { return trace_ != nullptr && trace_->kind == TraceKind::arrivals; }
  Segments segments() const;
  template <class Visit>
  void for_each_row(Visit&& visit) const;
  void measure();

  double batch_messages_ = 0;
  std::vector<Stage> stages_;
  std::shared_ptr<const Trace> trace_;
  Replay replay_;
  bool poisson_ = false;
  double messages_ = 0;
  Nanos span_ = 0;
  double peak_rate_ = 0;
};

}  // namespace initbench
