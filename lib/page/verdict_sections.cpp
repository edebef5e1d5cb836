#include <algorithm>
#include <map>
#include <set>

#include "page/sections.hpp"
#include "report/wording.hpp"

namespace initbench {
namespace {

constexpr std::size_t most_settings = 20;
constexpr std::size_t most_named = 6;

std::string figures_in_words(const Run& run) {
  std::vector<std::string> parts;
  if (const std::string price = price_in_words(run); !price.empty()) parts.push_back(price);
  if (const MetricRef delay = delay_metric(run); run.shows(delay))
    parts.push_back(fmt::format("{} {}", delay->label, mean_cell(run, delay).text));
  if (run.figure("inits"))
    parts.push_back(mean_cell(run, "inits").text + (run.mean("inits") == 1 ? " build" : " builds"));
  return join(parts);
}

double passing_in(const Contest& contest) {
  return static_cast<double>(
      std::ranges::count_if(contest.entries, [](const Entry& entry) { return entry.run->passes(); }));
}

Document about_one_contest(const Contest& contest) {
  const Entry& best = contest.entries.front();
  const Run& run = *best.run;
  const Cell verdict = verdict_in_full(run);
  const std::string figures = figures_in_words(run);
  if (contest.entries.size() == 1) {
    return {Paragraph{fmt::format("This {} job {}{}.", run.source_name(), verdict.text,
                                  figures.empty() || run.failure() != nullptr ? "" : ": " + figures),
                      !run.passes()          ? Tone::bad
                      : run.findings.empty() ? Tone::good
                                             : Tone::plain}};
  }
  const char* works = run.limits.empty() ? "work" : "meet the limits";
  if (!run.passes())
    return {Paragraph{fmt::format("None of the {} choices can {}. The nearest is {}, which {}.",
                                  contest.entries.size(), works, best.label, verdict.text),
                      Tone::bad}};
  const bool any_warned = std::ranges::any_of(contest.entries, [](const Entry& entry) {
    return entry.run->passes() && !entry.run->findings.empty();
  });
  Document document{
      Paragraph{fmt::format("Use {}: {}.", best.label, figures),
                run.findings.empty() ? Tone::good : Tone::plain},
      Paragraph{fmt::format("{:.0f} of the {} choices {}. Of those{}, it {}.", passing_in(contest),
                            contest.entries.size(), works,
                            any_warned && run.findings.empty() ? " with no warning" : "",
                            price_in_words(run).empty()
                                ? "is the quickest, or close to it"
                                : "costs the least, and at that price is the quickest, or close to it")}};
  for (const Finding& finding : run.findings)
    document.emplace_back(Paragraph{fmt::format("Warning: {}.", finding.text), Tone::bad});
  return document;
}

Document about_several(std::span<const Contest> contests) {
  double runs = 0;
  double passing = 0;
  bool has_limits = false;
  Table table{{"setting", "price", "best choice", "delay", "builds", "choices that hold", "verdict"}};
  for (const Contest& contest : contests) {
    const Run& run = *contest.entries.front().run;
    runs += static_cast<double>(contest.entries.size());
    passing += passing_in(contest);
    has_limits = has_limits || !run.limits.empty();
    if (table.rows.size() == most_settings) continue;
    const bool has_choice = contest.entries.size() > 1;
    const bool shown = run.passes() || !has_choice;
    const auto cell = [&](MetricRef metric) {
      return shown && run.shows(metric) ? mean_cell(run, metric) : Cell();
    };
    Cell price = cell(price_metric(run.scenario));
    if (shown) price.text = price_in_words(run);
    table.rows.push_back(
        {contest.setting, price,
         !has_choice ? ""
         : shown     ? contest.entries.front().label
                     : "none",
         cell(run.scenario.is_batch() ? MetricRef("makespan") : MetricRef("latency_p99")), cell("inits"),
         has_choice ? fmt::format("{:.0f} of {}", passing_in(contest), contest.entries.size()) : "",
         shown ? verdict_in_full(run) : Cell("the nearest " + verdict_in_full(run).text, Tone::bad)});
  }
  const auto is_batch = [](const Contest& contest) {
    return contest.entries.front().run->scenario.is_batch();
  };
  table.header[3] =
      std::ranges::any_of(contests, is_batch) ? "p99 latency, or a batch's makespan" : "p99 latency";
  table.drop_empty_columns();
  const bool has_choices = runs > static_cast<double>(contests.size());
  Document document{Paragraph{
      fmt::format("{:.0f} of the {:.0f} runs {}.{}", passing, runs, has_limits ? "meet their limits" : "work",
                  has_choices ? " The best choice is given for each setting: the cheapest that does, by "
                                "preference with no warning."
                              : ""),
      passing == 0 ? Tone::bad : Tone::plain}};
  // A long list of single runs would only repeat the details.
  if (has_choices || contests.size() <= most_settings) document.emplace_back(std::move(table));
  if (contests.size() > most_settings)
    document.emplace_back(Paragraph{
        fmt::format("The details have all {} settings, each with its best choice first.", contests.size()),
        Tone::quiet});
  return document;
}

std::string reason_for(const Run& run, const Run& best) {
  if (const Finding* failure = run.failure()) return fmt::format("fails: {}", failure->code->label);
  if (!run.passes()) return verdict_in_full(run).text;
  if (!run.findings.empty() && best.findings.empty())
    return fmt::format("works, but {}{}", run.has("burst_memory") ? "is " : "",
                       run.findings.front().code->label);
  const MetricRef price = price_metric(run.scenario);
  if (run.mean(price) > 1.001 * best.mean(price)) return "costs more";
  if (run.mean(delay_metric(run)) > same_delay * best.mean(delay_metric(run))) return "is slower";
  return run.mean("inits") > best.mean("inits") ? "builds more often" : "does about as well";
}

}  // namespace

Document conclusion_section(std::span<const Contest> contests) {
  if (contests.empty()) return {Paragraph{"There are no runs."}};
  Document document = contests.size() == 1 ? about_one_contest(contests.front()) : about_several(contests);
  const auto is_cold = [](const Contest& contest) {
    const Run& run = *contest.entries.front().run;
    return includes_cold_start(run, delay_metric(run)) && run.shows(delay_metric(run));
  };
  if (std::ranges::any_of(contests, is_cold))
    document.emplace_back(
        Paragraph{"With no warm-up, latencies include the cold start. --warmup leaves it out.", Tone::quiet});
  return document;
}

Document losers_section(std::span<const Contest> contests) {
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const Contest& contest : contests) {
    for (const Entry& entry :
         std::span(contest.entries)
             .subspan(contest.winner() != nullptr || contest.entries.size() == 1 ? 1 : 0))
      by_reason[reason_for(*entry.run, *contest.entries.front().run)].push_back(contest.name_of(entry));
  }
  Table table{{"why not", "runs", "which"}};
  for (auto& [reason, names] : by_reason) {
    const std::size_t count = names.size();
    names.resize(std::min(count, most_named));
    table.rows.push_back(
        {reason, fmt::to_string(count),
         join(names, "; ") + (count > most_named ? fmt::format("; and {} more", count - most_named) : "")});
  }
  return table.rows.empty() ? Document() : Document{std::move(table)};
}

Document trust_section(std::span<const Run> runs) {
  Document document;
  for (std::string& origin : origins_of(runs)) document.emplace_back(Paragraph{std::move(origin)});
  std::vector<std::string> assumed = assumed_in(runs);
  for (std::string& name : assumed) std::ranges::replace(name, '_', ' ');
  if (!assumed.empty())
    document.emplace_back(Paragraph{
        fmt::format("These values are assumed, and not documented or measured: {}.", listed(assumed))});
  std::set<double> seeds;
  for (const Run& run : runs) {
    if (run.source == Source::simulated) seeds.insert(run.scenario.number("repeat"));
  }
  if (seeds.empty()) return document;
  document.emplace_back(Paragraph{fmt::format("Simulated figures are means over {}{}.",
                                              seeds.size() > 1 ? fmt::format("{} to ", *seeds.begin()) : "",
                                              counted(*seeds.rbegin(), "seed"))});
  return document;
}

}  // namespace initbench
