#include <algorithm>

#include "report/plan_report.hpp"
#include "report/wording.hpp"
#include "study/job.hpp"

namespace initbench {
namespace {

std::string in_words(const Alternative& other) {
  return fmt::format("{} on {}{}", strategies_in_brief(other.scenario), fleet_in_brief(other.scenario),
                     other.monthly_cost ? fmt::format(", about {} a month",
                                                      format_quantity(*other.monthly_cost, Unit::dollars))
                                        : "");
}

Paragraph confirmation(const Scenario& job, std::optional<double> seconds) {
  if (!seconds) return {"This plan was saved in format 1, which does not keep how far to trust it."};
  const std::string lead =
      fmt::format("Confirmed on {} that the search did not use", counted(job.number("repeat"), "seed"));
  if (job.is_batch())
    return {fmt::format("{}: a simulated batch of {} messages.", lead, job.show("messages"))};
  const char* traffic = job.has("trace") ? "replayed" : job.text("arrivals") == "poisson" ? "random" : "even";
  return {fmt::format("{}: {} of simulated {} traffic after a warm-up of {}.", lead,
                      format_quantity(*seconds, Unit::seconds), traffic, job.show("warmup"))};
}

Document sensitivity_lines(std::span<const Sensitivity> sensitivities) {
  std::vector<KeyRef> steady;
  for (const Sensitivity& each : sensitivities) {
    if (steady.empty() || steady.back() != each.key) steady.push_back(each.key);
  }
  Document document;
  for (const Sensitivity& each : sensitivities) {
    const std::string lead =
        fmt::format("With the assumed {} {}", key_in_words(each.key), each.factor < 1 ? "halved" : "doubled");
    if (!each.miss.empty())
      document.emplace_back(Paragraph{fmt::format("{} it fails: {}.", lead, each.miss), Tone::bad});
    if (each.cheaper)
      document.emplace_back(Paragraph{fmt::format("{}, this should do: {}.", lead, in_words(*each.cheaper))});
    if (!each.miss.empty() || each.cheaper) std::erase(steady, each.key);
  }
  if (steady.empty()) return document;
  std::vector<std::string> names;
  std::ranges::transform(steady, std::back_inserter(names), key_in_words);
  document.insert(document.begin(),
                  Paragraph{fmt::format("It holds with any of these assumed values halved or doubled: {}.",
                                        join(names))});
  return document;
}

Document range_lines(const RangeCheck& check) {
  const std::string lead = fmt::format("The work was measured on {}.", check.processor);
  Document document;
  if (check.miss.empty()) {
    document.emplace_back(Paragraph{lead + " The plan holds across the measured ranges."});
  } else {
    document.emplace_back(Paragraph{
        fmt::format("{} The plan does not hold across the measured ranges. At their costly ends: {}. {}.",
                    lead, check.miss,
                    check.safer ? "This should hold: " + in_words(*check.safer) : "Nothing would fit"),
        Tone::bad});
  }
  if (check.cheaper)
    document.emplace_back(
        Paragraph{fmt::format("At their cheap ends, this should do: {}.", in_words(*check.cheaper))});
  return document;
}

Document caveats(const PlanRecord& record, const Scenario& job) {
  Document document;
  if (record.times_cold_start) {
    document.emplace_back(Paragraph{
        "Most of the traffic comes before the job could warm up, so the latencies include the cold start. "
        "--warmup leaves it out."});
  }
  if (record.sized_for_cpu) {
    const std::string lead =
        "This is sized for CPU-bound work. If it only waits, as on a database (--cpu-fraction 0)";
    document.emplace_back(Paragraph{
        record.if_work_waits ? fmt::format("{}, this should do: {}.", lead, in_words(*record.if_work_waits))
                             : lead + ", still nothing fits."});
  }
  for (const std::string& note : record.notes) document.emplace_back(Paragraph{note});
  const bool priced = prices_of(job).any();
  document.emplace_back(Paragraph{fmt::format("Simulated with profile {}{}.", job.show("profile"),
                                              priced ? "; its prices are assumed unless you set them"
                                                     : ", which has no prices: the fewest vCPUs win"),
                                  Tone::quiet});
  return document;
}

}  // namespace

Document plan_trust(const Result& plan) {
  if (plan.runs.empty()) return {};
  Document document{Heading{"How far to trust it"}};
  if (const Run* winner = plan.winner()) {
    document.emplace_back(confirmation(winner->scenario, plan.plan->confirmed_seconds));
    if (const auto& check = plan.plan->across_ranges) append(document, range_lines(*check));
    append(document, sensitivity_lines(plan.plan->sensitivities));
  }
  append(document, caveats(*plan.plan, plan.runs.front().scenario));
  return document;
}

}  // namespace initbench
