#include "plan/plan.hpp"

#include "plan/autoscaling.hpp"
#include "plan/recipe_search.hpp"
#include "plan/rows.hpp"
#include "plan/trust.hpp"
#include "scenario/resolve.hpp"

namespace initbench {
namespace {

void check(const Scenario& given, const Profile& profile) {
  if (!profile.advises) {
    reject("profile: {} describes one job, and cannot advise on another; use {}", given.show("profile"),
           own_job_profile);
  }
  const Scenario resolved = resolve(given, profile);
  bool has_work = false;
  for (const StepName step : resolved.steps()) {
    const KeyRef time = KeyRef("work.message_time").of(step);
    has_work = has_work || resolved.number(time) > 0 ||
               (given.has(time) && resolved.number(KeyRef("work.init_time").of(step)) > 0);
  }
  if (!has_work) {
    reject(
        "work.message_time: a plan needs the work, and any fleet holds for work that takes no time; give "
        "--message-time, and --init-time and --object-size for the object");
  }
}

class Planner {
 public:
  Planner(const PlanRequest& request, TrafficSource& source, const Execution& execution)
      : request_(request),
        profile_(profile_for(request.given)),
        space_(request.given, request.limits),
        requirements_(request.given, request.limits, space_, source),
        execution_(execution),
        search_(requirements_, execution) {}

  Result plan() {
    std::optional<Trial> best;
    PlanRecord waiting;
    execution_.for_each(2, [&](std::size_t task) {
      if (task == 1) return add_waiting_alternative(request_.given, requirements_, execution_, waiting);
      best = best_recipe(search_, space_);
    });
    std::optional<Result> result;
    while (!(result = answer_with(*best))) best = best_recipe(search_, space_);

    PlanRecord& record = *result->plan;
    record.sized_for_cpu = waiting.sized_for_cpu;
    record.if_work_waits = std::move(waiting.if_work_waits);
    record.times_cold_start = requirements_.times_cold_start();
    record.asked = request_.given;
    for (const Limit& limit : request_.limits) record.limits.push_back(limit.text);
    record.fixed_fleet = request_.fixed_fleet;
    record.lists_all = request_.lists_all;
    if (const double interval = best->job.scenario.number("runner.batch_interval");
        interval > 0 && requirements_.judge().limits_latency() && profile_.advice.uses("trigger_ms")) {
      record.notes.push_back(
          fmt::format("Messages are taken every {}, which is not searched. To try another interval, --set "
                      "runner.batch_interval.",
                      format_quantity(interval, Unit::seconds)));
    }
    const bool fleet_is_capped = space_.own_process() || request_.given.has("runner.workers") ||
                                 request_.given.has("runner.max_workers") ||
                                 requirements_.judge().limits_job_ceiling();
    if (best->wants_more() && !fleet_is_capped) {
      record.notes.push_back(
          fmt::format("The search stops at {} vCPUs, or {} times what the load needs if that is more. "
                      "--workers tries a larger fleet.",
                      vcpus_always_tried, most_headroom));
    }
    if (is_confirmed_ && result->runs.front().passes()) recommend(*result);
    return std::move(*result);
  }

 private:
  // Nothing if `best` misses its confirmation. What is said of it is worked out meanwhile, as it seldom does.
  std::optional<Result> answer_with(const Trial& best) {
    const bool may_autoscale = best.holds() && !request_.fixed_fleet && space_.may_autoscale();
    std::vector<Trial> candidates = may_autoscale
                                        ? autoscaling_candidates(best, requirements_, search_.examiner())
                                        : std::vector<Trial>();
    const bool affordable =
        best.holds() && requirements_.judge().of_cost(*best.run, /*only_known=*/true).empty();
    Result result{.runs = {}, .plan = PlanRecord{}};
    AutoscalingVerdict autoscaled;
    Trial confirmed = best;
    std::vector<Run> rivals;
    execution_.for_each(2, [&](std::size_t task) {
      if (task == 0) {
        autoscaled = try_autoscaling(std::move(candidates), best, requirements_, execution_);
        if (affordable && !autoscaled.confirmed)
          requirements_.simulate(confirmed, requirements_.whole_job(best, Purpose::confirm), true,
                                 execution_);
        return;
      }
      rivals = rival_rows(best);
      if (best.holds())
        add_trust(best, request_.given, request_.measurement, requirements_,
                  {execution_, search_.examiner().caution()}, *result.plan);
    });

    if (autoscaled.confirmed) result.runs.push_back(confirmed_row(*autoscaled.confirmed, requirements_));
    if (autoscaled.confirmed || !affordable) {
      result.runs.push_back(first_row(best, requirements_, search_.examiner(), execution_));
    } else if (confirmed.holds()) {
      result.runs.push_back(confirmed_row(confirmed, requirements_));
    } else {
      search_.examiner().reject(best, confirmed.distance());
      return std::nullopt;
    }
    std::ranges::move(rivals, std::back_inserter(result.runs));
    if (!autoscaled.note.empty()) result.plan->notes.push_back(autoscaled.note);
    if (autoscaled.confirmed && result.runs.size() > 2)
      result.plan->notes.emplace_back(
          "The other strategies are priced on fixed fleets, and might autoscale too.");
    is_confirmed_ = autoscaled.confirmed || affordable;
    return result;
  }

  std::vector<Run> rival_rows(const Trial& best) {
    const double bound = best.holds() && !request_.lists_all ? too_dear * best.price : INFINITY;
    std::vector<Trial> rivals = rivals_of(best, search_, space_, bound);
    const auto order = [&](const Trial& trial) {
      return std::tuple(!trial.holds(), trial.distance(),
                        std::round(std::log(trial.price) / std::log(price_tie)), space_.preference(trial));
    };
    std::ranges::stable_sort(rivals, {}, order);
    std::vector<Run> rows(rivals.size());
    execution_.for_each(rows.size(), [&](std::size_t index) {
      rows[index] = rival_row(rivals[index], requirements_, search_.examiner(), execution_.serial());
    });
    return rows;
  }

  void recommend(Result& result) const {
    const Scenario& winner = result.recommended.emplace(result.runs.front()).scenario;
    PlanRecord& record = *result.plan;
    record.instructions = instructions_for(winner, profile_);
    const double span =
        winner.has("rate") ? winner.number("duration") : to_seconds(requirements_.traffic().span());
    record.confirmed_seconds = span - winner.number("warmup");
    const Advice& advice = profile_.advice;
    if (record.instructions.code.empty() && !advice.code.empty())
      record.notes.emplace_back(
          "There is no code to paste: this runner has none for the strategy or the wait that you set.");
    const auto shares_connections = [&](StepName step) {
      return winner.number(KeyRef("work.connections").of(step)) > 0 &&
             is_shared(strategy_of(winner, step).scope);
    };
    if (std::ranges::any_of(winner.steps(), shares_connections))
      record.notes.emplace_back(
          "A shared client is used again after an error, so it must reconnect by itself.");
    if (space_.drops_batches())
      record.notes.emplace_back(
          "This runner's code makes a call for each message, so the plan has no batches.");
    if (!gives_memory_needs(winner) && winner.has("runner.memory_per_vcpu"))
      record.notes.emplace_back(
          "Memory is not checked, as the object has no size (--object-size). A smaller machine may do.");
    if (!advice.unbilled.empty())
      record.notes.push_back(fmt::format("The price leaves out {}.", advice.unbilled));
  }

  const PlanRequest& request_;
  const Profile& profile_;
  PlanSpace space_;
  Requirements requirements_;
  const Execution& execution_;
  FleetSearch search_;
  bool is_confirmed_ = false;
};

}  // namespace

Result plan(PlanRequest request, TrafficSource& source, const Execution& execution) {
  Scenario& given = request.given;
  if (!given.has("profile")) given.set("profile", std::string(own_job_profile));
  check(given, profile_for(given));
  for (const Limit& limit : request.limits) limit.check_step(given);
  return Planner(request, source, execution).plan();
}

}  // namespace initbench
