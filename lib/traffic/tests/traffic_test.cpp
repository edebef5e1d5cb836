#include "traffic/traffic.hpp"

#include "testing/support.hpp"

namespace initbench {
namespace {

using Times = std::vector<double>;

Times seconds_of(const Traffic& traffic) {
  const auto arrivals = traffic.open(1);
  std::array<Nanos, 100> block{};
  Times times;
  while (const std::size_t count = arrivals->fill(block, {})) {
    for (const Nanos time : std::span(block).first(count)) times.push_back(to_seconds(time));
  }
  REQUIRE(std::is_sorted(times.begin(), times.end()));
  return times;
}

std::shared_ptr<const Trace> trace_in(std::string_view text, const TraceOptions& options = {}) {
  Input input("file", text);
  return std::make_shared<const Trace>(read_trace(input, options));
}

Times replay(std::string_view text, const TraceOptions& options = {}, Replay cut = {}, bool poisson = false) {
  return seconds_of(Traffic::replayed(trace_in(text, options), cut, poisson));
}

TraceOptions as(TraceKind kind, const std::string& series = "") { return {kind, "", series}; }

TEST_CASE("constant arrivals come at i / rate") {
  CHECK(seconds_of(Traffic::staged({{1, 4, 4}}, false)) == Times{0, 0.25, 0.5, 0.75});
  CHECK(seconds_of(Traffic::staged({{30, 0.1, 0.1}}, false)) == Times{0, 10, 20});
  CHECK(seconds_of(Traffic::staged({{1, 2, 2}, {5, 0, 0}, {1, 1, 1}}, false)) == Times{0, 0.5, 6});
}

TEST_CASE("a ramp has a quarter of its messages in its first half") {
  const bool poisson = GENERATE(false, true);
  const Times times = seconds_of(Traffic::staged({{100, 0, 4000}}, poisson));
  CHECK(static_cast<double>(times.size()) == near(200'000, 0.01));
  CHECK(times[times.size() / 4] == near(50, 0.01));
}

TEST_CASE("counts give exactly that many messages, and a missing row gives none") {
  const std::string counts =
      "timestamp,count\n2024-01-01 00:00,2\n2024-01-01 00:01,1\n2024-01-01 00:02,\n2024-01-01 00:05,3\n";
  CHECK(replay(counts) == Times{0, 30, 60, 300, 320, 340});
  CHECK_THAT(trace_in(counts)->description, says("span 360 s; total 6 messages; 1 gap"));
  const Times by_chance = replay(counts, {}, {.scale = 1000}, true);
  REQUIRE(by_chance.size() == 6000);
  CHECK(by_chance[1000] == near(30, 0.1));
  CHECK((by_chance[2999] < 120 && by_chance[3000] >= 300 && by_chance.back() < 360));
}

TEST_CASE("dated traffic starts at its first row, and offsets count from zero") {
  CHECK(replay("time\n1700000007.25\n1700000005\n1700000006\n") == Times{0, 1, 2.25});
  CHECK(replay("ts\n1700000005000\n1700000005250\n") == Times{0, 0.25});
  CHECK(replay("time\n09:00:00\n09:00:30\n09:02:00\n") == Times{0, 30, 120});
  CHECK_THROWS_WITH(replay("time\n23:59:00\n00:01:00\n"), says("another day"));
  CHECK(replay("TimeSeries ID,a\ninstance_id,123\nThu Mar 14 2024 16:04:00 GMT+0100 (CET),1\nThu Mar 14 2024 "
               "16:05:00 GMT+0100 (CET),1\n",
               as(TraceKind::counts)) == Times{0, 60});
  CHECK(replay("time_s\n5\n6\n7.25\n") == Times{5, 6, 7.25});
  CHECK(replay("Time (ms);Key\n1500,5;a\n") == Times{1.5005});
}

TEST_CASE("the times of single requests mean a row for each message") {
  CHECK(replay("time_s,value\n0,50\n1.3,50\n1.7,oops\n4,50\n").size() == 4);
  CHECK(replay("time_s,bytes\n0,5\n0,5\n0,5\n1,5\n2,5\n2,5\n").size() == 6);
}

TEST_CASE("what a file leaves open is asked for, by the option's name") {
  const std::string even = "time_s,value\n0,1\n10,2\n";
  CHECK_THROWS_WITH(replay(even), says("--trace-kind"));
  CHECK(replay(even, as(TraceKind::counts)).size() == 3);
  CHECK(replay(even, as(TraceKind::rate)).size() == 30);
  CHECK_THROWS_WITH(replay("time\n1\n2.5\n"), says("--time-unit"));
  CHECK_THROWS_WITH(replay("time\n01/02/2024 10:00\n02/02/2024 10:00\n"), says("--date-order"));
  CHECK(replay("time\n01/02/2024 10:00\n02/02/2024 10:00\n13/02/2024 10:00\n")[1] == 86'400);
}

TEST_CASE("one of several series must be chosen") {
  const std::string text = GENERATE(
      "time_s,api,web\n0,1,2\n1,1,2\n", "Series;Time (s);Value\napi;0;1\napi;1;1\nweb;0;2\nweb;1;2\n",
      R"({"data":{"resultType":"matrix","result":[{"metric":{"job":"api"},"values":[[1700000000,"1"],[1700000001,"NaN"]]},
                                        {"metric":{"job":"web"},"values":[[1700000000,"2"],[1700000001,"2"]]}]}})");
  CHECK_THROWS_WITH(replay(text, as(TraceKind::rate)), says("--series"));
  CHECK_THROWS_WITH(replay(text, as(TraceKind::rate, "db")), says("--series"));
  CHECK(replay(text, as(TraceKind::rate, "web")).size() == 4);
}

TEST_CASE("a bad row is never dropped in silence") {
  CHECK_THROWS_WITH(replay("time_s,count\n0,1\n1,-4\n2,1\n"), says("file:3: '-4'"));
  CHECK_THROWS_WITH(replay("time_s,count\nsoon,1\n1,4\n2,1\n3,1\n"), says("file:2: 'soon' is not a time"));
  CHECK_THROWS_WITH(replay("time_s\n0\n1\n-2\n"), says("file:4"));
  CHECK_THROWS_WITH(replay("time_s,count\n0,1\n1,4\n1,4\n2,1\n3,1\n"), says("same time"));
}

TEST_CASE("traffic can be cut and scaled, and quiet spells stay quiet") {
  CHECK(replay("time_s,rate\n0,1\n4,2\n", {}, {to_nanos(2), to_nanos(3), 1}) == Times{0, 1, 2, 2.5});
  const std::string rows = "time_s\n0\n1\n2\n400\n";
  CHECK(replay(rows, {}, {.scale = 2}) == Times{0, 0.5, 1, 1.5, 2, 52, 400, 400});
  CHECK(replay(rows, {}, {.scale = 0.5}).size() == 2);
  CHECK(replay(rows, {}, {to_nanos(1), to_nanos(10), 1}) == Times{0, 1});
}

TEST_CASE("a trace too long for memory reads back from disk, in order or not") {
  const bool backwards = GENERATE(false, true);
  std::string text = "time_ms\n";
  for (int row = 0; row < 300'000; ++row) text += fmt::format("{}\n", backwards ? 299'999 - row : row);
  const Times times = replay(text);
  REQUIRE(times.size() == 300'000);
  CHECK(times[270'001] == 270.001);
}

TEST_CASE("public traffic files read unedited") {
  struct File {
    std::string name;
    std::optional<TraceKind> kind;
    std::string summary;
  };
  const File file = GENERATE(
      File{"azure_llm_2023_code.csv", std::nullopt, "total 8819 messages; 12 gaps"},
      File{"nab_cloudwatch_elb_request_count.csv", TraceKind::counts, "total 249327 messages; 8 gaps"},
      File{"prometheus_flink_input_rate.csv", TraceKind::rate, "span 8850 s; total 13132458"});
  const std::string path = outside_data("traffic/" + file.name);
  if (path.empty()) return;
  Input input(path);
  CHECK_THAT(read_trace(input, {file.kind}).description, says(file.summary));
}

TEST_CASE("a spool gives its rows back, from the start or from just before any time") {
  const int disorder = GENERATE(0, 1);
  std::vector<TraceRow> rows;
  for (Nanos row = 0; row < 40'000; ++row)
    rows.push_back({row * 7 + (row > 10'000 ? to_nanos(60) : 0), row == 20'000 ? 5.0 : NAN});
  Spool spool;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const TraceRow& row = rows[disorder == 1 ? index ^ 1U : index];
    spool.append(row.time, row.value);
  }
  spool.sort();
  Spool::Reader all(spool);
  CHECK(std::ranges::all_of(rows, [&](const TraceRow& row) {
    const TraceRow* read = all.next();
    return read->time == row.time && (read->value == 5) == (row.value == 5);
  }));
  CHECK(all.next() == nullptr);
  for (const std::size_t index : {1U, 8192U, 8193U, 32'768U, 39'999U}) {
    const Nanos first = Spool::Reader(spool, rows[index].time).next()->time;
    CHECK(first < rows[index].time);
    CHECK(first >= rows[index - std::min<std::size_t>(index, 8192)].time);
  }
}

}  // namespace
}  // namespace initbench
