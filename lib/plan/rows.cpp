#include "plan/rows.hpp"

#include "study/findings.hpp"

namespace initbench {
namespace {

constexpr double quick_messages = 150'000;

void add_shortfalls(Run& row, const Trial& trial, const Judge& judge) {
  row.shortfalls.assign(trial.misses.begin(), trial.misses.end());
  // A job that does not work has no cost to judge.
  for (const Miss& miss :
       trial.misses.empty() ? judge.of_cost(row, /*only_known=*/row.has("estimated")) : std::vector<Miss>())
    row.shortfalls.push_back(miss);
}

Run row_without_run(const Job& job) {
  Run row = ceilings_of(job);
  row.name = job.scenario.text("name");
  row.scenario = job.scenario;
  row.assumed = job.assumed;
  for (Refusal& refusal : refusals_of(job))
    row.findings.push_back({"cannot_launch", std::move(refusal.text)});
  if (const double capacity = job.capacity(); job.traffic.mean_rate() > capacity)
    row.findings.push_back({"cannot_keep_up", cannot_keep_up(capacity)});
  return row;
}

}  // namespace

Run confirmed_row(const Trial& trial, const Requirements& requirements) {
  Run row = *trial.run;
  for (const Limit& limit : requirements.judge().limits()) row.limits.push_back(limit.check(row));
  add_shortfalls(row, trial, requirements.judge());
  return row;
}

Run first_row(const Trial& trial, const Requirements& requirements, const Examiner& examiner,
              const Execution& execution) {
  const Judge& judge = requirements.judge();
  Run row = rival_row(trial, requirements, examiner, execution);
  if (row.shortfalls.empty() || row.failure() != nullptr) return row;
  const Run estimated = examiner.estimate_to_the_end(trial);
  for (const std::vector<Miss>& misses :
       {judge.of_estimate(trial.job, estimated), judge.of_cost(estimated, /*only_known=*/true)}) {
    for (const Miss& miss : misses) {
      if (std::ranges::count(row.shortfalls, miss.limit, &Shortfall::limit) == 0)
        row.shortfalls.push_back(miss);
    }
  }
  return row;
}

Run rival_row(Trial trial, const Requirements& requirements, const Examiner& examiner,
              const Execution& execution) {
  const Judge& judge = requirements.judge();
  const Job whole = requirements.whole_job(trial, Purpose::search);
  const bool was_tried = trial.run || !trial.misses.empty();
  if (!was_tried || !judge.before_run(trial.job).empty()) {
    Run row = row_without_run(whole);
    row.shortfalls.assign(trial.misses.begin(), trial.misses.end());
    if (!was_tried)
      row.findings.push_back({"too_dear", "was not tried: it costs at least twice as much as the plan"});
    return row;
  }
  if (whole.traffic.messages() <= quick_messages || judge.needs_whole_run(whole)) {
    const std::vector<Miss> estimated = trial.misses;
    requirements.simulate(trial, whole, false, execution);
    // One seed that holds does not undo a miss on others.
    if (trial.misses.empty()) trial.misses = estimated;
    if (trial.run) return confirmed_row(trial, requirements);
  }
  Run row = row_without_run(whole);
  if (!trial.holds() && !whole.outgrows_backlog()) {
    trial.run = examiner.estimate_to_the_end(trial);
    if (std::vector<Miss> misses = judge.of_estimate(trial.job, *trial.run); !misses.empty())
      trial.misses = std::move(misses);
  }
  for (const Metric& metric : all_metrics) {
    if (trial.run && metric.needs_working_job()) row.slot(metric) = trial.run->figure(metric);
  }
  row.findings.push_back({"estimated", "its figures are estimated from stretches of the traffic"});
  add_shortfalls(row, trial, judge);
  return row;
}

}  // namespace initbench
