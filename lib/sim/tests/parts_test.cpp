// The engine's data structures, against the plain ones that they stand in for.
#include <cmath>
#include <deque>
#include <set>

#include "sim/agenda.hpp"
#include "sim/deque.hpp"
#include "sim/draws.hpp"
#include "sim/histogram.hpp"
#include "sim/load_order.hpp"
#include "sim/portable_math.hpp"
#include "testing/catch.hpp"

namespace initbench {
namespace {

TEST_CASE("the agenda gives timers in order of time and id, however near or far") {
  constexpr std::uint32_t count = 60'000;
  Random random(7);
  Agenda agenda;
  agenda.reserve(count);
  std::set<std::pair<Nanos, std::uint32_t>> expected;
  Nanos now = 0;
  for (std::uint32_t turn = 0; turn < count; ++turn) {
    const std::uint32_t id = turn * 7919 % count;
    const Nanos time = now + static_cast<Nanos>(random() >> (20 + random.below(44)));
    const std::uint32_t choice = random.below(100);
    if (expected.empty() || choice < (turn % 5000 < 2500 ? 50U : 20U)) {
      agenda.add(id, time);
      expected.emplace(time, id);
    } else if (choice >= 85) {
      const auto old = std::next(expected.begin(), random.below(static_cast<std::uint32_t>(expected.size())));
      agenda.replace(old->second, id, time);
      expected.erase(old);
      expected.emplace(time, id);
    } else {
      now = agenda.next();
      REQUIRE(std::pair(now, agenda.pop()) == *expected.begin());
      expected.erase(expected.begin());
    }
  }
}

TEST_CASE("a deque keeps its order as it grows, slides and shrinks") {
  Random random(5);
  Deque<std::uint32_t> deque;
  std::deque<std::uint32_t> expected;
  for (std::uint32_t turn = 0; turn < 30'000; ++turn) {
    const std::uint32_t choice = random.below(100);
    if (deque.empty() || choice < (turn % 6000 < 3000 ? 70U : 35U)) {
      deque.push_back(turn);
      expected.push_back(turn);
    } else if (choice < 90) {
      REQUIRE(deque.pop_front() == expected.front());
      expected.pop_front();
    } else {
      REQUIRE(deque.pop_back() == expected.back());
      expected.pop_back();
    }
    REQUIRE(std::pair(deque.size(), deque.empty()) == std::pair(expected.size(), expected.empty()));
  }
}

TEST_CASE("the least loaded process is chosen, and of equals the one left alone longest") {
  constexpr std::uint32_t processes = 7;
  constexpr std::uint32_t threads = 4;
  Random random(9);
  LoadOrder order(processes, threads);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> expected;  // its load, and when that changed
  for (std::uint32_t process = 0; process < processes; ++process) {
    order.list(process, 0);
    expected.emplace_back(0, process);
  }
  for (std::uint32_t turn = processes; turn < 10'000; ++turn) {
    const auto least = std::ranges::min_element(expected);
    REQUIRE(order.least_load() == least->first);
    const std::uint32_t other = random.below(processes);
    if (least->first < threads && random.below(2) == 0) {
      REQUIRE(order.load_least() == static_cast<std::uint32_t>(least - expected.begin()));
      *least = {least->first + 1, turn};
    } else if (expected[other].first > 0) {
      expected[other] = {expected[other].first - 1, turn};
      order.list(other, expected[other].first);
    }
  }
}

TEST_CASE(
    "the portable functions agree with the library's, and lognormal draws have the same bits everywhere") {
  for (int power = -300; power <= 300; ++power) {
    const double value = power / 7.3;
    CHECK(portable_exp(value) == Approx(std::exp(value)).epsilon(1e-13));
    CHECK(portable_expm1(value / 100) == Approx(std::expm1(value / 100)).epsilon(1e-13));
    CHECK(portable_log(std::exp(value)) == Approx(value).margin(1e-13));
  }
  Draws draws(Random(1), Distribution::lognormal, 0.5);
  constexpr int count = 400'000;
  double sum = 0;
  double squares = 0;
  std::uint64_t bits = 0;
  for (int index = 0; index < count; ++index) {
    const double draw = draws.next();
    sum += draw;
    squares += draw * draw;
    bits = bits * 31 + std::bit_cast<std::uint64_t>(draw);
  }
  CHECK(sum / count == near(1, 0.003));
  CHECK(squares / count == near(1.25, 0.006));
  CHECK(bits == 0xe697211f1162f4daU);
}

TEST_CASE("percentiles are within 0.4% of the nearest rank") {
  Random random(3);
  Histogram histogram;
  std::vector<Nanos> latencies;
  for (int count = 0; count < 1001; ++count) {
    latencies.push_back(static_cast<Nanos>(random() >> (10 + random.below(40))));
    histogram.add(std::array<Nanos, 1>{0}, latencies.back());
  }
  histogram.settle();
  std::sort(latencies.begin(), latencies.end());
  CHECK(histogram.percentile_seconds(50) == near(to_seconds(latencies[500]), 0.004));
  CHECK(histogram.percentile_seconds(99) == near(to_seconds(latencies[990]), 0.004));
  CHECK(histogram.max_seconds() == to_seconds(latencies.back()));
}

TEST_CASE("exponential draws have the right moments and tail, and no correlation") {
  constexpr int count = 4'000'000;
  Draws draws(Random(1));
  double sum = 0;
  double squares = 0;
  double products = 0;
  double least = 1;
  int in_tail = 0;
  double previous = 1;
  for (int index = 0; index < count; ++index) {
    const double draw = draws.next();
    sum += draw;
    squares += draw * draw;
    products += draw * std::exchange(previous, draw);
    least = std::min(least, draw);
    in_tail += draw > 6 ? 1 : 0;
  }
  CHECK(least >= 0);
  CHECK(sum / count == near(1, 0.002));
  CHECK(squares / count == near(2, 0.005));
  CHECK(products / count == near(1, 0.004));
  CHECK(in_tail == near(count * std::exp(-6), 0.04));
}

}  // namespace
}  // namespace initbench
