#include "report/wording.hpp"

#include <algorithm>

#include "results/limits.hpp"
#include "scenario/machines.hpp"

namespace initbench {
namespace {

std::string workers_in_words(const Scenario& scenario) {
  const double workers = scenario.number("runner.workers");
  return scenario.has("runner.max_workers")
             ? fmt::format("{} to {}", scenario.number("runner.min_workers", workers),
                           scenario.number("runner.max_workers"))
             : fmt::to_string(workers);
}

std::string instances_in_words(const Scenario& scenario) {
  const double provisioned = scenario.number("runner.provisioned");
  const double memory = worker_memory(scenario);
  return fmt::format(
      "up to {} of {}{}", counted(scenario.number("runner.threads"), "instance"),
      memory > 0 ? fmt::format("{:.0f} MB", memory / 1e6) : counted(scenario.number("runner.vcpus"), "vCPU"),
      provisioned > 0 ? fmt::format(", {} provisioned", provisioned) : "");
}

}  // namespace

std::string key_in_words(KeyRef key) {
  std::string words(key.short_name());
  std::ranges::replace(words, '_', ' ');
  return key.step() != nullptr ? fmt::format("{} of {}", words, *key.step()) : words;
}

std::string limit_in_words(const std::string& text) {
  const std::optional<Limit> limit = limit_in(text);
  if (!limit) return text;
  const MetricRef metric = limit->metric;
  return fmt::format("{}{} at {} {}", metric->plain_label(),
                     metric.step() != nullptr ? " of " + *metric.step() : "",
                     limit->at_most ? "most" : "least", format_quantity(limit->value, metric->unit));
}

std::string step_in_words(const Scenario& scenario, StepName step) {
  const auto number = [&](KeyRef key) { return scenario.number(key.of(step)); };
  const Strategy& strategy = strategy_of(scenario, step);
  std::string text =
      fmt::format(fmt::runtime(strategy.advice), counted(number("work.copies"), "copy", "copies"));
  text += fmt::format(" ({})", strategy.name);
  if (number("work.batch_size") > 1)
    text += fmt::format(", and call it with batches of up to {}", number("work.batch_size"));
  if (number("work.batch_wait") > 0)
    text += fmt::format(", gathered for up to {}", scenario.show(KeyRef("work.batch_wait").of(step)));
  return text;
}

std::string strategies_in_brief(const Scenario& scenario) {
  std::vector<std::string> names;
  for (const StepName step : scenario.steps()) {
    if (!scenario.has(KeyRef("strategy").of(step))) continue;
    const Strategy& strategy = strategy_of(scenario, step);
    const double copies = scenario.number(KeyRef("work.copies").of(step), 1);
    names.emplace_back(strategy.name);
    if (strategy.scope == Scope::pool || (strategy.has_copies() && copies > 1))
      names.back() += fmt::format(" of {}", copies);
  }
  return join(names, " + ");
}

std::string fleet_in_words(const Scenario& scenario) {
  if (scenario.flag("runner.own_process")) return instances_in_words(scenario);
  std::vector<std::string> size{counted(scenario.number("runner.vcpus"), "vCPU")};
  if (worker_memory(scenario) > 0) size.push_back(format_quantity(worker_memory(scenario), Unit::bytes));
  if (scenario.number("runner.gpus") > 0) size.push_back(counted(scenario.number("runner.gpus"), "GPU"));
  const std::string machine = scenario.has("runner.machine")
                                  ? fmt::format("{} ({})", scenario.text("runner.machine"), join(size))
                                  : listed(size);
  const bool autoscales = scenario.has("runner.max_workers");
  const bool several = autoscales || scenario.number("runner.workers") > 1;
  return fmt::format("{} {}worker{} of {}, {}with {} of {}", workers_in_words(scenario),
                     autoscales ? "autoscaled " : "", several ? "s" : "", machine, several ? "each " : "",
                     counted(scenario.number("runner.processes"), "process", "processes"),
                     counted(scenario.number("runner.threads"), "thread"));
}

std::string fleet_in_brief(const Scenario& scenario) {
  if (scenario.flag("runner.own_process")) return instances_in_words(scenario);
  const double vcpus = scenario.number("runner.vcpus");
  const double processes = scenario.number("runner.processes");
  const bool fewer = scenario.text("runner.per_vcpu") == "processes" && processes < vcpus;
  return fmt::format(
      "{} × {}, {}{}", workers_in_words(scenario),
      scenario.has("runner.machine") ? scenario.text("runner.machine") : counted(vcpus, "vCPU"),
      fewer ? counted(processes, "process", "processes") + ", " : "",
      counted(scenario.number("runner.threads"), "thread"));
}

bool is_fixed_twin(const Run& first, const Run& rival) {
  return &rival != &first && strategies_of(rival.scenario) == strategies_of(first.scenario);
}

std::string change_from(const Run& first, const Run& rival) {
  const std::vector<StepName> steps = rival.scenario.steps();
  for (const StepName step : steps.size() > 1 ? std::span(steps) : std::span<const StepName>()) {
    const KeyRef key = KeyRef("strategy").of(step);
    if (rival.scenario.value(key) != first.scenario.value(key))
      return fmt::format("{} for {}", rival.scenario.text(key), *step);
  }
  if (is_fixed_twin(first, rival)) return "a fixed fleet";
  if (steps.size() == 1) return strategies_of(rival.scenario);
  return first.passes() ? "the plan" : "the nearest";
}

std::string row_name(const Run& first, const Run& row) {
  const bool in_brief = row.scenario.steps().size() == 1 && !is_fixed_twin(first, row);
  return in_brief ? strategies_in_brief(row.scenario) : change_from(first, row);
}

MetricRef price_metric(const Scenario& scenario) {
  return scenario.is_batch() ? MetricRef("cost") : MetricRef("monthly_cost");
}

std::string price_in_words(const Run& run) {
  const MetricRef metric = price_metric(run.scenario);
  if (!run.shows(metric)) return "";
  return fmt::format("{} a {}", format_quantity(run.mean(metric), Unit::dollars),
                     run.scenario.is_batch() ? "run" : "month");
}

std::string listed(std::span<const std::string> items, std::string_view last_joint) {
  return items.size() < 2
             ? join(items)
             : fmt::format("{} {} {}", join(items.first(items.size() - 1)), last_joint, items.back());
}

std::string capitalised(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

}  // namespace initbench
