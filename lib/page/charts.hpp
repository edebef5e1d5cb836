// Each chart answers one question, and is nothing if the runs do not have what it shows.
#pragma once

#include "page/contest.hpp"
#include "report/document.hpp"

namespace initbench {

// What does each choice cost, and how slow is it? With the limits, and the winner marked.
std::optional<Picture> cost_chart(const Contest& contest);
// How do the choices differ in builds, latency, memory and connections?
std::optional<Picture> strategies_chart(const Contest& contest);
// Where does a worker's memory go, and a message's time?
std::optional<Picture> memory_chart(const Run& run);
std::optional<Picture> time_chart(const Run& run);
// What happens when? Traffic, latency, backlog, workers, copies and builds.
std::optional<Picture> timeline_chart(const Run& run, const std::string& label);
// How do bundles and builds go with the rate? With the range over seeds, and any observed points.
std::optional<Picture> counts_chart(std::span<const Run> runs);

}  // namespace initbench
