// Turns stretches of traffic into arrival times. A quiet stretch costs one step however long it is.
#pragma once

#include <functional>
#include <optional>

#include "sim/arrivals.hpp"
#include "sim/draws.hpp"

namespace initbench {

struct Segment {
  Nanos start = 0;
  Nanos length = 0;
  double messages = 0;  // expected
  double tilt = 0;      // the rate starts at (1 - tilt) and ends at (1 + tilt) times its mean
  bool exact = false;   // `messages` is a whole number, and chance must not change it

  double messages_before(Nanos time) const {
    const double share = std::min(1.0, to_seconds(time - start) / to_seconds(length));
    return messages * share * (1 - tilt * (1 - share));
  }
};

// Gives segments in order of time, and then nothing.
using Segments = std::function<std::optional<Segment>()>;

class SegmentArrivals : public Arrivals {
 public:
  SegmentArrivals(Segments segments, bool poisson, std::uint64_t seed);

  std::size_t fill(std::span<Nanos> times, std::span<std::uint32_t> keys) override;

 private:
  // A position is how many messages are expected in the segment before an arrival. Each of these writes the
  // next arrivals that `time_at` gives for their positions, and returns how many: 0 only at the segment's
  // end.
  template <class TimeAt>
  std::size_t place(std::span<Nanos> times, TimeAt time_at);
  template <class TimeAt>
  std::size_t place_evenly(std::span<Nanos> times, TimeAt time_at);
  template <class TimeAt>
  std::size_t place_poisson(std::span<Nanos> times, TimeAt time_at);
  template <class TimeAt>
  std::size_t place_exactly(std::span<Nanos> times, TimeAt time_at);
  std::size_t place_in_segment(std::span<Nanos> times);
  bool next_segment();

  Segments segments_;
  Segment segment_;
  bool poisson_;
  Draws gaps_;
  double position_ = 0;      // evenly spaced: of the segment's first arrival. Poisson: of the next
  std::int64_t placed_ = 0;  // in this segment
};

}  // namespace initbench
