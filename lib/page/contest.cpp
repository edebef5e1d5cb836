#include "page/contest.hpp"

#include <algorithm>
#include <map>

#include "report/wording.hpp"
#include "results/limits.hpp"

namespace initbench {
namespace {

// What a team can decide, as opposed to what its job and its traffic are.
bool is_choice(KeyRef key) {
  constexpr std::array<KeyRef, 17> choices{
      "strategy",         "work.copies",        "work.batch_size",    "work.batch_wait",
      "profile",          "runner.machine",     "runner.workers",     "runner.processes",
      "runner.threads",   "runner.vcpus",       "runner.cores",       "runner.memory_per_vcpu",
      "runner.gpus",      "runner.min_workers", "runner.max_workers", "runner.provisioned",
      "runner.gpu_memory"};
  return std::ranges::count(choices, key.of(nullptr)) > 0;
}

std::string values_in_words(const Run& run, std::span<const KeyRef> keys) {
  std::vector<std::string> parts;
  for (const KeyRef key : keys) {
    if (!run.scenario.has(key)) continue;
    constexpr std::array<KeyRef, 4> speak_for_themselves{"strategy", "rate", "profile", "runner.machine"};
    const KeyRef plain = key.of(nullptr);
    parts.push_back(
        fmt::format("{}{}{}", key.step() != nullptr ? *key.step() + ": " : "",
                    std::ranges::count(speak_for_themselves, plain) > 0 ? "" : key_in_words(plain) + " ",
                    run.scenario.show(key)));
  }
  return join(parts);
}

// Numbers sort as numbers.
using Setting = std::tuple<std::string, Source, std::vector<std::pair<double, std::string>>>;

Setting setting_of(const Run& run, std::span<const KeyRef> keys) {
  Setting setting{run.name, run.source, {}};
  for (const KeyRef key : keys)
    std::get<2>(setting).emplace_back(run.scenario.number(key), exact_text(run.scenario.value(key)));
  return setting;
}

auto merit_of(const Entry& entry) {
  const Run& run = *entry.run;
  const auto figure = [&](MetricRef metric) { return run.shows(metric) ? run.mean(metric) : INFINITY; };
  // A fleet's cost differs in its last digits with how long it takes to drain.
  const double price = std::round(1000 * std::log(figure(price_metric(run.scenario))));
  const double delay = std::round(std::log(figure(delay_metric(run))) / std::log(same_delay));
  return std::tuple(run.failure() != nullptr, !run.passes(), !run.findings.empty(), price, delay,
                    figure("inits"), figure(delay_metric(run)), std::string_view(entry.label));
}

std::vector<Limit> limits_of(const Run& run) {
  std::vector<Limit> limits;
  for (const LimitCheck& check : run.limits) {
    if (const std::optional<Limit> limit = limit_in(check.limit); limit && limit->at_most)
      limits.push_back(*limit);
  }
  return limits;
}

Contest contest_of_plan(const Result& plan) {
  Contest contest;
  for (const Run& run : plan.runs) contest.entries.push_back({&run, row_name(plan.runs.front(), run)});
  return contest;
}

}  // namespace

std::string Contest::name_of(const Entry& entry) const {
  return setting.empty() || entries.size() == 1 ? (setting.empty() ? entry.label : setting)
                                                : fmt::format("{}: {}", setting, entry.label);
}

std::vector<Contest> contests_in(const Result& result) {
  if (result.runs.empty()) return {};
  if (result.plan) return {contest_of_plan(result)};
  std::map<std::string, std::vector<const Run*>> by_name;
  for (const Run& run : result.runs) by_name[run.name].push_back(&run);
  const bool sources_differ = std::ranges::any_of(
      result.runs, [&](const Run& run) { return run.source != result.runs.front().source; });
  const std::vector<KeyRef> varying = keys_varying_under_a_name(result.runs);
  std::vector<Contest> contests;
  for (const auto& [name, runs] : by_name) {
    std::vector<const Scenario*> scenarios;
    scenarios.reserve(runs.size());
    for (const Run* run : runs) scenarios.push_back(&run->scenario);
    std::vector<KeyRef> choices;
    std::vector<KeyRef> conditions;
    for (const KeyRef key :
         by_name.size() == 1 ? distinguishing_keys(result.runs) : differing_keys(scenarios)) {
      if (by_name.size() == 1 || std::ranges::count(varying, key) > 0)
        (is_choice(key) ? choices : conditions).push_back(key);
    }
    std::map<Setting, Contest> by_setting;
    for (const Run* run : runs) {
      Contest& contest = by_setting[setting_of(*run, conditions)];
      std::vector<std::string> parts{by_name.size() > 1 ? name : "", values_in_words(*run, conditions),
                                     std::string(sources_differ ? run->source_name() : "")};
      std::erase(parts, "");
      contest.setting = join(parts);
      const std::string chosen = values_in_words(*run, choices);
      const std::string label = !chosen.empty() ? chosen : strategies_in_brief(run->scenario);
      contest.entries.push_back({run, label.empty() ? "the run" : label});
    }
    for (auto& [setting, contest] : by_setting) {
      std::ranges::stable_sort(contest.entries, [](const Entry& one, const Entry& other) {
        return merit_of(one) < merit_of(other);
      });
      contests.push_back(std::move(contest));
    }
  }
  return contests;
}

std::vector<Entry> best_first(std::span<const Contest> contests) {
  std::vector<Entry> entries;
  for (const bool best : {true, false}) {
    for (const Contest& contest : contests) {
      for (const Entry& entry :
           best ? std::span(contest.entries).first(1) : std::span(contest.entries).subspan(1))
        entries.push_back({entry.run, contest.name_of(entry)});
    }
  }
  return entries;
}

MetricRef delay_metric(const Run& run) {
  if (run.scenario.is_batch()) return "makespan";
  for (const Limit& limit : limits_of(run)) {
    if (limit.metric->topic == Topic::latency) return limit.metric;
  }
  return "latency_p99";
}

std::optional<double> limit_on(const Run& run, MetricRef metric) {
  std::optional<double> least;
  for (const Limit& limit : limits_of(run)) {
    if (limit.metric == metric) least = std::min(limit.value, least.value_or(INFINITY));
  }
  return least;
}

bool includes_cold_start(const Run& run, MetricRef metric) {
  return metric->topic == Topic::latency && run.source == Source::simulated &&
         run.scenario.number("warmup") == 0;
}

double judged_figure(const Run& run, MetricRef metric) {
  return metric->judged == Judged::worst ? run.figure(metric)->most() : run.mean(metric);
}

Cell verdict_in_full(const Run& run) {
  if (const Finding* failure = run.failure()) return {"fails: " + failure->text, Tone::bad};
  std::vector<std::string> reasons;
  for (const LimitCheck& check : run.limits) {
    if (!check.held) reasons.push_back("breaks " + limit_in_words(check.limit));
  }
  if (reasons.empty() && !run.shortfalls.empty()) reasons.push_back("misses: " + run.shortfalls.front().text);
  if (!reasons.empty()) return {join(reasons, "; "), Tone::bad};
  Cell verdict = verdict_cell(run);
  return run.findings.empty() || run.has("estimated") || run.has("too_dear")
             ? verdict
             : Cell(fmt::format("{}, but {}", verdict.text, run.findings.front().text));
}

}  // namespace initbench
