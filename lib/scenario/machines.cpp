#include "scenario/machines.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

namespace initbench {
namespace {

constexpr std::string_view memory_mark = "$memory";
constexpr std::size_t most_machines = 10'000;

constexpr std::array<std::pair<const char*, double MemoryRange::*>, 6> range_sizes{{
    {"step", &MemoryRange::step},
    {"least", &MemoryRange::least},
    {"most", &MemoryRange::most},
    {"least_per_vcpu", &MemoryRange::least_per_vcpu},
    {"most_per_vcpu", &MemoryRange::most_per_vcpu},
    {"spare", &MemoryRange::spare},
}};

double quantity_like(KeyRef key, const Json& json) {
  const Value value = value_from_json(*key, json);
  if (!std::holds_alternative<double>(value)) reject("expected a number, not null");
  return std::get<double>(value);
}

MemoryRange range_from_json(const Json& json) {
  check_members(json, "step least most least_per_vcpu most_per_vcpu spare step_in_name");
  MemoryRange range;
  for (const auto& [name, member] : range_sizes) {
    if (json.contains(name)) range.*member = quantity_like("runner.memory_per_vcpu", json[name]);
  }
  range.step_in_name = number_member(json, "step_in_name").value_or(1);
  if (range.step < 1 || range.step_in_name <= 0) reject("step and step_in_name must be above 0");
  return range;
}

MachineFamily family_from_json(const Json& json) {
  check_members(json, "name sizes memory gpu runner basis date source");
  MachineFamily family{.name = as_text(required_member(json, "name")),
                       .sizes = {},
                       .memory = {},
                       .gpu = text_member(json, "gpu"),
                       .values = scenario_from_json({{"runner", json.value("runner", Json::object())}}, {}),
                       .source = json.contains("basis") ? source_in(json) : ValueSource{"assumed", "", ""}};
  for (const Json& size : list_member(json, "sizes"))
    family.sizes.push_back(quantity_like("runner.vcpus", size));
  if (json.contains("memory"))
    family.memory = within("memory", [&] { return range_from_json(json["memory"]); });
  if (family.memory.has_value() != contains(family.name, memory_mark))
    reject("{}: a name has {} if, and only if, it has a range of memory", quote(family.name), memory_mark);
  if (family.memory && family.sizes.empty() && family.values.number("runner.memory_per_vcpu") <= 0)
    reject("{}: with no sizes, it needs runner.memory_per_vcpu", quote(family.name));
  return family;
}

std::vector<double> sizes_or_none(const MachineFamily& family) {
  return family.sizes.empty() ? std::vector{0.0} : family.sizes;
}

std::string name_at_size(const MachineFamily& family, double vcpus) {
  return boost::replace_all_copy(family.name, "$vcpus", fmt::to_string(vcpus));
}

// The memory that `name` asks of this size: 0 if that is fixed, and nothing if it names another machine.
std::optional<double> memory_named(const MachineFamily& family, double vcpus, std::string_view name) {
  const std::string pattern = lower(name_at_size(family, vcpus));
  if (!family.memory) return pattern == name ? std::optional(0.0) : std::nullopt;
  const std::size_t start = pattern.find(memory_mark);
  if (!name.starts_with(pattern.substr(0, start))) return std::nullopt;
  const std::string_view digits = name.substr(start, name.find_first_not_of("0123456789", start) - start);
  const MemoryRange& range = *family.memory;
  const double bytes = range.round_up(to_number(digits).value_or(0) / range.step_in_name * range.step);
  const bool exists = bytes >= range.least_for(vcpus) && bytes <= range.most_for(vcpus) &&
                      lower(family.name_of(vcpus, bytes)) == name;
  return exists ? std::optional(bytes) : std::nullopt;
}

}  // namespace

double MemoryRange::round_up(double bytes) const { return std::ceil(bytes / step - 1e-6) * step; }

double MemoryRange::most_for(double vcpus) const {
  return std::floor((vcpus > 0 ? std::min(most, most_per_vcpu * vcpus) : most) / step + 1e-6) * step;
}

std::string MachineFamily::name_of(double vcpus, double bytes) const {
  const double number = memory ? std::round(bytes / memory->step) * memory->step_in_name : 0;
  return boost::replace_all_copy(name_at_size(*this, vcpus), memory_mark, fmt::to_string(number));
}

Scenario MachineFamily::values_of(double vcpus, double bytes) const {
  Scenario own = values;
  if (!sizes.empty()) own.set("runner.vcpus", vcpus);
  if (memory && sizes.empty()) own.set("runner.vcpus", bytes / values.number("runner.memory_per_vcpu"));
  if (memory && !sizes.empty()) own.set("runner.memory_per_vcpu", bytes / vcpus);
  return own;
}

std::optional<Machine> find_machine(const Catalogue& catalogue, std::string_view name) {
  const std::string wanted = lower(name);
  for (const MachineFamily& family : catalogue) {
    if (!wanted.starts_with(lower(family.name.substr(0, family.name.find('$'))))) continue;
    for (const double vcpus : sizes_or_none(family)) {
      if (const auto bytes = memory_named(family, vcpus, wanted))
        return Machine{&family, family.name_of(vcpus, *bytes), family.values_of(vcpus, *bytes)};
    }
  }
  return std::nullopt;
}

std::vector<Machine> list_machines(const Catalogue& catalogue) {
  std::vector<Machine> machines;
  for (const MachineFamily& family : catalogue) {
    for (const double vcpus : sizes_or_none(family)) {
      const double bytes = family.memory ? family.memory->least_for(vcpus) : 0;
      machines.push_back({&family, family.name_of(vcpus, bytes), family.values_of(vcpus, bytes)});
    }
  }
  return machines;
}

Catalogue catalogue_from_json(const Json& json) {
  Catalogue catalogue;
  std::size_t machines = 0;
  for (const Json& entry : as_array(json)) {
    machines += sizes_or_none(catalogue.emplace_back(family_from_json(entry))).size();
    if (machines > most_machines) reject("there are more than the limit of {}", most_machines);
  }
  return catalogue;
}

Json catalogue_to_json(const Catalogue& catalogue) {
  Json json = Json::array();
  for (const MachineFamily& family : catalogue) {
    Json& entry = json.emplace_back(Json{{"name", family.name}});
    for (const double size : family.sizes) entry["sizes"].push_back(json_number(size));
    if (const auto& range = family.memory) {
      for (const auto& [name, member] : range_sizes) entry["memory"][name] = json_number((*range).*member);
      entry["memory"]["step_in_name"] = json_number(range->step_in_name);
    }
    if (!family.gpu.empty()) entry["gpu"] = family.gpu;
    entry.update(scenario_to_json(family.values));
    entry.update(source_to_json(family.source));
  }
  return json;
}

double worker_memory(const Scenario& scenario) {
  return scenario.number("runner.vcpus") * scenario.number("runner.memory_per_vcpu");
}

}  // namespace initbench
