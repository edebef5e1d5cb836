#include <algorithm>
#include <set>

#include "page/charts.hpp"
#include "page/drawing.hpp"
#include "report/wording.hpp"

namespace initbench {
namespace {

constexpr std::size_t most_simulated = 6;
constexpr double panel_height = 150;

struct Series {
  std::string label;
  Source source;
  std::vector<const Run*> runs;
};

// Runs that differ only in rate make one series. Observed ones come last, to be drawn on top.
std::vector<Series> series_by_rate(std::span<const Run> runs) {
  std::vector<KeyRef> keys = distinguishing_keys(runs);
  std::erase_if(keys, [](KeyRef key) { return key == KeyRef("rate") || key == KeyRef("duration"); });
  const bool lists_published =
      std::any_of(runs.begin(), runs.end(), [](const Run& run) { return run.source == Source::published; });
  std::vector<Series> all;
  const auto add = [&](const Run& run) {
    std::vector<std::string> values;
    for (const KeyRef key : keys) {
      if (run.source == Source::simulated)
        values.push_back(fmt::format("{} {}", key_in_words(key), run.scenario.show(key)));
    }
    const std::string label = values.empty() ? std::string(run.source_name()) : join(values);
    auto series =
        std::find_if(all.begin(), all.end(), [&](const Series& each) { return each.label == label; });
    if (series == all.end()) series = all.insert(series, {label, run.source, {}});
    series->runs.push_back(&run);
  };
  for (const Run& run : runs) {
    if (run.scenario.has("rate")) add(run);
    if (const Run* twin = lists_published ? nullptr : published_twin(run)) add(*twin);
  }
  std::stable_sort(all.begin(), all.end(),
                   [](const Series& a, const Series& b) { return a.source < b.source; });
  return all;
}

// A log axis has no 0.
std::vector<const Run*> points_of(const Series& series, MetricRef metric) {
  std::vector<const Run*> runs = series.runs;
  std::erase_if(runs, [&](const Run* run) { return run->mean(metric) <= 0; });
  std::ranges::stable_sort(runs, {}, [](const Run* run) { return run->scenario.number("rate"); });
  return runs;
}

void draw_series(Drawing& drawing, const Panel& panel, const Series& series, MetricRef metric,
                 const std::string& style) {
  std::optional<Spot> last;
  for (const Run* run : points_of(series, metric)) {
    const Figure& figure = *run->figure(metric);
    const double rate = run->scenario.number("rate");
    const Spot spot = panel.at(rate, figure.mean);
    const bool simulated = series.source == Source::simulated;
    if (simulated) drawing.line(panel.at(rate, figure.least()), panel.at(rate, figure.most()), style);
    if (simulated && last) drawing.line(*last, spot, style + " thin");
    last = spot;
    Drawing::explain(drawing.dot(spot, simulated ? 3.5 : 7,
                                 simulated && run->failure() == nullptr ? style : style + " ring"),
                     fmt::format("{}\n{}: {} {}{}", series.label, run->scenario.show("rate"),
                                 format_quantity(figure.mean, Unit::count), metric->plain_label(),
                                 run->failure() != nullptr ? "\n" + verdict_cell(*run).text : ""));
  }
}

}  // namespace

std::optional<Picture> counts_chart(std::span<const Run> runs) {
  std::vector<Series> all = series_by_rate(runs);
  const auto simulated =
      static_cast<std::size_t>(std::ranges::count(all, Source::simulated, &Series::source));
  if (simulated > most_simulated)
    all.erase(all.begin() + most_simulated, all.begin() + static_cast<std::ptrdiff_t>(simulated));
  std::set<double> distinct;
  for (const Series& series : all) {
    for (const Run* run : series.runs) distinct.insert(run->scenario.number("rate"));
  }
  if (distinct.size() < 2) return std::nullopt;
  const std::vector rates(distinct.begin(), distinct.end());
  const auto style_of = [&](std::size_t index) {
    return all[index].source == Source::simulated ? series_style(index) : "name";
  };

  Drawing drawing("Bundles and builds against the rate");
  double down = 0;
  for (const MetricRef metric : std::array<MetricRef, 2>{"bundles", "inits"}) {
    std::vector<double> counts;
    for (const Series& series : all) {
      for (const Run* run : points_of(series, metric))
        counts.insert(counts.end(), {run->figure(metric)->least(), run->figure(metric)->most()});
    }
    if (counts.empty()) continue;
    drawing.text({0, down + 14}, metric->plain_label(), "name");
    Panel panel(drawing, down + 30, panel_height, Axis::logarithmic(rates, Unit::number),
                Axis::logarithmic(counts, Unit::count));
    panel.label_across();
    for (std::size_t index = 0; index < all.size(); ++index)
      draw_series(drawing, panel, all[index], metric, style_of(index));
    down = panel.bottom() + 22;
  }
  drawing.text({Panel::right, down += 12}, "messages a second", "name", Anchor::end);
  for (std::size_t index = 0; index < all.size(); ++index)
    drawing.text({0, down += 16},
                 (all[index].source == Source::simulated ? "● " : "◯ ") + shortened(all[index].label),
                 style_of(index));
  return drawing.finish(
      down + 8,
      "Counts against the rate. Dots are simulated means, with the range over seeds; a small ring is a job "
      "that fails." +
          (simulated > most_simulated
               ? fmt::format(" {} more settings are only in the tables.", simulated - most_simulated)
               : ""));
}

}  // namespace initbench
