// Says whether a set-up holds, with as little simulation as it can. Set-ups that behave alike share their
// estimates, and one that has too few workers speaks for all that have fewer.
#pragma once

#include <map>
#include <set>

#include "plan/requirements.hpp"

namespace initbench {

// What missed confirmations have taught about the estimates for a job.
struct Caution {
  bool builds_matter = false;
  std::set<std::vector<std::size_t>> distrusted;  // strategies for which even real builds were not enough
  Closeness allowed;
  int rejections = 0;
  double least_price = 0;
};

class Examiner {
 public:
  Examiner(const Requirements& requirements, const Execution& execution, Caution caution)
      : requirements_(requirements), execution_(execution.serial()), caution_(std::move(caution)) {}

  const Caution& caution() const { return caution_; }

  // Gives a sketch its misses, and its estimated run if it gets that far.
  void examine(Trial& trial);
  // `estimated` held, and then missed on all of the traffic by `excess` times.
  void reject(const Trial& estimated, double excess);
  // An estimate that is not cut short.
  Run estimate_to_the_end(const Trial& trial) const;

 private:
  enum class Check : std::uint8_t { free_builds, surge, real_builds, whole_run };

  struct Behaviour {
    Check check;
    Recipe steps;
    double threads;
    double vcpus;      // of a process; or of a worker, if its processes share anything
    double processes;  // in the second case
    double gpus;

    // NOLINTNEXTLINE(modernize-use-nullptr): it takes the comparison's own 0 for a pointer
    auto operator<=>(const Behaviour&) const = default;
  };
  // With how much of it there is.
  using Sized = std::pair<Behaviour, double>;

  static Sized behaviour_of(const Trial& trial, Check check);
  static Behaviour roughly(Behaviour behaviour);
  // Returns null if the trial misses.
  const Estimate* pass(Trial& trial, Check check, Builds builds);
  void pass_whole_run(Trial& trial);
  bool is_known_too_small(Trial& trial, const Sized& sized) const;
  void note_if_too_small(const Trial& trial, const Sized& sized);

  const Requirements& requirements_;
  Execution execution_;
  Caution caution_;
  std::map<Sized, Estimate> estimates_;
  std::vector<Trial> whole_runs_;
  std::map<Behaviour, std::pair<double, std::vector<Miss>>> too_small_;
};

}  // namespace initbench
