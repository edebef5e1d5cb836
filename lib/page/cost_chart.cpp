#include <algorithm>

#include "page/charts.hpp"
#include "page/drawing.hpp"
#include "report/wording.hpp"

namespace initbench {
namespace {

constexpr double plot_top = 52;
constexpr double plot_height = 220;
// Labels are placed for a phone, and have all the more room on anything wider.
constexpr double narrowest = 340;
constexpr double letter_width = 7.6;
constexpr std::size_t most_labels = 40;
constexpr double setting_height = 16;

// Gives each label the first place beside its point that is still free.
class Labels {
 public:
  explicit Labels(Drawing& drawing) : drawing_(drawing) {}

  void keep_clear(Spot spot) {
    taken_.push_back({spot.across * narrowest - 5, spot.across * narrowest + 5, spot.down});
  }

  void add(Spot spot, const std::string& words, std::string_view style) {
    const double width = letter_width * static_cast<double>(display_width(words));
    const double centre = spot.across * narrowest;
    for (const double lift : {0, 12}) {
      for (const bool after : {true, false}) {
        const Place place{after ? centre + 10 : centre - 10 - width,
                          after ? centre + 10 + width : centre - 10, spot.down - lift};
        const auto overlaps = [&](const Place& other) {
          return place.left < other.right && other.left < place.right &&
                 std::abs(place.middle - other.middle) < 12;
        };
        if (place.left < Panel::left * narrowest || place.right > narrowest ||
            place.middle > plot_top + plot_height - 6 || std::ranges::any_of(taken_, overlaps))
          continue;
        taken_.push_back(place);
        drawing_.text({spot.across, place.middle + 4}, words, style, after ? Anchor::start : Anchor::end,
                      after ? 10 : -10);
        return;
      }
    }
  }

 private:
  struct Place {
    double left;
    double right;
    double middle;
  };

  Drawing& drawing_;
  std::vector<Place> taken_;
};

}  // namespace

std::optional<Picture> cost_chart(const Contest& contest) {
  const Run& first = *contest.entries.front().run;
  const MetricRef price = price_metric(first.scenario);
  const MetricRef delay = delay_metric(first);
  std::vector<const Entry*> shown;
  std::vector<double> prices;
  std::vector<double> delays;
  for (const Entry& entry : contest.entries) {
    if (!entry.run->shows(price) || !entry.run->shows(delay)) continue;
    shown.push_back(&entry);
    prices.push_back(entry.run->mean(price));
    delays.push_back(judged_figure(*entry.run, delay));
  }
  if (shown.empty() || contest.entries.size() < 2) return std::nullopt;
  const std::optional<double> most_delay = limit_on(first, delay);
  const std::optional<double> most_price = limit_on(first, price);
  if (most_delay) delays.push_back(*most_delay);
  if (most_price) prices.push_back(*most_price);

  const std::string name = fmt::format("{} against {}", capitalised(std::string(price->label)), delay->label);
  Drawing drawing(
      contest.winner() != nullptr ? fmt::format("{}. The best is {}", name, contest.winner()->label) : name);
  drawing.text({0, 14}, shortened(contest.setting.empty() ? "Cost against delay" : contest.setting), "name");
  drawing.text(
      {0, 14 + setting_height},
      fmt::format("{}{}", delay->label, includes_cold_start(first, delay) ? ", with the cold start" : ""));
  Panel panel(drawing, plot_top, plot_height, Axis::fitting(prices, Unit::dollars),
              Axis::fitting(delays, Unit::seconds));
  panel.label_across();
  drawing.text({Panel::right, panel.bottom() + 34}, price->label, "", Anchor::end);
  if (most_delay) panel.draw_limit(*most_delay, "limit " + format_quantity(*most_delay, Unit::seconds));
  if (most_price) {
    const double across = panel.at(*most_price, 0).across;
    drawing.line({across, plot_top}, {across, panel.bottom()}, "limit");
    drawing.text({across, plot_top - 5}, "limit " + format_quantity(*most_price, Unit::dollars), "bad",
                 Anchor::end, 12);
  }

  Labels labels(drawing);
  const auto spot_of = [&](std::size_t index) { return panel.at(prices[index], delays[index]); };
  const auto style_of = [&](std::size_t index) {
    return shown[index] == contest.winner() ? "good" : shown[index]->run->passes() ? "s0" : "bad";
  };
  for (std::size_t index = shown.size(); index-- > 0;) {
    const Run& run = *shown[index]->run;
    const bool wins = shown[index] == contest.winner();
    const pugi::xml_node dot = drawing.dot(spot_of(index), wins ? 7 : 4,
                                           fmt::format("{}{}", style_of(index), run.passes() ? "" : " ring"));
    Drawing::explain(dot,
                     fmt::format("{}\n{}\n{} {}\n{}", shown[index]->label, price_in_words(run), delay->label,
                                 format_quantity(delays[index], Unit::seconds), verdict_in_full(run).text));
    if (index < most_labels) labels.keep_clear(spot_of(index));
  }
  // Points that cannot be told apart share the label of the best of them.
  std::vector<bool> is_named(shown.size());
  for (std::size_t index = 0; index < std::min(shown.size(), most_labels); ++index) {
    if (is_named[index]) continue;
    std::size_t others = 0;
    for (std::size_t other = index + 1; other < shown.size(); ++other) {
      const bool coincides = std::abs(spot_of(other).across - spot_of(index).across) * narrowest < 4 &&
                             std::abs(spot_of(other).down - spot_of(index).down) < 7;
      if (!coincides || is_named[other]) continue;
      is_named[other] = true;
      ++others;
    }
    labels.add(spot_of(index),
               fmt::format("{}{}{}", shown[index] == contest.winner() ? "★ " : "",
                           shortened(shown[index]->label, 22), others > 0 ? fmt::format(" +{}", others) : ""),
               style_of(index));
  }
  const auto missing = static_cast<double>(contest.entries.size() - shown.size());
  return drawing.finish(
      panel.bottom() + 42,
      fmt::format("{}{}, simulated. The large dot is the best, a ring breaks a limit, and +N counts others "
                  "at the same point.{}",
                  name, contest.setting.empty() ? "" : " for " + contest.setting,
                  missing > 0 ? fmt::format(" Not drawn, for want of a working job's figures: {}.",
                                            counted(missing, "run"))
                              : ""));
}

}  // namespace initbench
