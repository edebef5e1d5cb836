#include "study/fit_problem.hpp"

#include <algorithm>
#include <cmath>

#include "scenario/resolve.hpp"
#include "sim/invariant.hpp"
#include "study/run_jobs.hpp"

namespace initbench {
namespace {

constexpr std::size_t max_free_keys = 8;
constexpr double impossible = 1e9;
constexpr double long_run = 500'000;
constexpr double stretch_messages = 30'000;
constexpr double least_stretch_seconds = 3;
// One seed of so many messages has little noise.
constexpr double quiet_run = 100'000;

// The tolerances are those to which the model matches real Beam.
constexpr std::array<Target, 6> all_targets{{
    {"bundles", 0.02, 1},
    {"inits", 0.15, 2},
    {"instances", 0.15, 2},
    {"mean_instances", 0.15, 0.1},
    {"latency_mean", 0.15, 0.001},
    {"calls", 0.15, 1},
}};

// A simulated run gives every key, but its runner is what the fit is meant to find.
Scenario known_values(const Run& run) {
  Scenario known = run.scenario;
  for (const KeyRef key : run.scenario.keys()) {
    const bool echoed =
        !key->same_as.empty() &&
        run.scenario.value(key) == run.scenario.value(KeyRef(find_key(key->same_as)).of(key.step()));
    if (run.source == Source::simulated && (is_runner_key(*key) || echoed)) known.forget(key);
  }
  for (const KeyRef key : std::array<KeyRef, 3>{"profile", "seed", "repeat"}) known.forget(key);
  return known;
}

double stretch_seconds(const Job& whole) {
  const double triggers = 4 * to_seconds(whole.model.bundling.batch_interval);
  return std::min(to_seconds(whole.traffic.span()),
                  std::max({least_stretch_seconds, triggers, stretch_messages / whole.traffic.mean_rate()}));
}

// Nothing for a run that is quick to simulate whole.
std::optional<std::vector<double>> first_proportions(const Job& whole, const Run& observed) {
  if (whole.traffic.messages() < long_run || whole.traffic.is_batch()) return std::nullopt;
  const bool builds_constantly = std::ranges::any_of(
      whole.model.steps, [&](const Step& step) { return is_built_constantly(whole.model, step); });
  std::vector<double> proportions;
  for (const Target& target : targets_of(observed)) {
    const MetricRef metric = target.metric.of(nullptr);
    const bool adds_up = metric == MetricRef("bundles") || metric == MetricRef("calls") ||
                         (builds_constantly && metric == MetricRef("inits"));
    proportions.push_back(adds_up ? to_seconds(whole.traffic.span()) / stretch_seconds(whole) : 1);
  }
  return proportions;
}

}  // namespace

double Target::misfit(double predicted, double observed) const {
  return std::log((predicted + floor) / (observed + floor)) / tolerance;
}

std::vector<Target> targets_of(const Run& run) {
  std::vector<Target> targets;
  std::copy_if(all_targets.begin(), all_targets.end(), std::back_inserter(targets),
               [&](const Target& target) { return run.figure(target.metric).has_value(); });
  // With several steps, each one's builds and calls tell more than their sums.
  for (const StepFigures& step :
       run.steps.size() > 1 ? std::span(run.steps) : std::span<const StepFigures>()) {
    for (Target target : all_targets) {
      target.metric = target.metric.of(step.name);
      if (run.figure(target.metric)) targets.push_back(target);
    }
  }
  return targets;
}

FitProblem::FitProblem(const FitRequest& request, TrafficSource& source, const Execution& execution)
    : request_(request), source_(source), execution_(execution) {
  for (const Run& run : request.observed) {
    scenarios_.push_back(known_values(run));
    scenarios_.back().overlay(request.given);
    within(fmt::format("run {}", scenarios_.size()), [&] {
      if (targets_of(run).empty())
        reject("it has nothing to fit: no bundles, inits, instances or mean latency");
      const Job& whole = wholes_.emplace_back(prepare_job(scenarios_.back(), source));
      proportions_.push_back(first_proportions(whole, run));
    });
  }
  // The runs' steps give a start for the keys of a step.
  Scenario start = request.given;
  if (scenarios_.front().lists_steps()) start = scenarios_.front();
  start_ = resolve(start, profile_for(start));
  const auto always_measured = [&](KeyRef key) {
    return is_work_key(*key) &&
           std::all_of(request.observed.begin(), request.observed.end(), [&](const Run& run) {
             return run.source == Source::measured && run.scenario.has(key);
           });
  };
  for (const KeyRef key : request.observed.front().scenario.keys()) {
    if (key->type.kind == Kind::quantity && always_measured(key)) measured_.emplace_back(key);
  }
  for (const std::string& text : request.free) {
    const FreeKey key = within("--free", [&] { return FreeKey(text, start_); });
    const auto is_same = [&](const FreeKey& other) { return other.key() == key.key(); };
    if (std::any_of(free_.begin(), free_.end(), is_same))
      reject("--free: {} is named twice", key.key().name());
    // Rejects a step that the runs do not have, or a key of work where they have several.
    for (Scenario scenario : scenarios_) {
      within("--free", [&] {
        scenario.set(key.key(), key.value_at(0.5));
        resolve(scenario, profile_for(scenario));
      });
    }
    if (!always_measured(key.key())) free_.push_back(key);
  }
  if (free_.empty())
    reject("--free: name a key that was not measured, as in --free runner.commit_time,runner.keys");
  if (free_.size() > max_free_keys)
    reject("--free: the limit is {} keys; a few counts cannot pin down more", max_free_keys);
}

Point FitProblem::start() const {
  Point point;
  for (const FreeKey& key : free_)
    point.push_back(start_.has(key.key()) ? key.coordinate_of(start_.number(key.key())) : 0.5);
  return point;
}

// From the middle of the traffic. A cold start would take up all of it, so it has none unless that is freed.
void FitProblem::shorten(Scenario& scenario, const Job& whole) const {
  const double seconds = stretch_seconds(whole);
  cut_traffic(scenario, (to_seconds(whole.traffic.span()) - seconds) / 2, seconds);
  scenario.set("warmup", 0.0);
  for (std::size_t index = 0; const StepName step : whole.scenario.steps()) {
    if (is_built_constantly(whole.model, whole.model.steps[index++])) continue;
    for (const KeyRef key : {KeyRef("work.init_time").of(step), KeyRef("work.load_time").of(step)}) {
      if (std::ranges::count(free_, key, &FreeKey::key) == 0 && whole.scenario.number(key) > seconds / 100)
        scenario.set(key, 0.0);
    }
  }
}

Job FitProblem::job_at(const Point& point, std::size_t run, double seeds, bool shortened) const {
  Scenario scenario = scenarios_[run];
  const double enough =
      shortened ? 1 : std::max(1.0, std::floor(seeds * quiet_run / wholes_[run].traffic.messages()));
  scenario.set("repeat", std::min(seeds, enough));
  for (std::size_t index = 0; index < free_.size(); ++index) {
    const KeyRef key = free_[index].key();
    const bool measured_here = is_work_key(*key) && request_.observed[run].source == Source::measured &&
                               request_.observed[run].scenario.has(key);
    if (measured_here) continue;
    scenario.set(key, point[index] == at_start ? start_.value(key) : free_[index].value_at(point[index]));
  }
  if (shortened) shorten(scenario, wholes_[run]);
  return prepare_job(scenario, source_);
}

std::vector<Run> FitProblem::predict(const Point& point, std::span<const std::size_t> runs,
                                     double seeds) const {
  std::vector<Job> jobs;
  for (const std::size_t run : runs) jobs.push_back(job_at(point, run, seeds, proportions_[run].has_value()));
  std::vector<Run> predicted = run_all(jobs, execution_);
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const std::optional<Proportions>& proportions = proportions_[runs[index]];
    if (!proportions) continue;
    for (std::size_t each = 0; const Target& target : targets_of(request_.observed[runs[index]]))
      predicted[index].set(target.metric, {predicted[index].mean(target.metric) * proportions->at(each++)});
  }
  return predicted;
}

FitProblem::Confirmation FitProblem::confirm(const Point& point, double seeds) {
  std::vector<Job> jobs;
  jobs.reserve(scenarios_.size());
  for (std::size_t run = 0; run < scenarios_.size(); ++run) jobs.push_back(job_at(point, run, seeds, false));
  Confirmation confirmation{run_all(jobs, execution_), true};
  for (std::size_t run = 0; run < scenarios_.size(); ++run) {
    if (!proportions_[run]) continue;
    const Run predicted = predict(point, {&run, 1}, seeds).front();
    for (std::size_t each = 0; const Target& target : targets_of(request_.observed[run])) {
      const double whole = confirmation.runs[run].mean(target.metric);
      const double from_stretch = predicted.mean(target.metric);
      if (std::abs(target.misfit(from_stretch, whole)) > 1) confirmation.as_predicted = false;
      proportions_[run]->at(each++) *= from_stretch > 0 ? whole / from_stretch : 1;
    }
  }
  return confirmation;
}

Objective FitProblem::loss(std::vector<std::size_t> runs, double seeds) const {
  return [this, runs = std::move(runs), seeds](const Point& point) {
    std::vector<Run> predicted;
    try {
      predicted = predict(point, runs, seeds);
    } catch (const InputError&) {
      return impossible;
    } catch (const RunTooLarge&) {
      return impossible;
    }
    double sum = 0;
    for (std::size_t index = 0; index < runs.size(); ++index) {
      const Run& observed = request_.observed[runs[index]];
      for (const Target& target : targets_of(observed)) {
        sum += std::pow(target.misfit(predicted[index].mean(target.metric), observed.mean(target.metric)), 2);
      }
    }
    return sum;
  };
}

}  // namespace initbench
