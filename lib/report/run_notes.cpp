#include <algorithm>
#include <set>

#include "report/run_tables.hpp"
#include "scenario/profile.hpp"

namespace initbench {
namespace {

constexpr std::size_t most_warnings = 12;

void add_once(std::vector<std::string>& items, std::string item) {
  if (std::find(items.begin(), items.end(), item) == items.end()) items.push_back(std::move(item));
}

std::vector<std::string> warnings_of(const Run& run) {
  std::vector<std::string> warnings;
  warnings.reserve(run.findings.size());
  for (const Finding& finding : run.findings) warnings.push_back(finding.text);
  for (const LimitCheck& check : run.limits) {
    if (!check.held) add_once(warnings, check.why_not);
  }
  return warnings;
}

void add_warnings(std::span<const Run> runs, Document& document) {
  const std::vector<KeyRef> all_differences = distinguishing_keys(runs);
  const std::vector<KeyRef> keys =
      all_differences.size() > 3 ? keys_varying_under_a_name(runs) : all_differences;
  std::size_t count = 0;
  for (const Run& run : runs) {
    for (const std::string& warning : warnings_of(run)) {
      if (++count > most_warnings) continue;
      document.emplace_back(Paragraph{fmt::format("{}: {}.",
                                                  runs.size() > 1 ? label_of(run, keys)
                                                  : run.passes()  ? "Warning"
                                                                  : "Fails",
                                                  warning),
                                      Tone::bad});
    }
  }
  if (count > most_warnings) {
    document.emplace_back(Paragraph{
        fmt::format("{} more warnings are in the JSON and CSV output.", count - most_warnings), Tone::bad});
  }
}

std::string describe_profile(const Run& run) {
  const std::string name = run.scenario.show("profile");
  const std::string caveat =
      is_built_in_profile(run.scenario.text("profile")) ? load_profile(name).caveat : "";
  return fmt::format("Simulated with profile {}{}{}.", name, caveat.empty() ? "" : ", ", caveat);
}

}  // namespace

Document run_notes(std::span<const Run> runs) {
  Document document;
  add_warnings(runs, document);
  append(document, run_origins(runs));
  return document;
}

std::vector<std::string> origins_of(std::span<const Run> runs) {
  std::vector<std::string> origins;
  std::set<std::string> profiles;
  for (const Run& run : runs) {
    if (run.source == Source::simulated && profiles.insert(run.scenario.text("profile")).second) {
      origins.push_back(describe_profile(run));
    } else if (!run.credit.empty() && origins.size() < most_warnings) {
      add_once(origins,
               fmt::format("{}: {}.", run.source == Source::measured ? "Measured" : "Published", run.credit));
    }
  }
  return origins;
}

std::vector<std::string> assumed_in(std::span<const Run> runs) {
  std::set<KeyRef> assumed;
  for (const Run& run : runs) assumed.insert(run.assumed.begin(), run.assumed.end());
  std::vector<std::string> names;
  for (const KeyRef key : assumed)
    add_once(names, key->type.is_price ? "prices" : std::string(key.short_name()));
  return names;
}

Document run_origins(std::span<const Run> runs) {
  Document document;
  for (std::string& origin : origins_of(runs))
    document.emplace_back(Paragraph{std::move(origin), Tone::quiet});
  if (const std::vector<std::string> names = assumed_in(runs); !names.empty())
    document.emplace_back(Paragraph{fmt::format("Assumed: {}.", join(names)), Tone::quiet});
  return document;
}

}  // namespace initbench
