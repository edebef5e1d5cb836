#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "page/charts.hpp"
#include "page/drawing.hpp"

namespace initbench {
namespace {

constexpr double label_height = 20;
constexpr double title_height = 28;
constexpr double strip_height = 64;
constexpr std::size_t causes_on_a_line = 3;

using Words = std::vector<std::pair<std::string, std::string>>;

std::string cause_in_words(std::size_t cause) { return join(words_of(cause_names.at(cause)), " "); }

class TimelineChart {
 public:
  TimelineChart(const Run& run, const std::string& label)
      : run_(run),
        slices_(run.timeline.slices),
        step_(run.timeline.step_seconds),
        time_(Axis::of_time(step_ * static_cast<double>(slices_.size()))),
        drawing_(fmt::format("Traffic, latency, backlog, workers and builds over time, for {}", label)),
        readings_(slices_.size()) {}

  Picture draw(const std::string& label) {
    drawing_.text({0, down_ - 6}, shortened(label), "name");
    add_bars("messages a second", Unit::number,
             series([&](const TimeSlice& slice) { return static_cast<double>(slice.arrivals) / step_; }));
    const bool has_latency =
        std::ranges::any_of(slices_, [](const TimeSlice& slice) { return slice.latency_max > 0; });
    if (has_latency && run_.failure() == nullptr) add_latency();
    add_bars("backlog", Unit::count, series(&TimeSlice::peak_backlog));
    // A file of format 1 has none.
    if (const std::vector<double> workers = series(&TimeSlice::workers); std::ranges::max(workers) > 0)
      add_bars(run_.scenario.flag("runner.own_process") ? "instances" : "workers", Unit::count, workers);
    add_bars("live copies", Unit::count, series(&TimeSlice::peak_copies));
    Panel last = add_builds();
    last.label_across();
    for (std::size_t index = 0; index < slices_.size(); ++index) {
      const pugi::xml_node column =
          drawing_.box({last.at(start_of(index), 0).across, label_height + title_height},
                       last.at(start_of(index + 1), 0), "hover");
      Drawing::explain(column, fmt::format("from {}{}", format_quantity(start_of(index), Unit::seconds),
                                           readings_[index]));
    }
    return drawing_.finish(
        last.bottom() + 24,
        fmt::format("{}: the first seed, simulated, in steps of {}.{}{}", label,
                    format_quantity(step_, Unit::seconds),
                    run_.scenario.number("warmup") > 0
                        ? " The shaded warm-up is left out of the latency figures."
                        : "",
                    run_.failure() != nullptr ? " The job fails, so it has no latency." : ""));
  }

 private:
  double start_of(std::size_t index) const { return step_ * static_cast<double>(index); }

  template <class Read>
  std::vector<double> series(Read&& read) const {
    std::vector<double> values;
    values.reserve(slices_.size());
    for (const TimeSlice& slice : slices_) values.push_back(static_cast<double>(std::invoke(read, slice)));
    return values;
  }

  Panel add_panel(const Words& title, Axis up) {
    drawing_.runs_of_text({0, down_ + 16}, title);
    const double top = down_ + title_height;
    down_ = top + strip_height + 6;
    if (const double warmup = run_.scenario.number("warmup"); warmup > 0)
      drawing_.box({Panel::left, top},
                   {std::lerp(Panel::left, Panel::right, time_.share_of(warmup)), top + strip_height},
                   "wash");
    return {drawing_, top, strip_height, time_, std::move(up)};
  }

  void note(std::string_view name, Unit unit, std::span<const double> values) {
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (unit != Unit::seconds || values[index] > 0)
        readings_[index] += fmt::format("\n{}: {}", name, format_quantity(values[index], unit));
    }
  }

  // Neighbours of the same height are one bar.
  void draw_bars(const Panel& panel, std::span<const double> values, std::string_view style) {
    for (std::size_t first = 0, end = 1; first < values.size(); first = end++) {
      while (end < values.size() && values[end] == values[first]) ++end;
      if (values[first] == 0) continue;
      const Spot top = panel.at(start_of(first), values[first]);
      drawing_.box({top.across, std::min(top.down, panel.bottom() - 1)}, panel.at(start_of(end), 0), style);
    }
  }

  void add_bars(const char* name, Unit unit, const std::vector<double>& values) {
    draw_bars(add_panel({{name, ""}}, Axis::linear(std::ranges::max(values), unit)), values, "bar");
    note(name, unit, values);
  }

  void add_latency() {
    const std::vector<double> means = series(&TimeSlice::latency_mean);
    const std::vector<double> slowest = series(&TimeSlice::latency_max);
    const MetricRef limited = delay_metric(run_);
    const std::optional<double> limit =
        limited->topic == Topic::latency ? limit_on(run_, limited) : std::nullopt;
    std::vector<double> all = means;
    all.insert(all.end(), slowest.begin(), slowest.end());
    all.push_back(limit.value_or(0));
    Words title{{"latency ", ""}, {"━ mean ", "s0"}, {"─ slowest ", "s1"}};
    if (limit) title.emplace_back(fmt::format("┄ limit on {}", limited->label), "bad");
    Panel panel = add_panel(title, Axis::fitting(all, Unit::seconds));
    if (limit) panel.draw_limit(*limit, "");
    for (const auto& [values, style] : {std::pair(&slowest, "s1 thin"), std::pair(&means, "s0")}) {
      const auto spot = [&, line = values](std::size_t index) {
        return panel.at(start_of(index) + step_ / 2, (*line)[index]);
      };
      for (std::size_t index = 0; index < values->size(); ++index) {
        const bool joins = index + 1 < values->size() && (*values)[index + 1] > 0;
        if ((*values)[index] > 0) drawing_.line(spot(index), spot(joins ? index + 1 : index), style);
      }
    }
    note("mean latency", Unit::seconds, means);
    note("slowest", Unit::seconds, slowest);
  }

  // The tallest stack goes first, and each lower one is drawn over it.
  Panel add_builds() {
    const auto up_to = [&](std::size_t cause) {
      return series([&](const TimeSlice& slice) {
        return std::reduce(slice.inits.begin(), slice.inits.begin() + cause + 1);
      });
    };
    std::vector<std::size_t> causes;
    for (std::size_t cause = 0; cause < cause_names.size(); ++cause) {
      if (std::ranges::any_of(slices_, [&](const TimeSlice& slice) { return slice.inits[cause] > 0; }))
        causes.push_back(cause);
    }
    Words title{{"builds ", ""}};
    for (const std::size_t cause : causes) {
      if (title.size() > causes_on_a_line) {
        drawing_.runs_of_text({0, (down_ += 16)}, std::exchange(title, {}));
      }
      title.emplace_back(fmt::format("■ {} ", cause_in_words(cause)), series_style(cause));
    }
    const std::vector<double> totals = up_to(cause_names.size() - 1);
    Panel panel = add_panel(title, Axis::linear(std::ranges::max(totals), Unit::count));
    std::ranges::reverse(causes);
    for (const std::size_t cause : causes) draw_bars(panel, up_to(cause), series_style(cause));
    note("builds", Unit::count, totals);
    return panel;
  }

  const Run& run_;
  std::span<const TimeSlice> slices_;
  double step_;
  Axis time_;
  Drawing drawing_;
  std::vector<std::string> readings_;  // for each slice
  double down_ = label_height;
};

}  // namespace

std::optional<Picture> timeline_chart(const Run& run, const std::string& label) {
  if (run.timeline.slices.empty()) return std::nullopt;
  return TimelineChart(run, label).draw(label);
}

}  // namespace initbench
