#include "scenario/profile.hpp"

#include <mutex>
#include <nlohmann/json.hpp>

#include "io/embedded.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace initbench {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view profile_folder = "scenarios/profiles/";
constexpr std::size_t max_ancestors = 16;

std::string_view built_in_text(const std::string& name) {
  return embedded_text(fmt::format("{}{}.json", profile_folder, name));
}

void add_sources(const decltype(Profile::sources)& sources, Json& json) {
  for (const auto& [key, source] : sources) json["sources"][key] = source_to_json(source);
}

Json read_profile_json(const std::string& name) {
  if (!is_profile_name(name)) return read_json_file(name, max_scenario_bytes);
  const std::string_view text = built_in_text(name);
  if (!text.empty()) return parse_json(text);
  reject("profile: {} is not built in; {} For a file, give a path such as ./{}.json", quote(name),
         suggest(name, built_in_profiles(), "`initbench profiles` lists them."), printable(name));
}

void read_sources(const Json& json, Profile& profile) {
  for (const auto& member : as_object(json).items()) {
    const std::string key = parse_key(member.key()).name();
    within(key, [&] {
      check_members(member.value(), "basis date source");
      profile.sources[key] = source_in(member.value());
    });
  }
}

Profile read_profile(const std::string& name, std::vector<std::string>& descendants) {
  if (std::find(descendants.begin(), descendants.end(), name) != descendants.end()) {
    reject("profile: {} names itself, directly or through another; start from a built-in profile", name);
  }
  if (descendants.size() == max_ancestors)
    reject("profile: more than {} profiles are chained", max_ancestors);
  descendants.push_back(name);
  const Json typed = read_profile_json(name);
  return within(name, [&] {
    const Json json = with_plain_names(typed);
    check_format(json);
    Scenario own = scenario_from_json(json, fs::path(name).parent_path(),
                                      "$schema format description caveat advises sources advice machines");
    Profile profile = own.has("profile") ? read_profile(own.text("profile"), descendants) : Profile{};
    own.forget("profile");
    own.forget("name");
    profile.name = name;
    if (!is_profile_name(name)) profile.files.push_back(name);
    profile.values.overlay(own);
    for (const KeyRef key : own.keys()) profile.sources.erase(key.name());
    profile.description = text_member(json, "description");
    profile.caveat = as_text(json.value("caveat", Json(profile.caveat)));
    if (json.contains("advises")) profile.advises = flag_member(json, "advises");
    if (json.contains("sources")) within("sources", [&] { read_sources(json["sources"], profile); });
    if (json.contains("advice")) within("advice", [&] { read_advice(json["advice"], profile.advice); });
    // Where the advice names no machine, a profile with its own memory stands for a cluster of its own.
    if (own.has("runner.memory_per_vcpu") && !profile.advice.uses("machine")) profile.machines.clear();
    if (json.contains("machines"))
      profile.machines = within("machines", [&] { return catalogue_from_json(json["machines"]); });
    return profile;
  });
}

}  // namespace

bool Profile::assumes(KeyRef key) const {
  const auto source = sources.find(key.name());
  return source != sources.end() && source->second.basis == "assumed";
}

const Profile& load_profile(const std::string& name) {
  // A sweep asks for its profile once for each run, and a plan from several threads.
  static std::mutex mutex;
  static std::map<std::string, Profile> loaded;
  const std::lock_guard lock(mutex);
  if (const auto found = loaded.find(name); found != loaded.end()) return found->second;
  std::vector<std::string> descendants;
  return loaded.emplace(name, read_profile(name, descendants)).first->second;
}

std::vector<std::string> built_in_profiles() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with(profile_folder)) names.push_back(fs::path(file.path).stem().string());
  }
  std::sort(names.begin(), names.end());
  return names;
}

bool is_built_in_profile(const std::string& name) { return !built_in_text(name).empty(); }

Json profile_to_json(const DerivedProfile& profile, const fs::path& folder) {
  std::string base = profile.base;
  if (!is_profile_name(base) && !folder.empty())
    base = (fs::path(".") / fs::proximate(base, folder)).string();
  Json json{{"format", file_format}, {"description", profile.description}, {"profile", base}};
  json.update(scenario_to_json(profile.changes));
  add_sources(profile.sources, json);
  return json;
}

Json profile_to_json(const Profile& profile) {
  Json json{{"format", file_format}, {"description", profile.description}};
  if (!profile.caveat.empty()) json["caveat"] = profile.caveat;
  if (!profile.advises) json["advises"] = false;
  json.update(scenario_to_json(profile.values));
  add_sources(profile.sources, json);
  if (!profile.machines.empty()) json["machines"] = catalogue_to_json(profile.machines);
  if (!profile.advice.options.empty() || !profile.advice.code.empty())
    json["advice"] = advice_to_json(profile.advice);
  return json;
}

int check_format(const Json& file) {
  const Json format = as_object(file).value("format", Json(1));
  for (int known = 1; known <= file_format; ++known) {
    if (format == known) return known;
  }
  if (format.is_number() && format > file_format) {
    reject("format {} is newer than this initbench reads, which is {}; upgrade initbench", to_text(format),
           file_format);
  }
  reject("format: expected 1 or {}, not {}", file_format, quote(to_text(format)));
}

}  // namespace initbench
