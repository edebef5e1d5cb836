#include "traffic/traffic.hpp"

#include <cmath>
#include <utility>

namespace initbench {

Traffic Traffic::batch(double messages) {
  Traffic traffic;
  traffic.batch_messages_ = traffic.messages_ = std::round(messages);
  return traffic;
}

Traffic Traffic::staged(std::vector<Stage> stages, bool poisson) {
  Traffic traffic;
  for (const Stage& stage : stages)
    traffic.span_ = std::min(horizon, traffic.span_ + to_nanos(stage.seconds));
  traffic.stages_ = std::move(stages);
  traffic.poisson_ = poisson;
  if (traffic.span_ < horizon) traffic.measure();
  return traffic;
}

Traffic Traffic::replayed(std::shared_ptr<const Trace> trace, Replay replay, bool poisson) {
  Traffic traffic;
  traffic.span_ = std::clamp<Nanos>(trace->span - replay.from, 0, replay.length);
  traffic.trace_ = std::move(trace);
  traffic.replay_ = replay;
  traffic.poisson_ = poisson;
  traffic.measure();
  return traffic;
}

Segments Traffic::segments() const {
  if (trace_ != nullptr) return trace_segments(*trace_, replay_);
  if (stages_.empty()) {
    return [batch = std::optional(Segment{.messages = batch_messages_, .exact = true})]() mutable {
      return std::exchange(batch, std::nullopt);
    };
  }
  return [this, next = stages_.begin(), start = Nanos{0}]() mutable -> std::optional<Segment> {
    if (next == stages_.end()) return std::nullopt;
    const Stage& stage = *next++;
    const double mean_rate = (stage.rate + stage.end_rate) / 2;
    const Segment segment{start, to_nanos(stage.seconds), mean_rate * stage.seconds,
                          mean_rate > 0 ? stage.end_rate / mean_rate - 1 : 0};
    start += segment.length;
    return segment;
  };
}

std::unique_ptr<Arrivals> Traffic::open(std::uint64_t seed) const {
  if (has_rows()) return std::make_unique<RowArrivals>(*trace_, replay_);
  return std::make_unique<SegmentArrivals>(segments(), poisson_, seed);
}

template <class Visit>
void Traffic::for_each_row(Visit&& visit) const {
  RowArrivals unscaled(*trace_, {replay_.from, replay_.length, 1});
  std::array<Nanos, 1024> times{};
  for (std::size_t count = times.size(); count == times.size();) {
    count = unscaled.fill(times, {});
    for (const Nanos time : std::span(times).first(count)) visit(time);
  }
}

void Traffic::measure() {
  if (!has_rows()) {
    for (Segments next = segments(); const auto segment = next();) {
      messages_ += segment->messages;
      peak_rate_ = std::max(peak_rate_,
                            segment->messages * (1 + std::abs(segment->tilt)) / to_seconds(segment->length));
    }
    return;
  }
  const Nanos window = std::clamp<Nanos>(span_, 1, to_nanos(60));
  Nanos window_end = 0;
  std::int64_t rows = 0;
  std::int64_t in_window = 0;
  std::int64_t most_in_window = 0;
  for_each_row([&](Nanos time) {
    ++rows;
    if (time >= window_end) {
      window_end = round_up(time + 1, window);
      in_window = 0;
    }
    most_in_window = std::max(most_in_window, ++in_window);
  });
  messages_ = std::round(static_cast<double>(rows) * replay_.scale);
  if (span_ > 0)
    peak_rate_ =
        std::max(mean_rate(), static_cast<double>(most_in_window) * replay_.scale / to_seconds(window));
}

double Traffic::messages_before(Nanos time) const {
  if (has_rows()) return replayed(trace_, {replay_.from, time, replay_.scale}, poisson_).messages();
  double messages = 0;
  for (Segments next = segments(); const auto segment = next();) {
    if (segment->start >= time) break;
    messages += segment->messages_before(time);
  }
  return messages;
}

std::vector<double> Traffic::messages_by_bin(Nanos width) const {
  std::vector<double> bins(static_cast<std::size_t>((span_ + width - 1) / width));
  const auto bin_at = [&](Nanos time) -> double& {
    return bins[std::min(bins.size() - 1, static_cast<std::size_t>(time / width))];
  };
  if (has_rows()) {
    for_each_row([&](Nanos time) { bin_at(time) += replay_.scale; });
    return bins;
  }
  for (Segments next = segments(); const auto segment = next();) {
    for (Nanos time = segment->start; time < segment->start + segment->length;) {
      const Nanos end = round_up(time + 1, width);
      bin_at(time) += segment->messages_before(end) - segment->messages_before(time);
      time = end;
    }
  }
  return bins;
}

std::vector<double> Traffic::running_total(Nanos width) const {
  std::vector<double> totals{0};
  for (const double messages : messages_by_bin(width)) totals.push_back(totals.back() + messages);
  return totals;
}

double Traffic::least_peak_backlog(double capacity) const {
  if (span_ == 0) return messages_;
  if (peak_rate_ <= capacity) return 0;
  if (has_rows()) return messages_ - capacity * to_seconds(span_);
  double backlog = 0;
  double peak = 0;
  Nanos time = 0;
  for (Segments next = segments(); const auto segment = next();) {
    const Nanos end = segment->start + segment->length;
    backlog =
        std::max(0.0, backlog + segment->messages - capacity * to_seconds(end - std::exchange(time, end)));
    peak = std::max(peak, backlog);
  }
  return peak;
}

}  // namespace initbench
