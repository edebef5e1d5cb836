#include <algorithm>
#include <cmath>
#include <set>

#include "page/sections.hpp"
#include "report/wording.hpp"

namespace initbench {
namespace {

// More would not fit the width of a sheet of paper.
constexpr std::size_t most_columns = 7;

struct Named {
  const Run* run;
  std::string name;
};

struct Measure {
  std::string name;
  double size;
};

// One for the whole column, so that its figures can be compared at a glance.
Measure measure_for(Unit unit, std::vector<double> values) {
  std::erase(values, 0.0);
  const double least = values.empty() ? 1 : std::ranges::min(values);
  if (unit == Unit::seconds)
    return least < 1 && std::ranges::max(values) < 100 ? Measure{"ms", 1e-3} : Measure{"s", 1};
  if (unit == Unit::bytes) return least < 1e8 ? Measure{"MB", 1e6} : Measure{"GB", 1e9};
  return {"", 1};
}

void add_column(Table& table, std::span<const Named> runs, MetricRef metric) {
  std::vector<double> values;
  bool has_cold_start = false;
  for (const Named& each : runs) {
    if (!each.run->shows(metric)) continue;
    values.push_back(each.run->mean(metric));
    has_cold_start = has_cold_start || includes_cold_start(*each.run, metric);
  }
  const Measure measure = measure_for(metric->unit, values);
  table.header.emplace_back(fmt::format(
      "{}{}{}{}", metric.step() != nullptr ? *metric.step() + ": " : "", metric->plain_label(),
      measure.name.empty() ? "" : ", " + measure.name, has_cold_start ? " (with the cold start)" : ""));
  for (std::size_t index = 0; index < runs.size(); ++index) {
    Cell& cell = table.rows[index].emplace_back(mean_cell(*runs[index].run, metric));
    if (cell.value && !measure.name.empty())
      cell.text = format_quantity(*cell.value / measure.size, Unit::number);
  }
}

Metrics usual_metrics(std::span<const Named> runs) {
  const bool all_batches =
      std::ranges::all_of(runs, [](const Named& each) { return each.run->scenario.is_batch(); });
  Metrics metrics{all_batches ? MetricRef("cost") : MetricRef("monthly_cost"),
                  all_batches ? MetricRef("makespan") : MetricRef("latency_p99"),
                  "inits",
                  "bundles",
                  "max_worker_memory",
                  "max_connections",
                  "max_gpu_memory",
                  "cpu_load",
                  "peak_backlog",
                  "messages"};
  std::erase_if(metrics, [&](MetricRef metric) {
    return std::ranges::none_of(runs, [&](const Named& each) { return each.run->mean(metric) > 0; });
  });
  if (metrics.size() > most_columns) metrics.erase(metrics.begin() + most_columns, metrics.end());
  return metrics;
}

// The price, where there is one, stays beside the name.
Table table_of(std::span<const Named> runs, std::span<const MetricRef> metrics) {
  Table table{{"run"}};
  for (const auto& [run, name] : runs)
    table.rows.push_back({Cell(name, run->passes() ? Tone::plain : Tone::bad)});
  for (const MetricRef metric : metrics) add_column(table, runs, metric);
  table.header.emplace_back("verdict");
  for (std::size_t index = 0; index < runs.size(); ++index)
    table.rows[index].push_back(verdict_in_full(*runs[index].run));
  table.drop_empty_columns();
  return table;
}

}  // namespace

Document details_section(std::span<const Contest> contests, const Metrics& metrics) {
  std::vector<Named> runs;
  for (const Contest& contest : contests) {
    for (const Entry& entry : contest.entries) {
      const bool says_source = contests.size() > 1 || entry.run->source == Source::simulated;
      runs.push_back({entry.run, contest.name_of(entry) +
                                     (says_source ? "" : fmt::format(", {}", entry.run->source_name()))});
    }
  }
  if (runs.empty()) return {};
  if (runs.size() == 1 && metrics.empty()) return run_tables({runs.front().run, 1});
  const Metrics shown = metrics.empty() ? usual_metrics(runs) : metrics;
  Document document;
  if (std::ranges::any_of(runs, [](const Named& each) { return each.run->source != Source::simulated; }))
    document.emplace_back(
        Paragraph{"Figures in italics are measured or published. The others are simulated.", Tone::quiet});
  std::set<double> durations;
  for (const Named& each : runs) durations.insert(each.run->scenario.number("duration"));
  if (durations.size() > 1)
    document.emplace_back(
        Paragraph{"These runs differ in length, so their counts cannot be compared.", Tone::quiet});
  for (std::size_t first = 0; first < std::max<std::size_t>(shown.size(), 1); first += most_columns)
    document.emplace_back(
        table_of(runs, std::span(shown).subspan(first, std::min(most_columns, shown.size() - first))));
  if (runs.front().run->steps.size() > 1) {
    document.emplace_back(Paragraph{fmt::format("The steps of {}:", runs.front().name)});
    append(document, step_tables({runs.front().run, 1}));
  }
  return document;
}

}  // namespace initbench
