// Rules 10 to 17 of docs/model.md, and the runners' own mechanisms, on cases small enough to follow by hand.
#include "sim/program.hpp"
#include "study/run_jobs.hpp"
#include "testing/support.hpp"

namespace initbench {
namespace {

// `steps` is a JSON list with no spaces, in which ' stands for ".
std::string with_steps(std::string steps) {
  std::replace(steps.begin(), steps.end(), '\'', '"');
  return " steps=" + steps + " ";
}

double of(const Run& run, const std::string& metric) { return run.mean(parse_metric(metric)); }

bool finds(const Run& run, FindingCode code) {
  return std::any_of(run.findings.begin(), run.findings.end(),
                     [&](const Finding& each) { return each.code == code; });
}

TEST_CASE("a bundle goes through the steps in order, after the objects that come with its instance") {
  const Job job = job_of("messages=2 runner.bundle_overhead=1" +
                         with_steps("[{'name':'a','strategy':'lazy','init_time':10,'message_time':2},"
                                    "{'name':'b','strategy':'setup','init_time':100,'message_time':3}]"));
  std::vector<std::pair<std::uint32_t, double>> builds;
  for (const Activity& each : record_activity(job)) {
    if (each.kind == Activity::Kind::init) builds.emplace_back(each.step, to_seconds(each.start));
  }
  CHECK(builds == decltype(builds){{1, 0}, {0, 100}});
  const Run run = run_job(job, Execution(1));
  CHECK(run.mean("makespan") == 121);
  CHECK(std::array{run.mean("inits"), of(run, "steps.b.init_seconds"), run.mean("calls")} ==
        std::array{2.0, 100.0, 4.0});
}

TEST_CASE("warm steps that meet no contention share one timer, and are still seen one by one") {
  const Job job =
      job_of("messages=2 runner.bundle_overhead=1" +
             with_steps("[{'name':'a','message_time':2},{'name':'b','message_time':3,'batch_size':2,"
                        "'batch_time':4},{'name':'c','message_time':0.5}]"));
  CHECK(std::ranges::count_if(compile(job.model).legs.at(0).warm, &Op::takes_time) == 1);
  std::vector<std::array<double, 3>> steps;
  for (const Activity& each : record_activity(job)) {
    if (each.kind == Activity::Kind::step)
      steps.push_back({1.0 * each.step, to_seconds(each.start), to_seconds(each.end)});
  }
  CHECK(steps == decltype(steps){{0, 0, 5}, {1, 5, 9}, {2, 9, 10}});
}

TEST_CASE("a job that cannot keep up names what it runs out of") {
  const auto [settings, cause] = GENERATE(table<std::string, std::string>(
      {{"runner.threads=2", "every thread is busy"},
       {"runner.keys=2", "each key has one bundle"},
       {"runner.cores=2 runner.vcpus=8 runner.processes=1", "each process is using all the cores"},
       {"runner.cores=8 runner.vcpus=2 steps.a.native_fraction=1", "every vCPU is busy"},
       {"runner.gpus=1 steps.a.gpu_fraction=1", "every GPU is busy"},
       {"steps.a.strategy=pool steps.a.copies=2", "every copy in the pool of a is in use"},
       {"steps.a.strategy=shared steps.a.callers=2", "each copy of a has all the callers"},
       {"steps.a.strategy=multi_process_shared runner.processes=4 runner.cores=1", "one process on a worker"},
       {"steps.a.batch_size=2 steps.a.batch_wait=1", "one gathered batch of a at a time"}}));
  const Run run = simulated("rate=10 duration=50" + with_steps("[{'name':'a','message_time':1}]") +
                            (settings.starts_with("runner.threads") ? "" : "runner.threads=50 ") + settings);
  REQUIRE(run.failure() != nullptr);
  CHECK_THAT(run.failure()->text, says(cause));
}

TEST_CASE("one key can keep the batches of several processes going") {
  const std::string job =
      "rate=5 duration=200 runner.keys=1 runner.processes=3 work.message_time=1 work.batch_size=2 "
      "work.batch_time=1 work.batch_wait=0.5 runner.routing=";
  CHECK(job_of(job + "key").capacity() == 2);
  CHECK(job_of(job + "least_loaded").capacity() == 6);
  CHECK(simulated(job + "least_loaded").failure() == nullptr);
}

TEST_CASE("work and strategy are a pipeline of one step") {
  const std::string job = "profile=dataflow-python rate=80 duration=30 arrivals=poisson ";
  const Run listed =
      simulated(job + with_steps("[{'strategy':'pool','copies':2,'init_time':1,'message_time':0.02}]"));
  const Run plain = simulated(job + "strategy=pool work.copies=2 work.init_time=1 work.message_time=0.02");
  for (const Metric& metric : all_metrics) CHECK(listed.mean(metric) == plain.mean(metric));
  CHECK(of(plain, "steps.work.inits") == plain.mean("inits"));
}

TEST_CASE("a pooled copy is held for its step only") {
  const Run run = simulated(
      "messages=3 runner.threads=3 runner.bundle_overhead=7" +
      with_steps("[{'name':'db','strategy':'pool','message_time':1},{'name':'rest','message_time':10}]"));
  CHECK(run.mean("makespan") == 7 + 3 + 10);
  CHECK(of(run, "steps.db.inits") == 1);
}

TEST_CASE("a step makes as few calls as its batch size allows, timed on the straight line") {
  const Run run = simulated("messages=10 work.message_time=3 work.batch_size=4 work.batch_time=6");
  CHECK(run.mean("calls") == 3);
  CHECK(run.mean("mean_batch_size") == Approx(10.0 / 3));
  CHECK(run.mean("makespan") == 6 + 6 + 4);
  CHECK(simulated("messages=10 work.message_time=3 work.batch_size=4").mean("makespan") == 30);
}

TEST_CASE("a call's time goes under the lock, then native, then on the GPU, then waiting") {
  // Two calls share the lock for 2 s, run side by side for 1 s, share the GPU for 8 s, and wait for 4 s.
  const Run run = simulated(
      "messages=2 runner.threads=2 runner.cores=1 runner.vcpus=2 runner.per_vcpu=none runner.gpus=1 "
      "work.message_time=10 "
      "work.cpu_fraction=0.2 work.native_fraction=0.5 work.gpu_fraction=0.4");
  CHECK(run.mean("makespan") == Approx(15));
  CHECK(run.mean("gpu_load") == Approx(8.0 / 15));
  CHECK(simulated("messages=1 runner.gpus=1 work.gpu_fraction=0.75").scenario.number("work.cpu_fraction") ==
        0.25);
}

TEST_CASE("a worker's vCPUs are shared among locks and native calls") {
  const std::string job = "runner.per_vcpu=none runner.cores=1 runner.threads=4 work.message_time=1 ";
  const auto makespan = [&](const std::string& settings) {
    return simulated(job + settings).mean("makespan");
  };
  CHECK(makespan("messages=4 runner.vcpus=4") == Approx(4));
  CHECK(makespan("messages=4 runner.vcpus=4 work.native_fraction=1") == Approx(1));
  CHECK(makespan("messages=4 runner.vcpus=2 work.native_fraction=1") == Approx(2));
  CHECK(makespan("messages=1 runner.vcpus=2 work.native_fraction=1 work.native_threads=8") == Approx(4));
  CHECK(makespan("messages=1 runner.vcpus=0.5") == Approx(2));
  // A process that is alone gets a whole core, however many others the worker has.
  CHECK(makespan("messages=1 runner.vcpus=1 runner.processes=4") == Approx(1));
  CHECK(makespan("messages=4 runner.vcpus=2 runner.processes=4") == Approx(2));
  CHECK(makespan("messages=4 runner.vcpus=1 runner.cores=null work.native_fraction=1") == 1);
  // From 1 s the first is native on 2 vCPUs, and the second asks for a third for its lock: both go at 2/3.
  const Run mixed = replayed(
      "0,0;1,0", job + "runner.vcpus=2 work.message_time=2 work.native_fraction=0.5 work.native_threads=2");
  CHECK(mixed.mean("latency_mean") == Approx((2.5 + 2.5) / 2));
}

TEST_CASE("a small Lambda computes more slowly, and waits no longer") {
  const std::string job = "profile=lambda messages=3 work.message_time=1 work.cpu_fraction=0.5 ";
  CHECK(simulated(job + "runner.vcpus=0.125").mean("makespan") == 4.5);
  CHECK(simulated(job + "runner.vcpus=4").mean("makespan") == 1);
  CHECK(simulated(job + "runner.vcpus=2 work.native_fraction=1 work.native_threads=4").mean("makespan") ==
        1.5);
  CHECK(finds(simulated(job + "runner.vcpus=0.125 strategy=global work.init_time=3"), "cannot_launch"));
}

TEST_CASE("GPUs are shared evenly, and a copy must fit on one") {
  const std::string job =
      "messages=6 runner.threads=6 runner.gpus=2 runner.gpu_memory=16GB work.message_time=1 "
      "work.gpu_fraction=1 ";
  CHECK(simulated(job).mean("makespan") == Approx(3));
  const Run three = simulated(job + "strategy=pool work.copies=3 work.gpu_memory=10GB");
  CHECK(three.mean("peak_gpu_memory") == 30e9);
  CHECK(finds(three, "out_of_memory"));
  CHECK(simulated(job + "strategy=pool work.copies=2 work.gpu_memory=10GB").findings.empty());
  CHECK_THROWS_WITH(simulated("messages=1 work.gpu_fraction=1"), says("no GPU"));
}

TEST_CASE("a copy serves no more than its callers, in order") {
  const std::string job = "messages=6 runner.threads=6 work.message_time=1 strategy=shared ";
  CHECK(simulated(job).mean("makespan") == 1);
  CHECK(simulated(job + "work.connections=2").mean("makespan") == 3);
  CHECK(simulated(job + "work.connections=1 work.callers=100").mean("makespan") == 1);
  CHECK(simulated(job + "work.callers=1 strategy=setup").mean("makespan") == 1);
  CHECK(simulated(job + "work.callers=1 strategy=multi_process_shared work.copies=3").mean("makespan") == 2);
  CHECK(replayed("0,0;0.1,0;0.2,0", "runner.threads=3 work.message_time=1 strategy=shared work.callers=1")
            .mean("latency_max") == Approx(2.8));
}

TEST_CASE("the first process to ask builds and hosts every shared copy") {
  const std::string job =
      "messages=4 runner.processes=4 runner.cores=1 strategy=multi_process_shared work.copies=3 "
      "work.init_time=10 work.message_time=1 ";
  const Run run = simulated(job + "work.call_overhead=0.5");
  CHECK(run.mean("inits") == 3);
  CHECK(run.mean("makespan") == Approx(30 + 4 + 0.5));
  CHECK(simulated(job + "work.native_fraction=1").mean("makespan") == Approx(31));
}

TEST_CASE("messages gather across bundles, and run one batch at a time") {
  const std::string job =
      "runner.threads=4 work.batch_size=3 work.batch_wait=10 work.message_time=2 work.batch_time=4 ";
  const Run run = replayed("0,0;1,0;2,0;3,0", job);
  CHECK(std::array{run.mean("bundles"), run.mean("calls"), run.mean("makespan")} ==
        std::array{4.0, 2.0, 15.0});
  CHECK(run.mean("latency_mean") == (6 + 5 + 4 + 12) / 4.0);
  CHECK(simulated(job + "messages=9").mean("makespan") == 12);
  CHECK(simulated(job + "messages=6 runner.processes=2 runner.threads=1").mean("makespan") == 4);
  // The step before is not held up, and the step after runs on the batch.
  const Run three = replayed(
      "0,0;1,0", with_steps("[{'message_time':1},{'name':'b','batch_size':2,'batch_wait':9,'batch_time':5},"
                            "{'name':'c','message_time':1,'strategy':'setup'}]"));
  CHECK(three.mean("makespan") == 2 + 5 + 2);
  CHECK(of(three, "steps.c.max_copies") == 1);
}

TEST_CASE("Shared keeps alive only the object that was acquired last") {
  const auto builds = [](const std::string& first, const std::string& second) {
    const Run run =
        replayed("0,0;1,0;500,0",
                 "runner.idle_timeout=60" +
                     with_steps(fmt::format("[{{'name':'a','strategy':'{}'}},{{'name':'b','strategy':'{}'}}]",
                                            first, second)));
    return std::array{of(run, "steps.a.inits"), of(run, "steps.b.inits")};
  };
  CHECK(builds("shared", "locked_global") == std::array{1.0, 1.0});
  CHECK(builds("shared", "shared") == std::array{2.0, 2.0});
  CHECK(builds("shared", "run_inference") == std::array{2.0, 2.0});
}

TEST_CASE("Spark closes its Python workers, and their globals, after an idle minute") {
  const std::string job = "profile=spark runner.processes=1 strategy=global work.init_time=1";
  CHECK(replayed("0,0;55,0;110,0", job).mean("inits") == 1);
  CHECK(replayed("0,0;75,0", job).mean("inits_after_idle") == 1);
  // One busy worker keeps the executor's others open.
  CHECK(replayed("0,0;0,0;50,0;100,0;150,0;150,0", job + " runner.processes=2").mean("inits") == 2);
}

TEST_CASE("provisioned instances are ready, stay, and are always paid for") {
  const std::string job =
      "profile=lambda strategy=global work.init_time=5 work.message_time=1 runner.bundle_price=0 ";
  const double second = 1.769 * 0.06 / 3600;
  const Run run = replayed("0,0;0,0;0,0;4999,0", job + "runner.provisioned=2");
  CHECK(run.mean("inits") == 3);
  CHECK(run.mean("waited_share") == 0.25);
  CHECK(run.mean("cost") == Approx(second * (2 * 5000 * 0.25 + 3 * 0.5833 + 6)));
  CHECK(replayed("0,0", job + "runner.provisioned=2 strategy=lazy").mean("latency_max") == 6);
  CHECK(replayed("99,0", job + "runner.eager=true").mean("cost") ==
        Approx(second * (1000 * 100 * 0.25 + 0.5833)));
  CHECK_FALSE(finds(replayed("0,0", job + "runner.provisioned=1 work.init_time=30"), "cannot_launch"));
  CHECK(finds(replayed("0,0;0,0", job + "runner.provisioned=1 work.init_time=30"), "cannot_launch"));
}

TEST_CASE("Java's copies must fit its heap") {
  const std::string job = "profile=dataflow-java rate=1 duration=9 strategy=locked_global work.object_size=";
  CHECK(finds(simulated(job + "5.5GB"), "out_of_memory"));
  CHECK(simulated(job + "5.2GB").findings.empty());
  CHECK(simulated(job + "200GB runner.vcpus=64").findings.empty());
}

TEST_CASE("an object that is bound to its thread runs only where it stays there") {
  const auto runs = [](const std::string& settings) {
    return !finds(simulated("rate=1 duration=9 work.thread_bound=true " + settings), "cannot_launch");
  };
  CHECK_FALSE(runs("profile=dataflow-python strategy=setup"));
  CHECK(runs("profile=dataflow-python strategy=start_bundle"));
  CHECK(runs("profile=flink strategy=setup"));
  CHECK_FALSE(runs("profile=flink strategy=pool"));
  CHECK(runs("profile=spark strategy=global"));
  CHECK(runs("profile=lambda strategy=global"));
}

TEST_CASE("a bundle ends on a tick of the state sampler") {
  const std::string job = "messages=1 runner.sampler_period=200ms work.message_time=";
  CHECK(simulated(job + "1ms").mean("makespan") == 0.002);
  CHECK(simulated(job + "5ms").mean("makespan") == Approx(0.002 + 0.0024 + 0.00288));
}

TEST_CASE("the autoscaler leaves a worker that small bundles saturate") {
  const std::string job =
      "profile=dataflow-python rate=200 duration=1h repeat=1 warmup=45min work.init_time=1 "
      "work.message_time=2ms "
      "strategy=start_bundle runner.keys=48 ";
  const Run scaled = simulated(job + "runner.max_workers=50");
  CHECK(scaled.mean("peak_workers") >= 16);
  CHECK(scaled.mean("latency_mean") < simulated(job).mean("latency_mean") / 5);
  CHECK(simulated(job + "runner.max_workers=50 strategy=shared").mean("peak_workers") == 1);
}

TEST_CASE("a machine from the catalogue sets what is not given") {
  const Scenario scenario =
      simulated(
          "profile=dataflow-python rate=1 duration=9 runner.machine=n1-standard-4+t4 runner.gpu_price=1")
          .scenario;
  CHECK(std::array{scenario.number("runner.processes"), scenario.number("runner.gpus"),
                   scenario.number("runner.gpu_price")} == std::array{4.0, 1.0, 1.0});
  CHECK_THROWS_WITH(simulated("profile=dataflow-python rate=1 duration=9 runner.machine=n1-standard-3"),
                    says("did you mean"));
}

}  // namespace
}  // namespace initbench
