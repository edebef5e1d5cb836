#include "results/timeline_file.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace initbench {
namespace {

// Calls `visit` with the name of each series, and a way to reach it in a slice.
template <class Visit>
void for_each_series(Visit&& visit) {
  visit("arrivals", std::mem_fn(&TimeSlice::arrivals));
  visit("peak_backlog", std::mem_fn(&TimeSlice::peak_backlog));
  visit("peak_copies", std::mem_fn(&TimeSlice::peak_copies));
  visit("workers", std::mem_fn(&TimeSlice::workers));
  visit("latency_mean", std::mem_fn(&TimeSlice::latency_mean));
  visit("latency_max", std::mem_fn(&TimeSlice::latency_max));
  for (std::size_t cause = 0; cause < cause_names.size(); ++cause) {
    const auto inits = [cause](auto& slice) -> auto& { return slice.inits[cause]; };
    visit(fmt::format("inits_{}", cause_names[cause]), inits);
  }
}

Json to_entry(std::uint64_t count) { return count; }
// To the microsecond, which keeps a large sweep's file small.
Json to_entry(double seconds) {
  return seconds > 0 ? json_number(std::ceil(seconds * 1e6 - 1e-3) / 1e6) : Json();
}

void read_entry(const Json& json, std::uint64_t& count) { count = as_count(json); }
void read_entry(const Json& json, double& seconds) {
  seconds = json.is_null() ? 0 : as_number(json);
  if (seconds < 0 || seconds > 1e10) reject("{} is out of range for a latency", seconds);
}

}  // namespace

Json timeline_to_json(const Timeline& timeline) {
  Json json{{"step", json_number(timeline.step_seconds)}};
  for_each_series([&](const std::string& name, auto&& series) {
    const bool all_zero =
        std::ranges::all_of(timeline.slices, [&](const TimeSlice& slice) { return series(slice) == 0; });
    if (all_zero && name != "arrivals") return;
    Json::array_t values;
    values.reserve(timeline.slices.size());
    for (const TimeSlice& slice : timeline.slices) values.push_back(to_entry(series(slice)));
    json[name] = std::move(values);
  });
  return json;
}

Timeline timeline_from_json(const Json& json) {
  Timeline timeline{as_number(required_member(json, "step")), {}};
  if (timeline.step_seconds <= 0 || timeline.step_seconds > 1e10)
    reject("step: it must be above 0, and under 300 years");
  timeline.slices.resize(as_array(required_member(json, "arrivals")).size());
  std::string known = "step";
  for_each_series([&](const std::string& name, auto&& series) {
    known += " " + name;
    if (!json.contains(name)) return;
    const Json& values = as_array(json[name]);
    if (values.size() != timeline.slices.size()) reject("{}: it is not as long as arrivals", name);
    for (std::size_t index = 0; index < values.size(); ++index)
      read_entry(values[index], series(timeline.slices[index]));
  });
  check_members(json, known);
  return timeline;
}

}  // namespace initbench
