#include "results/plan_record.hpp"

#include <nlohmann/json.hpp>

namespace initbench {
namespace {

Json alternative_to_json(const Alternative& alternative) {
  Json json{{"scenario", scenario_to_json(alternative.scenario)}};
  if (alternative.monthly_cost) json["monthly_cost"] = json_number(*alternative.monthly_cost);
  return json;
}

std::optional<Alternative> alternative_member(const Json& parent, const std::string& name,
                                              const std::filesystem::path& folder) {
  if (!parent.contains(name)) return std::nullopt;
  return within(name, [&] {
    const Json& json = parent[name];
    check_members(json, "scenario monthly_cost");
    return Alternative{scenario_from_json(required_member(json, "scenario"), folder),
                       number_member(json, "monthly_cost")};
  });
}

}  // namespace

Json plan_record_to_json(const PlanRecord& record) {
  Json json{{"language", record.instructions.language},
            {"options", record.instructions.options},
            {"code", record.instructions.code},
            {"times_cold_start", record.times_cold_start},
            {"sized_for_cpu", record.sized_for_cpu}};
  if (record.confirmed_seconds) json["confirmed_seconds"] = json_number(*record.confirmed_seconds);
  if (record.asked) json["asked"] = scenario_to_json(*record.asked);
  if (!record.limits.empty()) json["limits"] = record.limits;
  if (record.fixed_fleet) json["fixed_fleet"] = true;
  if (record.lists_all) json["lists_all"] = true;
  if (!record.notes.empty()) json["notes"] = record.notes;
  for (const Sensitivity& each : record.sensitivities) {
    Json entry{{"key", each.key.name()}, {"factor", json_number(each.factor)}};
    if (!each.miss.empty()) entry["miss"] = each.miss;
    if (each.cheaper) entry["cheaper"] = alternative_to_json(*each.cheaper);
    json["sensitivities"].push_back(std::move(entry));
  }
  if (const auto& check = record.across_ranges) {
    Json& entry = json["across_ranges"] = {{"processor", check->processor}, {"holds", check->miss.empty()}};
    if (!check->miss.empty()) entry["miss"] = check->miss;
    if (check->safer) entry["safer"] = alternative_to_json(*check->safer);
    if (check->cheaper) entry["cheaper"] = alternative_to_json(*check->cheaper);
  }
  if (record.if_work_waits) json["if_work_waits"] = alternative_to_json(*record.if_work_waits);
  return json;
}

PlanRecord plan_record_from_json(const Json& json, const std::filesystem::path& folder) {
  check_members(json,
                "language options code times_cold_start sized_for_cpu confirmed_seconds sensitivities "
                "if_work_waits across_ranges lists_all notes asked limits fixed_fleet");
  PlanRecord record;
  record.instructions = {text_member(json, "language"), text_member(json, "options"),
                         text_member(json, "code")};
  record.confirmed_seconds = number_member(json, "confirmed_seconds");
  record.times_cold_start = flag_member(json, "times_cold_start");
  record.sized_for_cpu = flag_member(json, "sized_for_cpu");
  if (json.contains("asked"))
    record.asked = within("asked", [&] { return scenario_from_json(json["asked"], folder); });
  for (const Json& limit : list_member(json, "limits")) record.limits.push_back(as_text(limit));
  record.fixed_fleet = flag_member(json, "fixed_fleet");
  record.lists_all = flag_member(json, "lists_all");
  for (const Json& note : list_member(json, "notes")) record.notes.push_back(as_text(note));
  record.if_work_waits = alternative_member(json, "if_work_waits", folder);
  if (json.contains("across_ranges")) {
    const Json& check = json["across_ranges"];
    check_members(check, "processor holds miss safer cheaper");
    record.across_ranges = {text_member(check, "processor"), text_member(check, "miss"),
                            alternative_member(check, "safer", folder),
                            alternative_member(check, "cheaper", folder)};
  }
  for (const Json& entry : list_member(json, "sensitivities")) {
    check_members(entry, "key factor miss cheaper");
    record.sensitivities.push_back({parse_key(text_member(entry, "key")),
                                    as_number(required_member(entry, "factor")), text_member(entry, "miss"),
                                    alternative_member(entry, "cheaper", folder)});
  }
  return record;
}

}  // namespace initbench
