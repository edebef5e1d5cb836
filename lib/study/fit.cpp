#include "study/fit.hpp"

#include <cmath>
#include <numeric>

#include "scenario/resolve.hpp"
#include "study/fit_problem.hpp"

namespace initbench {
namespace {

using RunIndices = std::vector<std::size_t>;

constexpr double rough_seeds = 2;
constexpr double fine_seeds = 8;
constexpr double final_seeds = 30;
// As in a chi-squared test: a loss this much higher is two tolerances away.
constexpr double clearly_worse = 4;
constexpr double hardly_worse = 1;
constexpr int most_confirmations = 3;
constexpr std::size_t most_left_out = 12;

Minimum best_point(const FitProblem& problem, const RunIndices& runs) {
  const int dimensions = static_cast<int>(problem.free().size());
  const Objective rough = problem.loss(runs, rough_seeds);
  const Minimum anywhere = search_everywhere(rough, problem.free().size(), 150 * dimensions);
  const Minimum from_anywhere = search_near(rough, anywhere.point, 40 * dimensions);
  const Minimum from_start = search_near(rough, problem.start(), 40 * dimensions);
  const Point& better = from_start.value <= from_anywhere.value ? from_start.point : from_anywhere.point;
  return search_near(problem.loss(runs, fine_seeds), better, 40 * dimensions);
}

// Holds one key at half and at double its value, and lets the others make up for it.
std::vector<double> find_rivals(const FitProblem& problem, const RunIndices& runs, const Minimum& best,
                                std::size_t index) {
  const FreeKey& key = problem.free()[index];
  const double value = key.value_at(best.point[index]);
  const int others = static_cast<int>(problem.free().size()) - 1;
  std::vector<double> rivals;
  for (const double factor : {0.5, 2.0}) {
    Point point = best.point;
    point[index] = value > 0 ? key.coordinate_of(value * factor) : factor / 4;
    const double rival = key.value_at(point[index]);
    if (std::abs(rival - value) <= value / 4) continue;  // at the end of its range
    if (others > 0) point = search_near(problem.loss(runs, rough_seeds), point, 40 * others, index).point;
    const Objective fine = problem.loss(runs, fine_seeds);
    const double loss = others > 0 ? search_near(fine, point, 10 * others, index).value : fine(point);
    if (loss < best.value + clearly_worse) rivals.push_back(rival);
  }
  return rivals;
}

// Where the data do not pin a key down and its start fits as well, the search's value is arbitrary.
void keep_start(const FitProblem& problem, const RunIndices& runs, std::size_t index, double best_loss,
                Point& point) {
  Point kept = point;
  kept[index] = FitProblem::at_start;
  if (problem.loss(runs, fine_seeds)(kept) < best_loss + hardly_worse) point = std::move(kept);
}

DerivedProfile fitted_profile(const FitRequest& request, const Fit& fit) {
  const Profile& base = profile_for(request.given);
  const std::string runs = counted(static_cast<double>(request.observed.size()), "run");
  DerivedProfile profile{
      base.name, fmt::format("{}, fitted to {}.", request.given.show("profile"), runs), {}, {}};
  const auto record = [&](KeyRef key, const Value& value, ValueSource source) {
    const std::string name = key.name();
    const bool same = value == resolve({}, base).value(key);
    if (same && source.basis == "assumed" && base.sources.contains(name)) return;
    profile.changes.set(key, value);
    profile.sources[name] = std::move(source);
  };
  for (const KeyRef key : fit.measured) {
    double sum = 0;
    for (const Run& run : request.observed) sum += run.scenario.number(key);
    const double mean = sum / static_cast<double>(request.observed.size());
    record(key, key->type.unit == Unit::count ? std::round(mean) : mean,
           {"measured", "", "the mean of the measured runs"});
  }
  // The fit holds only with the runner's values that the runs themselves give.
  for (const KeyRef key : request.observed.front().scenario.keys()) {
    const Value& first = request.observed.front().scenario.value(key);
    const bool shared = is_runner_key(*key) &&
                        std::all_of(request.observed.begin(), request.observed.end(), [&](const Run& run) {
                          return run.source != Source::simulated && run.scenario.gives(key) &&
                                 run.scenario.value(key) == first;
                        });
    if (shared) record(key, first, {"measured", "", "as the runs give it"});
  }
  for (const KeyRef key : request.given.keys()) {
    if (is_work_key(*key) || is_runner_key(*key))
      record(key, request.given.value(key), {"assumed", "", "held at this value during the fit"});
  }
  for (const FittedKey& key : fit.keys) {
    if (key.rivals.empty() && fit.explains_data) {
      record(key.key, key.value, {"fitted", "", "initbench fit, on " + runs});
    } else {
      record(key.key, key.value, {"assumed", "", fmt::format("a fit to {} did not pin it down", runs)});
    }
  }
  return profile;
}

}  // namespace

Fit fit(const FitRequest& request, TrafficSource& source, const Execution& execution) {
  FitProblem problem(request, source, execution);
  RunIndices all(request.observed.size());
  std::iota(all.begin(), all.end(), 0);
  Minimum best = best_point(problem, all);
  FitProblem::Confirmation confirmed = problem.confirm(best.point, final_seeds);
  for (int round = 1; round < most_confirmations && !confirmed.as_predicted; ++round) {
    best = search_near(problem.loss(all, fine_seeds), best.point, 40 * static_cast<int>(best.point.size()));
    confirmed = problem.confirm(best.point, final_seeds);
  }
  best.value = problem.loss(all, fine_seeds)(best.point);

  Fit result;
  result.measured = problem.measured();
  for (std::size_t index = 0; index < problem.free().size(); ++index) {
    const FreeKey& key = problem.free()[index];
    result.keys.push_back({key.key(), problem.start_values().value(key.key()),
                           key.value_at(best.point[index]), find_rivals(problem, all, best, index)});
  }

  Point chosen = best.point;
  for (std::size_t index = 0; index < chosen.size(); ++index) {
    FittedKey& key = result.keys[index];
    if (!key.rivals.empty()) keep_start(problem, all, index, best.value, chosen);
    if (chosen[index] == FitProblem::at_start) key.value = key.start;
  }

  const std::vector<Run> fitted =
      chosen == best.point ? std::move(confirmed.runs) : problem.confirm(chosen, final_seeds).runs;
  const std::vector<KeyRef> labels = distinguishing_keys(request.observed);
  const std::size_t stride = (all.size() + most_left_out - 1) / most_left_out;
  result.explains_data = true;
  for (const std::size_t run : all) {
    RunIndices others = all;
    std::erase(others, run);
    std::optional<Run> left_out;
    if (!others.empty() && run % stride == 0) {
      left_out = problem.predict(best_point(problem, others).point, {&run, 1}, final_seeds).front();
    }
    const Run& observed = request.observed[run];
    for (const Target& target : targets_of(observed)) {
      const Residual residual{label_of(observed, labels), target.metric, observed.mean(target.metric),
                              fitted[run].mean(target.metric),
                              left_out ? std::optional(left_out->mean(target.metric)) : std::nullopt};
      if (std::abs(target.misfit(residual.fitted, residual.observed)) > 2) result.explains_data = false;
      result.residuals.push_back(residual);
    }
  }
  result.profile = fitted_profile(request, result);
  return result;
}

}  // namespace initbench
