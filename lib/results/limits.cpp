#include "results/limits.hpp"

namespace initbench {
namespace {

std::string why_no_value(MetricRef metric, const Run& run) {
  if (run.lacks_input(metric)) return std::string(metric->why_zero);
  if (metric->topic == Topic::cost)
    return "there are no prices; set runner.vcpu_price, or use another profile";
  if (metric.of(nullptr) == MetricRef("gpu_load")) return "there are no GPUs";
  if (metric.step() != nullptr && run.steps.empty()) return "the run has no figures for its steps";
  if (metric == MetricRef("startup_latency")) return "no message arrived in a warm-up; give --warmup";
  return run.scenario.number("warmup") > 0 ? "no message arrived after the warm-up; shorten --warmup"
                                           : "no message was done";
}

}  // namespace

std::optional<double> Limit::judged_value(const Run& run) const {
  const auto& figure = run.figure(metric);
  if (!figure && run.source != Source::simulated)
    reject("--limit {}: the {} run {} has no {}", quote(text), run.source_name(), quote(run.name),
           metric.name());
  if (!figure || run.lacks_input(metric)) return std::nullopt;
  if (metric->judged == Judged::mean) return figure->mean;
  return at_most ? figure->most() : figure->least();
}

LimitCheck Limit::check(const Run& run, const Run* base) const {
  if (const Finding* failure = run.failure()) return {text, false, failure->text};
  if (const Finding* failure = relative ? base->failure() : nullptr)
    return {text, false, "the base is no yardstick: " + failure->text};
  const std::optional<std::string> breach = breach_of_figure(run, base);
  return {text, !breach, breach.value_or("")};
}

std::optional<std::string> Limit::breach_of_figure(const Run& run, const Run* base) const {
  for (const Run* each : {&run, relative ? base : &run}) {
    if (judged_value(*each)) continue;
    return fmt::format("{} has no value{}: {}", metric.name(), each == &run ? "" : " in the base",
                       why_no_value(metric, *each));
  }
  const double actual = *judged_value(run);
  const double bound = relative ? *judged_value(*base) * (1 + value) : value;
  // So that 110 is within 10% of 100, whichever way the product rounds.
  const double rounding = 1e-12 * bound;
  if (at_most ? actual <= bound + rounding : actual >= bound - rounding) return std::nullopt;
  std::string shown = format_quantity(actual, metric->unit);
  const std::string shown_bound = format_quantity(bound, metric->unit);
  if (shown == shown_bound) shown = fmt::format("{:.9g}", actual);
  return fmt::format("{} is {}, {} the limit of {}", metric.name(), shown, at_most ? "over" : "under",
                     shown_bound);
}

void Limit::check_step(const Scenario& scenario) const {
  const std::vector<StepName> steps = scenario.steps();
  const auto is_named = [&](StepName step) { return name_of(step) == *metric.step(); };
  if (metric.step() != nullptr && std::none_of(steps.begin(), steps.end(), is_named))
    reject("limit {}: {}", quote(text), no_such_step(metric.step(), scenario));
}

std::optional<Limit> limit_in(std::string_view text) {
  try {
    return parse_limit(text, false);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Limit parse_limit(std::string_view text, bool may_be_relative) {
  return within("limit " + quote(text), [&] {
    const std::size_t sign = text.find_first_of("<>");
    if (sign == std::string_view::npos || text.substr(sign + 1, 1) != "=") {
      reject("write it as 'METRIC<=VALUE' or 'METRIC>=VALUE', in quotes");
    }
    const MetricRef metric = parse_metric(text.substr(0, sign));
    const std::string_view amount = trim(text.substr(sign + 2));
    const bool relative = amount.ends_with('%') && (amount.starts_with('+') || amount.starts_with('-'));
    if (relative && !may_be_relative) reject("a relative limit needs a base, so only `compare` takes one");
    if (may_be_relative && !relative && amount.ends_with('%') && metric->unit != Unit::share) {
      reject("give a relative limit a sign, as in +10%");
    }
    const double value = parse_quantity(amount, relative ? Unit::share : metric->unit);
    if (value < (relative ? -1 : 0)) reject("no metric is ever below 0");
    return Limit{metric, text[sign] == '<', value, relative, std::string(text)};
  });
}

}  // namespace initbench
