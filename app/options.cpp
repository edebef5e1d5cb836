#include "app/options.hpp"

#include <algorithm>

#include "app/console.hpp"
#include "scenario/resolve.hpp"

namespace initbench {
namespace {

std::string value_name_of(const Key& key) {
  if (key.type.kind != Kind::quantity)
    return key.type.kind == Kind::path ? "FILE" : key.type.kind == Kind::text ? "TEXT" : "NAME";
  return key.type.unit == Unit::seconds ? "TIME" : key.type.unit == Unit::bytes ? "SIZE" : "N";
}

}  // namespace

std::vector<Option> with_key_options(std::vector<Option> options, std::string_view only) {
  for (const Key& key : all_keys) {
    if (key.flag.empty() || !(only.empty() || is_one_of(key.flag, only))) continue;
    const std::vector<std::string> choices = choices_of(key);
    options.push_back({.name = std::string(key.flag),
                       .value_name = key.type.kind == Kind::flag ? "" : value_name_of(key),
                       .help = choices.empty() ? std::string(key.help)
                                               : fmt::format("{} One of {}.", key.help, join(choices)),
                       .choices = KeyRef(key) == KeyRef("profile") ? built_in_profiles() : choices});
  }
  options.push_back({"--set", "KEY=VALUE", "Any scenario key, as in runner.keys=12.", true});
  return options;
}

Request request_of(const Arguments& arguments) {
  Request request;
  for (const Key& key : all_keys) {
    const std::string flag(key.flag);
    if (arguments.has(flag)) request.given.set(key, parse_value(key, arguments.one(flag)));
  }
  for (const std::string& setting : arguments.all("--set"))
    within("--set", [&] { request.add_setting(setting); });
  for (const std::string& sweep : arguments.all("--sweep"))
    within("--sweep", [&] { request.add_sweep(sweep); });
  return request;
}

Option limit_option(std::string_view example) {
  return {"--limit", "LIMIT",
          fmt::format("METRIC<=VALUE or METRIC>=VALUE, as in '{}'. Exit 1 unless it holds.", example), true};
}

std::vector<Limit> limits_of(const Arguments& arguments, bool may_be_relative) {
  std::vector<Limit> limits;
  for (const std::string& text : arguments.all("--limit"))
    limits.push_back(parse_limit(text, may_be_relative));
  return limits;
}

std::vector<Limit> limits_of(const Request& request, const Arguments& arguments) {
  std::vector<Limit> limits;
  limits.reserve(request.limits.size());
  for (const std::string& text : request.limits)
    limits.push_back(within(request.origin, [&] { return parse_limit(text, false); }));
  for (Limit& limit : limits_of(arguments)) limits.push_back(std::move(limit));
  return limits;
}

bool all_held(std::span<const LimitCheck> checks, const std::string& label) {
  bool held = true;
  for (const LimitCheck& check : checks) {
    if (!check.held) tell(fmt::format("limit {} is broken by {}: {}", check.limit, label, check.why_not));
    held = held && check.held;
  }
  return held;
}

Option metrics_option() { return {"--metrics", "A,B", "The metrics for tables to show, or all."}; }

Metrics metrics_of(const Arguments& arguments) {
  return within("--metrics", [&] { return parse_metrics(arguments.one("--metrics")); });
}

}  // namespace initbench
