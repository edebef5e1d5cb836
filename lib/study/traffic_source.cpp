#include "study/traffic_source.hpp"

#include <cmath>

namespace initbench {
namespace {

constexpr double max_messages = 1e12;
constexpr Nanos longest_traffic = to_nanos(key_types::span.most);

bool is_poisson(const Scenario& scenario) { return scenario.text("arrivals") == "poisson"; }

std::string kind_of(const Trace& trace) {
  return choices_of(*KeyRef("trace_kind")).at(static_cast<std::size_t>(trace.kind));
}

// A scenario holds absolute paths, but messages are easier to read without the working folder.
std::string as_typed(const std::string& path) {
  const std::string folder = std::filesystem::current_path().string() + "/";
  return path.starts_with(folder) && path != folder + "-" ? path.substr(folder.size()) : path;
}

void check_one_source(const Scenario& scenario) {
  std::vector<std::string> sources;
  for (const KeyRef source : traffic_sources) {
    if (scenario.has(source)) sources.emplace_back(source->name);
  }
  if (sources.empty())
    reject("there is no traffic; give --rate and --duration, or --messages, --trace or stages");
  if (sources.size() > 1) reject("{} each give the traffic; keep one", join(sources, " and "));
  if (scenario.has("rate") && !scenario.has("duration"))
    reject("rate: it needs a duration; add one, as in --duration 100");
  if (scenario.has("duration") && !scenario.has("rate") && !scenario.has("trace")) {
    reject("duration: it goes with a rate or a trace, not with {}; remove it", sources[0]);
  }
  if (scenario.number("trace_from") > 0 && !scenario.has("trace"))
    reject("trace_from: there is no trace to cut; remove it");
}

Traffic generated(const Scenario& scenario) {
  const double scale = scenario.number("scale");
  if (scenario.is_batch()) return Traffic::batch(scenario.number("messages") * scale);
  std::vector<Stage> stages{{scenario.number("duration"), scenario.number("rate"), scenario.number("rate")}};
  if (scenario.has("stages")) stages = std::get<std::vector<Stage>>(scenario.value("stages"));
  for (Stage& stage : stages) stage = {stage.seconds, stage.rate * scale, stage.end_rate * scale};
  return Traffic::staged(std::move(stages), is_poisson(scenario));
}

}  // namespace

void cut_traffic(Scenario& scenario, double from, double seconds) {
  if (scenario.has("trace")) scenario.set("trace_from", scenario.number("trace_from") + from);
  if (!scenario.has("stages")) return scenario.set("duration", seconds);
  std::vector<Stage> kept;
  double start = -from;
  for (const Stage& stage : std::get<std::vector<Stage>>(scenario.value("stages"))) {
    const auto rate_at = [&](double time) {
      return std::lerp(stage.rate, stage.end_rate, (time - start) / stage.seconds);
    };
    const double first = std::max(0.0, start);
    const double last = std::min(seconds, start + stage.seconds);
    if (last - first >= 1e-9) kept.push_back({last - first, rate_at(first), rate_at(last)});
    start += stage.seconds;
  }
  scenario.set("stages", std::move(kept));
}

Spelling spelling_of(const Scenario& scenario) {
  return {scenario.text("trace_time_unit"), scenario.text("trace_date_order"),
          scenario.text("trace_decimal_mark")};
}

Traffic TrafficSource::traffic_of(Scenario& scenario) {
  check_one_source(scenario);
  Traffic traffic = scenario.has("trace") ? replay(scenario) : generated(scenario);
  if (traffic.span() > longest_traffic) reject("stages: they last longer than the limit of 20 years");
  if (traffic.messages() > max_messages) {
    reject("the run has {:.3g} messages, and the limit is {:.0e}; lower the rate or the duration",
           traffic.messages(), max_messages);
  }
  if (traffic.messages() <= 0)
    reject("the traffic has no messages; check its rates, its scale and the span that is cut");
  return traffic;
}

Traffic TrafficSource::replay(Scenario& scenario) {
  const std::lock_guard lock(mutex_);
  const std::shared_ptr<const Trace> trace = trace_of(scenario);
  if (scenario.has("trace_hash") && scenario.text("trace_hash") != trace->hash) {
    reject(
        "trace_hash: {} has changed since this scenario was saved; to use it anyway, add --set "
        "trace_hash=null",
        scenario.text("trace"));
  }
  scenario.set("trace_hash", trace->hash);
  scenario.set("trace_kind", kind_of(*trace));
  const Replay cut{to_nanos(scenario.number("trace_from")),
                   scenario.has("duration") ? to_nanos(scenario.number("duration")) : horizon,
                   scenario.number("scale")};
  const std::tuple key{trace.get(), cut.from, cut.length, cut.scale, is_poisson(scenario)};
  if (const auto found = replays_.find(key); found != replays_.end()) return found->second;
  return replays_.emplace(key, Traffic::replayed(trace, cut, is_poisson(scenario))).first->second;
}

std::shared_ptr<const Trace> TrafficSource::trace_of(const Scenario& scenario) {
  const TraceOptions options{trace_kind_named(scenario.text("trace_kind")),
                             scenario.text("trace_time_column"),
                             scenario.text("trace_series"),
                             spelling_of(scenario),
                             scenario.text("trace_marker"),
                             scenario.number("trace_period")};
  const Spelling& spelling = options.spelling;
  const auto read_as = [&](const std::string& kind) -> std::shared_ptr<const Trace>& {
    return traces_[join(std::array{scenario.text("trace"), kind, options.time_column, options.series,
                                   spelling.time_unit, spelling.date_order, spelling.decimal_mark,
                                   options.marker, fmt::to_string(options.period_seconds)},
                        "\n")];
  };
  std::shared_ptr<const Trace>& trace = read_as(scenario.text("trace_kind"));
  if (trace == nullptr) {
    Input input(as_typed(scenario.text("trace")));
    trace = std::make_shared<const Trace>(read_trace(input, options));
    // A scenario that has been through here names the kind that was found.
    read_as(kind_of(*trace)) = trace;
    if (tell_) tell_(trace->description);
  }
  return trace;
}

}  // namespace initbench
