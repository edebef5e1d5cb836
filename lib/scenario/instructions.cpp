#include "scenario/instructions.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace initbench {
namespace {

constexpr double least_timeout_seconds = 10;

void add_condition(Words& words, const char* name, bool holds) {
  if (holds) words[name] = "";
}

// A saved plan of format 1 names no machine, but its size may be a listed one's.
std::optional<Machine> machine_of(const Scenario& scenario, const Catalogue& catalogue) {
  if (scenario.has("runner.machine")) return find_machine(catalogue, scenario.text("runner.machine"));
  for (Machine& machine : list_machines(catalogue)) {
    const std::vector<KeyRef> keys = machine.values.keys();
    if (std::ranges::all_of(keys,
                            [&](KeyRef key) { return scenario.value(key) == machine.values.value(key); }))
      return std::move(machine);
  }
  return std::nullopt;
}

Words words_of_job(const Scenario& scenario) {
  const auto number = [&](KeyRef key) { return scenario.number(key); };
  const auto megabytes = [](double bytes) { return std::ceil(bytes / 1e6 - 1e-6); };
  const double workers = number("runner.workers");
  const double processes = number("runner.processes");
  const double threads = number("runner.threads");
  const double memory = megabytes(worker_memory(scenario));
  const double overhead = megabytes(number("runner.memory_overhead"));
  const double timeout = std::max(least_timeout_seconds, std::ceil(2 * slowest_bundle_seconds(scenario)));
  const std::initializer_list<std::pair<const char*, double>> numbers{
      {"workers", workers},
      {"vcpus", number("runner.vcpus")},
      {"processes", processes},
      {"threads", threads},
      {"total_vcpus", workers * number("runner.vcpus")},
      {"total_threads", workers * processes * threads},
      {"memory_mb", memory},
      {"overhead_mb", overhead},
      {"copies_mb", memory - overhead},
      {"min_workers", scenario.number("runner.min_workers", workers)},
      {"max_workers", scenario.number("runner.max_workers", workers)},
      {"target_load", number("runner.target_load")},
      {"bundle_size", scenario.number("runner.bundle_size", number("runner.max_bundle_size"))},
      {"timeout", std::min(timeout, scenario.number("runner.max_bundle_time", timeout))},
      {"trigger_ms", std::round(1000 * number("runner.batch_interval"))}};
  Words words;
  for (const auto& [name, value] : numbers) words[name] = fmt::to_string(value);
  if (number("runner.provisioned") > 0) words["provisioned"] = fmt::to_string(number("runner.provisioned"));
  if (const double gpus = number("runner.gpus"); gpus > 0) {
    words["gpus"] = fmt::to_string(gpus);
    words["gpu_share"] = fmt::to_string(std::floor(1000 * std::min(1.0, gpus / processes)) / 1000);
  }
  add_condition(words, "autoscaled", scenario.has("runner.max_workers"));
  add_condition(words, "streaming", !scenario.is_batch());
  add_condition(words, "fewer_processes", processes < number("runner.vcpus"));
  add_condition(words, "capped_threads", threads <= number("runner.max_threads"));
  add_condition(words, "several_steps", scenario.steps().size() > 1);
  return words;
}

void add_step_words(Words& words, const Scenario& scenario, StepName step) {
  const auto number = [&](KeyRef key) { return scenario.number(key.of(step)); };
  words["copies"] = fmt::to_string(number("work.copies"));
  words["batch_size"] = fmt::to_string(number("work.batch_size"));
  if (number("work.batch_wait") > 0) words["batch_wait"] = fmt::to_string(number("work.batch_wait"));
  add_condition(words, "batched", number("work.batch_size") > 1 || number("work.batch_wait") > 0);
  words.insert({{"step", "obj"}, {"_name", ""}, {"Name", ""}, {"Fn", "MyFn"}, {"method", "handle"}});
  words["call"] = "handle(element)";
}

bool is_identifier(std::string_view text, std::string_view also = "_") {
  return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, [&](char letter) {
    return is_word_letter(letter) || also.find(letter) != std::string_view::npos;
  });
}

// A step's name may be any text, and code needs an identifier that no other step has.
void name_step(Words& words, const std::string& name, std::set<std::string>& taken) {
  std::vector<std::string> parts = words_of(name);
  if (parts.empty() || is_digit(parts.front().front())) parts.insert(parts.begin(), "step");
  while (!taken.insert(join(parts, "")).second) parts.push_back(fmt::to_string(taken.size()));
  words["step"] = join(parts, "_");
  words["_name"] = "_" + words["step"];
  for (std::string& part : parts) part.front() = static_cast<char>(std::toupper(part.front()));
  words["Name"] = join(parts, "");
  words["Fn"] = words["Name"] + "Fn";
}

// Where the scenario says which code builds the object, the advice uses it.
void name_code(Words& words, const Value& value) {
  const auto* code = std::get_if<UserCode>(&value);
  if (code == nullptr || !is_identifier(code->call)) return;
  words["method"] = code->call;
  words["call"] =
      code->call + (code->takes_list && !words.contains("batched") ? "([element])[0]" : "(element)");
  const std::string module =
      code->is_in_file() ? std::filesystem::path(code->source).stem().string() : code->source;
  const std::string alias = "build" + words["_name"];
  if (is_identifier(module, "_.") && is_identifier(code->builder)) {
    words["import_build"] = fmt::format("from {} import {}{}", module, code->builder,
                                        alias == code->builder ? "" : " as " + alias);
  }
}

std::string code_of(const Scenario& scenario, StepName step, const Advice& advice, const Words& words) {
  if (words.contains("batch_wait") && !advice.uses("batch_wait")) return "";
  const std::string name = scenario.text(KeyRef("strategy").of(step));
  for (const auto& [strategy, code] : advice.code) {
    if (strategy == name) return fill_in(code, advice, words);
  }
  return "";
}

// Each import comes once, at the top.
std::string joined(const std::vector<std::string>& parts) {
  std::vector<std::string> imports;
  std::vector<std::string> blocks{""};
  for (const std::string& part : parts) {
    std::vector<std::string> lines;
    for (const std::string_view line : lines_of(part)) {
      const bool is_import = line.starts_with("import ") || line.starts_with("from ");
      if (!is_import) lines.emplace_back(line);
      if (is_import && std::ranges::count(imports, line) == 0) imports.emplace_back(line);
    }
    blocks.emplace_back(trim(join(lines, "\n")));
  }
  blocks.front() = join(imports, "\n");
  std::erase(blocks, "");
  return join(blocks, "\n\n");
}

}  // namespace

double slowest_bundle_seconds(const Scenario& scenario) {
  // A random call is seldom longer than its mean and so many standard deviations.
  constexpr double deviations = 15;
  const double messages = scenario.number("runner.bundle_size", scenario.number("runner.max_bundle_size", 1));
  double seconds = 0;
  for (const StepName step : scenario.steps()) {
    const auto number = [&](KeyRef key) { return scenario.number(key.of(step)); };
    const auto slowed = [&](double share, double threads) {
      return 1 + share * std::max(0.0, threads / scenario.number("runner.vcpus", 1) - 1);
    };
    const std::array spreads{0.0, 1.0, number("work.spread")};
    const double spread = spreads.at(scenario.choice(KeyRef("work.distribution").of(step)));
    seconds += number("work.init_time") * slowed(number("work.init_cpu_fraction"), 1) +
               number("work.message_time") * (messages + deviations * spread) *
                   slowed(number("work.cpu_fraction"), std::max(1.0, number("work.native_threads")));
  }
  return seconds;
}

Instructions instructions_for(const Scenario& scenario, const Profile& profile) {
  const Advice& advice = profile.advice;
  Words job = words_of_job(scenario);
  const std::optional<Machine> machine = machine_of(scenario, profile.machines);
  if (machine)
    job.insert(
        {{"machine", machine->name.substr(0, machine->name.find('+'))}, {"gpu", machine->family->gpu}});

  std::vector<Words> steps;
  std::vector<std::string> parts;
  std::set<std::string> taken;
  for (const StepName step : scenario.steps()) {
    Words& words = steps.emplace_back(job);
    add_step_words(words, scenario, step);
    if (job.contains("several_steps")) name_step(words, *step, taken);
    name_code(words, scenario.value(KeyRef("work.code").of(step)));
    parts.push_back(code_of(scenario, step, advice, words));
  }
  if (std::ranges::count(parts, "") > 0) parts.clear();
  if (!parts.empty()) parts.push_back(fill_in(advice.whole, advice, job, steps));
  // In a profile of format 1, the options may name the one step's copies.
  const std::string options =
      machine || !advice.uses("machine") ? fill_in(advice.options, advice, steps.front()) : "";
  return {advice.language, options, joined(parts)};
}

std::string plain_code_for(const Scenario& scenario, StepName step, const Advice& advice) {
  Words words = words_of_job(scenario);
  add_step_words(words, scenario, step);
  return code_of(scenario, step, advice, words);
}

}  // namespace initbench
