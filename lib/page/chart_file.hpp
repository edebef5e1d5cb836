#pragma once

#include "results/result.hpp"

namespace initbench {

std::vector<std::string> chart_names();

// One of the page's charts, as an SVG file. With no name, the first that the runs give.
std::string chart_file(const Result& result, const std::string& name);

}  // namespace initbench
