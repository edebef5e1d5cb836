// Options that several commands share.
#pragma once

#include "app/command.hpp"
#include "report/output.hpp"
#include "report/run_tables.hpp"
#include "results/limits.hpp"
#include "scenario/sweep.hpp"

namespace initbench {

// `options`, then a flag for each key that has one, then --set. `only`, if given, lists the flags to have.
std::vector<Option> with_key_options(std::vector<Option> options, std::string_view only = {});
Request request_of(const Arguments& arguments);

Option limit_option(std::string_view example);
std::vector<Limit> limits_of(const Arguments& arguments, bool may_be_relative = false);
// Those of a scenario file, then those of the command line.
std::vector<Limit> limits_of(const Request& request, const Arguments& arguments);
// Tells of each limit that is broken, and returns whether all held.
bool all_held(std::span<const LimitCheck> checks, const std::string& label);

Option metrics_option();
Metrics metrics_of(const Arguments& arguments);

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
// The runs of several result files as one result.
std::vector<Result> read_results(const std::vector<std::string>& paths);
// For formats that have no room for them, on standard error: warnings, the profile, assumed values.
void tell_notes(const Result& result);
Output result_output(const Result& result, const Metrics& metrics);

}  // namespace initbench
