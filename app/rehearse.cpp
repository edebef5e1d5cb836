#include "live/rehearse.hpp"

#include "app/console.hpp"
#include "app/files.hpp"
#include "app/live_options.hpp"
#include "app/options.hpp"
#include "app/progress_watch.hpp"
#include "live/worker_share.hpp"
#include "report/live_report.hpp"

namespace initbench {
namespace {

Request winner_of(const Result& plan) {
  if (!plan.plan) reject("it is a result, and not a plan; give a plan or a scenario");
  if (plan.winner() == nullptr) reject("nothing fits in this plan, so there is nothing to rehearse");
  Request request;
  request.given = plan.winner()->scenario;
  // An autoscaled fleet is rehearsed as it is at its busiest.
  request.given.set("runner.workers",
                    request.given.number("runner.max_workers", request.given.number("runner.workers")));
  for (const KeyRef key : {KeyRef("runner.min_workers"), KeyRef("runner.max_workers")})
    request.given.set(key, Null{});
  for (const LimitCheck& check : plan.winner()->limits) request.limits.push_back(check.limit);
  return request;
}

// The job's own limits on its counts and costs are about the whole fleet, so they are left out.
std::vector<Limit> gate_of(const Request& request, const Arguments& arguments,
                           std::vector<std::string>& notes) {
  std::vector<Limit> limits;
  for (Limit& limit : limits_of(request, {})) {
    if (speaks_for_whole_job(limit.metric)) {
      limits.push_back(std::move(limit));
    } else {
      notes.push_back(fmt::format("{} was not rehearsed: one worker's share does not tell it.", limit.text));
    }
  }
  for (Limit& limit : limits_of(arguments)) {
    if (!is_rehearsed(limit.metric))
      reject("--limit {}: a rehearsal does not measure {}", quote(limit.text), limit.metric.name());
    limit.check_step(request.given);
    limits.push_back(std::move(limit));
  }
  return limits;
}

Exit do_rehearse(const Arguments& arguments) {
  const Format format = format_of(arguments);
  bool is_plan = false;
  Request request = read_scenario_or_result(arguments.one("PLAN"), [&](const Result& result) {
    is_plan = true;
    return winner_of(result);
  });
  Request flags = request_of(arguments);
  const auto seconds =
      flags.given.has("duration") ? std::optional(flags.given.number("duration")) : std::nullopt;
  flags.given.forget("duration");
  request.overlay(flags);
  if (!request.sweeps.empty())
    reject("a rehearsal is of one job; give {} one value", request.sweeps[0].key.name());
  if (request.given.has("rate") && !request.given.has("duration"))
    request.given.set("duration", seconds.value_or(request.given.number("warmup") + usual_rehearsal_seconds));
  std::vector<std::string> inputs{arguments.one("PLAN")};
  add_input_files(request.given, inputs);
  check_json_output(arguments, inputs);

  TrafficSource traffic(tell);
  Job job = prepare_job(request.given, traffic);
  std::vector<std::string> notes;
  job.limits = gate_of(request, arguments, notes);
  const Execution execution = stopping_in_order();
  const Rehearsal rehearsal =
      rehearse(job, seconds, traffic, Workspace(live_options_of(arguments), execution));
  notes.insert(notes.end(), rehearsal.notes.begin(), rehearsal.notes.end());

  const Run& measured = rehearsal.result.runs.at(0);
  Output output = result_output(rehearsal.result, {});
  output.document = [&] { return rehearsal_document(measured, rehearsal.result.runs.at(1), notes); };
  save_and_print(std::move(output), arguments);
  if (format == Format::json || format == Format::csv) {
    for (const std::string& note : notes) tell(note);
    all_held(measured.limits, "the rehearsal");
  }
  // Every plan requires that the job works.
  const bool is_gate = is_plan || !request.limits.empty() || !job.limits.empty();
  return is_gate && !measured.passes() ? Exit::limit_broken : Exit::done;
}

}  // namespace

Command rehearse_command() {
  std::vector<Option> options = with_live_options(with_key_options(
      {{.name = "PLAN",
        .value_name = "",
        .help = "A plan, or a scenario, whose work has code.",
        .required = true},
       {"--duration", "TIME", "How long to run, warm-up and all; by default, the warm-up and a minute."}},
      "--rate --arrivals --trace --strategy --copies --workers --threads --vcpus --warmup --seed"));
  options.insert(options.end(),
                 {limit_option("latency_p99<=2s"),
                  {"-o", "FILE", "Also write the measured run and its simulated twin, as JSON."}});
  return {"rehearse",  "Run a plan with your real objects on Beam's harness, beside its prediction",
          options,     {"initbench rehearse plan.json --duration 60 -o rehearsal.json"},
          do_rehearse, /*examples_stand_alone=*/false};
}

}  // namespace initbench
