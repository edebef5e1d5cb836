#include "report/profile_report.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

namespace initbench {
namespace {

Table profile_list() {
  Table table{{"profile", "description"}};
  for (const std::string& name : built_in_profiles())
    table.rows.push_back({name, load_profile(name).description});
  return table;
}

Table value_table(const Profile& profile, bool exact) {
  Table table{{"key", "value", "basis", "date", "source"}};
  for (const KeyRef key : profile.values.keys()) {
    const auto found = profile.sources.find(key.name());
    const ValueSource source = found != profile.sources.end() ? found->second : ValueSource{"given", "", ""};
    table.rows.push_back(
        {key.name(), exact ? exact_text(profile.values.value(key)) : profile.values.show(key),
         Cell(source.basis, profile.assumes(key) ? Tone::bad : Tone::plain), source.date, source.source});
  }
  return table;
}

std::string memory_in_words(const MachineFamily& family) {
  const MemoryRange& range = *family.memory;
  const double smallest = family.sizes.empty() ? 0 : family.sizes.front();
  return fmt::format("memory in steps of {}, from {} to {}", format_quantity(range.step, Unit::bytes),
                     family.name_of(smallest, range.least_for(smallest)),
                     family.name_of(smallest, range.most_for(smallest)));
}

Table machine_table(const Profile& profile) {
  Table table{{"machine", "sizes in vCPUs", "it sets", "basis"}};
  for (const MachineFamily& family : profile.machines) {
    std::vector<std::string> settings;
    if (family.memory) settings.push_back(memory_in_words(family));
    for (const KeyRef key : family.values.keys())
      settings.push_back(fmt::format("{} {}", key.short_name(), family.values.show(key)));
    table.rows.push_back(
        {family.name, fmt::format("{}", fmt::join(family.sizes, ", ")), join(settings), family.source.basis});
  }
  table.drop_empty_columns();
  return table;
}

Document profile_document(const Profile& profile) {
  Document document{Heading{profile.name}, Paragraph{profile.description}};
  if (Table table = value_table(profile, false); !table.rows.empty()) document.emplace_back(std::move(table));
  if (!profile.machines.empty()) document.emplace_back(machine_table(profile));
  document.emplace_back(
      Paragraph{"A date is that of the release or the measurement, or else of the entry here. Every other "
                "key has its plain value, which initbench reference lists.",
                Tone::quiet});
  return document;
}

}  // namespace

Output profile_list_output() {
  return {[] { return Document{profile_list()}; }, profile_list,
          [] {
            Json list = Json::array();
            for (const Row& row : profile_list().rows)
              list.push_back({{"name", row[0].text}, {"description", row[1].text}});
            return to_text(Json{{"profiles", list}}) + "\n";
          }};
}

Output profile_output(const Profile& profile) {
  return {[&] { return profile_document(profile); }, [&] { return value_table(profile, true); },
          [&] { return to_text(profile_to_json(profile)) + "\n"; }};
}

}  // namespace initbench
