#include "results/format_1.hpp"

#include "scenario/resolve.hpp"

namespace initbench {
namespace {

struct Wording {
  std::string_view words;
  FindingCode code;
};

// The words that 0.1.0 used, which are all that its files have.
constexpr std::array<Wording, 9> wordings{{
    {"cannot launch", "cannot_launch"},
    {"starts too slowly", "cannot_launch"},
    {"runs out of memory", "out_of_memory"},
    {"cannot keep up", "cannot_keep_up"},
    {"run out of attempts", "abandoned"},
    {"falls behind at its busiest", "falls_behind"},
    {"a burst could need", "burst_memory"},
    {"exposed in transit", "exposed_object"},
    {"the trace's keys are not used", "unused_keys"},
}};

bool zero_is_no_value(const Metric& metric, const Run& run) {
  const Scenario& job = run.scenario;
  if (metric.topic == Topic::cost) return true;
  const bool none_done = run.figure("messages") && run.mean("messages") == 0;
  if (metric.topic != Topic::latency && metric.topic != Topic::delay)
    return none_done && MetricRef(metric) == MetricRef("waited_share");
  const bool takes_time = job.number("work.message_time") + job.number("runner.bundle_overhead") > 0;
  const bool has_warmup = job.number("warmup") > 0;
  if (MetricRef(metric) == MetricRef("startup_latency")) return none_done || takes_time || !has_warmup;
  // Work that takes no time has a true 0, but the file does not tell it from a warm-up that hid everything.
  return none_done || takes_time || has_warmup;
}

void drop_false_zeros(Run& run) {
  if (run.source != Source::simulated) return;
  for (const Metric& metric : all_metrics) {
    std::optional<Figure>& figure = run.figures[MetricRef(metric).index()];
    if (!figure || figure->least() > 0 || !zero_is_no_value(metric, run)) continue;
    std::vector<double> samples = figure->samples;
    std::erase(samples, 0.0);
    run.set(metric, std::move(samples));
  }
}

}  // namespace

void add_format_1_warning(const std::string& warning, Run& run) {
  constexpr std::string_view lead = " (the limit: ";
  const std::size_t limit = warning.ends_with(')') ? warning.find(lead) : std::string::npos;
  const std::string text = warning.substr(0, limit);
  if (limit != std::string::npos)
    run.shortfalls.push_back(
        {warning.substr(limit + lead.size(), warning.size() - limit - lead.size() - 1), text});
  for (const auto& [words, code] : wordings) {
    if (contains(text, words)) return run.findings.push_back({code, text});
  }
  if (limit == std::string::npos) run.findings.push_back({"note", text});
}

void upgrade_format_1(Result& result) {
  for (Run& run : result.runs) drop_false_zeros(run);
  if (!result.recommended) return;
  drop_false_zeros(*result.recommended);
  const Scenario& scenario = result.recommended->scenario;
  if (is_built_in_profile(scenario.text("profile")))
    result.plan->instructions = instructions_for(scenario, load_profile(scenario.text("profile")));
}

}  // namespace initbench
