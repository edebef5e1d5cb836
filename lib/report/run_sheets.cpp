#include <functional>
#include <set>

#include "report/run_tables.hpp"

namespace initbench {
namespace {

// The columns that say which run a row belongs to.
class RunColumns {
 public:
  explicit RunColumns(std::span<const Run> runs) {
    for (const KeyRef key : distinguishing_keys(runs)) keys_.insert(key);
  }

  Row header() const {
    Row row{"name", "source"};
    for (const KeyRef key : keys_) row.emplace_back(key.name());
    return row;
  }

  Row cells(const Run& run) const {
    Row row{run.name, std::string(run.source_name())};
    for (const KeyRef key : keys_)
      row.emplace_back(run.scenario.has(key) ? exact_text(run.scenario.value(key)) : "");
    return row;
  }

 private:
  std::set<KeyRef> keys_{"profile", "rate", "duration", "strategy"};
};

}  // namespace

Table run_sheet(std::span<const Run> runs, const Metrics& metrics) {
  const Metrics columns = metrics.empty() || metrics == parse_metrics("all") ? all_metrics_of(runs) : metrics;
  const RunColumns identity(runs);
  Table table{identity.header()};
  // The key `messages` and the metric must not share a heading.
  for (Cell& heading : table.header)
    heading.text = heading.text == "messages" ? "scenario.messages" : heading.text;
  for (const char* suffix : {"", "_least", "_most"}) {
    for (const MetricRef metric : columns)
      table.header.emplace_back(fmt::format("{}{}", metric.name(), suffix));
  }
  table.header.insert(table.header.end(), {"warnings", "findings", "verdict"});
  for (const Run& run : runs) {
    Row& row = table.rows.emplace_back(identity.cells(run));
    const auto add = [&](auto&& statistic) {
      for (const MetricRef metric : columns) {
        row.emplace_back(run.shows(metric) ? fmt::to_string(std::invoke(statistic, *run.figure(metric)))
                                           : "");
      }
    };
    add(&Figure::mean);
    add(&Figure::least);
    add(&Figure::most);
    std::vector<std::string> texts;
    std::vector<std::string> codes;
    for (const auto& [code, text] : run.findings) {
      texts.push_back(text);
      codes.emplace_back(code->name);
    }
    row.insert(row.end(), {join(texts, "; "), join(codes, " "), verdict_cell(run)});
  }
  return table;
}

Table timeline_sheet(std::span<const Run> runs) {
  const RunColumns identity(runs);
  Table table{identity.header()};
  table.header.insert(table.header.end(), {"time_s", "arrival_rate", "peak_backlog", "peak_copies"});
  for (const std::string_view cause : cause_names) table.header.emplace_back(fmt::format("inits_{}", cause));
  table.header.insert(table.header.end(), {"verdict", "workers", "latency_mean", "latency_max"});
  for (const Run& run : runs) {
    const Row cells = identity.cells(run);
    const double step = run.timeline.step_seconds;
    for (std::size_t index = 0; index < run.timeline.slices.size(); ++index) {
      const TimeSlice& slice = run.timeline.slices[index];
      Row& row = table.rows.emplace_back(cells);
      row.insert(row.end(), {fmt::format("{:.12g}", static_cast<double>(index) * step),
                             fmt::format("{:.12g}", static_cast<double>(slice.arrivals) / step),
                             fmt::to_string(slice.peak_backlog), fmt::to_string(slice.peak_copies)});
      for (const std::uint64_t inits : slice.inits) row.emplace_back(fmt::to_string(inits));
      row.insert(row.end(), {verdict_cell(run), slice.workers > 0 ? fmt::to_string(slice.workers) : ""});
      for (const double latency : {slice.latency_mean, slice.latency_max})
        row.emplace_back(latency > 0 && run.failure() == nullptr ? fmt::format("{:.6g}", latency) : "");
    }
  }
  if (table.rows.empty()) reject("no run has a timeline; only simulated runs do");
  return table;
}

}  // namespace initbench
