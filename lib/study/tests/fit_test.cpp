#include "study/fit.hpp"

#include "testing/support.hpp"

namespace initbench {
namespace {

// Only what a log would tell.
Run observation_of(double rate, const std::string& hidden) {
  const Run truth = simulated(fmt::format("rate={} duration=100 seed=99 {}", rate, hidden));
  Run run;
  run.source = Source::measured;
  run.scenario = scenario_of(fmt::format("rate={} duration=100 work.message_time=2ms", rate));
  for (const MetricRef metric : std::array<MetricRef, 2>{"bundles", "inits"})
    run.set(metric, {truth.mean(metric)});
  return run;
}

Fit fitted(const std::vector<Run>& observed, const std::string& start, const std::string& free) {
  TrafficSource source;
  return fit({observed, scenario_of(start), split(free, ',')}, source, Execution(2));
}

TEST_CASE("a fit to three rates of a hidden runner predicts a fourth") {
  const std::string hidden =
      "profile=dataflow-2018 work.message_time=2ms runner.keys=20 runner.commit_time=0.3 "
      "runner.idle_timeout=5";
  const Fit result =
      fitted({observation_of(2, hidden), observation_of(30, hidden), observation_of(300, hidden)},
             "profile=dataflow-2018", "runner.keys,runner.commit_time,runner.idle_timeout,work.message_time");
  CHECK(result.explains_data);
  CHECK(result.measured == std::vector<KeyRef>{"work.message_time"});
  REQUIRE(result.keys.size() == 3);
  CHECK(result.profile.changes.number("work.message_time") == 0.002);
  for (const FittedKey& key : result.keys)
    CHECK((result.profile.sources.at(std::string(key.key->name)).basis == "fitted") == key.rivals.empty());
  CHECK(result.profile.base == "dataflow-2018");
  CHECK_FALSE(result.profile.changes.gives("runner.threads"));
  CHECK(std::all_of(result.residuals.begin(), result.residuals.end(),
                    [](const Residual& each) { return each.left_out.has_value(); }));

  std::string settings = "profile=dataflow-2018 work.message_time=2ms";
  for (const FittedKey& key : result.keys)
    settings += fmt::format(" {}={}", key.key->name, exact_text(key.value));
  CAPTURE(settings);
  CHECK(observation_of(100, settings).mean("bundles") ==
        near(observation_of(100, hidden).mean("bundles"), 0.03));
  CHECK(observation_of(100, settings).mean("inits") == near(observation_of(100, hidden).mean("inits"), 0.15));
}

TEST_CASE("a fit says which keys the data cannot pin down, and when it fails", "[threads]") {
  const std::string start = "runner.keys=4 runner.threads=4";
  const std::vector observed{observation_of(40, start + " work.message_time=2ms runner.commit_time=0.7")};
  const Fit result = fitted(observed, start, "runner.commit_time,runner.retry_delay");
  CHECK(std::get<double>(result.keys[0].value) == near(0.7, 0.03));
  CHECK(result.profile.sources.at("runner.commit_time").basis == "fitted");
  CHECK_FALSE(result.keys[1].rivals.empty());
  CHECK(result.keys[1].value == result.keys[1].start);
  CHECK(result.profile.sources.at("runner.retry_delay").basis == "assumed");
  CHECK_FALSE(result.residuals[0].left_out);
  CHECK_FALSE(fitted(observed, start, "runner.retry_delay").explains_data);
  CHECK_THROWS_WITH(fitted(observed, start, "strategy"), says("only a number"));
}

TEST_CASE("a fitted profile follows its base, and still lists what the fit left open") {
  const Sandbox sandbox;
  sandbox.write("base.json", R"({"profile": "dataflow-python"})");
  sandbox.output_of(
      "mkdir out; initbench fit \"$ROOT\"/app/tests/format-1/measured-result.json --profile base.json "
      "--free runner.commit_jitter -o out/mine.json; mkdir moved; mv base.json out moved");
  sandbox.write("moved/base.json", R"({"profile": "dataflow-python", "runner": {"vcpu_price": 7}})");
  const Run run =
      sandbox.result_of("initbench --profile moved/out/mine.json --rate 1 --duration 1").runs.at(0);
  CHECK(run.scenario.number("runner.vcpu_price") == 7);
  CHECK(std::count(run.assumed.begin(), run.assumed.end(), KeyRef("runner.commit_jitter")) == 1);
}

TEST_CASE("a long run is fitted on a stretch, and its residuals are those of all of it") {
  const std::string job =
      "profile=dataflow-python rate=2000 duration=600 arrivals=poisson work.init_time=5 "
      "work.message_time=1ms repeat=1 ";
  TrafficSource source;
  const Fit found = fit({{simulated(job + "runner.commit_time=400ms runner.workers=2")},
                         scenario_of("profile=dataflow-python runner.workers=2"),
                         {"runner.commit_time"}},
                        source, Execution(2));
  const double commit_time = std::get<double>(found.keys.at(0).value);
  CHECK(commit_time == Approx(0.4).epsilon(0.03));
  CHECK(found.explains_data);
  CHECK(found.residuals.at(0).fitted ==
        simulated(job + fmt::format("repeat=2 runner.workers=2 runner.commit_time={}", commit_time))
            .mean("bundles"));
}

}  // namespace
}  // namespace initbench
