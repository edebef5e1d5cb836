// One page that a colleague can decide from.
#pragma once

#include "report/result_report.hpp"

namespace initbench {

std::string review_page(std::span<const Chapter> chapters, const Metrics& metrics);

}  // namespace initbench
