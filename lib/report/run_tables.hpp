// Runs as tables.
#pragma once

#include "report/document.hpp"
#include "results/result.hpp"

namespace initbench {

using Metrics = std::vector<MetricRef>;

// "bundles,inits".
Metrics parse_metrics(std::string_view list);
// Those of the job, and of each step where there are several.
Metrics all_metrics_of(std::span<const Run> runs);
// The article's label where it applies.
std::string metric_label(MetricRef metric, std::span<const Run> runs);

// Why a run fails or which limit it breaks, in a few words.
Cell verdict_cell(const Run& run);
// Its mean, or a dash for one that would pass for that of a job that works.
Cell mean_cell(const Run& run, MetricRef metric);

// For people. With no metrics given: the article's three, and for a job of the user's own, its costs.
Document run_tables(std::span<const Run> runs, const Metrics& metrics = {});
// A row for each step of each run that has several.
Document step_tables(std::span<const Run> runs);
// Where the figures come from, and which values are assumed.
std::vector<std::string> origins_of(std::span<const Run> runs);
std::vector<std::string> assumed_in(std::span<const Run> runs);
Document run_origins(std::span<const Run> runs);
// Findings and broken limits, then those.
Document run_notes(std::span<const Run> runs);

// For spreadsheets: exact figures in seconds and bytes.
Table run_sheet(std::span<const Run> runs, const Metrics& metrics = {});
Table timeline_sheet(std::span<const Run> runs);

// The article's own figures for this run, if it repeats the article's experiment.
const Run* published_twin(const Run& run);

}  // namespace initbench
