// The files that commands read and write.
#pragma once

#include "app/command.hpp"
#include "report/output.hpp"
#include "report/run_tables.hpp"
#include "scenario/sweep.hpp"

namespace initbench {

// Rejects, before any work, a file for `option` that cannot be written or that is one of `inputs`.
void check_output_option(const Arguments& arguments, const std::string& option,
                         std::span<const std::string> inputs);
// The same for an -o that gets JSON, which must not be named as something else.
void check_json_output(const Arguments& arguments, std::span<const std::string> inputs);
// Adds the files that a scenario names.
void add_input_files(const Scenario& given, std::vector<std::string>& inputs);

// A scenario file, or what `from_result` makes of a result file.
Request read_scenario_or_result(const std::string& path,
                                const std::function<Request(const Result&)>& from_result);
std::vector<Result> read_results(const std::vector<std::string>& paths);
// For formats that have no room for them, on standard error: warnings, the profile, assumed values.
void tell_notes(const Result& result);
Output result_output(const Result& result, const Metrics& metrics);

}  // namespace initbench
