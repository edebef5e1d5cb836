#include "sim/histogram.hpp"

#include <numeric>
#include <utility>

namespace initbench {

void Histogram::add_many(std::span<const Nanos> arrivals, Nanos end) {
  while (!arrivals.empty()) {
    settle();
    const std::size_t here = std::min(arrivals.size(), pending_.size());
    add(arrivals.first(here), end);
    arrivals = arrivals.subspan(here);
  }
}

void Histogram::settle() {
  const std::span<const Nanos> latencies(pending_.data(), std::exchange(pending_count_, 0));
  std::array<std::uint32_t, std::tuple_size_v<decltype(pending_)>> buckets;
  __uint128_t sum = sum_;
  Nanos most = recent_max_;
#pragma GCC unroll 4
  for (std::size_t index = 0; index < latencies.size(); ++index) {
    buckets[index] = bucket_of(latencies[index]);
    sum += static_cast<std::uint64_t>(latencies[index]);
    most = std::max(most, latencies[index]);
  }
  sum_ = sum;
  recent_max_ = most;
  max_ = std::max(max_, most);
  std::uint64_t* const counts = counts_.data();
#pragma GCC unroll 4
  for (const std::uint32_t bucket : std::span(buckets).first(latencies.size())) ++counts[bucket];
}

std::uint64_t Histogram::count() const { return std::reduce(counts_.begin(), counts_.end()); }

Histogram::Recent Histogram::take_recent() {
  settle();
  return {static_cast<double>(sum_ - std::exchange(sum_before_, sum_)), std::exchange(recent_max_, 0)};
}

void Histogram::merge(const Histogram& other, std::uint64_t times) {
  for (std::size_t bucket = 0; bucket <= bucket_of(other.max_); ++bucket)
    counts_[bucket] += times * other.counts_[bucket];
  sum_ += times * other.sum_;
  max_ = std::max(max_, other.max_);
}

std::uint64_t Histogram::count_over(Nanos latency) const {
  return latency >= max_ ? 0 : std::reduce(&counts_[bucket_of(latency) + 1], &counts_[bucket_of(max_) + 1]);
}

double Histogram::mean_seconds() const {
  return static_cast<double>(sum_) / static_cast<double>(std::max<std::uint64_t>(count(), 1)) /
         nanos_per_second;
}

double Histogram::percentile_seconds(std::uint64_t percent) const {
  const std::uint64_t rank = (count() * percent + 99) / 100;
  std::size_t bucket = 0;
  for (std::uint64_t seen = counts_[0]; seen < rank; seen += counts_[bucket]) ++bucket;
  const std::uint64_t half_bucket = std::uint64_t{1} << (dropped_bits - 1);
  const double middle = std::bit_cast<double>(((bucket + first_bucket) << dropped_bits) + half_bucket) - 1;
  return to_seconds(std::min(round_nanos(middle), max_));
}

}  // namespace initbench
