#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "sim/clock.hpp"

namespace initbench {

// Latencies in 128 buckets for each doubling, so a percentile is within 0.4%. Mean and maximum are exact.
class Histogram {
 public:
  // Adds the time from each arrival to `end`. They are in order, and there is at least one.
  void add(std::span<const Nanos> arrivals, Nanos end) {
    // They are counted later, in bulk. A store whose address takes long to work out holds up every load after
    // it on a processor that may not speculate past it, as in most cloud machines.
    const std::size_t count = pending_count_ + arrivals.size();
    if (count <= pending_.size()) [[likely]] {
      Nanos* const latencies = &pending_[std::exchange(pending_count_, count)];
      latencies[0] = end - arrivals[0];
#pragma GCC unroll 1
      for (std::size_t index = 1; index < arrivals.size(); ++index) latencies[index] = end - arrivals[index];
    } else {
      add_many(arrivals, end);
    }
  }

  // Of those that were added since the last call.
  struct Recent {
    double sum = 0;
    Nanos most = 0;
  };
  Recent take_recent();

  // Call it before reading anything.
  void settle();
  // Counts each of `other`'s latencies `times` over.
  void merge(const Histogram& other, std::uint64_t times);
  std::uint64_t count() const;
  // Leaves out those in the same bucket as `latency`.
  std::uint64_t count_over(Nanos latency) const;
  double mean_seconds() const;
  double max_seconds() const { return to_seconds(max_); }
  // By nearest rank.
  double percentile_seconds(std::uint64_t percent) const;

 private:
  static constexpr int bits_per_doubling = 7;
  static constexpr int dropped_bits = 52 - bits_per_doubling;
  static constexpr std::uint64_t first_bucket = std::bit_cast<std::uint64_t>(1.0) >> dropped_bits;

  // The exponent and leading mantissa bits of a double are a logarithmic index. Adding 1 gives 0 a place.
  static std::uint32_t bucket_of(Nanos latency) {
    const auto bits = std::bit_cast<std::uint64_t>(static_cast<double>(latency) + 1);
    return static_cast<std::uint32_t>((bits >> dropped_bits) - first_bucket);
  }
  void add_many(std::span<const Nanos> arrivals, Nanos end);

  std::size_t pending_count_ = 0;
  std::array<Nanos, 256> pending_{};
  std::vector<std::uint64_t> counts_ = std::vector<std::uint64_t>(std::size_t{64} << bits_per_doubling);
  __uint128_t sum_ = 0;
  __uint128_t sum_before_ = 0;
  Nanos max_ = 0;
  Nanos recent_max_ = 0;
};

}  // namespace initbench
