#include "report/review.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "report/charts.hpp"
#include "report/plan_report.hpp"
#include "scenario/resolve.hpp"

namespace initbench {
namespace {

constexpr std::size_t most_timelines = 4;
constexpr std::size_t most_commands = 12;

std::string shown(const Run& run, MetricRef metric) {
  return run.shows(metric) ? format_quantity(run.mean(metric), metric->unit) : "no value";
}

std::string about_builds(const Run& run) {
  std::string text = fmt::format("the object is built {} times for {} messages", shown(run, "inits"),
                                 shown(run, "messages"));
  if (run.figure("bundles")) text += fmt::format(" in {} bundles", shown(run, "bundles"));
  for (const std::string_view cause : cause_names) {
    const Metric& metric = find_metric(fmt::format("inits_{}", cause));
    if (run.mean(metric) > run.mean("inits") / 2) text += fmt::format("; most are {}", metric.label);
  }
  if (const Finding* failure = run.failure())
    text += fmt::format(". The job fails: {}", failure->code->label);
  return text;
}

bool has_trouble(const Run& run) { return !run.passes() || !run.findings.empty(); }

Paragraph about_strategies(const std::vector<const Run*>& rivals) {
  const auto order = [](const Run* run) {
    return std::tuple(has_trouble(*run), run->mean("inits"), run->mean("latency_p99"));
  };
  const Run& best =
      **std::min_element(rivals.begin(), rivals.end(), [&](auto a, auto b) { return order(a) < order(b); });
  const Run& worst = **std::max_element(rivals.begin(), rivals.end(),
                                        [](auto a, auto b) { return a->mean("inits") < b->mean("inits"); });
  if (has_trouble(best)) return {"No strategy runs without trouble as this job is set up.", Tone::bad};
  return {fmt::format("Of the strategies that run without trouble, {} builds the object least often: {} "
                      "times, with a p99 latency "
                      "of {}. {} builds it {} times.",
                      strategies_of(best.scenario), shown(best, "inits"), shown(best, "latency_p99"),
                      strategies_of(worst.scenario), shown(worst, "inits")),
          Tone::good};
}

Document conclusion(const Result& result) {
  if (const auto rivals = rival_strategies(result.runs); !rivals.empty()) return {about_strategies(rivals)};
  std::vector<const Run*> counted;
  const bool any_simulated = std::any_of(result.runs.begin(), result.runs.end(),
                                         [](const Run& run) { return run.source == Source::simulated; });
  for (const Run& run : result.runs) {
    if (run.figure("inits") && run.figure("messages") && (run.source == Source::simulated || !any_simulated))
      counted.push_back(&run);
  }
  if (counted.empty()) return {Paragraph{"These runs do not say how often the object was built."}};
  const auto [fewest, most] = std::minmax_element(
      counted.begin(), counted.end(), [](auto a, auto b) { return a->mean("inits") < b->mean("inits"); });
  if (counted.size() == 1)
    return {Paragraph{fmt::format("In this {} run {}.", (*most)->source_name(), about_builds(**most))}};
  const std::vector<KeyRef> keys = distinguishing_keys(result.runs);
  const auto sentence = [&](const char* lead, const Run& run) {
    return Paragraph{
        fmt::format("{} ({}, {}): {}.", lead, label_of(run, keys), run.source_name(), about_builds(run))};
  };
  return {sentence("At the most", **most), sentence("At the least", **fewest)};
}

Document pictures(const Result& result) {
  Document document;
  for (const auto& picture : {counts_chart(result.runs), strategies_chart(result.runs)}) {
    if (picture) document.emplace_back(*picture);
  }
  const std::vector<KeyRef> keys =
      result.plan ? std::vector<KeyRef>{"strategy"} : distinguishing_keys(result.runs);
  std::size_t timelines = 0;
  for (const Run& run : result.runs) {
    if (run.timeline.slices.empty() || ++timelines > most_timelines) continue;
    if (timelines == 1) document.emplace_back(Heading{"Over time"});
    document.emplace_back(*timeline_chart(run, label_of(run, keys)));
  }
  if (timelines > most_timelines) {
    document.emplace_back(Paragraph{
        fmt::format("{} more timelines are in the result; initbench report --timeline lists them all.",
                    timelines - most_timelines),
        Tone::quiet});
  }
  if (!document.empty() && !std::holds_alternative<Heading>(document.front()))
    document.insert(document.begin(), Heading{"Charts"});
  return document;
}

Document reproduction(std::span<const Run> runs) {
  std::vector<std::string> commands;
  const Run* first = nullptr;
  std::size_t simulated = 0;
  for (const Run& run : runs) {
    if (run.source != Source::simulated) continue;
    if (first == nullptr) first = &run;
    if (++simulated <= most_commands) commands.push_back(command_for(run));
  }
  if (first == nullptr) return {};
  if (simulated > most_commands)
    commands.push_back(fmt::format("# and {} more like these", simulated - most_commands));
  Table settings{{"key", "value", "note"}};
  const std::vector<KeyRef> varying = distinguishing_keys(runs);
  for (const KeyRef key : first->scenario.keys()) {
    const Value initial = key->initial.empty() ? Null{} : parse_value(*key, key->initial);
    if (!first->scenario.has(key) || first->scenario.value(key) == initial) continue;
    const auto among = [&](const std::vector<KeyRef>& keys) {
      return std::find(keys.begin(), keys.end(), key) != keys.end();
    };
    settings.rows.push_back({key.name(), first->scenario.show(key),
                             among(varying)          ? "differs between runs"
                             : among(first->assumed) ? "assumed"
                                                     : ""});
  }
  settings.drop_empty_columns();
  return {Heading{"To reproduce it"}, Code{join(commands, "\n"), "sh"},
          Paragraph{"The settings of the first simulated run, apart from those left at their plain values:"},
          std::move(settings)};
}

}  // namespace

std::string command_for(const Run& run) {
  const Scenario given = departures_from_profile(run.scenario);
  std::string command = "initbench run";
  for (const Key& key : all_keys) {
    if (!given.gives(key)) continue;
    const std::string value = exact_text(given.value(key));
    command += key.flag.empty() || value.starts_with('-')
                   ? " --set " + shell_word(fmt::format("{}={}", key.name, value))
                   : fmt::format(" {} {}", key.flag, shell_word(value));
  }
  if (given.lists_steps())
    command += " --set " + shell_word("steps=" + scenario_to_json(given)["steps"].dump());
  return printable(command);
}

std::string review_page(const Result& result, const Metrics& metrics) {
  std::set<std::string> names;
  for (const Run& run : result.runs) names.insert(run.name);
  const std::string title =
      names.size() == 1 && !names.begin()->empty() ? *names.begin() : "Where to build the object";
  Document document{Heading{title, 1}};
  if (!result.plan) document.emplace_back(Heading{"Conclusion"});
  append(document, result.plan ? plan_document(result) : conclusion(result));
  if (result.partial)
    document.emplace_back(Paragraph{"The work was interrupted, so some runs are missing.", Tone::bad});
  if (!result.plan) append(document, run_notes(result.runs));
  document.emplace_back(Heading{"Results"});
  document.emplace_back(Paragraph{
      "Shaded figures are published or measured. All others are simulated: means over seeds.", Tone::quiet});
  append(document, run_tables(result.runs, metrics));
  append(document, pictures(result));
  append(document, reproduction(result.runs));
  document.emplace_back(Paragraph{"Made by initbench " INITBENCH_VERSION ".", Tone::quiet});
  return to_html(document, title);
}

std::string chart_file(const Result& result, const std::string& kind) {
  std::optional<Picture> picture;
  const auto wanted = [&](std::string_view name) { return !picture && (kind.empty() || kind == name); };
  if (wanted("counts")) picture = counts_chart(result.runs);
  if (wanted("strategies")) picture = strategies_chart(result.runs);
  for (const Run& run : result.runs) {
    if (wanted("timeline")) picture = timeline_chart(run, run.name);
  }
  if (!picture)
    reject(
        "these runs give no such chart: counts needs two rates, strategies two strategies, and timeline a "
        "simulated run");
  return picture->svg;
}

}  // namespace initbench
