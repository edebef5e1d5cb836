#include "plan/plan.hpp"

#include "app/console.hpp"
#include "app/files.hpp"
#include "app/options.hpp"
#include "app/progress_watch.hpp"

namespace initbench {
namespace {

// The work and the rate that `import` saw. The strategy and the fleet are for the plan to find.
Request work_of(const Result& result) {
  if (result.runs.size() != 1 || result.runs[0].source != Source::measured)
    reject("a plan takes a scenario or the result of `initbench import`, and this is another result");
  const Scenario& seen = result.runs[0].scenario;
  Request request;
  if (seen.lists_steps()) request.given.list_steps(seen.steps());
  for (const KeyRef key : seen.keys()) {
    if (is_work_key(*key) || is_one_of(key.name(), "profile rate arrivals"))
      request.given.set(key, seen.value(key));
  }
  request.given.set("name", result.runs[0].name);
  tell(fmt::format("the work is from {}", result.runs[0].credit));
  return request;
}

Exit do_plan(const Arguments& arguments) {
  const Format format = format_of(arguments);
  Request request =
      arguments.has("SCENARIO") ? read_scenario_or_result(arguments.one("SCENARIO"), work_of) : Request{};
  const std::vector<Limit> limits = limits_of(request, arguments);
  request.overlay(request_of(arguments));
  // A plan makes its own sweep of strategies.
  std::erase_if(request.sweeps, [](const Sweep& sweep) { return sweep.key == KeyRef("strategy"); });
  if (!request.sweeps.empty())
    reject("{}: a plan is for one job; give {} one value", request.origin, request.sweeps[0].key.name());
  std::vector<std::string> inputs = arguments.all("SCENARIO");
  add_input_files(request.given, inputs);
  check_json_output(arguments, inputs);

  TrafficSource traffic(tell);
  const Result answer = plan({request.given, limits, request.measurement.value_or(Measurement{}),
                              arguments.has("--fixed"), arguments.has("--all")},
                             traffic, ProgressWatch(threads_of(arguments), 0).execution());
  save_and_print(result_output(answer, {}), arguments);
  if (answer.winner() != nullptr) return Exit::done;
  const Run& nearest = answer.runs.front();
  if (format != Format::table && !nearest.shortfalls.empty()) {
    tell(fmt::format("no plan fits: the limit that binds is {}, and the nearest miss is {}: {}",
                     nearest.shortfalls.front().limit, strategies_of(nearest.scenario),
                     nearest.shortfalls.front().text));
  }
  return Exit::limit_broken;
}

}  // namespace

Command plan_command() {
  std::vector<Option> options = with_key_options(
      {{"SCENARIO", "", "A scenario file, or a result of import. Whatever it or a flag sets stays as set."}});
  options.insert(options.end(),
                 {limit_option("latency_p99<=2s"),
                  {"--fixed", "", "Recommend a fixed fleet, even where autoscaling costs less."},
                  {"--all", "", "Search and list every strategy, however dear."},
                  format_option(),
                  {"-o", "FILE", "Also write the result, as JSON."},
                  jobs_option()});
  return {"plan",
          "Recommend the cheapest strategy, machine and fleet that hold",
          options,
          {"initbench plan --rate 200 --init-time 20s --message-time 30ms --object-size 3GB",
           "initbench plan --rate 500 --message-time 20ms --cpu-fraction 0.05 --connections 1 --limit "
           "'max_connections<=50'"},
          do_plan};
}

}  // namespace initbench
