#include "app/files.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/console.hpp"
#include "io/output.hpp"
#include "report/result_report.hpp"
#include "results/result_file.hpp"
#include "scenario/resolve.hpp"

namespace initbench {

void check_output_option(const Arguments& arguments, const std::string& option,
                         std::span<const std::string> inputs) {
  if (!arguments.has(option)) return;
  if (is_one_of(arguments.one(option), "- "))
    reject("{}: name a file; --format chooses what standard output gets", option);
  check_output(arguments.one(option), inputs);
}

void check_json_output(const Arguments& arguments, std::span<const std::string> inputs) {
  const std::string file = arguments.one("-o");
  if (is_one_of(lower(std::filesystem::path(file).extension().string()), ".html .svg .csv .md")) {
    reject(
        "-o: this command writes JSON, so end the name in .json; `initbench report FILE.json -o {}` turns a "
        "result into that",
        shell_word(file));
  }
  check_output_option(arguments, "-o", inputs);
}

void add_input_files(const Scenario& given, std::vector<std::string>& inputs) {
  const Profile& profile = profile_for(given);
  std::vector<std::string> files = profile.files;
  for (const Scenario* scenario : {&given, &profile.values}) {
    if (scenario->has("trace")) files.push_back(scenario->text("trace"));
  }
  for (const StepName step : given.steps()) {
    if (const auto* code = std::get_if<UserCode>(&given.value(KeyRef("work.code").of(step))))
      files.insert(files.end(), {code->source, code->samples});
  }
  for (std::string& file : files) {
    if (std::find(inputs.begin(), inputs.end(), file) == inputs.end()) inputs.push_back(std::move(file));
  }
}

Request read_scenario_or_result(const std::string& path,
                                const std::function<Request(const Result&)>& from_result) {
  const Json json = read_json_file(path, max_scenario_bytes);
  if (!json.contains("runs")) return request_from_file(json, path);
  Request request = within(
      path, [&] { return from_result(result_from_json(json, std::filesystem::path(path).parent_path())); });
  request.origin = path;
  return request;
}

std::vector<Result> read_results(const std::vector<std::string>& paths) {
  std::vector<Result> results;
  results.reserve(paths.size());
  for (const std::string& path : paths) results.push_back(read_result(path));
  return results;
}

void tell_notes(const Result& result) {
  for (const Block& note : run_notes(result.runs)) tell(std::get<Paragraph>(note).text);
}

Output result_output(const Result& result, const Metrics& metrics) {
  return {[&result, metrics] { return result_document(result, metrics); },
          [&result, metrics] { return run_sheet(result.runs, metrics); },
          [&result] { return result_to_text(result); }};
}

}  // namespace initbench
