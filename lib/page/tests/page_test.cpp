#include <boost/algorithm/string/replace.hpp>
#include <pugixml.hpp>

#include "page/axis.hpp"
#include "page/chart_file.hpp"
#include "testing/support.hpp"

namespace initbench {
namespace {

const std::string model =
    "initbench --duration 300 --repeat 2 --init-time 5s --message-time 30ms --object-size 1GB ";

// From a heading to the next, without markup.
std::string section_of(const std::string& page, const std::string& heading) {
  const std::size_t start = page.find(">" + heading + "</h2>");
  REQUIRE(start != std::string::npos);
  std::string text;
  bool in_tag = false;
  for (const char letter : page.substr(start + 1, page.find("<h2", start) - start - 1)) {
    in_tag = in_tag || letter == '<';
    text += in_tag || letter == '\n' ? ' ' : letter;
    in_tag = in_tag && letter != '>';
  }
  std::vector<std::string> words = split(text, ' ');
  std::erase(words, "");
  return join(words, " ");
}

std::string page_after(const Sandbox& sandbox, const std::string& command,
                       const std::string& report = "result.json") {
  sandbox.output_of(
      fmt::format("{{ {} -o result.json || (($? == 1)); }} >/dev/null; initbench report {} -o page.html",
                  command, report));
  return sandbox.read("page.html");
}

TEST_CASE("a conclusion does not depend on the order of a sweep") {
  const Sandbox sandbox;
  const auto conclusion = [&](const char* workers) {
    return section_of(
        page_after(sandbox, model + "--rate 100 --sweep strategy=all --sweep runner.workers=" + workers),
        "What to do");
  };
  const std::string rising = conclusion("1,2,4,8");
  CHECK(rising == conclusion("8,4,2,1"));
  CHECK_THAT(rising, says("workers 2: $240 a month") && says("cold start"));
}

TEST_CASE("each setting and each scenario gets its own conclusion") {
  const Sandbox sandbox;
  CHECK_THAT(section_of(page_after(sandbox, model + "--sweep strategy=shared,pool --sweep rate=500,10,20"),
                        "What to do"),
             says("4 of the 6 runs work") && says("10 msg/s $120 a month") && says("500 msg/s none"));
  const std::string examples =
      "initbench run --repeat 1 \"$ROOT\"/scenarios/examples/{global-race,lazy-on-spark}.json";
  CHECK_THAT(section_of(page_after(sandbox, examples), "What to do"),
             says("global-race $120 a month locked_global") && says("lazy-on-spark $73.00 a month global"));
}

TEST_CASE("the details say when runs differ in length") {
  const Sandbox sandbox;
  CHECK_THAT(page_after(sandbox, "initbench --rate 10 --sweep duration=10,20"), says("differ in length"));
  CHECK_THAT(page_after(sandbox, "initbench --duration 10 --sweep rate=10,20"), !says("differ in length"));
}

TEST_CASE("a plan reads its trace once, and its page says how much that holds") {
  const Sandbox sandbox;
  sandbox.write("t.csv", "time_s,rate\n0,100\n500,300\n");
  const std::string plan = "initbench plan --trace t.csv --set arrivals=constant --message-time 1ms ";
  const std::string told = sandbox.shell(plan).err;
  CHECK(told.find("t.csv: read") == told.rfind("t.csv: read"));
  CHECK_THAT(section_of(page_after(sandbox, plan), "What was asked"),
             says("200 msg/s for 16.7 min; 300 msg/s in its busiest 10 s"));

  const Finished misnamed = sandbox.shell(plan + "-o plan.HTML");
  CHECK(misnamed.code == 2);
  CHECK_FALSE(std::filesystem::exists(sandbox.path("plan.HTML")));
  CHECK_THAT(misnamed.err, says("initbench report FILE.json -o plan.HTML"));
}

TEST_CASE("a run that fails or breaks a limit is never praised") {
  const Sandbox sandbox;
  const std::string page =
      page_after(sandbox, model + "--rate 10 --sweep strategy=constructor,shared --limit 'latency_p99<=1ms'");
  CHECK_THAT(page, !says("class=\"good\"") && !says("★"));
  CHECK_THAT(section_of(page, "What to do"),
             says("None of the 2") && says("shared, which breaks p99 latency at most 1 ms"));
  CHECK_THAT(sandbox.output_of("initbench report result.json -o a.svg --chart strategies; cat a.svg"),
             says("fails: cannot launch"));
}

TEST_CASE("plans keep their question, verdicts and advice, together and with --metrics") {
  const Sandbox sandbox;
  const std::string plan = "initbench plan --rate 40 --message-time 30ms --connections 1 ";
  sandbox.output_of(plan + "--limit 'latency_p99<=2s' -o good.json");
  const std::string both = "good.json result.json --metrics inits";
  const std::string page =
      page_after(sandbox, plan + "--limit 'latency_p99<=20ms' --limit 'monthly_cost<=10'", both);
  CHECK_THAT(section_of(page, "What was asked"),
             says("40 msg/s") && says("30 ms a message") && says("p99 latency at most 2 s"));
  CHECK_THAT(section_of(page, "What to do"), says("--machine_type=") && says("Nothing fits") &&
                                                 says("latency_p99&lt;=20ms") && says("monthly_cost&lt;=10"));
  CHECK_THAT(section_of(page, "How far to trust it"), says("Confirmed on") && says("halved or doubled"));
  CHECK_THAT(sandbox.output_of("initbench report " + both), says("--machine_type=") && says("Nothing fits"));

  std::string command = section_of(page, "To reproduce it");
  command = command.substr(command.find("initbench plan"));
  command = boost::replace_all_copy(command.substr(0, command.find(" Its winner")), "&lt;", "<");
  CHECK(sandbox.output_of(command + " --format json") == sandbox.read("good.json"));
}

TEST_CASE("the article and a rehearsal say first whether the simulation matches") {
  const Sandbox sandbox;
  const std::string article = page_after(sandbox, "initbench run \"$ROOT\"/scenarios/article.json");
  CHECK(article.find("<h2") == article.find("<h2 id=\"does-the-simulation-match"));
  CHECK_THAT(section_of(article, "Does the simulation match?"),
             says("Yes") && says("100 msg/s: bundles 2447 "));
  sandbox.write("seen.json",
                R"({"runs": [{"source": "measured", "metrics": {"inits": 30, "bundles": 100}}]})");
  CHECK_THAT(section_of(page_after(sandbox, "initbench --profile plain --rate 1 --duration 100",
                                   "seen.json result.json"),
                        "Does the simulation match?"),
             says("Not in everything: builds off by -96.7%") && says("bundles 100 100 0% exact"));
}

TEST_CASE("a timeline's latency and workers agree with the run's figures") {
  const Run run = simulated(
      "rate=50 duration=900 repeat=1 work.init_time=3 work.message_time=50ms runner.max_workers=9 "
      "runner.max_bundle_size=1");
  double sum = 0;
  double slowest = 0;
  std::uint64_t workers = 0;
  for (const TimeSlice& slice : run.timeline.slices) {
    sum += slice.latency_mean * static_cast<double>(slice.done);
    slowest = std::max(slowest, slice.latency_max);
    workers = std::max(workers, slice.workers);
  }
  CHECK(sum / run.mean("messages") == Approx(run.mean("latency_mean")));
  CHECK(slowest == run.mean("latency_max"));
  CHECK(static_cast<double>(workers) == run.mean("peak_workers"));
  CHECK(run.timeline.slices.back().workers < workers);
}

TEST_CASE("every chart is a well-formed file with a name, and keeps text as text") {
  Result result;
  for (const char* settings : {"rate=1 strategy=lazy", "rate=9 strategy=lazy", "rate=1 strategy=shared"}) {
    result.runs.push_back(simulated(fmt::format(
        "profile=dataflow-python duration=60 work.init_time=1 work.object_size=1MB {}", settings)));
    result.runs.back().name = "<x>&\"]]>";
  }
  result.runs[1].name += "é";
  for (const std::string& name : chart_names()) {
    CAPTURE(name);
    pugi::xml_document file;
    REQUIRE(file.load_string(chart_file(result, name).c_str()));
    CHECK(std::string(file.child("svg").attribute("aria-label").value()).size() > 10);
    CHECK(file.select_nodes("//x").empty());
    CHECK(file.select_nodes("//text").size() > 3);
  }
  CHECK_THROWS_WITH(chart_file(result, "timelines"), says("did you mean timeline"));
}

TEST_CASE("an axis holds its values between round ticks") {
  const std::vector<double> wide{0, 0.03, 45};
  const Axis log = Axis::fitting(wide, Unit::seconds);
  CHECK(log.ticks().front().label == "10 ms");
  CHECK(log.share_of(1) == Approx(0.5));
  CHECK(Axis::linear(730, Unit::dollars).ticks().back().label == "$800");
  CHECK(Axis::linear(1, Unit::count).ticks().size() == 2);
  CHECK(Axis::of_time(86'400).ticks().at(1).label == "5 h");
}

TEST_CASE("the page works in Chromium on a desktop, a phone and paper, light and dark") {
  if (!has_program("chromium")) return;
  const Sandbox sandbox;
  const std::string page =
      page_after(sandbox, model +
                              "--rate 100 --name '<img src=x></script>' --sweep strategy=all --sweep "
                              "runner.workers=2,4,8 --limit 'latency_p99<=6s'");
  // Without a way to set the media from outside, each copy has its rules turned on.
  const std::string dark =
      boost::replace_all_copy(page, "@media screen and (prefers-color-scheme: dark)", "@media all");
  for (const std::string screen : {"desktop", "phone"}) {
    sandbox.write(screen + ".html", page);
    sandbox.write(screen + "-dark.html", dark);
  }
  sandbox.write("paper.html", boost::replace_all_copy(page, "@media print", "@media all"));
  const std::string dom = sandbox.output_of(
      "cp \"$ROOT\"/lib/page/tests/inspect.html .; chromium --headless --disable-gpu "
      "--disable-background-networking "
      "--disable-component-update --disable-sync --no-first-run --allow-file-access-from-files "
      "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile $( ((EUID)) || echo --no-sandbox) "
      "--dump-dom \"file://$PWD/inspect.html\"");
  CHECK_THAT(dom.substr(0, 1200), says("<title>faults: []</title>"));
}

}  // namespace
}  // namespace initbench
