#include <algorithm>

#include "page/charts.hpp"
#include "page/drawing.hpp"
#include "report/wording.hpp"
#include "scenario/machines.hpp"
#include "scenario/resolve.hpp"
#include "study/job.hpp"

namespace initbench {
namespace {

constexpr double row_height = 32;
constexpr std::size_t most_rivals = 12;

struct Bar {
  std::string label;
  std::optional<double> value;
  std::string style = "bar";
  std::string instead = {};  // of a value
};

// Each bar has its label and its value above it, so nothing must be read off an axis. Returns where it ends.
double draw_bars(Drawing& drawing, double top, std::string_view title, std::span<const Bar> bars, Unit unit,
                 bool may_be_logarithmic) {
  std::vector<double> values;
  values.reserve(bars.size());
  for (const Bar& bar : bars) values.push_back(bar.value.value_or(0));
  const double most = std::ranges::max(values);
  // Room below the least, so that it too has a bar.
  std::vector<double> wider = values;
  for (const double value : values) wider.push_back(value / 2);
  const Axis axis = Axis::logarithmic(wider, unit);
  const bool logarithmic = may_be_logarithmic && Axis::fitting(values, unit).is_logarithmic();
  drawing.text({0, top + 14}, fmt::format("{}{}", title, logarithmic ? " (log scale)" : ""), "name");
  double down = top + 20;
  for (const auto& [label, value, style, instead] : bars) {
    const std::string figure = value ? format_quantity(*value, unit) : instead;
    Drawing::explain(
        drawing.text({0, down + 14}, shortened(label, 48 - std::min<std::size_t>(figure.size(), 24))), label);
    drawing.text({1, down + 14}, figure, value ? "" : "bad", Anchor::end);
    if (value && most > 0)
      drawing.box({0, down + 19},
                  {std::max(0.002, logarithmic ? axis.share_of(*value) : *value / most), down + 28}, style);
    down += row_height;
  }
  return down + 8;
}

Picture chart_of_parts(const std::string& title, std::vector<Bar> bars, Unit unit, std::string caption) {
  std::erase_if(bars, [](const Bar& bar) { return bar.value <= 0; });
  std::vector<std::string> parts;
  parts.reserve(bars.size());
  for (const Bar& bar : bars)
    parts.push_back(fmt::format("{} {}", bar.label, format_quantity(*bar.value, unit)));
  Drawing drawing(fmt::format("{}: {}", title, join(parts)));
  return drawing.finish(draw_bars(drawing, 0, title, bars, unit, false), std::move(caption));
}

std::string about(StepName step, const std::string& words) {
  return step != nullptr ? fmt::format("{}: {}", *step, words) : words;
}

}  // namespace

std::optional<Picture> strategies_chart(const Contest& contest) {
  if (contest.entries.size() < 2) return std::nullopt;
  const auto rivals = std::span(contest.entries).first(std::min(contest.entries.size(), most_rivals));
  Drawing drawing("The choices side by side, in builds, latency, memory and connections");
  double down = 0;
  for (const MetricRef metric :
       std::array<MetricRef, 4>{"inits", "latency_p99", "max_worker_memory", "max_connections"}) {
    if (std::ranges::none_of(rivals, [&](const Entry& entry) {
          return entry.run->failure() == nullptr && entry.run->mean(metric) > 0;
        }))
      continue;
    std::vector<Bar> bars;
    for (const Entry& entry : rivals) {
      const Run& run = *entry.run;
      if (run.failure() != nullptr || !run.figure(metric)) {
        bars.push_back(
            {entry.label, std::nullopt, "", run.failure() != nullptr ? verdict_cell(run).text : "no figure"});
      } else {
        bars.push_back({entry.label + (run.passes() ? "" : " (misses)"), run.mean(metric),
                        &entry == contest.winner() ? "good"
                        : run.passes()             ? "bar"
                                                   : "bad"});
      }
    }
    down = draw_bars(drawing, down, metric->plain_label(), bars, metric->unit, true);
  }
  if (down == 0) return std::nullopt;
  return drawing.finish(
      down, fmt::format("{}{}, simulated, the best first.",
                        rivals.size() < contest.entries.size()
                            ? fmt::format("{} of {} choices", rivals.size(), contest.entries.size())
                            : "The choices",
                        contest.setting.empty() ? "" : " for " + contest.setting));
}

std::optional<Picture> memory_chart(const Run& run) {
  const Scenario& job = run.scenario;
  const double copies = run.mean("max_worker_memory");
  if (copies == 0 || run.source != Source::simulated) return std::nullopt;
  std::vector<Bar> bars;
  for (const StepName step : job.steps()) {
    const double count = std::round(run.mean(MetricRef("max_worker_memory").of(step)) /
                                    std::max(1.0, job.number(KeyRef("work.object_size").of(step))));
    bars.push_back({about(step, counted(count, "copy", "copies")),
                    run.mean(MetricRef("max_worker_memory").of(step)), series_style(bars.size())});
  }
  const double machine = worker_memory(job);
  if (machine == 0)
    return chart_of_parts("A worker's memory", bars, Unit::bytes, "The most that a burst could cause.");
  const double room = memory_for_copies(job);
  bars.push_back({"the runner's own, and imports", machine - room});
  bars.push_back(
      {room >= copies ? "free" : "too much by", std::abs(room - copies), room >= copies ? "wash" : "bad"});
  return chart_of_parts(fmt::format("Where a worker's {} go", format_quantity(machine, Unit::bytes)), bars,
                        Unit::bytes, "Copies are the most that a burst could cause.");
}

std::optional<Picture> time_chart(const Run& run) {
  const Scenario& job = run.scenario;
  if (!run.shows("latency_mean") || run.mean("latency_mean") == 0 || run.source != Source::simulated)
    return std::nullopt;
  std::vector<Bar> bars;
  double rest = run.mean("latency_mean");
  for (const StepName step : job.steps()) {
    const double size = std::max(1.0, run.mean(MetricRef("mean_batch_size").of(step)));
    const double call = std::min(rest, call_seconds(job, step, size));
    const std::string what =
        size > 1 ? fmt::format("its call, of {} messages", format_quantity(size, Unit::number)) : "its call";
    bars.push_back({about(step, what), call, series_style(bars.size())});
    rest -= call;
  }
  bars.push_back({"waiting, and the rest of its bundle", rest});
  return chart_of_parts(
      fmt::format("Where a message's mean {} go", format_quantity(run.mean("latency_mean"), Unit::seconds)),
      bars, Unit::seconds,
      "Calls take the times that were given, at the simulated mean batch size. The rest is queues, builds, "
      "busy cores and other messages' calls.");
}

}  // namespace initbench
