// `measure` on objects of known cost, and what `plan` makes of measurements.
#include <nlohmann/json.hpp>

#include "scenario/sweep.hpp"
#include "testing/support.hpp"

namespace initbench {
namespace {

class Bench : public Sandbox {
 public:
  Bench() {
    output_of(R"(cp "$ROOT"/app/tests/objects/*.py .)");
    write("messages.jsonl", "{\"n\": 1}\r\n\r\n{\"n\": 2}\r\n{\"n\": 3}\r\n");
  }

  static std::string command(const std::string& arguments) {
    return "initbench measure --samples messages.jsonl known.py:" + arguments;
  }

  Request measured(const std::string& arguments, const std::string& environment = "") const {
    const std::string printed = output_of(environment + command(arguments) + " -o job.json --format json");
    CHECK(printed == read("job.json"));
    return read_scenario_file(path("job.json"));
  }
};

bool is_near(double value, double expected, double share) { return std::abs(value / expected - 1) <= share; }

double part_of(const Request& job, const std::string& name) {
  for (const Part& part : job.measurement.value_or(Measurement{}).parts) {
    if (section_of(part.step) + "." + part.name == name) return part.value;
  }
  return no_value;
}

TEST_CASE("measure finds the cost of a Python object, apart from its imports") {
  const Bench bench;
  const Request job = bench.measured("with_slow_import --call python");
  const Scenario& work = job.given;
  INFO(bench.read("job.json"));
  CHECK(is_near(work.number("work.init_time"), 0.3, 0.15));
  CHECK(is_near(work.number("work.message_time"), 0.02, 0.15));
  CHECK(is_near(work.number("work.object_size"), 60e6, 0.1));
  CHECK(is_near(work.number("work.pickled_size"), 60e6, 0.01));
  CHECK(is_near(work.number("work.import_size"), 45e6, 0.2));
  CHECK(is_near(part_of(job, "work.import_time"), 0.55, 0.3));
  CHECK(work.number("work.cpu_fraction") > 0.85);
  CHECK(work.number("work.native_fraction") < 0.2);
  CHECK(work.number("work.connections") == 0);
  CHECK(!work.has("work.callers"));
  CHECK_THAT(bench.read("job.json"), says("does not prove it thread-safe") && says(R"("build":"known.py:)"));
  for (const auto& [key, low, high] : job.measurement.value_or(Measurement{}).ranges)
    CHECK(std::clamp(work.number(key), low, high) == work.number(key));
  CHECK_THAT(bench.output_of("initbench plan job.json --rate 10"), says("the measured ranges"));
}

TEST_CASE("measure finds the time of a batch, and its share outside the lock") {
  const Bench bench;
  const Scenario work = bench.measured("Costly --call mixed --batch-size 16").given;
  INFO(bench.read("job.json"));
  CHECK(is_near(work.number("work.message_time"), 0.008, 0.15));
  CHECK(is_near(work.number("work.batch_time"), 0.038, 0.15));
  CHECK(std::abs(work.number("work.native_fraction") - 0.5) <= 0.2);
  CHECK(work.number("work.native_threads") == 1);
  CHECK_THAT(bench.output_of("initbench plan job.json --rate 100 --strategy setup"),
             says("max_batch_size=16") && !says("max_batch_duration_secs"));
  CHECK_THAT(bench.output_of("initbench plan job.json --rate 100 --strategy run_inference --batch-wait 0.5"),
             says("(batch)") && says("max_batch_duration_secs=0.5"));
}

TEST_CASE("measure finds a client's connections and its waiting") {
  const Bench bench;
  const Scenario work = bench.measured("Client").given;
  INFO(bench.read("job.json"));
  CHECK(is_near(work.number("work.message_time"), 0.03, 0.15));
  CHECK(is_near(work.number("work.init_time"), 0.3, 0.15));
  CHECK(work.number("work.cpu_fraction") + work.number("work.init_cpu_fraction") < 0.1);
  CHECK(work.number("work.connections") == 2);
  CHECK(!work.flag("work.can_pickle"));
  CHECK(bench.shell("initbench plan job.json --rate 5 --strategy constructor").code == 1);
}

TEST_CASE("measure finds objects that threads cannot share") {
  const Bench bench;
  for (const char* name : {"Racy", "Locked", "Database"}) {
    CAPTURE(name);
    const Scenario work = bench.measured(name).given;
    CHECK(work.number("work.callers") == 1);
    CHECK(work.flag("work.thread_bound") == (name == std::string("Database")));
    CHECK(work.flag("work.can_weakref") == (name != std::string("Racy")));
  }
  CHECK_THAT(
      bench.output_of("initbench --rate 1 --duration 5 --strategy shared --set work.can_weakref=false"),
      says("cannot be weakly referenced"));
}

TEST_CASE("measure fills in each step that has code, a ModelHandler's too, and keeps the rest") {
  const Bench bench;
  bench.write("pipeline.json", R"({"rate": 5, "limits": ["latency_p99<=2s"], "steps": [
      {"name": "model", "batch_size": 4, "code": {"build": "known.py:handler", "samples": "messages.jsonl"}},
      {"name": "write", "message_time": "5ms"}]})");
  bench.output_of("mkdir out; initbench measure pipeline.json -o out/job.json");
  const Request job = read_scenario_file(bench.path("out/job.json"));
  CHECK(is_near(job.given.number(parse_key("steps.model.batch_time")), 0.008, 0.15));
  CHECK(is_near(job.given.number(parse_key("steps.model.object_size")), 30e6, 0.1));
  CHECK(job.given.number(parse_key("steps.write.message_time")) == 0.005);
  CHECK(job.limits.size() == 1);
  CHECK_THAT(bench.read("out/job.json"), says("../known.py:handler"));
  if (has_program("jsonschema"))
    bench.output_of(R"(initbench reference scenario-schema >scenario; jsonschema -i out/job.json scenario
        initbench plan out/job.json -o plan.json; initbench reference result-schema >result
        jsonschema -i plan.json result)");
}

TEST_CASE("measure reads a GPU from nvidia-smi") {
  const Bench bench;
  bench.write("nvidia-smi",
              "#!/bin/sh\nif [ -s gpu ]; then echo \"$(($(wc -l <gpu) * 1000)), $(($(wc -l <gpu) / 2 * "
              "60))\"; else echo 0, 0; fi\n");
  const Scenario work = bench.measured("on_gpu", "chmod +x nvidia-smi; PATH=$PWD:$PATH ").given;
  CHECK(work.number("work.gpu_memory") == 1000 * 0x1p20);
  CHECK(work.number("work.gpu_fraction") == 0.6);
}

TEST_CASE("code that raises, crashes or hangs gives its own error, and leaves nothing behind", "[threads]") {
  const Bench bench;
  const std::array<std::array<std::string, 2>, 5> cases{{{"raises", "KeyError: 'missing'"},
                                                         {"crashes", "in crashes"},
                                                         {"exits", "exit code 7"},
                                                         {"hangs --timeout 2s", "in hangs"},
                                                         {"absent", "has no attribute 'absent'"}}};
  for (const auto& [call, error] : cases) {
    const Finished finished =
        bench.shell("mkdir -p tmp; TMPDIR=tmp " + Bench::command("Faulty -o job.json --call " + call));
    CHECK(finished.code == 2);
    CHECK_THAT(finished.err, says("really runs your code") && says(error));
  }
  CHECK(bench
            .shell("before=$(wc -l <pids); TMPDIR=tmp " + Bench::command("Faulty --call hangs") +
                   " & while [ -e /proc/$! ] && (($(wc -l <pids) == before)); do sleep 0.1; done; kill -INT "
                   "$!; wait $!")
            .code == 130);
  CHECK(bench.output_of("ls tmp; for pid in $(cat pids); do [ ! -e /proc/$pid ] || echo $pid; done").empty());
  CHECK(bench.shell("test -e job.json").code == 1);
}

TEST_CASE("measure says when a method wants a list of messages") {
  const Bench bench;
  bench.write("lists.py", "def build(): return lambda messages: [each['n'] for each in messages]\n");
  const Finished finished = bench.shell("initbench measure lists.py:build --samples messages.jsonl");
  CHECK(finished.code == 2);
  CHECK_THAT(finished.err, says("works on a list") && says("--batch-size"));
  CHECK_THAT(bench.shell(Bench::command("Faulty --call raises")).err, !says("--batch-size"));
}

TEST_CASE("measure and rehearse refuse bad input before they run anything") {
  const Bench bench;
  bench.write("bad.jsonl", "{}\nplain text\n");
  bench.write("coded.json", R"({"rate": 5, "duration": 5, "work": {"message_time": 0.01,
      "code": {"build": "known.py:Faulty", "call": "raises", "samples": "messages.jsonl"}}})");
  bench.write("plain.json", R"({"rate": 5, "work": {"message_time": 0.01}})");
  bench.write("no-beam", "#!/bin/sh\nexec python3 -I -S \"$@\"\n");
  bench.output_of("chmod +x no-beam; initbench plan coded.json; initbench run coded.json -o result.json");
  const std::array<std::array<std::string, 2>, 11> cases{{
      {"measure known.py:Faulty --samples messages.jsonl --python ./nowhere", "--python"},
      {"measure known.py:Faulty --samples bad.jsonl", "line 2"},
      {"measure known.py:Faulty", "--samples"},
      {"measure known.py --samples messages.jsonl", "model.py:build"},
      {"measure gone.py:build --samples messages.jsonl", "no such file"},
      {"measure known.py:Faulty --samples messages.jsonl -o known.py", "known.py"},
      {"measure plain.json", "no step has code"},
      {"rehearse plain.json", "no code to run"},
      {"rehearse result.json", "not a plan"},
      {"rehearse coded.json --limit 'cost<=1'", "does not measure cost"},
      {"rehearse coded.json --python ./no-beam", "has no apache_beam"},
  }};
  for (const auto& [command, error] : cases) {
    const Finished finished = bench.shell("initbench " + command);
    CHECK(finished.code == 2);
    CHECK_THAT(finished.err, says(error));
  }
  CHECK(bench.shell("test -e pids").code == 1);
}

TEST_CASE("a plan says whether it holds across the measured ranges, and so does its report") {
  const Sandbox sandbox;
  const auto plan = [&](const std::string& high, const std::string& flags = "") {
    sandbox.write("job.json", R"({"rate": 60, "work": {"message_time": 0.01, "init_time": 1},
        "measured": {"processor": "a test", "ranges": {"work.message_time": [0.009, )" +
                                  high + "]}}}");
    return sandbox.output_of("initbench plan job.json -o plan.json " + flags + " | tr '\\n' ' '");
  };
  CHECK_THAT(plan("0.011"), says("measured on a test. The plan holds across"));
  CHECK_THAT(plan("0.02"), says("does not hold across") && says("This should hold: "));
  CHECK_THAT(sandbox.output_of("initbench report plan.json"), says("does not hold"));
  CHECK_THAT(plan("0.02", "--message-time 12ms"), !says("measured ranges"));
}

TEST_CASE("a plan takes its work from an import") {
  const Sandbox sandbox;
  for (const char* log : {"scenarios/samples/probe.log", "app/tests/exports/lambda-console.csv"}) {
    const Scenario seen =
        sandbox.result_of(fmt::format("initbench import \"$ROOT\"/{} -o seen.json", log)).runs.at(0).scenario;
    const Scenario planned = sandbox.result_of("initbench plan seen.json --rate 20").runs.at(0).scenario;
    CHECK(seen.number("work.message_time") > 0);
    CHECK(planned.text("profile") == (contains(log, "lambda") ? "lambda" : "dataflow-python"));
    for (const KeyRef key :
         std::initializer_list<KeyRef>{"work.message_time", "work.init_time", "work.object_size"})
      CHECK(planned.number(key) == seen.number(key));
  }
}

TEST_CASE("each process's imports leave less memory for copies") {
  const std::string job =
      "profile=dataflow-python rate=1 duration=5 strategy=shared work.object_size=3GB work.import_size=";
  CHECK(simulated(job + "0").findings.empty());
  CHECK(job_of(job + "0").memory_for_copies() - job_of(job + "500MB").memory_for_copies() == 1e9);
}

}  // namespace
}  // namespace initbench
