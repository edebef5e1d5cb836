#include "scenario/keys.hpp"

#include "io/text.hpp"
#include "sim/strategy.hpp"

namespace initbench {

const Key& find_step_key(std::string_view name) {
  const std::string wanted = lower(trim(name));
  std::vector<std::string> names;
  for (const Key& key : all_keys) {
    if (!is_step_key(key)) continue;
    if (names.emplace_back(KeyRef(key).short_name()) == wanted || key.name == wanted) return key;
  }
  reject("{}: unknown key of a step; {}", printable(name.substr(0, 80)), suggest(name, names));
}

const std::vector<std::string>& choices_of(const Key& key) {
  static const auto lists = [] {
    std::array<std::vector<std::string>, all_keys.size()> all;
    for (const Key& each : all_keys) {
      std::vector<std::string>& choices = all.at(KeyRef(each).index()) = split(each.type.choices, ' ');
      if (each.type.kind != Kind::choice || !choices.empty()) continue;
      for (const Strategy& strategy : strategies) choices.emplace_back(strategy.name);
    }
    return all;
  }();
  return lists.at(KeyRef(key).index());
}

}  // namespace initbench
