// The real program, doing its job.
#include <nlohmann/json.hpp>

#include "results/result_file.hpp"
#include "testing/support.hpp"

namespace initbench {
namespace {

const std::string sweep =
    "initbench --duration 30 --arrivals poisson --init-time 1 --sweep rate=5,50 --sweep strategy=all ";

TEST_CASE("the default output is the article's table, with the published figures") {
  const std::string out = Sandbox().output_of("initbench --rate 100 --duration 100");
  const std::vector<std::string_view> lines = lines_of(out);
  REQUIRE(lines.size() == 6);
  CHECK((lines[1].starts_with("NEW BUNDLE") && lines[1].ends_with(" 2447")));
  CHECK((lines[2].starts_with("LAZY INITIALIZATION") && contains(lines[2], " to ")));
  CHECK((lines[3].starts_with("TOTAL MESSAGES") && lines[3].ends_with("10000")));
  CHECK_THAT(std::string(lines[5]), says("dataflow-2018, which is fitted"));
  CHECK_THAT(Sandbox().output_of("initbench --rate 100 --duration 100 --threads 2"), !says("published"));
}

TEST_CASE("the same seed gives the same bytes whatever the number of threads", "[threads]") {
  const Sandbox sandbox;
  const std::string one = sandbox.output_of(sweep + "--format json --jobs 1");
  CHECK(one == sandbox.output_of(sweep + "--format json --jobs 5 -o result.json"));
  CHECK(one == sandbox.read("result.json"));
  CHECK(one != sandbox.output_of(sweep + "--format json --seed 2"));
  const std::string plan = "initbench plan --rate 20 --duration 60 --message-time 50ms --format json --jobs ";
  CHECK(sandbox.output_of(plan + "1") == sandbox.output_of(plan + "3"));
}

TEST_CASE("a result's scenario runs again to the same numbers, unless its trace has changed") {
  const Sandbox sandbox;
  sandbox.write("profile.json", R"({"profile": "spark", "runner": {"failure_rate": 0.1}})");
  sandbox.output_of("cp \"$ROOT\"/scenarios/samples/traffic-counts.csv trace.csv");
  const std::string first = sandbox.output_of(
      "initbench --trace trace.csv --profile profile.json --arrivals poisson --format json");
  const Json run = parse_json(first)["runs"][0];
  sandbox.write("elsewhere/again.json", to_text(run["scenario"]));
  CHECK(parse_json(sandbox.output_of(
            "rm profile.json; initbench elsewhere/again.json --format json"))["runs"][0]["metrics"] ==
        run["metrics"]);
  CHECK_THAT(sandbox.shell("sed -i s/420/421/ trace.csv; initbench elsewhere/again.json").err,
             says("has changed"));
}

TEST_CASE("a trace may be gzipped and come from standard input, for a whole sweep") {
  const Result result = Sandbox().result_of(
      "gzip <\"$ROOT\"/scenarios/samples/traffic-counts.csv | initbench --trace - --sweep scale=1,3");
  CHECK(result.runs.at(0).mean("messages") == 11'040);
  CHECK(result.runs.at(1).mean("messages") == 33'120);
}

TEST_CASE("limits make run, compare and plan into gates", "[threads]") {
  const Sandbox sandbox;
  const std::string run = "initbench --rate 100 --duration 20 ";
  CHECK(sandbox.shell(run + "-o base.json --limit 'messages>=2000'").code == 0);
  const Finished broken = sandbox.shell(run + "-o new.json --strategy start_bundle --limit 'inits<=100'");
  CHECK(broken.code == 1);
  CHECK_THAT(broken.err, says("over the limit of 100"));
  CHECK(sandbox.shell("initbench compare base.json new.json --limit 'inits<=+10%'").code == 1);
  CHECK_THAT(sandbox.output_of("initbench compare new.json base.json --limit 'inits<=+10%'"),
             says("strategy start_bundle -> lazy") && says("more than noise"));
  const Finished none =
      sandbox.shell("initbench plan --rate 9 --message-time 1s --limit 'latency_p99<=0.5s' -o plan.json");
  CHECK(none.code == 1);
  CHECK_THAT(none.out, says("binds is latency_p99<=0.5s") && says("nearest miss"));
  CHECK(parse_json(sandbox.read("plan.json"))["recommended"].is_null());
}

TEST_CASE("compare names the runs that have no partner") {
  CHECK_THAT(Sandbox().output_of("initbench --duration 100 --sweep rate=10,20 -o new.json >/dev/null\n"
                                 "initbench compare \"$ROOT\"/results/article/published.json new.json"),
             says("base (published)") && says("only in new: rate=20 msg/s") &&
                 says("only in base: article, rate=1000 msg/s"));
}

TEST_CASE("report --check fails on a stale table and changes nothing") {
  const Sandbox sandbox;
  const std::string stale = "<!-- initbench:table -->\n<!-- initbench:end -->\n";
  sandbox.write("doc.md", stale);
  const std::string report = "initbench report \"$ROOT\"/results/article/published.json --update doc.md";
  CHECK(sandbox.shell(report + " --check").code == 1);
  CHECK(sandbox.read("doc.md") == stale);
  CHECK_THAT(sandbox.output_of(report + "; " + report + " --check; cat doc.md"),
             says("| 100 msg/s | published | 2447 | 30 | 10000 |"));
}

TEST_CASE("every command gives every format, and tables fit 100 columns with no colour") {
  const Sandbox sandbox;
  sandbox.output_of(sweep + "-o result.json");
  for (const std::string& command :
       {sweep + "--metrics all",
        std::string(
            "initbench plan --rate 20 --duration 60 --message-time 50ms --object-size 1GB --connections 2"),
        std::string("initbench compare result.json result.json"), std::string("initbench report result.json"),
        std::string("initbench import \"$ROOT\"/scenarios/samples/probe.log"),
        std::string("initbench profiles"), std::string("initbench profiles dataflow-java")}) {
    CAPTURE(command);
    const std::string table = sandbox.output_of(command);
    for (const std::string_view line : lines_of(table)) REQUIRE(display_width(line) <= 100);
    CHECK_THAT(table, !says("\x1b"));
    CHECK(parse_json(sandbox.output_of(command + " --format json")).is_object());
    CHECK_THAT(sandbox.output_of(command + " --format markdown"), says("|---|"));
    CHECK(lines_of(sandbox.output_of(command + " --format csv")).size() > 1);
  }
}

TEST_CASE("a terminal gets colour, unless NO_COLOR is set", "[threads]") {
  if (!can_run("script -qec true /dev/null")) return;  // a chroot may have no terminals
  const std::string on_terminal = "TERM=xterm script -qec 'initbench --rate 1 --duration 1' /dev/null";
  CHECK_THAT(Sandbox().output_of("NO_COLOR= " + on_terminal), says("\x1b["));
  CHECK_THAT(Sandbox().output_of("NO_COLOR=1 " + on_terminal), !says("\x1b"));
}

TEST_CASE("slices run by GNU parallel merge into exactly the whole") {
  if (!has_program("parallel")) return;
  const Sandbox sandbox;
  sandbox.output_of("HOME=$PWD parallel " + sweep + "--shard {}/3 -o slice-{}.json ::: 1 2 3");
  CHECK(sandbox.output_of("initbench merge slice-3.json slice-1.json slice-2.json --format json") ==
        sandbox.output_of(sweep + "--format json"));
  CHECK_THAT(sandbox.shell("initbench merge slice-1.json slice-3.json").err, says("slice 2 of 3 is missing"));
  CHECK_THAT(sandbox.shell(sweep + "--seed 5 --shard 2/3 -o slice-2.json; initbench merge slice-*").err,
             says("different sweeps"));
}

TEST_CASE("Ctrl-C keeps the finished runs, marked as partial", "[threads]") {
  const Sandbox sandbox;
  // It is stopped by the CPU time that it has had, which a busy machine does not change.
  CHECK(sandbox
            .shell(R"sh(initbench --rate 1000 --repeat 1 --jobs 1 --sweep duration=1,1y -o result.json &
      while [ -e /proc/$! ] && (($(cut -d' ' -f14 /proc/$!/stat) < 100)); do sleep 0.1; done; kill -INT $!; wait $!)sh")
            .code == 130);
  const Result result = read_result(sandbox.path("result.json"));
  CHECK(result.partial);
  REQUIRE(result.runs.size() == 1);
  CHECK(result.runs[0].mean("messages") == 1000);
}

TEST_CASE("files of format 1 open whole") {
  const Result saved = read_result(source_path("app/tests/format-1/result.json"));
  const Result again = Sandbox().result_of("initbench \"$ROOT\"/app/tests/format-1/scenario.json");
  REQUIRE(saved.runs.size() == 2);
  for (std::size_t index = 0; index < saved.runs.size(); ++index) {
    for (const Key& key : all_keys) {
      if (saved.runs[index].scenario.gives(key))
        CHECK(again.runs.at(index).scenario.value(key) == saved.runs[index].scenario.value(key));
    }
    CHECK(saved.runs[index].mean("max_connections") == again.runs.at(index).mean("max_connections"));
    CHECK_FALSE(saved.runs[index].timeline.slices.empty());
  }
  CHECK(read_result(source_path("app/tests/format-1/measured-result.json")).runs.at(0).mean("messages") ==
        1500);
}

}  // namespace
}  // namespace initbench
