#include "app/console.hpp"
#include "app/files.hpp"
#include "app/options.hpp"
#include "app/progress_watch.hpp"
#include "io/output.hpp"
#include "report/trace_events.hpp"
#include "results/result_file.hpp"
#include "results/shards.hpp"
#include "study/run_jobs.hpp"

namespace initbench {
namespace {

struct Workload {
  std::vector<Scenario> scenarios;
  std::vector<std::string> origins;        // for each scenario, its file
  std::vector<std::vector<Limit>> limits;  // and what it must meet
};

Workload expand_requests(const Arguments& arguments) {
  const Request flags = request_of(arguments);
  std::vector<Request> requests;
  for (const std::string& path : arguments.all("SCENARIO")) requests.push_back(read_scenario_file(path));
  if (requests.empty()) requests.emplace_back();
  Workload work;
  for (Request& request : requests) {
    request.overlay(flags);
    for (Scenario& scenario : within(request.origin, [&] { return request.expand(); }))
      work.scenarios.push_back(std::move(scenario));
    work.origins.resize(work.scenarios.size(), request.origin);
    work.limits.resize(work.scenarios.size(), limits_of(request, arguments));
    if (work.scenarios.size() > max_runs)
      reject("the files have more than the limit of {} runs; run fewer at once", max_runs);
  }
  return work;
}

void check_outputs(const Arguments& arguments, const Workload& work) {
  std::vector<std::string> inputs = arguments.all("SCENARIO");
  for (std::size_t run = 0; run < work.scenarios.size(); ++run) {
    within(work.origins[run], [&] { add_input_files(work.scenarios[run], inputs); });
  }
  check_json_output(arguments, inputs);
  check_output_option(arguments, "--events", inputs);
  if (!arguments.has("--events")) return;
  if (work.scenarios.size() > 1 || arguments.has("--shard"))
    reject("--events: it shows one run, so it cannot go with a sweep");
  if (arguments.has("-o") &&
      std::filesystem::weakly_canonical(std::filesystem::absolute(arguments.one("-o"))) ==
          std::filesystem::weakly_canonical(std::filesystem::absolute(arguments.one("--events")))) {
    reject("--events: it names the same file as -o; choose another");
  }
}

std::vector<Job> prepare_jobs(const Workload& work, const Shard& shard) {
  TrafficSource traffic(tell);
  std::vector<Job> jobs;
  jobs.reserve(work.scenarios.size() / shard.count + 1);
  for (std::size_t run = shard.index - 1; run < work.scenarios.size(); run += shard.count) {
    jobs.push_back(within(work.origins[run], [&] { return prepare_job(work.scenarios[run], traffic); }));
    jobs.back().limits = work.limits[run];
    for (const Limit& limit : work.limits[run]) limit.check_step(jobs.back().scenario);
  }
  return jobs;
}

Exit do_run(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const Metrics metrics = metrics_of(arguments);
  const unsigned threads = threads_of(arguments);
  const Workload work = expand_requests(arguments);
  const auto shard = arguments.has("--shard")
                         ? std::optional(shard_of(arguments.one("--shard"), work.scenarios))
                         : std::nullopt;
  check_outputs(arguments, work);
  const std::vector<Job> jobs = prepare_jobs(work, shard.value_or(Shard{}));
  const std::string events =
      arguments.has("--events") ? to_trace_events(record_activity(jobs[0]), jobs[0].scenario) : "";

  double messages = 0;
  for (const Job& job : jobs) messages += job.traffic.messages() * static_cast<double>(job.repeats());
  Result result = run_jobs(jobs, ProgressWatch(threads, messages).execution());
  result.shard = shard;
  if (result.partial)
    tell(fmt::format("interrupted: {} of {} runs are finished", result.runs.size(), jobs.size()));
  // An earlier result is worth more than an empty one.
  if (result.partial && result.runs.empty()) return Exit::interrupted;

  if (arguments.has("--events")) write_file(arguments.one("--events"), events);
  Output output = result_output(result, metrics);
  output.json = [&] {
    return result_to_text(
        result, [&](std::size_t count, const auto& task) { Execution(threads).for_each(count, task); });
  };
  save_and_print(output, arguments);
  if (format == Format::json || format == Format::csv) tell_notes(result);

  bool kept = true;
  std::optional<std::vector<KeyRef>> keys;
  for (const Run& each : result.runs) {
    if (each.passes()) continue;
    if (!keys) keys = distinguishing_keys(result.runs);
    kept = all_held(each.limits, label_of(each, *keys)) && kept;
  }
  return result.partial ? Exit::interrupted : kept ? Exit::done : Exit::limit_broken;
}

}  // namespace

Command run_command() {
  std::vector<Option> options =
      with_key_options({{"SCENARIO", "", "Scenario files. Flags override their values.", true}});
  options.insert(options.end(),
                 {{"--sweep", "KEY=A,B,C",
                   "One run for each value, or for all choices. Several give every combination.", true},
                  limit_option("latency_p99<=2s"),
                  metrics_option(),
                  format_option(),
                  {"-o", "FILE", "Also write the result, as JSON."},
                  {"--events", "FILE",
                   "Write the first seed's bundles and builds in the Trace Event format, for Perfetto."},
                  {"--shard", "K/N", "Run only slice K of N of the sweep; merge joins the slices."},
                  jobs_option()});
  return {"run",
          "Simulate scenarios (the default command)",
          options,
          {"initbench --rate 100 --duration 100",
           "initbench --rate 40 --duration 10m --init-time 20s --message-time 30ms --sweep strategy=all",
           "initbench run scenarios/article.json -o article.json"},
          do_run};
}

}  // namespace initbench
