#include "study/plan.hpp"

#include "study/plan_search.hpp"
#include "testing/support.hpp"

namespace initbench {
namespace {

std::vector<Limit> limits_in(const std::string& texts) {
  std::vector<Limit> limits;
  for (const std::string& text : split(texts, ' ')) limits.push_back(parse_limit(text, false));
  return limits;
}

Result planned(const std::string& settings, const std::string& limits = "") {
  TrafficSource source;
  return plan(scenario_of("profile=dataflow-python " + settings), limits_in(limits), source, Execution(2));
}

const std::string big_model = "rate=200 work.init_time=20 work.message_time=30ms work.object_size=3GB ";

TEST_CASE("the search finds what trying everything finds") {
  const auto [settings, limits] = GENERATE(table<std::string, std::string>({
      {"work.message_time=30ms work.object_size=2GB", ""},
      {"work.message_time=20ms", "latency_p99<=240ms"},
      {"work.message_time=90ms work.cpu_fraction=0.1 work.connections=2",
       "max_connections<=20 latency_mean<=200ms"},
      {"work.message_time=20ms profile=spark", "latency_p99<=800ms"},
  }));
  CAPTURE(settings, limits);
  const Scenario given = scenario_of(
      "profile=dataflow-python rate=60 duration=40 work.init_time=0.1 runner.max_vcpus=4 "
      "runner.max_threads=4 " +
      settings);
  TrafficSource source;
  const Requirements requirements(given, limits_in(limits), source);
  const PlanSpace space(given);
  const Execution execution(1);
  constexpr int most_vcpus = 12;
  int found = 0;
  for (const std::string& strategy : space.strategy_names()) {
    double cheapest = INFINITY;
    for (SetUp set_up : space.shapes(strategy)) {
      for (int workers = 1; workers * set_up.vcpus <= most_vcpus; ++workers) {
        set_up.workers = workers;
        Trial trial = requirements.examine(set_up);
        requirements.simulate_for_search(trial, execution);
        if (trial.holds()) cheapest = std::min(cheapest, trial.price());
      }
    }
    const Trial best = *PlanSearch(requirements, space, {}, execution).best_for(strategy);
    CAPTURE(strategy);
    CHECK((best.holds() && best.price() <= most_vcpus ? best.price() : INFINITY) == cheapest);
    found += std::isfinite(cheapest) ? 1 : 0;
  }
  CHECK(found > 0);
}

TEST_CASE("with no limit, a plan still keeps up at 80% and fits the machine") {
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
  const auto fails = [](const Sensitivity& each) {
    return !each.miss.empty() && each.key == KeyRef("runner.memory_per_vcpu") && each.factor < 1;
  };
  CHECK(std::count_if(answer.plan->sensitivities.begin(), answer.plan->sensitivities.end(), fails) == 1);
}

TEST_CASE("what the user sets stays as set, and the verdict says why it fails") {
  const Result memory = planned(big_model + "strategy=lazy runner.processes=8 runner.threads=12");
  REQUIRE(memory.winner() == nullptr);
  CHECK(memory.runs.at(0).shortfalls.at(0).text == "needs 288 GB on a worker");
  const Result load = planned(big_model + "strategy=multi_process_shared work.copies=1 runner.workers=1");
  CHECK(load.runs.at(0).shortfalls.at(0).text == "cannot keep up: at most 33.3 msg/s");
  CHECK_FALSE(load.recommended);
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

}  // namespace
}  // namespace initbench
