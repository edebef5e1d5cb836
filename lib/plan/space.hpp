// What a plan may vary. Whatever the user sets stays as set.
#pragma once

#include "plan/set_up.hpp"

namespace initbench {

// Prices that differ by less than this are a tie.
inline constexpr double price_tie = 1.01;
// A fleet may be this much larger than its load needs, to meet a latency.
inline constexpr double most_headroom = 8;
inline constexpr double vcpus_always_tried = 256;

// Of equal price, the least departure from the usual comes first.
using Preference = std::array<double, 8>;

class PlanSpace {
 public:
  PlanSpace(const Scenario& given, std::span<const Limit> limits);
  PlanSpace(const PlanSpace&) = delete;
  PlanSpace& operator=(const PlanSpace&) = delete;
  ~PlanSpace() = default;

  const std::vector<Layout>& layouts() const { return layouts_; }
  std::size_t step_count() const { return steps_.size(); }
  // Of each strategy, a choice for each way of batching. The first is the place to start.
  const std::vector<std::vector<StepChoice>>& choices(std::size_t step) const { return steps_[step].choices; }
  Recipe first_recipe() const;
  // The steps whose pools may be of any size.
  std::vector<std::size_t> free_pools(const Recipe& recipe) const;
  bool drops_batches() const { return drops_batches_; }

  // The most first.
  std::vector<double> thread_counts(const Layout& layout) const;
  bool varies_threads() const { return !given_.has("runner.threads") && usual_.has("runner.max_threads"); }
  bool own_process() const { return own_process_; }
  bool may_autoscale() const;
  double least_count() const;
  // The most that is worth trying, for a set-up whose load needs `needed`.
  double most_count(const SetUp& set_up, double needed) const;

  // Everything but the machine.
  void apply(const SetUp& set_up, Scenario& scenario) const;
  Preference preference(const Trial& trial) const;

 private:
  struct StepSpace {
    StepName name;
    std::vector<std::vector<StepChoice>> choices;
  };

  std::vector<std::size_t> strategies_for(StepName step) const;
  std::vector<std::pair<double, double>> batchings_for(StepName step, double latency) const;
  bool sets(KeyRef key) const { return given_.has(key) || profile_.values.has(key); }

  Scenario given_;
  const Profile& profile_;
  Scenario usual_;
  bool own_process_;
  std::vector<Layout> layouts_;
  std::vector<StepSpace> steps_;
  bool drops_batches_ = false;
};

}  // namespace initbench
