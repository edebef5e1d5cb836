#include "scenario/measurement.hpp"

#include <nlohmann/json.hpp>

namespace initbench {
namespace {

Range range_from_json(KeyRef key, const Json& ends) {
  if (key->type.kind != Kind::quantity || !ends.is_array() || ends.size() != 2 || ends[0].is_null() ||
      ends[1].is_null())
    reject("{}: a range is a list of two quantities", key.name());
  const auto [low, high] = std::minmax(
      {std::get<double>(value_from_json(*key, ends[0])), std::get<double>(value_from_json(*key, ends[1]))});
  return {key, low, high};
}

// It is named as a key of its step would be.
Part part_from_json(const std::string& name, const Json& json) {
  const std::size_t dot = name.rfind('.');
  if (dot == std::string::npos) reject("{}: a part's name is as in work.import_time", quote(name));
  const StepName step = parse_key(name.substr(0, dot) + ".init_time").step();
  return {step, name.substr(dot + 1), as_number(json)};
}

}  // namespace

Json measurement_to_json(const Measurement& measurement) {
  Json json{{"processor", measurement.processor},
            {"cores", json_number(measurement.cores)},
            {"python", measurement.python}};
  for (const auto& [key, low, high] : measurement.ranges)
    json["ranges"][key.name()] = {json_number(low), json_number(high)};
  for (const auto& [step, name, value] : measurement.parts)
    json["parts"][section_of(step) + "." + name] = json_number(value);
  json["notes"] = measurement.notes;
  return json;
}

Measurement measurement_from_json(const Json& json) {
  check_members(json, "processor cores python ranges parts notes");
  Measurement measurement{text_member(json, "processor"), number_member(json, "cores").value_or(0),
                          text_member(json, "python")};
  const Json ranges = json.value("ranges", Json::object());
  for (const auto& member : as_object(ranges).items())
    measurement.ranges.push_back(range_from_json(parse_key(member.key()), member.value()));
  const Json parts = json.value("parts", Json::object());
  for (const auto& member : as_object(parts).items())
    measurement.parts.push_back(part_from_json(member.key(), member.value()));
  for (const Json& note : list_member(json, "notes")) measurement.notes.push_back(as_text(note));
  return measurement;
}

}  // namespace initbench
