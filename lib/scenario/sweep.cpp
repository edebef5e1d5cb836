#include "scenario/sweep.hpp"

#include <nlohmann/json.hpp>

#include "io/error.hpp"
#include "io/text.hpp"
#include "scenario/profile.hpp"

namespace initbench {
namespace {

namespace fs = std::filesystem;

std::pair<KeyRef, std::string_view> split_assignment(std::string_view assignment, std::string_view example) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) reject("{} has no '='; write it as {}", quote(assignment), example);
  return {parse_key(assignment.substr(0, equals)), assignment.substr(equals + 1)};
}

// "all" stands for every choice.
void append_values(const Key& key, const Json& item, const fs::path& folder, std::vector<Value>& values) {
  if (key.type.kind == Kind::choice && item.is_string() && lower(as_text(item)) == "all") {
    for (const std::string& choice : choices_of(key)) values.emplace_back(choice);
  } else {
    values.push_back(item.is_string() ? parse_value(key, as_text(item), folder)
                                      : value_from_json(key, item, folder));
  }
}

void add(KeyRef key, const Json& items, const fs::path& folder, std::vector<Sweep>& sweeps) {
  if (std::any_of(sweeps.begin(), sweeps.end(), [&](const Sweep& sweep) { return sweep.key == key; })) {
    reject("{}: it is swept twice; put its values in one list", key.name());
  }
  Sweep sweep{key, {}};
  for (const Json& item : items)
    append_values(*key, item, folder, sweep.values);  // a lone value is a list of one
  if (sweep.values.empty()) reject("{}: the sweep has no values", key.name());
  sweeps.push_back(std::move(sweep));
}

void add_from_json(const Json& json, const std::string& section, const fs::path& folder,
                   std::vector<Sweep>& sweeps) {
  for (const auto& member : as_object(json).items()) {
    if (member.value().is_object()) {
      add_from_json(member.value(), section + member.key() + ".", folder, sweeps);
    } else {
      add(parse_key(section + member.key()), member.value(), folder, sweeps);
    }
  }
}

}  // namespace

void Request::add_setting(std::string_view assignment) {
  if (constexpr std::string_view list = "steps="; assignment.starts_with(list)) {
    Scenario listed = scenario_from_json({{"steps", parse_json(assignment.substr(list.size()))}}, {});
    listed.overlay(given);
    given = std::move(listed);
    return;
  }
  const auto [key, text] = split_assignment(assignment, "runner.keys=12");
  given.set_once(key, parse_value(*key, text));
}

void Request::add_sweep(std::string_view assignment) {
  const auto [key, text] = split_assignment(assignment, "rate=1,10,100");
  if (given.gives(key)) reject("{}: it is both set and swept; keep one", key.name());
  add(key, split(text, ','), {}, sweeps);
}

void Request::overlay(const Request& later) {
  Scenario replaced = later.given;
  for (const Sweep& sweep : later.sweeps) replaced.set(sweep.key, sweep.values.front());
  const auto is_replaced = [&](KeyRef source) { return replaced.has(source); };
  const bool new_traffic = std::any_of(traffic_sources.begin(), traffic_sources.end(), is_replaced);
  std::erase_if(sweeps, [&](const Sweep& sweep) {
    const bool is_source =
        std::find(traffic_sources.begin(), traffic_sources.end(), sweep.key) != traffic_sources.end();
    if (is_source && new_traffic)
      given.set(sweep.key, sweep.values.front());  // for Scenario::overlay to replace
    return replaced.gives(sweep.key) || (is_source && new_traffic);
  });
  const Scenario before = given;
  given.overlay(replaced);
  if (measurement) {
    std::erase_if(measurement->ranges,
                  [&](const Range& range) { return given.value(range.key) != before.value(range.key); });
  }
  sweeps.insert(sweeps.end(), later.sweeps.begin(), later.sweeps.end());
}

std::vector<Scenario> Request::expand() const {
  double runs = 1;
  for (const Sweep& sweep : sweeps) runs *= static_cast<double>(sweep.values.size());
  if (runs > max_runs)
    reject("the sweep has {:.0f} runs, and the limit is {}; sweep fewer values", runs, max_runs);
  std::vector<Scenario> scenarios(static_cast<std::size_t>(runs), given);
  std::size_t stride = scenarios.size();
  for (const Sweep& sweep : sweeps) {
    stride /= sweep.values.size();
    for (std::size_t run = 0; run < scenarios.size(); ++run) {
      scenarios[run].set(sweep.key, sweep.values[run / stride % sweep.values.size()]);
      if (sweep.key == KeyRef("trace")) scenarios[run].forget("trace_hash");
    }
  }
  return scenarios;
}

Request request_from_json(const Json& json, const fs::path& folder) {
  check_format(json);
  if (json.contains("runs")) reject("it is a result, not a scenario; `initbench report` shows results");
  Request request;
  request.given = scenario_from_json(json, folder, "$schema format description sweep limits measured");
  const Json members = with_plain_names(json);
  const auto member = [&](const char* name) { return members.value(name, Json()); };
  if (const Json sweep = member("sweep"); !sweep.is_null())
    within("sweep", [&] { add_from_json(sweep, "", folder, request.sweeps); });
  // A lone limit is a list of one.
  for (const Json& limit : member("limits"))
    request.limits.push_back(within("limits", [&] { return as_text(limit); }));
  if (const Json measured = member("measured"); !measured.is_null())
    request.measurement = within("measured", [&] { return measurement_from_json(measured); });
  if (member("description").is_string()) request.description = as_text(member("description"));
  return request;
}

Json request_to_json(const Request& request) {
  Json json{{"format", file_format}};
  if (!request.description.empty()) json["description"] = request.description;
  json.update(scenario_to_json(request.given));
  for (const auto& [key, values] : request.sweeps) {
    for (const Value& value : values) json["sweep"][key.name()].push_back(value_to_json(value));
  }
  if (!request.limits.empty()) json["limits"] = request.limits;
  if (request.measurement) json["measured"] = measurement_to_json(*request.measurement);
  return json;
}

Request read_scenario_file(const std::string& path) {
  return request_from_file(read_json_file(path, max_scenario_bytes), path);
}

Request request_from_file(const Json& json, const std::string& path) {
  Request request = within(path, [&] { return request_from_json(json, fs::path(path).parent_path()); });
  request.origin = path;
  if (!request.given.has("name") && path != "-") request.given.set("name", fs::path(path).stem().string());
  return request;
}

}  // namespace initbench
