#include "testing/support.hpp"

namespace initbench {
namespace {

bool falls_behind_for_good(const Run& run) {
  return std::any_of(run.findings.begin(), run.findings.end(),
                     [](const Finding& each) { return each.code == FindingCode("cannot_keep_up"); });
}

TEST_CASE("a backlog that grows, or is far from cleared, cannot keep up") {
  const std::string settings = GENERATE(
      "profile=dataflow-java rate=20 duration=2m work.init_time=5 work.message_time=10ms strategy=setup",
      "profile=flink rate=48 arrivals=poisson duration=400 runner.vcpus=1 runner.threads=2 "
      "work.message_time=30ms "
      "work.cpu_fraction=0.5",
      "profile=flink rate=45 arrivals=poisson duration=2h runner.vcpus=1 runner.threads=2 "
      "work.message_time=30ms "
      "work.cpu_fraction=0.5",
      "rate=101 duration=100 work.message_time=10ms", "rate=100 duration=10 work.message_time=10",
      "profile=spark rate=300 duration=1h work.message_time=10ms runner.batch_interval=5min strategy=global",
      R"(work.message_time=10ms stages=[{"duration":3600,"rate":0,"end_rate":120}])",
      R"(work.message_time=10ms stages=[{"duration":3600,"rate":10},{"duration":60,"rate":300}])");
  CAPTURE(settings);
  CHECK(falls_behind_for_good(simulated("repeat=3 " + settings)));
}

TEST_CASE("a cold start, a trigger, a passing peak, chance or a batch is no such backlog") {
  const std::string settings = GENERATE(
      "rate=10 duration=100 work.message_time=30ms work.init_time=20", "rate=1 duration=10 work.init_time=60",
      "profile=lambda rate=5 duration=5 work.init_time=8 work.message_time=0.1",
      "profile=spark rate=150 duration=1h work.message_time=10ms runner.batch_interval=5min strategy=global",
      "profile=spark rate=150 duration=4min work.message_time=10ms runner.batch_interval=5min "
      "strategy=global",
      "profile=spark rate=10 duration=10min work.message_time=10ms work.init_time=3",
      "rate=10 duration=10min work.message_time=30ms runner.bundle_size=1000",
      "rate=0.9 duration=1000 arrivals=poisson work.message_time=1 work.distribution=exponential",
      "rate=0.8 duration=100 arrivals=poisson work.message_time=1 work.distribution=exponential",
      "rate=95 duration=100 arrivals=poisson work.message_time=10ms",
      "rate=100 duration=100 work.message_time=10ms",
      "profile=lambda rate=500 duration=30 work.message_time=1 work.distribution=lognormal work.spread=3",
      R"(work.message_time=10ms stages=[{"duration":60,"rate":300},{"duration":600,"rate":10}])",
      R"(work.message_time=10ms arrivals=poisson stages=[{"duration":600,"rate":0,"end_rate":90}])",
      "messages=10000 work.message_time=1");
  CAPTURE(settings);
  CHECK_FALSE(falls_behind_for_good(simulated(settings)));
}

}  // namespace
}  // namespace initbench
