// Exit 0 under a limit means that the job works and that the figure was measured.
#include <nlohmann/json.hpp>

#include "results/result_file.hpp"
#include "testing/support.hpp"

namespace initbench {
namespace {

const std::string works = "initbench --rate 5 --duration 60 --message-time 10ms --repeat 2 ";
const std::string out_of_memory = works + "--object-size 30GB ";

TEST_CASE("a fatal finding breaks every limit, and hides latencies and costs") {
  const auto [flags, code] = GENERATE(table<std::string, std::string>({
      {"--object-size 30GB", "out_of_memory"},
      {"--strategy constructor --object-size 1GB", "cannot_launch"},
      {"--profile lambda --strategy global --init-time 10.4s --workers 1 --set runner.bundle_overhead=3",
       "cannot_launch"},
      {"--scale 100", "cannot_keep_up"},
      {"--set runner.failure_rate=0.5 --set runner.max_attempts=1", "abandoned"},
  }));
  CAPTURE(flags);
  const Sandbox sandbox;
  CHECK(sandbox.shell(works + flags).code == 0);
  CHECK(sandbox.shell(works + flags + " --limit 'inits<=1e9' -o result.json").code == 1);
  const Json run = parse_json(sandbox.read("result.json"))["runs"][0];
  CHECK(run["findings"][0]["code"] == code);
  CHECK(run["findings"][0]["fatal"] == true);
  CHECK(run["limits"][0]["held"] == false);
  sandbox.output_of(works + "--name fine -o fine.json");
  for (const char* command :
       {"report result.json", "report result.json --format csv", "report result.json fine.json",
        "compare fine.json result.json", "compare fine.json result.json --format csv"}) {
    CAPTURE(command);
    const std::string shown =
        sandbox.output_of(fmt::format("initbench {} --metrics latency_p99,cost", command));
    CHECK_THAT(shown, says("fails"));
    const double latency = as_number(run["metrics"]["latency_p99"]["mean"]);
    if (latency != read_result(sandbox.path("fine.json")).runs[0].mean("latency_p99"))
      CHECK_THAT(shown, !says(format_quantity(latency, Unit::seconds)) && !says(fmt::to_string(latency)));
  }
}

TEST_CASE("a figure with no value is absent, and no limit on it passes") {
  const auto [flags, metric] = GENERATE(table<std::string, std::string>({
      {"--rate 1 --duration 10 --warmup 9.5", "latency_p99"},
      {"--rate 1 --duration 10 --set runner.failure_rate=1 --set runner.max_attempts=1", "latency_max"},
      {"--rate 1 --duration 10", "startup_latency"},
      {"--rate 1 --duration 10", "monthly_cost"},
      {"--rate 1 --duration 10", "cost"},
  }));
  const Sandbox sandbox;
  const std::string run =
      fmt::format("initbench --profile plain --message-time 1ms {} -o result.json", flags);
  CHECK(sandbox.shell(fmt::format("{} --limit '{}<=1000'", run, metric)).code == 1);
  CHECK_FALSE(parse_json(sandbox.read("result.json"))["runs"][0]["metrics"].contains(metric));
  CHECK_THAT(sandbox.shell(run + " --limit 'max_worker_memory<=1GB'").err, says("is broken"));
}

TEST_CASE("a scenario's limits gate it, beside those on the command line") {
  const Sandbox sandbox;
  sandbox.write(
      "job.json",
      R"({"rate": 5, "duration": 9, "work": {"message_time": 0.1}, "limits": ["latency_p99<=2s"]})");
  const Run run = sandbox.result_of("initbench job.json --limit 'inits>=1'").runs.at(0);
  REQUIRE(run.limits.size() == 2);
  CHECK((run.limits[0].limit == "latency_p99<=2s" && run.limits[0].held));
  CHECK(sandbox.shell("initbench job.json --message-time 3s --cpu-fraction 0").code == 1);
  CHECK(sandbox.shell("initbench plan job.json --message-time 3s").code == 1);
  sandbox.write("bad.json", R"({"rate": 5, "duration": 9, "limits": ["speed<=2"]})");
  CHECK_THAT(sandbox.shell("initbench bad.json").err, says("bad.json: limit 'speed<=2'"));
}

TEST_CASE("a compare gate needs whole files, a partner for each run, and jobs that work") {
  const Sandbox sandbox;
  const std::string swept_rates = "initbench --duration 9 --repeat 2 --sweep rate=";
  sandbox.output_of(swept_rates + "1,2 -o two.json; " + swept_rates + "1,2,3 -o three.json; " + swept_rates +
                    "1,2 --shard 1/2 -o slice.json; " + works + "-o fine.json; " + out_of_memory +
                    "-o oom.json");
  sandbox.output_of(R"(sed 's/"runs":/"partial": true, &/' two.json >partial.json)");
  const auto gate = [&](const std::string& files, const char* limit = "messages<=+0%") {
    return sandbox.shell(fmt::format("initbench compare {} --limit '{}'", files, limit)).code;
  };
  CHECK(gate("two.json two.json") == 0);
  for (const char* files :
       {"two.json three.json", "three.json two.json", "two.json partial.json", "partial.json two.json",
        "slice.json slice.json", "fine.json oom.json", "oom.json fine.json"}) {
    CAPTURE(files);
    CHECK(gate(files) == 1);
    CHECK(sandbox.shell(fmt::format("initbench compare {}", files)).code == 0);
  }
  CHECK(gate("oom.json fine.json", "latency_p99<=1s") == 0);
}

TEST_CASE("two plans compare winner against winner") {
  const Sandbox sandbox;
  const std::string plan = "initbench plan --duration 60 --message-time 50ms --cpu-fraction 1 --rate ";
  sandbox.output_of(plan + "10 -o small.json; " + plan + "60 --object-size 2GB -o large.json");
  CHECK(parse_json(sandbox.output_of("initbench compare small.json large.json --format json"))["pairs"]
            .size() == 1);
  CHECK(sandbox.shell("initbench compare small.json large.json --limit 'monthly_cost<=+10%'").code == 1);
  CHECK(sandbox.shell("initbench compare large.json small.json --limit 'monthly_cost<=+10%'").code == 0);
  CHECK(sandbox.shell(plan + "10 --limit 'latency_p99<=1ms' -o none.json").code == 1);
  CHECK(sandbox.shell("initbench compare large.json none.json --limit 'monthly_cost<=+10%'").code == 1);
}

TEST_CASE("a saved plan reports exactly as it printed, even without its profile") {
  const std::string flags =
      GENERATE("--strategy constructor", "--object-size 3GB --init-time 5s --profile ./mine.json",
               "--limit 'latency_p99<=1ms' --object-size 1TB");
  const Sandbox sandbox;
  sandbox.write("mine.json", R"({"profile": "dataflow-python", "runner": {"max_vcpus": 2}})");
  const Finished printed =
      sandbox.shell("initbench plan --rate 9 --duration 99 --message-time 50ms -o plan.json " + flags);
  CHECK_THAT(printed.out, says(printed.code == 0 ? "Confirmed on 10 seeds" : "Nothing fits"));
  CHECK(sandbox.output_of("rm mine.json; initbench report plan.json") == printed.out);
  CHECK(sandbox.output_of("initbench report plan.json --format json") == sandbox.read("plan.json"));
}

TEST_CASE("plan confirms nothing that it has not measured") {
  const Sandbox sandbox;
  const Finished no_work = sandbox.shell("initbench plan --rate 300");
  CHECK(no_work.code == 2);
  CHECK_THAT(no_work.err, says("--message-time"));
  for (const auto& [flags, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--trace \"$ROOT\"/app/tests/exports/all-in-the-first-half.csv --init-time 30s --limit "
            "'latency_p99<=100ms'",
            "include the cold start"},
           {"--profile dataflow-python-batch --messages 1000 --set runner.failure_rate=0.6",
            "abandons messages"},
           {"--profile plain --rate 1 --duration 50 --limit 'monthly_cost<=9'", "no prices"},
           {"--rate 1 --duration 50 --warmup 0 --limit 'startup_latency<=9'", "--warmup"}}) {
    CAPTURE(flags);
    const Finished finished = sandbox.shell("initbench plan --message-time 30ms --cpu-fraction 1 " + flags);
    CHECK(finished.code == 1);
    CHECK_THAT(finished.out, says(cause));
  }
}

TEST_CASE("warnings and zeros of format 1 open as findings and absent figures") {
  const Run troubled = read_result(source_path("app/tests/format-1/troubled-result.json")).runs.at(0);
  REQUIRE(troubled.findings.size() == 2);
  CHECK(troubled.findings[0].code == FindingCode("out_of_memory"));
  CHECK(troubled.findings[1].code == FindingCode("abandoned"));
  for (const MetricRef metric : std::array<MetricRef, 3>{"latency_p99", "startup_latency", "monthly_cost"})
    CHECK_FALSE(troubled.figure(metric));
  const Sandbox sandbox;
  sandbox.output_of("cp \"$ROOT\"/app/tests/format-1/*.json .");
  CHECK(sandbox.shell("initbench compare result.json result.json --limit 'startup_latency<=9'").code == 1);
  CHECK(sandbox.shell("initbench compare result.json result.json --limit 'latency_p99<=99'").code == 0);
  CHECK_THAT(sandbox.output_of("initbench report constructor-plan.json"),
             says("recommended") && says("exposed in transit"));
  CHECK_THAT(sandbox.output_of("initbench report plan.json"),
             says("every message takes 1.05 s") && says("Build the object in a global"));
}

TEST_CASE("only a lazy strategy has the article's heading") {
  const Sandbox sandbox;
  CHECK_THAT(sandbox.output_of(works + "-o lazy.json"), says("LAZY INITIALIZATION"));
  CHECK_THAT(sandbox.output_of(works + "--sweep strategy=lazy,shared"),
             says("INITIALIZATION") && !says("LAZY"));
  CHECK_THAT(
      sandbox.output_of(works + "--strategy setup -o setup.json; initbench compare lazy.json setup.json"),
      !says("LAZY"));
}

}  // namespace
}  // namespace initbench
