#include "results/result.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace initbench {
namespace {

template <class GroupOf>
std::vector<KeyRef> keys_varying_within(std::span<const Run> runs, GroupOf&& group_of) {
  std::map<std::string, std::vector<const Scenario*>> groups;
  for (const Run& run : runs) groups[group_of(run)].push_back(&run.scenario);
  std::set<KeyRef> keys;
  for (const auto& [name, scenarios] : groups) {
    for (const KeyRef key : differing_keys(scenarios)) keys.insert(key);
  }
  keys.erase("name");
  keys.erase("trace_hash");
  return {keys.begin(), keys.end()};
}

}  // namespace

Figure Figure::of(std::vector<double> samples) {
  const bool all_equal = std::equal(samples.begin() + 1, samples.end(), samples.begin());
  const double total = std::accumulate(samples.begin(), samples.end(), 0.0);
  return {all_equal ? samples.front() : total / static_cast<double>(samples.size()), std::move(samples)};
}

double Figure::least() const {
  return samples.empty() ? mean : *std::min_element(samples.begin(), samples.end());
}
double Figure::most() const {
  return samples.empty() ? mean : *std::max_element(samples.begin(), samples.end());
}

const std::optional<Figure>& Run::figure(MetricRef metric) const {
  static const std::optional<Figure> none;
  for (const StepFigures& step : steps) {
    if (step.name == metric.step()) return step.figures[metric.index()];
  }
  return metric.step() == nullptr ? figures[metric.index()] : none;
}

std::optional<Figure>& Run::slot(MetricRef metric) {
  for (StepFigures& step : steps) {
    if (step.name == metric.step()) return step.figures[metric.index()];
  }
  return (metric.step() == nullptr ? figures
                                   : steps.emplace_back(StepFigures{metric.step()}).figures)[metric.index()];
}

void Run::set(MetricRef metric, std::vector<double> samples) {
  std::erase_if(samples, [](double sample) { return std::isnan(sample); });
  slot(metric) = samples.empty() ? std::nullopt : std::optional(Figure::of(std::move(samples)));
}

const Finding* Run::failure() const {
  const auto fatal =
      std::find_if(findings.begin(), findings.end(), [](const Finding& each) { return each.code->fatal; });
  return fatal == findings.end() ? nullptr : &*fatal;
}

bool Run::has(FindingCode code) const { return std::ranges::count(findings, code, &Finding::code) > 0; }

bool Run::passes() const {
  return failure() == nullptr && !has("too_dear") && shortfalls.empty() &&
         std::all_of(limits.begin(), limits.end(), [](const LimitCheck& each) { return each.held; });
}

Result joined(std::vector<Result> results) {
  if (results.size() == 1) return std::move(results.front());
  Result all;
  for (Result& result : results) {
    std::ranges::move(result.runs, std::back_inserter(all.runs));
    all.partial = all.partial || result.partial;
  }
  return all;
}

std::vector<KeyRef> distinguishing_keys(std::span<const Run> runs) {
  std::vector<KeyRef> keys = keys_varying_within(runs, [](const Run&) { return std::string(); });
  if (std::find(keys.begin(), keys.end(), KeyRef("profile")) == keys.end()) return keys;
  // Where profiles differ, their own values need not be listed as well.
  const auto within_profile =
      keys_varying_within(runs, [](const Run& run) { return run.scenario.text("profile"); });
  std::erase_if(keys, [&](KeyRef key) {
    return is_runner_key(*key) &&
           std::find(within_profile.begin(), within_profile.end(), key) == within_profile.end();
  });
  return keys;
}

std::vector<KeyRef> keys_varying_under_a_name(std::span<const Run> runs) {
  return keys_varying_within(runs, [](const Run& run) { return run.name; });
}

std::string label_of(const Run& run, std::span<const KeyRef> keys) {
  std::vector<std::string> parts;
  if (!run.name.empty()) parts.push_back(run.name);
  for (const KeyRef key : keys) {
    if (run.scenario.has(key)) parts.push_back(fmt::format("{}={}", key.name(), run.scenario.show(key)));
  }
  return parts.empty() ? "the run" : join(parts);
}

}  // namespace initbench
