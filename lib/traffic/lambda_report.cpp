#include "traffic/lambda_report.hpp"

#include "io/error.hpp"
#include "io/text.hpp"

namespace initbench {
namespace {

struct Wording {
  std::string_view marker;
  std::string_view duration;
  std::string_view init;
  std::string_view restore;  // SnapStart's cold start
  std::string_view memory_size;
  std::string_view memory_used;
};

constexpr Wording text_wording{"REPORT RequestId:", "Duration:",    "Init Duration:",
                               "Restore Duration:", "Memory Size:", "Max Memory Used:"};
constexpr Wording json_wording{"platform.report",   "durationMs",   "initDurationMs",
                               "restoreDurationMs", "memorySizeMB", "maxMemoryUsedMB"};

// The number after the first `name`. Lambda writes the plain duration before the billed one.
std::optional<double> field(std::string_view line, std::string_view name) {
  const std::size_t found = line.find(name);
  if (found == std::string_view::npos) return std::nullopt;
  line.remove_prefix(std::min(line.find_first_not_of("\\\":= ", found + name.size()), line.size()));
  const auto number = to_number(line.substr(0, line.find_first_not_of("0123456789.")));
  if (!number || *number > 1e9) reject("Lambda's report has no number after {}", quote(name));
  return number;
}

}  // namespace

std::optional<LambdaReport> read_lambda_report(std::string_view line) {
  const bool is_text = contains(line, text_wording.marker);
  if (!is_text && !(contains(line, json_wording.marker) && contains(line, "metrics"))) return std::nullopt;
  const Wording& words = is_text ? text_wording : json_wording;
  const auto duration = field(line, words.duration);
  if (!duration) reject("Lambda's report is cut short: it has no duration");
  auto init = field(line, words.init);
  if (!init) init = field(line, words.restore);
  return LambdaReport{*duration / 1000, init ? std::optional(*init / 1000) : std::nullopt,
                      field(line, words.memory_size).value_or(0), field(line, words.memory_used).value_or(0)};
}

}  // namespace initbench
