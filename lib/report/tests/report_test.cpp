#include <nlohmann/json.hpp>

#include "page/html.hpp"
#include "page/sections.hpp"
#include "report/doc_tables.hpp"
#include "report/trace_events.hpp"
#include "study/run_jobs.hpp"
#include "testing/support.hpp"

namespace initbench {
namespace {

const std::string hostile = "=<img src=x>|*a*\x1b[31m\n\"'`id`";

TEST_CASE("a user's text stays text in every format") {
  const Table table{{"name", "count"}, {{hostile, "-5"}}};
  CHECK_THAT(to_markdown({table}), says("| =&lt;img src=x\\>\\|\\*a\\* \\[31m \"'\\`id\\` | -5 |"));
  CHECK_THAT(to_csv(table), says("\"'=<img src=x>|*a* [31m \"\"'`id`\",-5"));
  CHECK_THAT(to_html({table}, hostile), !says("<img"));
  CHECK_THAT(to_terminal({table}, false), !says("\x1b"));
}

TEST_CASE("terminal tables are aligned and fit 100 columns") {
  CHECK(to_terminal({Table{{"name", "n"}, {{"日本", "1"}, {"é", "200"}}}}, false) ==
        "name    n\n日本    1\né     200\n");
  Table wide{{"name"}, {{std::string(300, 'x')}}};
  for (int column = 0; column < 30; ++column) {
    wide.header.emplace_back(fmt::format("metric {}", column));
    wide.rows[0].emplace_back(fmt::format("{}00000", column));
  }
  const std::string text = to_terminal({wide}, false);
  for (const std::string_view line : lines_of(text)) CHECK(line.size() <= 100);
  CHECK_THAT(text, says("2900000"));
}

TEST_CASE("marked tables are rewritten, and nothing else is") {
  const std::vector runs{simulated("name=a rate=1 duration=7"), simulated("name=b rate=1 duration=9")};
  const std::string begin = "before\r\n<!-- initbench:table runs=b metrics=messages -->\n";
  const std::string end = "<!-- initbench:end -->\nafter";
  const std::string updated = update_tables(begin + "stale\n" + end, "doc", runs);
  CHECK(updated == begin + "|  | simulated |\n|---|--:|\n| TOTAL MESSAGES | 9 |\n" + end);
  CHECK(update_tables(updated, "doc", runs) == updated);
  CHECK_THROWS_WITH(update_tables(begin + "text\n" + begin + end, "doc", runs),
                    says("doc:2: the table has no"));
  CHECK_THROWS_WITH(update_tables(begin + end, "doc", {runs.data(), 1}), says("no run"));
  CHECK_THROWS_WITH(update_tables("text", "doc", runs), says("no table"));
}

TEST_CASE("the command on a page gives the page's numbers again") {
  const Run run = simulated(
      R"(profile=flink name=it's$x stages=[{"duration":9,"rate":70}] arrivals=poisson runner.failure_rate=0.1 runner.vcpus=4)");
  const Run again = Sandbox().result_of(command_for(run)).runs.at(0);
  CHECK(again.scenario == run.scenario);
  CHECK(again.figure("bundles")->samples == run.figure("bundles")->samples);
}

TEST_CASE("trace events put every bundle and build on a thread of its process") {
  const Job job = job_of(
      "rate=20 duration=5 work.init_time=1 work.message_time=0.1 runner.processes=2 runner.threads=3 "
      "repeat=1");
  const Run run = run_job(job, Execution(1));
  const Json events = parse_json(to_trace_events(record_activity(job), job.scenario))["traceEvents"];
  const auto count = [&](const char* name) {
    return static_cast<double>(std::count_if(events.begin(), events.end(),
                                             [&](const Json& event) { return event["name"] == name; }));
  };
  CHECK(count("bundle") == run.mean("bundles"));
  CHECK(count("init") == run.mean("inits"));
  CHECK(count("process_name") == 2);
  for (const Json& event : events) CHECK((event["ph"] == "M" || (event["tid"] >= 1 && event["tid"] <= 3)));
}

}  // namespace
}  // namespace initbench
