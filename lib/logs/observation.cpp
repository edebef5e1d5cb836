#include "logs/observation.hpp"

#include <algorithm>

namespace initbench {
namespace {

// Timestamps do not tell more.
double to_six_digits(KeyRef key, double value) {
  return std::clamp(to_digits(value, 6), key->type.least, key->type.most);
}

void add_traffic(Scenario& scenario, const Observation& observation) {
  if (!observation.messages || scenario.is_batch() || scenario.has("trace") || scenario.has("stages")) return;
  const double messages = *observation.messages;
  if (!scenario.has("duration")) {
    if (scenario.has("rate")) {
      scenario.set("duration", to_six_digits("duration", messages / scenario.number("rate")));
    } else if (messages > 1 && observation.last_time > observation.first_time) {
      // n messages have n - 1 gaps between them.
      const double span = to_seconds(observation.last_time - observation.first_time);
      scenario.set("duration", to_six_digits("duration", span * messages / (messages - 1)));
    }
  }
  if (!scenario.has("rate") && scenario.has("duration")) {
    scenario.set("rate", to_six_digits("rate", messages / scenario.number("duration")));
  }
}

}  // namespace

Run Observation::to_run(const Scenario& given) const {
  Run run;
  run.source = Source::measured;
  run.name = given.text("name");
  run.credit = method;
  run.scenario = timings;
  run.scenario.overlay(given);
  run.scenario.forget("name");
  add_traffic(run.scenario, *this);
  if (messages) run.set("messages", {*messages});
  if (bundles) run.set("bundles", {*bundles});
  if (inits) run.set("inits", {*inits});
  if (instances) run.set("instances", {*instances});
  return run;
}

}  // namespace initbench
