#include "report/result_report.hpp"

#include <algorithm>

#include "report/plan_report.hpp"

namespace initbench {

std::vector<Chapter> chapters_of(std::vector<Result> results, std::span<const std::string> names) {
  std::vector<Chapter> chapters;
  std::vector<Result> others;
  for (std::size_t index = 0; index < results.size(); ++index) {
    Result& result = results[index];
    if (!result.plan) {
      others.push_back(std::move(result));
      continue;
    }
    const std::string file = std::filesystem::path(names[index]).filename().string();
    const bool named = !result.runs.empty() && !result.runs.front().name.empty();
    std::string title = named ? fmt::format("{} ({})", result.runs.front().name, file) : file;
    if (std::ranges::count(chapters, title, &Chapter::title) > 0) title = names[index];
    chapters.push_back({std::move(title), std::move(result)});
  }
  if (!others.empty()) chapters.push_back({"The other runs", joined(std::move(others))});
  if (chapters.size() == 1) chapters.front().title.clear();
  return chapters;
}

Document result_document(const Result& result, const Metrics& metrics) {
  Document document = result.plan ? plan_document(result) : Document();
  if (result.plan && metrics.empty()) return document;
  if (result.plan) document.emplace_back(Heading{"Every row"});
  append(document, run_tables(result.runs, metrics));
  if (result.partial)
    document.emplace_back(Paragraph{"This result is partial: the work was interrupted.", Tone::bad});
  if (!result.plan) append(document, run_notes(result.runs));
  return document;
}

Document chapters_document(std::span<const Chapter> chapters, const Metrics& metrics) {
  Document document;
  for (const auto& [title, result] : chapters) {
    if (!title.empty()) document.emplace_back(Heading{title, 1});
    append(document, result_document(result, metrics));
  }
  return document;
}

}  // namespace initbench
