#include "report/live_report.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "report/comparison.hpp"

namespace initbench {
namespace {

// Those that have no range.
std::vector<KeyRef> traits_of(const Scenario& scenario) {
  std::vector<KeyRef> keys;
  for (const StepName step : scenario.steps()) {
    if (!scenario.has(KeyRef("work.code").of(step))) continue;
    for (const KeyRef key :
         std::initializer_list<KeyRef>{"work.gpu_fraction", "work.callers", "work.thread_bound",
                                       "work.pickled_size", "work.can_pickle", "work.can_weakref"}) {
      if (scenario.has(key.of(step))) keys.push_back(key.of(step));
    }
  }
  return keys;
}

Table figures_of(const Scenario& scenario, const Measurement& measurement, StepName step) {
  std::vector<Range> ranges = measurement.ranges;
  std::sort(ranges.begin(), ranges.end(),
            [](const Range& a, const Range& b) { return a.key.index() < b.key.index(); });
  Table table{{step != nullptr ? *step : "", "measured", "range"}};
  for (const auto& [key, low, high] : ranges) {
    if (key.step() != step) continue;
    const std::array ends{format_quantity(low, key->type.unit), format_quantity(high, key->type.unit)};
    table.rows.push_back({std::string(key.short_name()), Cell(scenario.show(key), Tone::observed),
                          ends[0] == ends[1] ? "" : join(ends, " to ")});
  }
  for (const KeyRef key : traits_of(scenario)) {
    if (key.step() == step)
      table.rows.push_back({std::string(key.short_name()), Cell(scenario.show(key), Tone::observed), ""});
  }
  return table;
}

Paragraph parts_of(const Measurement& measurement, StepName step) {
  std::vector<std::string> parts;
  for (const auto& [own_step, name, seconds] : measurement.parts) {
    if (own_step != step) continue;
    parts.push_back(fmt::format("{} {}", boost::replace_all_copy(name, "_", " "),
                                format_quantity(seconds, Unit::seconds)));
  }
  return {fmt::format("Call times are under load. Behind them: {}.", join(parts))};
}

}  // namespace

Document measurement_document(const Scenario& scenario, const Measurement& measurement) {
  Document document;
  for (const StepName step : scenario.steps()) {
    if (!scenario.has(KeyRef("work.code").of(step))) continue;
    document.emplace_back(figures_of(scenario, measurement, step));
    document.emplace_back(parts_of(measurement, step));
  }
  for (const std::string& note : measurement.notes) document.emplace_back(Paragraph{note});
  document.emplace_back(
      Paragraph{fmt::format("Measured on {} of {}, in Python {}.", counted(measurement.cores, "core"),
                            measurement.processor, measurement.python),
                Tone::quiet});
  return document;
}

Table measurement_sheet(const Scenario& scenario, const Measurement& measurement) {
  Table table{{"key", "value", "low", "high"}};
  for (const auto& [key, low, high] : measurement.ranges)
    table.rows.push_back({key.name(), exact_text(scenario.value(key)), exact_text(low), exact_text(high)});
  for (const KeyRef key : traits_of(scenario))
    table.rows.push_back({key.name(), exact_text(scenario.value(key)), "", ""});
  return table;
}

Document rehearsal_document(const Run& measured, const Run& twin, std::span<const std::string> notes) {
  Metrics metrics{"messages", "bundles", "inits", "calls"};
  for (const StepFigures& step :
       measured.steps.size() > 1 ? std::span(measured.steps) : std::span<const StepFigures>())
    metrics.insert(metrics.end(), {MetricRef("inits").of(step.name), MetricRef("calls").of(step.name)});
  metrics.insert(metrics.end(), {"peak_worker_memory", "peak_connections", "latency_mean", "latency_p99",
                                 "startup_latency"});
  Table table{{"", "measured", "predicted", "error"}};
  for (const MetricRef metric : metrics) {
    if (measured.mean(metric) + twin.mean(metric) == 0) continue;
    const bool predicted = !twin.lacks_input(metric);
    Cell actual = mean_cell(measured, metric);
    actual.tone = Tone::observed;
    const bool comparable = predicted && measured.shows(metric) && twin.shows(metric);
    const bool is_count = metric->unit == Unit::count && metric.of(nullptr) != MetricRef("peak_connections");
    table.rows.push_back({is_count ? metric.name() : std::string(metric->label), std::move(actual),
                          predicted ? mean_cell(twin, metric) : Cell(),
                          comparable ? percent_change(measured.mean(metric), twin.mean(metric)) : ""});
  }
  Document document{std::move(table)};
  for (const Run* run : {&measured, &twin}) {
    for (const Finding& finding : run->findings)
      document.emplace_back(Paragraph{
          fmt::format("{}: {}.", run == &twin ? "Predicted" : "Measured", finding.text), Tone::bad});
  }
  for (const auto& [limit, held, why_not] : measured.limits) {
    document.emplace_back(held ? Paragraph{limit + " held.", Tone::good}
                               : Paragraph{fmt::format("{} is broken: {}.", limit, why_not), Tone::bad});
  }
  for (const std::string& note : notes) document.emplace_back(Paragraph{note});
  document.emplace_back(Paragraph{fmt::format("Measured {}.", measured.credit), Tone::quiet});
  document.emplace_back(Paragraph{
      "Bundles were formed by initbench, by the profile's rules, and not by a real runner.", Tone::quiet});
  return document;
}

}  // namespace initbench
