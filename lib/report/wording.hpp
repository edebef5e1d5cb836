// Set-ups, limits and prices in words that need no knowledge of the keys.
#pragma once

#include "results/result.hpp"

namespace initbench {

// "commit time", for runner.commit_time.
std::string key_in_words(KeyRef key);
// "p99 latency at most 2 s". Text that is no limit comes back as it is.
std::string limit_in_words(const std::string& text);

// "once for each process, under a lock", with its batches.
std::string step_in_words(const Scenario& scenario, StepName step);
// "pool of 3", or "shared + pool of 3" for two steps.
std::string strategies_in_brief(const Scenario& scenario);
// "4 workers of n1-standard-2 (2 vCPUs, 7.5 GB), each with 2 processes of 12 threads".
std::string fleet_in_words(const Scenario& scenario);
// "4 × n1-standard-2, 12 threads".
std::string fleet_in_brief(const Scenario& scenario);

// Beside a plan that autoscales: the row with its strategies on a fixed fleet.
bool is_fixed_twin(const Run& first, const Run& rival);
// A rival's strategy. In a pipeline, only one step's differs from that of the plan's first row.
std::string change_from(const Run& first, const Run& rival);
// What a table or a chart calls any row of the plan.
std::string row_name(const Run& first, const Run& row);

// A batch is priced by the run, and a stream by the month.
MetricRef price_metric(const Scenario& scenario);
// "$481 a month". Empty for a run that has no price to show.
std::string price_in_words(const Run& run);

// "a, b and c".
std::string listed(std::span<const std::string> items, std::string_view last_joint = "and");
std::string capitalised(std::string text);

}  // namespace initbench
