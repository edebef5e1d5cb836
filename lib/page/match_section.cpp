#include <algorithm>

#include "page/sections.hpp"
#include "report/comparison.hpp"
#include "report/wording.hpp"

namespace initbench {
namespace {

// How close counts as a match. docs/results.md lists them.
struct Aim {
  MetricRef metric;
  double share;
  double amount;
};
constexpr std::array<Aim, 7> aims{{{"bundles", 0.05, 1},
                                   {"inits", 0.15, 1},
                                   {"calls", 0.15, 1},
                                   {"peak_worker_memory", 0.15, 0},
                                   {"peak_connections", 0.15, 1},
                                   {"latency_mean", 0.25, 0},
                                   {"latency_p99", 0.35, 0}}};

struct Twins {
  Run observed;
  Run simulated;
  std::string label;
};

std::vector<Twins> twins_in(std::span<const Run> runs) {
  std::vector<Twins> twins;
  if (std::ranges::all_of(runs, [](const Run& run) { return run.source == Source::simulated; })) {
    for (const Run& run : runs) {
      if (const Run* twin = published_twin(run)) twins.push_back({*twin, run, run.scenario.show("rate")});
    }
    return twins;
  }
  std::vector<Run> observed;
  std::vector<Run> simulated;
  for (const Run& run : runs) (run.source == Source::simulated ? simulated : observed).push_back(run);
  if (simulated.empty()) return twins;
  const Pairing pairing = pair_runs(observed, simulated);
  for (const auto& [base, next] : pairing.pairs)
    twins.push_back({*base, *next, pairing.pairs.size() > 1 ? label_of(*base, pairing.keys) : ""});
  return twins;
}

// Nothing if the two cannot be compared in it.
std::optional<Row> row_for(const Twins& twins, const Aim& aim, bool& matches) {
  const MetricRef metric = aim.metric;
  if (!twins.observed.shows(metric) || !twins.simulated.shows(metric)) return std::nullopt;
  const double actual = twins.observed.mean(metric);
  const Figure& predicted = *twins.simulated.figure(metric);
  if (twins.simulated.lacks_input(metric) || (predicted.mean == 0 && actual == 0)) return std::nullopt;
  const bool in_range = predicted.least() <= actual && actual <= predicted.most();
  const bool close = std::abs(predicted.mean - actual) <= std::max(aim.amount, aim.share * actual);
  matches = in_range || close;
  const std::string allowed = format_quantity(aim.share, Unit::share);
  const Cell verdict = !matches                   ? Cell("off by over " + allowed, Tone::bad)
                       : predicted.mean == actual ? Cell("exact")
                       : in_range                 ? Cell("within the seeds' range")
                       : std::abs(predicted.mean / actual - 1) > aim.share ? Cell("off by one")
                                                                           : Cell("within " + allowed);
  return Row{(twins.label.empty() ? "" : twins.label + ": ") + std::string(metric->plain_label()),
             mean_cell(twins.observed, metric), mean_cell(twins.simulated, metric),
             percent_change(actual, predicted.mean), verdict};
}

}  // namespace

Document match_section(std::span<const Run> runs) {
  const std::vector<Twins> all = twins_in(runs);
  if (all.empty()) return {};
  const std::string source(all.front().observed.source_name());
  Table table{{"figure", source, "simulated", "error", "verdict"}};
  std::vector<std::string> misses;
  Document remarks;
  for (const Twins& twins : all) {
    const std::string lead = twins.label.empty() ? "" : twins.label + ": ";
    if ((twins.observed.failure() == nullptr) != (twins.simulated.failure() == nullptr))
      misses.push_back(fmt::format("{}only the {} job works", lead,
                                   twins.observed.failure() == nullptr ? source : "simulated"));
    for (const Aim& aim : aims) {
      bool matches = false;
      std::optional<Row> row = row_for(twins, aim, matches);
      if (!row) continue;
      if (!matches) misses.push_back(fmt::format("{} off by {}", row->front().text, row->at(3).text));
      table.rows.push_back(std::move(*row));
    }
    for (const auto& [limit, held, why_not] : twins.observed.limits) {
      remarks.emplace_back(held ? Paragraph{fmt::format("{}As {}, it held the limit of {}.", lead, source,
                                                        limit_in_words(limit))}
                                : Paragraph{fmt::format("{}As {}, it broke the limit of {}: {}.", lead,
                                                        source, limit_in_words(limit), why_not),
                                            Tone::bad});
    }
  }
  if (table.rows.empty() && misses.empty()) return {};
  constexpr std::size_t most_named = 4;
  const std::size_t more = misses.size() - std::min(misses.size(), most_named);
  misses.resize(misses.size() - more);
  Document document{misses.empty()
                        ? Paragraph{fmt::format("Yes: the simulation matches all {} {} figures.",
                                                table.rows.size(), source),
                                    Tone::good}
                        : Paragraph{fmt::format("Not in everything: {}{}.", join(misses, "; "),
                                                more > 0 ? fmt::format("; and {} more", more) : ""),
                                    Tone::bad}};
  if (all.front().observed.source == Source::published)
    document.emplace_back(
        Paragraph{"The article's profile was fitted to these figures, so a match shows that the model can "
                  "explain them, and no more."});
  append(document, std::move(remarks));
  if (!table.rows.empty()) document.emplace_back(std::move(table));
  return document;
}

}  // namespace initbench
