// The real program, given what it must refuse.
#include "testing/support.hpp"

namespace initbench {
namespace {

TEST_CASE("bad input gets one message that names the cause, exit 2, and no damage") {
  const Sandbox sandbox;
  sandbox.write("self.json", R"({"profile": "self.json"})");
  sandbox.write("future.json", R"({"format": 99, "runs": []})");
  sandbox.write("typo.json", R"({"runner": {"thread": 1}})");
  sandbox.write("deep.json", std::string(1'000'000, '['));
  sandbox.output_of("head -c 20000000 /dev/zero | tr '\\0' 1 >long.csv");
  const std::string job = "--rate 1 --duration 1 ";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"--rate -5 --duration 1", "rate: -5 is too small"},
      {"--rate nan --duration 1", "rate: 'nan'"},
      {"--rate 1", "needs a duration"},
      {"--rate 1e9 --duration 1y", "messages, and the limit is"},
      {"--rate 1e6 --duration 1d --message-time 1", "cannot keep up"},
      {"--messages 1e6 --message-time 1y", "90 years"},
      {job + "--messages 5", "keep one"},
      {job + "--rate 2", "given twice"},
      {job + "--threads 0", "runner.threads"},
      {job + "--threads 1e6 --workers 1000", "threads"},
      {job + "--set runner.keys=1e9", "runner.keys"},
      {job + "--repeat 1e9", "repeat"},
      {job + "--init-time 3GB", "is not a time"},
      {job + "--object-size 5s", "is not a size"},
      {job + "--warmup 5", "warmup"},
      {job + "--set runner.failure_rate=1", "never ends"},
      {job + "--profile self.json", "names itself"},
      {job + "--profile flnk", "did you mean flink?"},
      {job + "--treads 2", "did you mean --threads?"},
      {job + "--limit 'speed<=2'", "unknown metric"},
      {job + "--jobs 0", "--jobs"},
      {job + "--shard 3/2", "--shard"},
      {job + "--sweep seed=$(seq -s, 999) --sweep runner.keys=$(seq -s, 999)", "the limit is 100000"},
      {"typo.json", "typo.json: runner.thread: unknown key"},
      {"deep.json", "nested deeper"},
      {"absent.json", "absent.json: cannot open"},
      {"--trace long.csv", "longer than the limit"},
      {"--trace .", "cannot read"},
      {"report future.json", "newer"},
      {"import typo.json", "marker"},
      {"pln", "did you mean plan?"},
  };
  for (const auto& [arguments, cause] : cases) {
    CAPTURE(arguments);
    const std::string kept = arguments.starts_with("report") ? "kept.md" : "kept.json";
    sandbox.write(kept, "precious");
    const Finished finished = sandbox.shell(fmt::format("initbench {} -o {}", arguments, kept));
    CHECK(finished.code == 2);
    CHECK_THAT(finished.err, says(cause));
    CHECK(lines_of(finished.err).size() == 1);
    CHECK(finished.out.empty());
    CHECK(sandbox.read(kept) == "precious");
  }
}

TEST_CASE("files that are incomplete, mistyped or at odds with each other are refused, not guessed at") {
  const Sandbox sandbox;
  sandbox.write("empty-plan.json",
                R"({"format":2,"recommended":{"source":"simulated","metrics":{}},"runs":[]})");
  sandbox.write("flag.json", R"({"profile":"dataflow-python","Advises":"yes"})");
  sandbox.write("burst.csv", "time_s\n0\n0\n0\n");
  sandbox.write("first.csv", "time,cold\n03/04/2024 08:00:00,true\n03/04/2024 09:00:00,false\n");
  sandbox.write("second.csv", "time,cold\n03/05/2024 08:00:00,true\n03/05/2024 09:00:00,false\n");
  const std::string import = "import first.csv second.csv --init-column cold";
  const std::vector<std::array<std::string, 2>> cases{
      {"report empty-plan.json", "strategy"},
      {"--rate 1 --duration 1 --profile ./flag.json", "true or false"},
      {"plan --trace burst.csv --message-time 1", "--messages 3"},
      {import, "--date-order"}};
  for (const auto& [arguments, cause] : cases) {
    const Finished finished = sandbox.shell("initbench " + arguments);
    CHECK(finished.code == 2);
    CHECK_THAT(finished.err, says(cause));
  }
  CHECK(
      sandbox.result_of("initbench " + import + " --date-order mdy").runs.at(0).scenario.number("duration") <
      2 * 86'400);
}

TEST_CASE("a name that starts with # is data, and a comment or a row that is commented out is not") {
  const Sandbox sandbox;
  const auto messages_in = [&](const std::string& text) {
    sandbox.write("t.csv", text);
    return sandbox.result_of("initbench --trace t.csv").runs.at(0).mean("messages");
  };
  CHECK(messages_in("channel,timestamp\nteam,2024-03-01 12:00:01\n#general,2024-03-01 12:00:02\n"
                    "# checked on,2024-03-01 12:00:03\nteam,2024-03-01 12:00:04\n") == 3);
  CHECK(messages_in("name,created at\n#1001,2024-03-01 12:00:01\n#1002,2024-03-01 12:00:05\n") == 2);
  CHECK(messages_in(
            "start,end\n2024-03-01T12:00:01,2024-03-01T12:00:02\n#2024-03-01T12:00:02,2024-03-01T12:00:03\n"
            "2024-03-01T12:00:04,2024-03-01T12:00:05\n") == 2);
}

TEST_CASE("an output is checked before the work, and is never an input") {
  const Sandbox sandbox;
  const std::string scenario = R"({"rate": 1000, "duration": "10y"})";
  sandbox.write("long.json", scenario);
  CHECK_THAT(sandbox.shell("initbench long.json -o absent/result.json").err, says("folder does not exist"));
  CHECK_THAT(sandbox.shell("ln -s long.json link; initbench long.json -o link").err, says("also an input"));
  CHECK_THAT(sandbox.shell("initbench --profile long.json -o ./long.json").err, says("also an input"));
  CHECK(sandbox.read("long.json") == scenario);
}

TEST_CASE("a write that fails leaves the old file whole, and nothing beside it") {
  const Sandbox sandbox;
  sandbox.write("result.json", "precious");
  const Finished finished = sandbox.shell("ulimit -f 1; initbench --rate 1 --duration 1 -o result.json");
  CHECK(finished.code == 2);
  CHECK_THAT(finished.err, says("result.json: cannot write it"));
  CHECK(sandbox.output_of("ls -A; cat result.json") == "result.json\nprecious");
  CHECK_THAT(sandbox.shell("initbench --rate 1 --duration 1 >/dev/full").err, says("No space left"));
}

TEST_CASE("an output goes through an open descriptor or a link, and replaces neither") {
  const Sandbox sandbox;
  const std::string run = "initbench --rate 1 --duration 1 -o ";
  for (const char* target : {"/dev/stdout >>log", "/dev/fd/3 3>>log", "/dev/stderr 2>>log", "log >>log"}) {
    sandbox.write("log", "precious\n");
    sandbox.output_of(run + target);
    CHECK(sandbox.read("log").starts_with("precious\n{\n  \"format\""));
  }
  sandbox.output_of("mkdir far; ln -s far/new.json near; ln -s near link; " + run +
                    "link; test -L link -a -L near");
  CHECK_THAT(sandbox.read("far/new.json"), says("\"runs\""));
  CHECK_THAT(sandbox.shell("ln -s absent/new.json lost; " + run + "lost").err, says("folder does not exist"));
}

TEST_CASE("a closed pipe ends quietly") {
  const Finished finished = Sandbox().shell(
      "initbench --duration 1 --sweep rate=$(seq -s, 200) --repeat 1 --format markdown --metrics all | true");
  CHECK(finished.code == 0);
  CHECK(finished.err.empty());
}

}  // namespace
}  // namespace initbench
