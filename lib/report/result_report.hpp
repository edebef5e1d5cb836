// Results of any kind, for a terminal or Markdown.
#pragma once

#include "report/run_tables.hpp"

namespace initbench {

// One of the things that a report covers.
struct Chapter {
  std::string title;  // empty if it is the only one
  Result result;
};

// Each plan by itself, then all other runs together. `names` are of the results' files.
std::vector<Chapter> chapters_of(std::vector<Result> results, std::span<const std::string> names);

Document result_document(const Result& result, const Metrics& metrics);
Document chapters_document(std::span<const Chapter> chapters, const Metrics& metrics);

}  // namespace initbench
