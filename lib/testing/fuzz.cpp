// libFuzzer's entry. INITBENCH_FUZZ_TARGET names the parser. Any input may be rejected; none may do worse.
#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>

#include "logs/log_counter.hpp"
#include "logs/request_counter.hpp"
#include "page/review.hpp"
#include "report/comparison.hpp"
#include "report/plan_report.hpp"
#include "results/limits.hpp"
#include "results/result_file.hpp"
#include "scenario/sweep.hpp"
#include "sim/invariant.hpp"
#include "study/job.hpp"

namespace initbench {
namespace {

void units(std::string_view text) {
  const auto unit = static_cast<Unit>(text.empty() ? 0 : static_cast<unsigned char>(text[0]) % 7);
  const double value = parse_quantity(text.substr(text.empty() ? 0 : 1), unit);
  invariant(std::isfinite(value) && !format_quantity(value, unit).empty(), "a quantity is not finite");
}

// Short of anything that would open a file.
void prepare(const Request& request) {
  double runs = 1;
  for (const Sweep& sweep : request.sweeps) runs *= static_cast<double>(sweep.values.size());
  if (runs > 100) return;
  TrafficSource source;
  for (const Scenario& scenario : request.expand()) {
    if (!scenario.has("trace") && is_profile_name(scenario.text("profile"))) prepare_job(scenario, source);
  }
}

void settings(std::string_view text) {
  Request request;
  for (const std::string_view line : lines_of(text)) {
    if (line.starts_with('*')) {
      request.add_sweep(line.substr(1));
    } else {
      request.add_setting(line);
    }
  }
  prepare(request);
}

void limits(std::string_view text) { parse_limit(text, text.size() % 2 == 0); }

void scenarios(std::string_view text) { prepare(request_from_json(parse_json(text), "")); }

void results(std::string_view text) {
  const Result result = result_from_json(parse_json(text), "");
  const std::string saved = result_to_text(result);
  try {
    result_from_json(parse_json(saved), "");
  } catch (const InputError& error) {
    throw std::logic_error(std::string("a saved result does not open: ") + error.what());
  }
  to_terminal(run_tables(result.runs), true);
  to_markdown(run_notes(result.runs));
  if (result.plan) to_markdown(plan_document(result));
  to_csv(run_sheet(result.runs));
  const Pairing pairing = pair_runs(result.runs, result.runs);
  to_terminal(comparison_output(pairing, {}).document(), false);
  review_page(std::array{Chapter{"", result}}, {});
}

void traffic(std::string_view text) {
  TraceOptions options;
  if (text.size() % 11 < 4) options.kind = static_cast<TraceKind>(text.size() % 11);
  if (text.size() % 7 == 0) options.series = "all";
  if (text.size() % 13 == 0) options.marker = "o";
  Input input("fuzz", text);
  const Traffic replayed =
      Traffic::replayed(std::make_shared<const Trace>(read_trace(input, options)), {}, text.size() % 8 < 4);
  if (replayed.messages() > 1e12) return;
  std::array<Nanos, 512> times{};
  const auto filled = std::span(times).first(replayed.open(1)->fill(times, {}));
  invariant(std::is_sorted(filled.begin(), filled.end()) && times[0] >= 0, "arrivals are out of order");
}

void logs(std::string_view text) {
  Input input("fuzz", text);
  const auto count = [&](auto counter) {
    counter.read(input);
    result_to_text({.runs = {counter.observation().to_run({})}});
  };
  if (text.starts_with("time")) {
    count(RequestCounter({"", "cold", "instance"}, {}));
  } else {
    count(LogCounter({}));
  }
}

}  // namespace
}  // namespace initbench

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace initbench;
  static const std::map<std::string, void (*)(std::string_view)> targets{
      {"units", units},     {"settings", settings}, {"limits", limits}, {"scenarios", scenarios},
      {"results", results}, {"traffic", traffic},   {"logs", logs}};
  static const char* const name = std::getenv("INITBENCH_FUZZ_TARGET");
  static const auto target = targets.at(name != nullptr ? name : "");
  try {
    target({reinterpret_cast<const char*>(data), size});
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
