#pragma once

#include <functional>

#include "sim/arrivals.hpp"
#include "sim/histogram.hpp"
#include "sim/model.hpp"
#include "sim/outcome.hpp"

namespace initbench {

// Is told of each bundle and build as it ends.
using Observer = std::function<void(const Activity&)>;

// Is shown the latencies so far at each step of the timeline, and whether that is the last. It may throw to
// stop the run.
using LatencyWatch = std::function<void(const Histogram&, bool)>;

struct Watchers {
  Observer activity = {};
  LatencyWatch latencies = {};
};

// Runs one seed from a cold start until every message is done. Throws RunTooLarge.
Outcome simulate(const Model& model, Arrivals& arrivals, std::uint64_t seed, const Watchers& watchers = {});

}  // namespace initbench
