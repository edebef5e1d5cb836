#include "report/plan_report.hpp"

#include <algorithm>
#include <utility>

#include "report/run_tables.hpp"
#include "report/wording.hpp"

namespace initbench {
namespace {

// Rivals within this of the winner's price are folded into one line.
constexpr double same_price = 0.025;
constexpr std::size_t most_rows = 4;

std::string why_not(const Run& run) {
  // The worst shortfall may be a latency, which must not pass for that of a job that works.
  if (const Finding* failure = run.failure()) return failure->text;
  if (!run.shortfalls.empty()) return run.shortfalls.front().text;
  return run.has("too_dear") ? far_dearer : verdict_cell(run).text;
}

// Without prices, the fewest vCPUs win.
double price_of(const Run& run) {
  const MetricRef metric = price_metric(run.scenario);
  return run.figure(metric) ? run.mean(metric)
                            : run.scenario.number("runner.workers") * run.scenario.number("runner.vcpus");
}

Table table_of(std::span<const Run* const> runs, const Run* winner) {
  const Scenario& first = runs.front()->scenario;
  const bool is_batch = first.is_batch();
  const Metrics metrics{price_metric(first), is_batch ? MetricRef("makespan") : MetricRef("latency_p99"),
                        "max_worker_memory", "max_connections"};
  Table table{{"strategy", is_batch ? "cost" : "monthly", is_batch ? "work" : "p99", "memory", "connections",
               "on", "verdict"}};
  for (const Run* run : runs) {
    Row& row = table.rows.emplace_back(Row{row_name(*runs.front(), *run)});
    for (const MetricRef metric : metrics)
      row.push_back(run->shows(metric) && run->mean(metric) > 0 ? mean_cell(*run, metric) : Cell());
    row.emplace_back(fleet_in_brief(run->scenario));
    row.push_back(run == winner   ? Cell("recommended", Tone::good)
                  : run->passes() ? Cell(run->has("estimated") ? verdict_cell(*run).text : "holds")
                                  : Cell(why_not(*run), Tone::bad));
  }
  table.drop_empty_columns();
  return table;
}

std::string requirements_in_words(const Run& winner) {
  std::vector<std::string> needs{"fits its machines"};
  if (!winner.scenario.is_batch())
    needs.emplace_back(fmt::format("keeps up at {} load or less", format_quantity(max_load, Unit::share)));
  std::vector<std::string> limits;
  limits.reserve(winner.limits.size());
  for (const LimitCheck& check : winner.limits) limits.push_back(limit_in_words(check.limit));
  if (!limits.empty()) needs.push_back("has " + listed(limits));
  return listed(needs);
}

std::string start_in_words(const Run& winner) {
  const auto seconds = [](double value) { return format_quantity(value, Unit::seconds); };
  if (const double start = winner.scenario.number("runner.paid_start"); winner.scenario.is_batch()) {
    return fmt::format(" It is done in {}{}.", seconds(start + winner.mean("makespan")),
                       start > 0 ? fmt::format(", of which {} is the workers' start", seconds(start)) : "");
  }
  const auto& delay = winner.figure("startup_latency");
  if (!delay) return "";
  const bool builds_ahead =
      winner.scenario.flag("runner.eager") || winner.scenario.number("runner.provisioned") > 0;
  return fmt::format(" {}, the first messages wait up to {}.",
                     builds_ahead ? "Once it has started up" : "After a launch", seconds(delay->most()));
}

// A percentile hides the few messages that meet a later build.
std::string slowest_in_words(const Run& winner) {
  constexpr double far_slower = 5;
  const auto& slowest = winner.figure("latency_max");
  if (winner.scenario.is_batch() || !slowest || slowest->most() < far_slower * winner.mean("latency_p99"))
    return "";
  return fmt::format(" {} few messages take up to {}.", winner.figure("startup_latency") ? "Later, a" : "A",
                     format_quantity(slowest->most(), Unit::seconds));
}

std::string batches_in_words(const Run& winner) {
  std::string text;
  const std::vector<StepName> steps = winner.scenario.steps();
  for (const StepName step : steps) {
    const auto& size = winner.figure(MetricRef("mean_batch_size").of(step));
    if (size && winner.scenario.number(KeyRef("work.batch_size").of(step)) > 1)
      text += fmt::format(" The mean batch{} is {:.1f}.", steps.size() > 1 ? " of " + *step : "", size->mean);
  }
  return text;
}

// Those that are left out of the table, by why.
class Folded {
 public:
  void add(const std::string& reason, std::string name) {
    auto group = std::ranges::find(groups_, reason, &Group::first);
    if (group == groups_.end()) group = groups_.insert(group, {reason, {}});
    group->second.push_back(std::move(name));
  }

  Document lines() const {
    Document document;
    for (const auto& [reason, names] : groups_)
      document.emplace_back(Paragraph{fmt::format("{}: {}.", join(names), reason)});
    return document;
  }

 private:
  using Group = std::pair<std::string, std::vector<std::string>>;

  std::vector<Group> groups_;
};

}  // namespace

Document plan_advice(const Result& plan) {
  const Run* winner = plan.winner();
  if (winner == nullptr) {
    Document document{Heading{"Nothing fits"}};
    if (plan.runs.empty()) return document;
    const Run& nearest = plan.runs.front();
    document.emplace_back(
        Paragraph{fmt::format("The nearest miss is {}, on {}.", strategies_in_brief(nearest.scenario),
                              fleet_in_words(nearest.scenario))});
    for (const char* lead = "The limit that binds is"; const auto& [limit, text] : nearest.shortfalls)
      document.emplace_back(
          Paragraph{fmt::format("{} {}: {}.", std::exchange(lead, "So does"), limit, text), Tone::bad});
    if (nearest.shortfalls.empty())
      document.emplace_back(Paragraph{capitalised(why_not(nearest)) + ".", Tone::bad});
    return document;
  }
  const Scenario& job = winner->scenario;
  Document document{Heading{"What to do"}};
  for (const StepName step : job.steps())
    document.emplace_back(
        Paragraph{fmt::format("Build {} {}.", step != nullptr ? "the object of " + *step : "the object",
                              step_in_words(job, step)),
                  Tone::good});
  const std::string price = price_in_words(*winner);
  document.emplace_back(
      Paragraph{fmt::format("Run it on {}{}.", fleet_in_words(job), price.empty() ? "" : ": about " + price),
                Tone::good});
  const auto& [language, options, code] = plan.plan->instructions;
  if (!options.empty()) document.emplace_back(Code{options, "sh"});
  if (!code.empty()) document.emplace_back(Code{code, language});
  for (const Finding& finding : winner->findings)
    document.emplace_back(Paragraph{fmt::format("Warning: {}.", finding.text), Tone::bad});
  return document;
}

Document plan_reasons(const Result& plan) {
  if (plan.runs.empty()) return {};
  const Run& first = plan.runs.front();
  const bool has_winner = plan.winner() != nullptr;
  std::vector<const Run*> shown{&first};
  Folded folded;
  for (const Run& rival : std::span(plan.runs).subspan(1)) {
    const double ratio = price_of(rival) / price_of(first);
    const bool ties = has_winner && rival.passes() && std::abs(ratio - 1) < same_price;
    // Beside a plan that autoscales, the fixed fleets tie with each other.
    const bool ties_with_shown = rival.passes() && shown.size() == 2 && is_fixed_twin(first, *shown[1]) &&
                                 std::abs(price_of(rival) / price_of(*shown[1]) - 1) < same_price;
    if (plan.plan->lists_all || is_fixed_twin(first, rival) ||
        (rival.passes() && !ties && !ties_with_shown && ratio < too_dear && shown.size() < most_rows)) {
      shown.push_back(&rival);
    } else if (ties || ties_with_shown) {
      // Its code may not be safe on the machines of the set-up that it ties with.
      const std::string fleet = fleet_in_brief(rival.scenario);
      const bool is_alike = fleet == fleet_in_brief((ties ? first : *shown[1]).scenario);
      folded.add(fmt::format("about the same price{}{}", ties ? "" : " as the fixed fleet",
                             is_alike ? "" : ", but on " + fleet),
                 change_from(first, rival));
    } else if (!has_winner && rival.shows("latency_p99")) {
      // It may come nearer than the nearest miss, at a far higher price.
      folded.add(fmt::format("{}, on {}", why_not(rival), fleet_in_brief(rival.scenario)),
                 change_from(first, rival));
    } else {
      folded.add(!rival.passes()    ? why_not(rival)
                 : ratio < too_dear ? "dearer still"
                                    : far_dearer,
                 change_from(first, rival));
    }
  }
  Document document{Heading{has_winner ? "Why" : "What was tried"}};
  if (has_winner)
    document.emplace_back(
        Paragraph{fmt::format("It is the cheapest set-up that {}.{}{}{}", requirements_in_words(first),
                              start_in_words(first), slowest_in_words(first), batches_in_words(first))});
  document.emplace_back(table_of(shown, has_winner ? &first : nullptr));
  append(document, folded.lines());
  return document;
}

Document plan_document(const Result& plan) {
  Document document = plan_advice(plan);
  append(document, plan_reasons(plan));
  append(document, plan_trust(plan));
  return document;
}

}  // namespace initbench
