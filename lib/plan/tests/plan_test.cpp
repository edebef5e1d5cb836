#include "plan/judge.hpp"
#include "plan/tests/planned.hpp"
#include "study/run_jobs.hpp"

namespace initbench {
namespace {

const std::string big_model = "rate=200 work.init_time=20 work.message_time=30ms work.object_size=3GB ";

Run winner_for(const std::string& settings, const std::string& limits = "") {
  const Result answer = planned(settings, limits);
  REQUIRE(answer.winner() != nullptr);
  return *answer.winner();
}

std::string options_for(const std::string& settings, const std::string& limits = "") {
  return planned(settings, limits).plan->instructions.options;
}

TEST_CASE("with no limit, a plan still keeps up at 80% and fits the machine", "[threads]") {
  const Result answer = planned(big_model + "runner.max_vcpus=4");
  REQUIRE(answer.winner() != nullptr);
  const Run& run = *answer.winner();
  CHECK(run.scenario.number("runner.workers") * run.scenario.number("runner.vcpus") == 8);
  CHECK(run.mean("cpu_load") <= 0.8);
  CHECK(run.mean("max_worker_memory") <= run.scenario.number("runner.vcpus") * 3.75e9 - 1e9);
  CHECK(run.scenario.text("arrivals") == "poisson");
  CHECK(run.figure("inits")->samples.size() == 10);
  CHECK(run.mean("startup_latency") > 20);
  CHECK(run.mean("latency_p99") < 1);
  REQUIRE(answer.plan->if_work_waits);
  CHECK(answer.plan->if_work_waits->monthly_cost < run.mean("monthly_cost"));
}

TEST_CASE("what the user sets stays as set, and the verdict says why it fails") {
  const Result memory =
      planned(big_model + "strategy=lazy runner.machine=n1-standard-8 runner.processes=8 runner.threads=12");
  REQUIRE(memory.winner() == nullptr);
  CHECK(memory.runs.at(0).shortfalls.at(0).text == "needs 288 GB on a worker");
  const Result load = planned(big_model + "strategy=multi_process_shared work.copies=1 runner.workers=1");
  CHECK(load.runs.at(0).shortfalls.at(0).text == "cannot keep up: at most 33.3 msg/s");
  CHECK_FALSE(load.recommended);
}

TEST_CASE("steps after one that gathers have one caller at a time") {
  const std::string job =
      R"(rate=50 runner.threads=12 steps=[{"name":"a","message_time":0.001,"batch_size":4},)"
      R"({"name":"b","message_time":0.001,"strategy":"locked_global","callers":1}] steps.a.batch_wait=)";
  CHECK(planned(job + "0.1").winner() != nullptr);
  CHECK(planned(job + "0").winner() == nullptr);
}

TEST_CASE("the nearest miss is near, and not merely cheap") {
  const Result answer = planned("profile=pyflink rate=200 work.message_time=21ms", "latency_p99<=2s");
  REQUIRE(answer.winner() == nullptr);
  CHECK(answer.runs.at(0).mean("latency_p99") < 2.5);
  CHECK_THAT(join(answer.plan->notes), says("The search stops at 256 vCPUs"));
}

TEST_CASE("a latency under the commit time needs keys, and the plan says what that costs") {
  const std::string job = "rate=200 work.message_time=10ms strategy=setup runner.threads=12 ";
  const Result tight = planned(job, "latency_p99<=100ms");
  REQUIRE(tight.winner() != nullptr);
  CHECK_THAT(join(tight.plan->notes), says("The limit on latency sets the price"));
  CHECK_THAT(join(planned(job, "latency_p99<=1s").plan->notes), !says("sets the price"));

  // The search skips fleets with fewer keys than this, so they must miss, and it must not be far too few.
  const std::string fleet =
      job + "duration=300 warmup=10 arrivals=poisson profile=dataflow-python runner.workers=20 ";
  const double keys =
      std::round(Judge({parse_limit("latency_p99<=100ms", false)}).needed_keys(job_of(fleet)));
  CHECK(simulated(fleet + fmt::format("runner.keys={}", keys)).mean("latency_p99") > 0.1);
  CHECK(simulated(fleet + fmt::format("runner.keys={}", 2 * keys)).mean("latency_p99") < 0.1);
}

TEST_CASE("a limit on connections that nobody gave does not hold") {
  const Result answer = planned("rate=5 work.message_time=10ms", "max_connections<=3");
  REQUIRE(answer.winner() == nullptr);
  CHECK_THAT(answer.runs.at(0).shortfalls.at(0).text, says("give --connections"));
}

TEST_CASE("connections are judged by their ceiling, even where the limit names the peak") {
  const Result answer =
      planned("rate=5 work.message_time=10ms work.cpu_fraction=0 work.connections=1 strategy=setup",
              "peak_connections<=6");
  REQUIRE(answer.winner() != nullptr);
  CHECK(answer.winner()->mean("max_connections") <= 6);
}

TEST_CASE("a slow starter cannot hide the traffic's peak in its warm-up") {
  const Result answer = planned(
      R"(work.init_time=20 work.message_time=50ms stages=[{"duration":300,"rate":60},{"duration":900,"rate":4}])",
      "latency_p99<=2s");
  REQUIRE(answer.winner() != nullptr);
  CHECK(answer.winner()->mean("startup_latency") < 60);
  for (const Run& row : answer.runs) CHECK(row.scenario.number("warmup") <= 111);
}

TEST_CASE("a plan is sized for the busiest stage, and tries only the runner's strategies") {
  const Result answer = planned(
      R"(profile=flink work.message_time=10ms stages=[{"duration":500,"rate":1},{"duration":20,"rate":400}])");
  REQUIRE(answer.winner() != nullptr);
  CHECK(answer.winner()->scenario.number("runner.workers") *
            answer.winner()->scenario.number("runner.vcpus") ==
        6);
  CHECK(answer.runs.size() == 5);
  CHECK_THROWS_WITH(planned("profile=dataflow-2018 rate=1"), says("cannot advise"));
}

TEST_CASE("a large model gets the machine that fits it, under its real name") {
  const std::string job = "rate=50 work.message_time=100ms work.init_time=20 work.object_size=8GB ";
  const Run custom = winner_for(job);
  CHECK(custom.scenario.text("runner.machine") == "n1-custom-1-9728-ext");
  CHECK(custom.mean("monthly_cost") == Approx(7 * 730 * (0.069 + 9.5 * 0.003557)));
  CHECK_THAT(options_for(job + "strategy=shared runner.memory_per_vcpu=6.5GB runner.vcpus=2"),
             says("--machine_type=n1-highmem-2") && says("no_use_multiple_sdk_containers"));
  CHECK_THAT(options_for(job), !says("no_use_multiple"));
  CHECK_THAT(options_for(job + "profile=dataflow-java"),
             says("use_runner_v2") && says("--workerMachineType=n1-"));
  for (const char* impossible : {"runner.vcpus=3", "runner.vcpus=4 runner.processes=2"})
    CHECK_THROWS_WITH(planned(job + impossible), says("has no machine with"));
  for (const char* name :
       {"n1-custom-3-4096", "n1-custom-2-4000", "n1-custom-2-16384", "n1-custom-2-8192-ext"})
    CHECK_THROWS_WITH(
        job_of(fmt::format("profile=dataflow-python rate=1 duration=1 runner.machine={}", name)),
        says("not in the catalogue"));
}

TEST_CASE("Spark gets fewer processes than vCPUs, and their memory") {
  const std::string job =
      "profile=spark runner.machine=standard-4 rate=20 work.message_time=100ms work.object_size=4.65GB";
  CHECK(winner_for(job).scenario.number("runner.processes") == 3);
  CHECK_THAT(options_for(job), says("--num-executors 1 --executor-cores 3") && says("memoryOverhead=15000m"));
}

TEST_CASE("each step gets its own strategy, and a pool any whole size") {
  const Run run =
      winner_for(R"(rate=300 steps=[{"name":"model","init_time":5,"object_size":"2GB","message_time":"6ms"},)"
                 R"({"name":"write","connections":1,"message_time":"20ms","cpu_fraction":0}])",
                 "max_connections<=10");
  CHECK(run.scenario.number("runner.workers") * run.scenario.number("runner.vcpus") == 3);
  CHECK(run.mean(parse_metric("steps.model.max_copies")) == 3);
  CHECK(run.scenario.text(parse_key("steps.write.strategy")) == "pool");
  CHECK(run.scenario.number(parse_key("steps.write.copies")) == 3);
}

TEST_CASE("an object that is not thread-safe is never called from two threads") {
  for (const Run& row : planned(big_model + "work.callers=1 work.cpu_fraction=0.2").runs) {
    const Strategy& strategy = strategies.at(row.scenario.choice("strategy"));
    const double processes = strategy.scope == Scope::worker ? row.scenario.number("runner.processes") : 1;
    if (row.passes() && (strategy.scope == Scope::process || strategy.scope == Scope::worker))
      CHECK(processes * row.scenario.number("runner.threads") == 1);
  }
}

TEST_CASE("batches gather where that is cheaper, and must absorb a quarter more traffic") {
  const std::string job =
      "rate=400 work.message_time=45ms work.batch_size=32 work.batch_time=192ms work.object_size=1GB ";
  const Run gathered = winner_for(job, "latency_p99<=1s");
  const Run direct = winner_for(job + "work.batch_wait=0", "latency_p99<=1s");
  CHECK(gathered.scenario.number("work.batch_wait") > 0);
  CHECK(gathered.mean("monthly_cost") < direct.mean("monthly_cost"));
  for (Scenario busier : {gathered.scenario, direct.scenario}) {
    busier.set("scale", 1.25);
    TrafficSource source;
    CHECK(run_job(prepare_job(busier, source), Execution(2)).mean("latency_p99") <= 1.05);
  }
  CHECK(winner_for(job + "profile=flink-java").scenario.number("work.batch_size") == 1);
}

TEST_CASE("autoscaling is recommended only if it holds with its delays doubled", "[threads]") {
  const auto job = [](int rise) {
    return fmt::format(
        R"(work.init_time=2 work.message_time=100ms work.object_size=1GB stages=[{{"duration":9000,"rate":5}},)"
        R"({{"duration":{},"rate":5,"end_rate":40}},{{"duration":600,"rate":40}}])",
        rise);
  };
  const Result slow = planned(job(7200), "latency_p99<=3s");
  REQUIRE(slow.winner() != nullptr);
  CHECK(slow.winner()->scenario.has("runner.max_workers"));
  CHECK_FALSE(slow.runs.at(1).scenario.has("runner.max_workers"));
  CHECK(slow.winner()->mean("monthly_cost") < 0.7 * slow.runs.at(1).mean("monthly_cost"));
  CHECK_THAT(slow.plan->instructions.options, says("--max_num_workers="));
  CHECK_FALSE(winner_for(job(1), "latency_p99<=3s").scenario.has("runner.max_workers"));
}

TEST_CASE("a long trace is planned as a run on all of it would judge it") {
  const std::string stages =
      R"(stages=[{"duration":20000,"rate":20},{"duration":100,"rate":60},{"duration":600,"rate":0},{"duration":9000,"rate":30}])";
  const std::string job =
      "profile=flink-java work.message_time=50ms work.distribution=exponential repeat=2 runner.vcpus=1 "
      "runner.threads=1 " +
      stages;
  // The busiest stretch is under 1% of the messages, so it does not have to meet the limit.
  const Run run = winner_for(job, "latency_p99<=245ms");
  CHECK(run.scenario.number("runner.workers") == 4);
  CHECK(simulated("profile=flink-java work.message_time=50ms work.distribution=exponential runner.threads=4 "
                  "arrivals=poisson rate=60 duration=999")
            .mean("latency_p99") > 0.26);
}

TEST_CASE(
    "Lambda gets its least memory, a timeout, and provisioned instances where cold starts are too slow") {
  const std::string client =
      "profile=lambda rate=20 work.message_time=50ms work.cpu_fraction=0.02 work.object_size=20MB ";
  CHECK_THAT(options_for(client), says("--memory-size 128 --timeout 10") && !says("reserved"));
  CHECK_THAT(options_for(client + "work.connections=1", "max_connections<=50"),
             says("--reserved-concurrent-executions 50\n"));
  CHECK_THAT(options_for(client + "profile=lambda-sqs"), says("MaximumConcurrency=900"));
  const std::string rare =
      "profile=lambda rate=1/h work.message_time=200ms work.init_time=3 work.object_size=200MB";
  CHECK(winner_for(rare).scenario.number("runner.provisioned") == 0);
  CHECK_THAT(options_for(rare, "latency_p99<=1s"), says("--provisioned-concurrent-executions 1 "));
  CHECK(planned("profile=lambda rate=1 work.message_time=20min").winner() == nullptr);
}

TEST_CASE("a cap on instances leaves room for bursts where requests beyond it are refused") {
  // One instance's worth of work. Erlang's table gives 0.31% lost with 5 servers, and 0.051% with 6.
  const std::string job = "rate=5 work.message_time=200ms work.cpu_fraction=0 work.connections=1 ";
  CHECK(planned(job + "profile=lambda", "max_connections<=5").winner() == nullptr);
  CHECK_THAT(options_for(job + "profile=lambda", "max_connections<=6"), says("executions 6\n"));
  CHECK_THAT(options_for(job + "profile=lambda-sqs", "max_connections<=5"), says("MaximumConcurrency=5"));
}

TEST_CASE("a batch pays for its workers' start, and meets its deadline with room to spare") {
  const Run run =
      winner_for("profile=dataflow-python-batch messages=400000 work.message_time=10ms work.init_time=20",
                 "makespan<=10min");
  const double vcpus = run.scenario.number("runner.workers") * run.scenario.number("runner.vcpus");
  CHECK(vcpus == 10);
  CHECK(1.1 * (120 + run.mean("makespan")) <= 600);
  CHECK(run.mean("cost") == Approx(vcpus * (120 + run.mean("makespan")) / 3600 * (0.056 + 3.75 * 0.003557)));
}

}  // namespace
}  // namespace initbench
