// All that a plan decides, and one such decision held against the requirements.
#pragma once

#include <algorithm>
#include <cmath>

#include "plan/layouts.hpp"
#include "study/job.hpp"

namespace initbench {

struct StepChoice {
  std::size_t strategy;  // in `strategies`
  double copies;
  double batch_size;
  double batch_wait;

  // NOLINTNEXTLINE(modernize-use-nullptr): it takes the comparison's own 0 for a pointer
  auto operator<=>(const StepChoice&) const = default;
};

using Recipe = std::vector<StepChoice>;

struct Autoscaling {
  double least;
  double first;

  bool operator==(const Autoscaling&) const = default;
};

struct SetUp {
  Recipe steps;
  const Layout* layout;
  double threads;
  // Workers, at the most. Where instances are their own machines: those that are provisioned.
  double count;
  const Offer* offer = nullptr;
  double memory = 0;
  std::optional<Autoscaling> autoscaling = std::nullopt;

  bool operator==(const SetUp&) const = default;
};

struct Miss : Shortfall {
  double excess;       // how many times over
  bool eased_by_more;  // a higher count would help
};

struct Trial {
  SetUp set_up;
  Job job;
  double price;              // for a month or for the batch. Before it is simulated, the least that it can be
  std::vector<Miss> misses;  // the worst first
  std::optional<Run> run = std::nullopt;

  bool holds() const { return run && misses.empty(); }
  bool wants_more() const { return std::ranges::any_of(misses, &Miss::eased_by_more); }
  // 1 for a set-up that holds.
  double distance() const {
    double product = 1;
    for (const Miss& miss : misses) product *= miss.excess;
    return product;
  }
  // A fleet twice the size is not nearer to holding for missing by a few percent less.
  double remoteness() const { return distance() * std::pow(price, 0.07); }
};

}  // namespace initbench
