#include "report/schemas.hpp"

#include <nlohmann/json.hpp>

#include "results/result.hpp"
#include "scenario/profile.hpp"

namespace initbench {
namespace {

Json typed(const char* type) { return {{"type", type}}; }
Json list_of(const Json& items) { return {{"type", "array"}, {"items", items}}; }

Json object_of(const Json& properties, const std::vector<std::string>& required = {}) {
  Json schema{{"type", "object"}, {"additionalProperties", false}, {"properties", properties}};
  if (!required.empty()) schema["required"] = required;
  return schema;
}

Json quantity_schema(const Type& type) {
  return {{"type", {type.unit == Unit::count ? "integer" : "number", "string", "null"}},
          {"minimum", json_number(type.least)},
          {"maximum", json_number(type.most)},
          {"pattern", "^\\s*[$+]?[0-9.]"}};
}

Json value_schema(const Key& key) {
  Json schema{{"description", key.help}};
  if (key.type.kind == Kind::quantity) {
    schema.update(quantity_schema(key.type));
  } else if (key.type.kind == Kind::choice) {
    (schema["enum"] = choices_of(key)).push_back(nullptr);
  } else if (key.type.kind == Kind::code) {
    schema.update(object_of({{"build", typed("string")},
                             {"call", typed("string")},
                             {"samples", typed("string")},
                             {"takes_list", typed("boolean")}},
                            {"build", "samples"}));
    schema["type"] = {"object", "null"};
  } else if (key.type.kind == Kind::stages) {
    const Json rate = quantity_schema(key_types::rate);
    schema["type"] = {"array", "null"};
    schema["items"] =
        object_of({{"duration", quantity_schema(key_types::span)}, {"rate", rate}, {"end_rate", rate}},
                  {"duration", "rate"});
  } else {
    schema["type"] = {key.type.kind == Kind::flag ? "boolean" : "string", "null"};
  }
  return schema;
}

Json key_properties() {
  Json properties = Json::object();
  for (const Key& key : all_keys) {
    const std::size_t dot = key.name.find('.');
    Json* section = &properties;
    if (dot != std::string_view::npos) {
      section = &properties.emplace(std::string(key.name.substr(0, dot)), object_of(Json::object()))
                     .first.value()["properties"];
    }
    (*section)[std::string(key.name.substr(dot + 1))] = value_schema(key);
  }
  Json step = properties["work"];
  step["properties"].update({{"name", typed("string")}, {"strategy", properties["strategy"]}});
  properties["steps"] = list_of(step);
  return properties;
}

Json finding_schema() {
  Json codes = Json::array();
  for (const FindingKind& kind : all_finding_kinds) codes.push_back(kind.name);
  return object_of({{"code", {{"enum", codes}}}, {"fatal", typed("boolean")}, {"text", typed("string")}},
                   {"code"});
}

Json plan_schema() {
  const Json alternative = object_of({{"scenario", typed("object")}, {"monthly_cost", typed("number")}});
  const Json sensitivity = object_of({{"key", typed("string")},
                                      {"factor", typed("number")},
                                      {"miss", typed("string")},
                                      {"cheaper", alternative}});
  return object_of({{"language", typed("string")},
                    {"options", typed("string")},
                    {"code", typed("string")},
                    {"times_cold_start", typed("boolean")},
                    {"sized_for_cpu", typed("boolean")},
                    {"asked", typed("object")},
                    {"limits", list_of(typed("string"))},
                    {"fixed_fleet", typed("boolean")},
                    {"lists_all", typed("boolean")},
                    {"notes", list_of(typed("string"))},
                    {"confirmed_seconds", typed("number")},
                    {"sensitivities", list_of(sensitivity)},
                    {"across_ranges", object_of({{"processor", typed("string")},
                                                 {"holds", typed("boolean")},
                                                 {"miss", typed("string")},
                                                 {"safer", alternative},
                                                 {"cheaper", alternative}})},
                    {"if_work_waits", alternative}});
}

std::string finish(const char* title, const Json& body) {
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}};
  schema.update(body);
  schema["patternProperties"]["^steps\\."] = Json::object();
  schema["properties"]["$schema"] = typed("string");
  schema["properties"]["format"] = {{"type", "integer"}, {"minimum", 1}, {"maximum", file_format}};
  return to_text(schema) + "\n";
}

}  // namespace

std::string scenario_schema() {
  Json properties = key_properties();
  Json sweeps{{"work", typed("object")}, {"runner", typed("object")}};
  for (const Key& key : all_keys) sweeps[std::string(key.name)] = {{"type", {"array", "string"}}};
  Json sweep = object_of(sweeps);
  sweep["patternProperties"]["^steps(\\.|$)"] = Json::object();
  const Json source = object_of({{"basis", {{"enum", split(source_bases, ' ')}}},
                                 {"date", typed("string")},
                                 {"source", typed("string")}},
                                {"basis"});
  properties.update({{"sweep", sweep},
                     {"machines", list_of(typed("object"))},
                     {"limits", list_of(typed("string"))},
                     {"measured", object_of({{"processor", typed("string")},
                                             {"cores", typed("number")},
                                             {"python", typed("string")},
                                             {"ranges", typed("object")},
                                             {"parts", typed("object")},
                                             {"notes", list_of(typed("string"))}})},
                     {"description", typed("string")},
                     {"caveat", typed("string")},
                     {"advises", typed("boolean")},
                     {"sources", {{"type", "object"}, {"additionalProperties", source}}},
                     {"advice", object_of({{"language", typed("string")},
                                           {"options", {{"type", {"string", "array"}}}},
                                           {"unbilled", typed("string")},
                                           {"code", typed("object")},
                                           {"pieces", typed("object")},
                                           {"whole", list_of(typed("string"))}})}});
  return finish("initbench scenario or profile", object_of(properties));
}

std::string result_schema() {
  Json metrics = Json::object();
  for (const Metric& metric : all_metrics) {
    Json& schema = metrics[std::string(metric.name)] =
        object_of({{"mean", typed("number")}, {"samples", list_of(typed("number"))}});
    schema["type"] = {"object", "number"};
    schema["description"] = metric.help;
  }
  const Json timeline{{"type", "object"},
                      {"properties", {{"step", typed("number")}}},
                      {"additionalProperties", list_of({{"type", {"number", "null"}}})}};
  const Json run = object_of(
      {{"name", typed("string")},
       {"source", {{"enum", source_names}}},
       {"credit", typed("string")},
       {"scenario", object_of(key_properties())},
       {"metrics", object_of(metrics)},
       {"steps", list_of(object_of({{"name", typed("string")}, {"metrics", object_of(metrics)}}))},
       {"findings", list_of(finding_schema())},
       {"limits", list_of(object_of(
                      {{"limit", typed("string")}, {"held", typed("boolean")}, {"text", typed("string")}}))},
       {"shortfalls", list_of(object_of({{"limit", typed("string")}, {"text", typed("string")}}))},
       {"warnings", {{"type", "array"}, {"description", "Format 1 only."}}},
       {"assumed", list_of(typed("string"))},
       {"timeline", timeline}},
      {"source", "metrics"});
  const Json a_run{{"$ref", "#/definitions/run"}};
  const Json shard = object_of({{"index", typed("integer")},
                                {"count", typed("integer")},
                                {"sweep_runs", typed("integer")},
                                {"sweep_hash", typed("string")}});
  Json schema = object_of({{"version", typed("string")},
                           {"partial", typed("boolean")},
                           {"shard", shard},
                           {"plan", plan_schema()},
                           {"recommended", {{"anyOf", {a_run, typed("null")}}}},
                           {"runs", list_of(a_run)}},
                          {"runs"});
  schema["definitions"]["run"] = run;
  return finish("initbench result", schema);
}

}  // namespace initbench
