#include <nlohmann/json.hpp>

#include "page/sections.hpp"
#include "scenario/resolve.hpp"

namespace initbench {
namespace {

constexpr std::size_t most_commands = 6;

std::string command_of(std::string_view verb, const Scenario& given, std::span<const std::string> limits) {
  std::string command = fmt::format("initbench {}", verb);
  for (const Key& key : all_keys) {
    if (!given.gives(key)) continue;
    const std::string value = exact_text(given.value(key));
    command += key.flag.empty() || value.starts_with('-')
                   ? " --set " + shell_word(fmt::format("{}={}", key.name, value))
                   : fmt::format(" {} {}", key.flag, shell_word(value));
  }
  if (given.lists_steps())
    command += " --set " + shell_word("steps=" + scenario_to_json(given)["steps"].dump());
  for (const std::string& limit : limits) command += " --limit " + shell_word(limit);
  return printable(command);
}

}  // namespace

std::string command_for(const Run& run) {
  std::vector<std::string> limits;
  limits.reserve(run.limits.size());
  for (const LimitCheck& check : run.limits) limits.push_back(check.limit);
  return command_of("run", departures_from_profile(run.scenario), limits);
}

Document reproduction_section(const Result& result, std::span<const Contest> contests) {
  Document document;
  if (result.plan && result.plan->asked) {
    const PlanRecord& plan = *result.plan;
    document = {Paragraph{"The plan:"},
                Code{command_of("plan", *plan.asked, plan.limits) + (plan.fixed_fleet ? " --fixed" : "") +
                         (plan.lists_all ? " --all" : ""),
                     "sh"}};
  }
  std::vector<std::string> commands;
  std::size_t simulated = 0;
  for (const auto& [run, name] : best_first(contests)) {
    if (run->source == Source::simulated && ++simulated <= most_commands)
      commands.push_back(command_for(*run));
    if (result.plan) break;
  }
  if (commands.empty()) return document;
  if (simulated > most_commands)
    commands.push_back(fmt::format("# and {} more like these", simulated - most_commands));
  if (result.plan)
    document.emplace_back(
        Paragraph{result.winner() != nullptr ? "Its winner alone:" : "Its nearest miss alone:"});
  document.emplace_back(Code{join(commands, "\n"), "sh"});
  return document;
}

}  // namespace initbench
