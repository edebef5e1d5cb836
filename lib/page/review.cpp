#include "page/review.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "page/charts.hpp"
#include "page/html.hpp"
#include "page/sections.hpp"
#include "report/plan_report.hpp"
#include "report/wording.hpp"

namespace initbench {
namespace {

constexpr std::size_t most_charts = 4;

// In the order in which a reader asks.
enum Question : std::uint8_t { match, asked, advice, others, trust, over_time, details, again, questions };
using Answers = std::array<Document, questions>;

void add(Document& document, std::optional<Picture> picture) {
  if (picture) document.emplace_back(std::move(*picture));
}

Document without_heading(Document document) {
  if (!document.empty()) document.erase(document.begin());
  return document;
}

Document timelines(std::span<const Contest> contests, std::size_t most) {
  Document document;
  double all = 0;
  for (const auto& [run, name] : best_first(contests)) {
    all += run->timeline.slices.empty() ? 0 : 1;
    if (document.size() < most) add(document, timeline_chart(*run, name));
  }
  if (const double more = all - static_cast<double>(document.size()); more > 0)
    document.emplace_back(Paragraph{
        fmt::format("initbench report --timeline lists these and {}.", counted(more, "more timeline")),
        Tone::quiet});
  return document;
}

bool differs_in_price(const Contest& contest) {
  const Run& best = *contest.entries.front().run;
  const MetricRef price = price_metric(best.scenario);
  return !best.limits.empty() || std::ranges::any_of(contest.entries, [&](const Entry& entry) {
    return entry.run->shows(price) && std::abs(entry.run->mean(price) / best.mean(price) - 1) > 0.01;
  });
}

// What was measured speaks for its simulated twin.
std::vector<Contest> without_twins(std::vector<Contest> contests, const Document& match) {
  const auto source_of = [](const Contest& contest) { return contest.entries.front().run->source; };
  const auto measured = std::ranges::count(contests, Source::measured, source_of);
  if (!match.empty() && static_cast<std::size_t>(2 * measured) == contests.size())
    std::erase_if(contests, [&](const Contest& contest) { return source_of(contest) != Source::measured; });
  return contests;
}

Answers answers_for(const Result& result, const Metrics& metrics) {
  const std::vector<Contest> contests = contests_in(result);
  const bool is_plan = result.plan.has_value();
  const Document twins = is_plan ? Document() : match_section(result.runs);
  Answers answers{
      twins,
      question_section(result),
      is_plan ? without_heading(plan_advice(result)) : conclusion_section(without_twins(contests, twins)),
      is_plan ? without_heading(plan_reasons(result)) : losers_section(contests),
      is_plan ? without_heading(plan_trust(result)) : trust_section(result.runs),
      timelines(contests, is_plan ? 1 : 2),
      details_section(contests, metrics),
      reproduction_section(result, contests)};
  if (is_plan && result.winner() == nullptr)
    answers[advice].insert(answers[advice].begin(), Paragraph{"Nothing fits.", Tone::bad});
  if (result.partial)
    answers[advice].emplace_back(Paragraph{"The work was interrupted, so some runs are missing.", Tone::bad});
  if (result.shard)
    answers[advice].emplace_back(
        Paragraph{"This is one shard of a sweep, so some runs are missing.", Tone::bad});

  for (const Contest& contest : std::span(contests).first(std::min(contests.size(), most_charts))) {
    std::optional<Picture> picture =
        is_plan || differs_in_price(contest) ? cost_chart(contest) : std::nullopt;
    add(answers[others], picture || is_plan ? std::move(picture) : strategies_chart(contest));
  }
  if (!contests.empty()) {
    const Entry& best = contests.front().entries.front();
    Document charts;
    add(charts, memory_chart(*best.run));
    add(charts, time_chart(*best.run));
    if (!charts.empty() && result.runs.size() > 1)
      charts.insert(charts.begin(), Paragraph{fmt::format("For {}:", contests.front().name_of(best))});
    answers[details].insert(answers[details].begin(), charts.begin(), charts.end());
  }
  if (!is_plan) add(answers[answers[match].empty() ? details : match], counts_chart(result.runs));
  return answers;
}

Document plans_side_by_side(std::span<const Chapter> chapters) {
  Table table{{"plan", "price", "strategy", "on"}};
  for (const auto& [title, result] : chapters) {
    if (const Run* winner = result.winner()) {
      table.rows.push_back({title, price_in_words(*winner), strategies_in_brief(winner->scenario),
                            fleet_in_brief(winner->scenario)});
    } else if (result.plan) {
      table.rows.push_back({Cell(title, Tone::bad), "", Cell("nothing fits", Tone::bad), ""});
    }
  }
  return table.rows.size() > 1 ? Document{std::move(table)} : Document();
}

std::string title_of(std::span<const Chapter> chapters) {
  std::set<std::string> names;
  for (const Chapter& chapter : chapters) {
    for (const Run& run : chapter.result.runs) names.insert(run.name);
  }
  return names.size() == 1 && !names.begin()->empty() ? *names.begin() : "Where to build the object";
}

}  // namespace

std::string review_page(std::span<const Chapter> chapters, const Metrics& metrics) {
  Answers all;
  all[advice] = plans_side_by_side(chapters);
  for (const auto& [title, result] : chapters) {
    Answers own = answers_for(result, metrics);
    for (std::size_t question = 0; question < questions; ++question) {
      if (!title.empty() && !own.at(question).empty()) all.at(question).emplace_back(Heading{title, 3});
      append(all.at(question), std::move(own.at(question)));
    }
  }
  const bool has_choices = !all[others].empty();
  const std::array<const char*, questions> headings{"Does the simulation match?",
                                                    "What was asked",
                                                    has_choices ? "What to do" : "What happens",
                                                    "Why not the others",
                                                    "How far to trust it",
                                                    "Over time",
                                                    "The details",
                                                    "To reproduce it"};
  Document document;
  for (std::size_t question = 0; question < questions; ++question) {
    if (!all.at(question).empty()) document.emplace_back(Heading{headings.at(question)});
    append(document, std::move(all.at(question)));
  }
  return to_html(document, title_of(chapters));
}

}  // namespace initbench
