#include "live/measure.hpp"

#include <nlohmann/json.hpp>

#include "app/console.hpp"
#include "app/files.hpp"
#include "app/live_options.hpp"
#include "app/options.hpp"
#include "app/progress_watch.hpp"
#include "report/live_report.hpp"

namespace initbench {
namespace {

namespace fs = std::filesystem;

Request request_for(const Arguments& arguments) {
  const std::string target = arguments.one("TARGET");
  Request request;
  if (std::error_code ignored;
      !target.ends_with(".py") && (!contains(target, ":") || fs::exists(target, ignored))) {
    if (arguments.has("--call") || arguments.has("--samples"))
      reject("{}: with --call and --samples, name the builder, as in model.py:build", quote(target));
    request = read_scenario_file(target);
  } else {
    if (!arguments.has("--samples"))
      reject("--samples: give a file with a few real messages, one on each line, as JSON");
    const Json code{{"build", target},
                    {"call", arguments.one("--call")},
                    {"samples", arguments.one("--samples")},
                    {"takes_list", arguments.has("--batch-size")}};
    request.given.set("work.code", value_from_json(*KeyRef("work.code"), code));
  }
  request.overlay(request_of(arguments));
  return request;
}

// So that the scenario still works when its folder is moved or checked out elsewhere.
Scenario with_code_seen_from(const fs::path& file, Scenario scenario) {
  const fs::path folder = fs::weakly_canonical(fs::absolute(file).parent_path());
  for (const StepName step : scenario.steps()) {
    const KeyRef key = KeyRef("work.code").of(step);
    if (!scenario.has(key)) continue;
    UserCode code = std::get<UserCode>(scenario.value(key));
    if (code.is_in_file()) code.source = fs::path(code.source).lexically_proximate(folder).string();
    code.samples = fs::path(code.samples).lexically_proximate(folder).string();
    scenario.set(key, std::move(code));
  }
  return scenario;
}

Exit do_measure(const Arguments& arguments) {
  Request request = request_for(arguments);
  std::vector<std::string> inputs{arguments.one("TARGET")};
  add_input_files(request.given, inputs);
  check_json_output(arguments, inputs);

  const Execution execution = stopping_in_order();
  const Measurement measurement = measure(request.given, Workspace(live_options_of(arguments), execution));
  request.measurement = measurement;
  if (arguments.has("-o")) request.given = with_code_seen_from(arguments.one("-o"), request.given);
  save_and_print(
      {[&] {
         Document document = measurement_document(request.given, measurement);
         document.emplace_back(Paragraph{
             arguments.has("-o") ? fmt::format("Next: initbench plan {} --rate N -o plan.json",
                                               shell_word(arguments.one("-o")))
                                 : "Nothing was saved; -o job.json writes a scenario for `initbench plan`."});
         return document;
       },
       [&] { return measurement_sheet(request.given, measurement); },
       [&] { return to_text(request_to_json(request)) + "\n"; }},
      arguments);
  return Exit::done;
}

}  // namespace

Command measure_command() {
  std::vector<Option> options = with_live_options(with_key_options(
      {{.name = "TARGET",
        .value_name = "",
        .help = "What builds the object or is a Beam ModelHandler, as model.py:build; or a scenario whose "
                "steps have code.",
        .required = true},
       {"--call", "NAME", "The object's method that takes a message, or with --batch-size a list of them."},
       {"--samples", "FILE", "Real messages, one on each line, as JSON."}},
      "--name --batch-size"));
  options.push_back({"-o", "FILE", "Also write the scenario, as JSON."});
  return {"measure",
          "Run your Python code, and write its costs as a scenario",
          options,
          {"initbench measure scenarios/speller/speller.py:build --call correct --samples "
           "scenarios/speller/messages.jsonl -o job.json"},
          do_measure};
}

}  // namespace initbench
