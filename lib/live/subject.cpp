#include "live/subject.hpp"

#include <nlohmann/json.hpp>
#include <numeric>

namespace initbench {

Taken Taken::from(const Json& reading) {
  const auto read = [&](const char* name) { return reading.value(name, 0.0); };
  return {std::max(read("wall") - read("queued"), read("thread_cpu")), read("thread_cpu"),
          read("process_cpu"), read("bytes")};
}

unsigned threads_for(double call_seconds) {
  return static_cast<unsigned>(std::clamp(0.6 / std::max(call_seconds, 1e-6), 2.0, 12.0));
}

Subject::Subject(const Workspace& workspace, const Json& code)
    : options_(workspace.options()),
      agent_(workspace),
      import_(Taken::from(agent_.ask("timing.load", code, "the import", options_.build_seconds))) {}

Build Subject::build(double first_call_size) {
  const Json built = agent_.ask("timing.build", {}, "the build", options_.build_seconds);
  const Json called = agent_.ask("timing.first_call", {{"size", json_number(first_call_size)}},
                                 "the first call", options_.call_seconds);
  const Taken whole = Taken::from(built.at("build"));
  const Taken imports = Taken::from(built.at("imports"));
  const Taken late_imports = Taken::from(called.at("imports"));
  const auto own = [&](double Taken::*member) { return std::max(0.0, whole.*member - imports.*member); };
  return {.own = {own(&Taken::wall), own(&Taken::thread_cpu), own(&Taken::process_cpu)},
          .imports = {.wall = imports.wall + late_imports.wall, .bytes = imports.bytes + late_imports.bytes},
          .first_call_seconds = std::max(0.0, Taken::from(called.at("call")).wall - late_imports.wall),
          .bytes = called.at("bytes"),
          .bytes_with_freed = called.at("bytes_with_freed"),
          .connections = called.at("connections"),
          .is_new = built.at("is_new")};
}

Json Subject::arguments_for(const CallRound& asked) const {
  return {{"threads", asked.threads},
          {"seconds", asked.seconds},
          {"most", asked.most_calls},
          {"size", json_number(asked.size)},
          {"first", json_number(messages_used_)}};
}

Round Subject::call(const CallRound& asked, const std::function<void()>& meanwhile) {
  agent_.send("timing.calls", arguments_for(asked));
  if (meanwhile) meanwhile();
  const Json whole = agent_.receive("a call", asked.seconds + options_.call_seconds);
  Round round;
  double queued = 0;
  double in_calls = 0;
  double between_calls = asked.threads > 0 ? whole.value("thread_cpu", 0.0) : 0;
  for (const Json& thread : whole.at("threads")) {
    for (const Json& time : thread.at("times")) round.times.push_back(time);
    queued += thread.value("queued", 0.0);
    in_calls += thread.value("cpu_in_calls", 0.0);
    between_calls += thread.value("thread_cpu", 0.0) - thread.value("cpu_in_calls", 0.0);
  }
  const auto calls = static_cast<double>(round.times.size());
  messages_used_ += calls * asked.size;
  round.each = {std::max(std::reduce(round.times.begin(), round.times.end()) - queued, in_calls) / calls,
                in_calls / calls,
                std::max(whole.value("process_cpu", 0.0) - between_calls, in_calls) / calls};
  return round;
}

double Subject::share_under_lock(const CallRound& asked) {
  Json arguments = arguments_for(asked);
  // Short, so that a call gets the lock back soon.
  arguments["switch"] = 0.001;
  const Json reply = agent_.ask("timing.calls_beside_a_rival", std::move(arguments), "a call",
                                asked.seconds + options_.call_seconds);
  const Taken rival = Taken::from(reply);
  const double calls_cpu = rival.process_cpu - rival.thread_cpu;
  return calls_cpu > 0 ? std::clamp(1 - as_number(reply.at("cpu_outside_lock")) / calls_cpu, 0.0, 1.0) : 1;
}

}  // namespace initbench
