#include "page/chart_file.hpp"

#include "page/charts.hpp"
#include "page/drawing.hpp"

namespace initbench {
namespace {

struct Chart {
  const char* name;
  const char* needs;
  // For the first contest that gives it.
  std::optional<Picture> (*draw)(const Result&, const Contest&);
};

constexpr std::array<Chart, 6> all_charts{{
    {"counts", "two rates", [](const Result& result, const Contest&) { return counts_chart(result.runs); }},
    {"strategies", "two choices",
     [](const Result&, const Contest& contest) { return strategies_chart(contest); }},
    {"timeline", "a simulated run",
     [](const Result&, const Contest& contest) {
       return timeline_chart(*contest.entries.front().run, contest.name_of(contest.entries.front()));
     }},
    {"cost", "two choices, prices and latencies",
     [](const Result&, const Contest& contest) { return cost_chart(contest); }},
    {"memory", "an object with a size",
     [](const Result&, const Contest& contest) { return memory_chart(*contest.entries.front().run); }},
    {"time", "a job that works",
     [](const Result&, const Contest& contest) { return time_chart(*contest.entries.front().run); }},
}};

}  // namespace

std::vector<std::string> chart_names() {
  std::vector<std::string> names;
  names.reserve(all_charts.size());
  for (const Chart& chart : all_charts) names.emplace_back(chart.name);
  return names;
}

std::string chart_file(const Result& result, const std::string& name) {
  const std::vector<Contest> contests = contests_in(result);
  for (const Chart& chart : all_charts) {
    if (!name.empty() && name != chart.name) continue;
    for (const Contest& contest : contests) {
      if (const std::optional<Picture> picture = chart.draw(result, contest)) return standalone_svg(*picture);
      // It is of all the runs, so another contest would give no more.
      if (&chart == all_charts.data()) break;
    }
    if (!name.empty()) reject("these runs give no such chart: {} needs {}", name, chart.needs);
  }
  if (name.empty()) reject("these runs give no chart; most need a simulated run");
  reject("--chart: {} is not known; {}", quote(name), suggest(name, chart_names()));
}

}  // namespace initbench
