// Every command, on a job with steps.
#include <nlohmann/json.hpp>

#include "page/sections.hpp"
#include "testing/support.hpp"

namespace initbench {
namespace {

constexpr const char* pipeline =
    R"({"rate": 40, "duration": 60, "arrivals": "poisson", "repeat": 3, "steps": [
  {"name": "embed", "strategy": "run_inference", "init_time": "2s", "object_size": "1GB", "message_time": "20ms",
   "batch_size": 8, "batch_time": "40ms", "native_fraction": 1},
  {"name": "write", "strategy": "pool", "copies": 4, "connections": 1, "message_time": "5ms", "cpu_fraction": 0.05}]})";

TEST_CASE("a step's keys and metrics can be set, swept, limited, compared and reported") {
  const Sandbox sandbox;
  sandbox.write("job.json", pipeline);
  const Finished swept = sandbox.shell(
      "initbench job.json --set steps.embed.batch_wait=100ms --sweep steps.write.copies=1,3 -o swept.json "
      "--limit 'steps.write.max_copies>=2'");
  CHECK(swept.code == 0);
  CHECK_THAT(swept.out, says("steps.write.copies") && says("embed  run_inference"));
  const Json step = parse_json(sandbox.read("swept.json"))["runs"][1]["steps"][0];
  CHECK(step["name"] == "embed");
  CHECK(step["metrics"]["mean_batch_size"]["mean"] > 2);
  CHECK(sandbox.shell("initbench job.json --limit 'steps.write.max_connections<=7'").code == 1);
  sandbox.output_of(
      "initbench job.json -o base.json; initbench job.json --set steps.write.copies=5 -o new.json");
  const Finished compared =
      sandbox.shell("initbench compare base.json new.json --limit 'steps.write.max_connections<=+0%'");
  CHECK(compared.code == 1);
  CHECK_THAT(compared.out, says("steps.write.copies 4 -> 5") && says("steps.embed.calls"));
  CHECK_THAT(sandbox.output_of("initbench report swept.json --format csv"), says("steps.embed.calls_most"));
  CHECK_THAT(sandbox.output_of("initbench report swept.json -o page.html; cat page.html"),
             says("gathered for up to 100 ms"));
  CHECK(sandbox.output_of("initbench report swept.json --format json") == sandbox.read("swept.json"));
}

TEST_CASE("a run with steps gives its numbers again, from its scenario or its command") {
  const Sandbox sandbox;
  sandbox.write("job.json", pipeline);
  const Run run = sandbox.result_of("initbench job.json --machine n1-highmem-4").runs.at(0);
  sandbox.write("again.json", to_text(scenario_to_json(run.scenario)));
  for (const std::string& command : {std::string("initbench again.json"), command_for(run)})
    CHECK(sandbox.result_of(command).runs.at(0).scenario == run.scenario);
}

TEST_CASE("a mistake about steps is named") {
  const Sandbox sandbox;
  sandbox.write("job.json", pipeline);
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"job.json --set steps.embd.copies=2", "did you mean embed?"},
           {"job.json --set steps.embed.batchsize=2", "did you mean batch_size?"},
           {"job.json --sweep strategy=all", "steps.embed.strategy"},
           {"job.json --init-time 3", "say which"},
           {"job.json --limit 'steps.writ.inits<=1'", "did you mean write?"},
           {"job.json --limit 'steps.write.latency_p99<=1'", "only the whole job"},
           {"--rate 1 --duration 1 --set steps.a.copies=2", "no list of steps"},
           {R"(--rate 1 --duration 1 --set 'steps=[{"name":"a"},{"name":"a"}]')", "two steps"},
           {"--rate 1 --duration 1 --gpus 1 --gpu-fraction 0.5 --cpu-fraction 0.6", "more than the whole"}}) {
    const Finished finished = sandbox.shell("initbench " + arguments);
    CHECK(finished.code == 2);
    CHECK_THAT(finished.err, says(cause));
  }
}

TEST_CASE("events show each step, build and batch") {
  const Sandbox sandbox;
  sandbox.write("job.json", pipeline);
  const Run run =
      sandbox.result_of("initbench job.json --repeat 1 --set steps.write.batch_wait=1 --events events.json")
          .runs.at(0);
  const Json events = parse_json(sandbox.read("events.json"))["traceEvents"];
  const auto count = [&](const char* name) {
    return static_cast<double>(std::count_if(events.begin(), events.end(),
                                             [&](const Json& event) { return event["name"] == name; }));
  };
  CHECK(count("embed") == run.mean("bundles"));
  CHECK(count("write") == run.mean(parse_metric("steps.write.calls")));
  CHECK(count("batch") == count("write"));
  CHECK(count("init") == run.mean("inits"));
}

TEST_CASE("fit finds a key of a step") {
  const Sandbox sandbox;
  sandbox.write("job.json", pipeline);
  sandbox.output_of(
      "initbench job.json --set steps.embed.batch_wait=150ms -o truth.json; "
      "initbench fit truth.json --free steps.embed.batch_wait=10ms:2s -o mine.json");
  CHECK(sandbox.result_of("initbench job.json --profile mine.json")
            .runs.at(0)
            .scenario.number(parse_key("steps.embed.batch_wait")) == near(0.15, 0.1));
  CHECK(sandbox.shell("initbench --profile mine.json --rate 1 --duration 1").code == 0);
}

TEST_CASE("plan sizes for connections, native code, threads and steps") {
  const Sandbox sandbox;
  const auto winner = [&](const std::string& flags) {
    return sandbox.result_of("initbench plan " + flags).recommended.value();
  };
  CHECK(
      winner("--rate 3000 --message-time 15ms --cpu-fraction 0.02 --connections 1").mean("max_connections") >=
      45);
  CHECK(winner("--rate 20 --message-time 10ms --cpu-fraction 1 --thread-bound").scenario.text("strategy") ==
        "start_bundle");
  CHECK(winner("--rate 400 --message-time 45ms --batch-size 32 --batch-time 192ms --native-fraction 1")
            .mean("monthly_cost") < 250);
  sandbox.write("job.json", pipeline);
  CHECK(winner("job.json --limit 'steps.write.max_connections<=8'").steps.size() == 2);
}

}  // namespace
}  // namespace initbench
