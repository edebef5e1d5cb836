#include "results/result_file.hpp"

#include <nlohmann/json.hpp>

#include "io/embedded.hpp"
#include "results/format_1.hpp"
#include "results/timeline_file.hpp"
#include "scenario/profile.hpp"

namespace initbench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_result_bytes = std::size_t{2} << 30;

void add_verdicts(const Run& run, Json& json) {
  json["findings"] = Json::array();
  for (const auto& [code, text] : run.findings)
    json["findings"].push_back({{"code", code->name}, {"fatal", code->fatal}, {"text", text}});
  for (const LimitCheck& check : run.limits) {
    Json& entry = json["limits"].emplace_back(Json{{"limit", check.limit}, {"held", check.held}});
    if (!check.held) entry["text"] = check.why_not;
  }
  for (const auto& [limit, text] : run.shortfalls)
    json["shortfalls"].push_back({{"limit", limit}, {"text", text}});
}

void read_verdicts(const Json& json, Run& run) {
  for (const Json& warning : list_member(json, "warnings")) add_format_1_warning(as_text(warning), run);
  for (const Json& entry : list_member(json, "findings")) {
    check_members(entry, "code fatal text");
    const FindingCode code = FindingCode::find(as_text(required_member(entry, "code")), "finding");
    if (flag_member(entry, "fatal") && !code->fatal) reject("{}: this finding is never fatal", code->name);
    run.findings.push_back({code, text_member(entry, "text")});
  }
  for (const Json& entry : list_member(json, "limits")) {
    check_members(entry, "limit held text");
    run.limits.push_back(
        {text_member(entry, "limit"), flag_member(entry, "held"), text_member(entry, "text")});
  }
  for (const Json& entry : list_member(json, "shortfalls")) {
    check_members(entry, "limit text");
    run.shortfalls.push_back({text_member(entry, "limit"), text_member(entry, "text")});
  }
}

Json figures_to_json(const Figures& figures) {
  Json json = Json::object();
  for (const Metric& metric : all_metrics) {
    const auto& figure = figures[MetricRef(metric).index()];
    if (!figure) continue;
    Json& entry = json[std::string(metric.name)];
    entry["mean"] = json_number(figure->mean);
    Json& samples = entry["samples"] = Json::array();
    for (const double sample : figure->samples) samples.push_back(json_number(sample));
  }
  return json;
}

Json run_to_json(const Run& run) {
  Json json{{"name", run.name}, {"source", run.source_name()}};
  if (!run.credit.empty()) json["credit"] = run.credit;
  json["scenario"] = scenario_to_json(run.scenario);
  json["metrics"] = figures_to_json(run.figures);
  for (const auto& [name, figures] : run.steps)
    json["steps"].push_back({{"name", *name}, {"metrics", figures_to_json(figures)}});
  add_verdicts(run, json);
  for (const KeyRef key : run.assumed) json["assumed"].push_back(key.name());
  if (!run.timeline.slices.empty()) json["timeline"] = timeline_to_json(run.timeline);
  return json;
}

double as_amount(const Json& json) {
  const double amount = as_number(json);
  if (amount < 0 || amount > 1e30) reject("{} is out of range: a metric is between 0 and 1e30", amount);
  return amount;
}

// A hand-typed result may give just the number, or just the samples.
Figure figure_from_json(const Json& json) {
  if (json.is_number()) return {as_amount(json), {}};
  check_members(json, "mean samples");
  std::vector<double> samples;
  if (const auto list = json.find("samples"); list != json.end()) {
    for (const Json& sample : as_array(*list)) samples.push_back(as_amount(sample));
  }
  if (!json.contains("mean") && !samples.empty()) return Figure::of(std::move(samples));
  return {as_amount(required_member(json, "mean")), std::move(samples)};
}

void read_figures(const Json& json, StepName step, Run& run) {
  const std::string metrics = "metrics";
  for (const auto& member : as_object(required_member(json, metrics)).items()) {
    const MetricRef metric = step != nullptr ? find_step_metric(member.key()) : find_metric(member.key());
    run.slot(metric.of(step)) = within(member.key(), [&] { return figure_from_json(member.value()); });
  }
}

Run run_from_json(const Json& json, const fs::path& folder) {
  check_members(
      json, "name source credit scenario metrics steps findings limits shortfalls warnings assumed timeline");
  Run run;
  const std::string source = lower(as_text(required_member(json, "source")));
  const auto* const known = std::find(source_names.begin(), source_names.end(), source);
  if (known == source_names.end())
    reject("source: {} is not simulated, measured or published", quote(source));
  run.source = static_cast<Source>(known - source_names.begin());
  run.name = text_member(json, "name");
  run.credit = text_member(json, "credit");
  if (json.contains("scenario"))
    run.scenario = within("scenario", [&] { return scenario_from_json(json["scenario"], folder); });
  read_figures(json, nullptr, run);
  if (list_member(json, "steps").size() > max_steps) reject("steps: the limit is {}", max_steps);
  for (const Json& step : list_member(json, "steps")) {
    check_members(step, "name metrics");
    const StepName name = step_name(text_member(step, "name"));
    within(section_of(name), [&] { read_figures(step, name, run); });
  }
  read_verdicts(json, run);
  for (const Json& key : list_member(json, "assumed")) run.assumed.push_back(parse_key(as_text(key)));
  if (json.contains("timeline"))
    run.timeline = within("timeline", [&] { return timeline_from_json(json["timeline"]); });
  return run;
}

Shard shard_from_json(const Json& json) {
  check_members(json, "index count sweep_runs sweep_hash");
  return {as_count(required_member(json, "index")), as_count(required_member(json, "count")),
          as_count(required_member(json, "sweep_runs")), as_text(required_member(json, "sweep_hash"))};
}

}  // namespace

// Each run is turned into text by itself: a large sweep then needs no tree of the whole, and can use every
// core.
std::string result_to_text(const Result& result, const ForEach& for_each) {
  std::vector<std::string> runs(result.runs.size());
  const auto write_run = [&](std::size_t index) {
    runs[index] = to_text(run_to_json(result.runs[index]), 2);
  };
  if (for_each) {
    for_each(runs.size(), write_run);
  } else {
    for (std::size_t index = 0; index < runs.size(); ++index) write_run(index);
  }
  std::string text =
      fmt::format("{{\n  \"format\": {},\n  \"version\": {},\n", file_format, to_text(result.version));
  if (result.partial) text += "  \"partial\": true,\n";
  if (const auto& shard = result.shard) {
    const Json json{{"index", shard->index},
                    {"count", shard->count},
                    {"sweep_runs", shard->sweep_runs},
                    {"sweep_hash", shard->sweep_hash}};
    text += fmt::format("  \"shard\": {},\n", to_text(json, 1));
  }
  if (result.plan) {
    text += fmt::format("  \"plan\": {},\n", to_text(plan_record_to_json(*result.plan), 1));
    text += fmt::format("  \"recommended\": {},\n",
                        to_text(result.recommended ? run_to_json(*result.recommended) : Json(), 1));
  }
  return text.append("  \"runs\": [\n    ").append(join(runs, ",\n    ")).append("\n  ]\n}\n");
}

Result result_from_json(const Json& json, const fs::path& folder) {
  const int format = check_format(json);
  if (!json.contains("runs"))
    reject("it is not a result: it has no runs; make one with `initbench run -o FILE`");
  check_members(json, "$schema format version partial shard plan recommended runs");
  Result result;
  result.version = text_member(json, "version");
  result.partial = flag_member(json, "partial");
  if (json.contains("shard")) result.shard = within("shard", [&] { return shard_from_json(json["shard"]); });
  if (json.contains("recommended")) {
    result.plan =
        within("plan", [&] { return plan_record_from_json(json.value("plan", Json::object()), folder); });
  }
  if (result.plan && !json["recommended"].is_null()) {
    result.recommended = within("recommended", [&] { return run_from_json(json["recommended"], folder); });
  }
  for (const Json& run : as_array(json["runs"])) {
    result.runs.push_back(
        within(fmt::format("run {}", result.runs.size() + 1), [&] { return run_from_json(run, folder); }));
  }
  if (format == 1) upgrade_format_1(result);
  return result;
}

Result read_result(const std::string& path) {
  const Json json = read_json_file(path, max_result_bytes);
  return within(path, [&] { return result_from_json(json, fs::path(path).parent_path()); });
}

const std::vector<Run>& published_runs() {
  static const std::vector<Run> runs =
      result_from_json(parse_json(embedded_text("results/article/published.json")), {}).runs;
  return runs;
}

}  // namespace initbench
