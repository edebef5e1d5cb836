#include <nlohmann/json.hpp>

#include "scenario/resolve.hpp"
#include "scenario/sweep.hpp"
#include "testing/support.hpp"

namespace initbench {
namespace {

Request request_in(std::string_view text) { return request_from_json(parse_json(text), "/folder"); }

Scenario resolved(std::string_view text) {
  const Scenario given = request_in(text).given;
  return resolve(given, profile_for(given));
}

TEST_CASE("quantities are read in their units and shown in fitting ones") {
  CHECK(parse_quantity("30ms", Unit::seconds) == 0.03);
  CHECK(parse_quantity(" 2 H", Unit::seconds) == 7200);
  CHECK(parse_quantity("512MiB", Unit::bytes) == 512 << 20);
  CHECK(parse_quantity("1.5e3/min", Unit::rate) == 25);
  CHECK(format_quantity(0.9999, Unit::seconds) == "1 s");
  CHECK(format_quantity(2.88e11, Unit::bytes) == "288 GB");
  CHECK(format_quantity(2454.6, Unit::count) == "2455");
  for (const char* text : {"3GB", "nan", "inf", "1e999", "", "1,5s", "0x10"})
    CHECK_THROWS_WITH(parse_quantity(text, Unit::seconds), says("is not a time"));
}

TEST_CASE("a bad scenario names the key and the remedy") {
  CHECK_THROWS_WITH(request_in(R"({"runner": {"thread": 2}})"),
                    says("runner.thread: unknown key; did you mean runner.threads?"));
  CHECK_THROWS_WITH(request_in(R"({"threads": 2})"), says("did you mean runner.threads?"));
  CHECK_THROWS_WITH(request_in(R"({"rate": 1, "rate": 2})"), says("rate: repeated key"));
  CHECK_THROWS_WITH(request_in(R"({"runner.keys": 1, "runner": {"Keys": 2}})"),
                    says("runner.keys: repeated key"));
  CHECK_THROWS_WITH(request_in(R"({"runner": {"threads": 1.5}})"), says("not a whole number"));
  CHECK_THROWS_WITH(request_in(R"({"strategy": "lasy"})"), says("did you mean lazy?"));
  CHECK_THROWS_WITH(request_in(R"({"stages": [{"rate": 1}]})"),
                    says("stages: stage 1: the key duration is missing"));
  CHECK_THROWS_WITH(request_in("{\n\"rate\": 1,,}"), says("line 2"));
  CHECK_THROWS_WITH(request_in(std::string(100, '[')), says("nested deeper"));
}

TEST_CASE("a hand-typed scenario may have comments, a BOM and any letter case") {
  const Scenario scenario = resolved(
      "\xef\xbb\xbf// mine\n{\"Rate\": \"5\", /* fast */ \"STRATEGY\": \"Start-Bundle\", \"trace\": "
      "\"a.csv\"}");
  CHECK(scenario.number("rate") == 5);
  CHECK(scenario.text("strategy") == "start_bundle");
  CHECK(scenario.text("trace") == "/folder/a.csv");
}

TEST_CASE("the default profile depends on whether the user describes a job") {
  CHECK(resolved(R"({"rate": 1, "runner": {"keys": 3}})").text("profile") == "dataflow-2018");
  for (const char* text : {R"({"work": {"init_time": 0}})", R"({"messages": 5})", R"({"trace": "a"})"}) {
    CHECK(resolved(text).text("profile") == "dataflow-python");
  }
}

TEST_CASE("null unsets a key, and other keys follow those that they depend on") {
  const Scenario scenario =
      resolved(R"({"work": {"init_time": 3}, "runner": {"keys": null, "threads": null, "vcpus": 8}})");
  CHECK_FALSE(scenario.has("runner.keys_per_process"));
  CHECK(scenario.number("runner.threads") == 1);
  CHECK(scenario.number("runner.processes") == 8);
  CHECK(scenario.number("work.load_time") == 3);
  CHECK(resolved(R"({"profile": "dataflow-java", "runner": {"cores": 4}})").number("runner.vcpus") == 4);
}

TEST_CASE("sweeps give every combination in order, and flags override them") {
  Request request =
      request_in(R"({"duration": 9, "sweep": {"rate": [1, 2], "runner": {"keys": [3, null]}}})");
  const std::vector<Scenario> all = request.expand();
  REQUIRE(all.size() == 4);
  CHECK((all[1].number("rate") == 1 && !all[1].has("runner.keys")));
  CHECK((all[2].number("rate") == 2 && all[2].number("runner.keys") == 3));

  Request flags;
  flags.add_setting("messages=5");
  flags.add_sweep("strategy=all");
  request.overlay(flags);
  REQUIRE(request.expand().size() == 2 * strategies.size());
  CHECK_FALSE(request.expand()[0].has("duration"));
}

TEST_CASE("every value of a built-in profile has a basis, a date and a source") {
  REQUIRE(built_in_profiles().size() == 13);
  for (const std::string& name : built_in_profiles()) {
    const Profile& profile = load_profile(name);
    for (const Key& key : all_keys) {
      CAPTURE(name, key.name);
      const auto source = profile.sources.find(key.name);
      CHECK(profile.values.gives(key) == (source != profile.sources.end() && !source->second.date.empty() &&
                                          !source->second.source.empty()));
    }
  }
}

TEST_CASE("a resolved scenario and its departures from its profile both give it again") {
  const std::string changes = GENERATE("", "runner.vcpus=4", "runner.keys=null runner.threads=3",
                                       "runner.processes=5 runner.vcpus=2");
  for (const std::string& name : built_in_profiles()) {
    CAPTURE(name, changes);
    const Scenario scenario =
        job_of(fmt::format("profile={} rate=2 duration=3 work.init_time=4 {}", name, changes)).scenario;
    CHECK(resolved(to_text(scenario_to_json(scenario))) == scenario);
    CHECK(resolve(departures_from_profile(scenario), load_profile(name)) == scenario);
  }
}

TEST_CASE("a run names only the assumed values that it leans on") {
  const auto assumes = [](const std::string& settings, KeyRef key) {
    const std::vector<KeyRef> assumed =
        job_of("profile=dataflow-python rate=1 duration=1 " + settings).assumed;
    return std::find(assumed.begin(), assumed.end(), key) != assumed.end();
  };
  CHECK(assumes("", "runner.commit_time"));
  CHECK_FALSE(assumes("runner.commit_time=1", "runner.commit_time"));
  CHECK_FALSE(assumes("", "runner.startup_delay"));
  CHECK(assumes("runner.max_workers=2", "runner.startup_delay"));
}

}  // namespace
}  // namespace initbench
