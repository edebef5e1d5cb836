// Each source of chance has its own stream, so variants of a scenario meet the same traffic.
// The standard library's distributions differ between vendors, so none is used.
#pragma once

#include <cstdint>

namespace initbench {

enum class Stream : std::uint8_t { arrivals, keys, message_times, commits, failures };

// SplitMix64 (Steele, Lea and Flood, 2014). Debian 12's Boost has no generator this fast.
class Random {
 public:
  explicit Random(std::uint64_t state) : state_(state) {}

  std::uint64_t operator()() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  // In [0, 1).
  double uniform() { return static_cast<double>(static_cast<std::int64_t>((*this)() >> 11)) * 0x1p-53; }
  std::uint32_t below(std::uint32_t bound) {
    return static_cast<std::uint32_t>(((*this)() >> 32) * bound >> 32);
  }

 private:
  std::uint64_t state_;
};

inline std::uint64_t derive_seed(std::uint64_t seed, std::uint64_t index) {
  return Random(Random(seed)() + index)();
}

inline Random random_for(std::uint64_t seed, Stream stream, std::uint64_t step = 0) {
  return Random(derive_seed(seed, static_cast<std::uint64_t>(stream) + (step << 8)));
}

}  // namespace initbench
