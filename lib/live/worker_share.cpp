#include "live/worker_share.hpp"

#include <cmath>

namespace initbench {
namespace {

constexpr double most_messages = 2e6;
constexpr double most_bins = 1e6;

void check_supported(const Scenario& scenario) {
  constexpr std::array<KeyRef, 8> beyond_the_dispatcher{
      "runner.own_process", "runner.batch_interval",  "runner.open_time",   "runner.eager",
      "runner.max_workers", "runner.initial_threads", "runner.provisioned", "runner.failure_rate"};
  for (const KeyRef key : beyond_the_dispatcher) {
    if (scenario.number(key) > 0 || scenario.flag(key)) {
      reject(
          "{}: a rehearsal is a fixed fleet on Beam's Python harness, and cannot play this; use the profile "
          "dataflow-python without it",
          key.name());
    }
  }
  for (const StepName step : scenario.steps()) {
    if (!scenario.has(KeyRef("work.code").of(step)))
      reject("{} has no code to run; make the scenario with `initbench measure`",
             step != nullptr ? *step : "the job");
    if (const KeyRef wait = KeyRef("work.batch_wait").of(step); scenario.number(wait) > 0)
      reject(
          "{}: Beam gathers with a runner's state and timers, which a rehearsal lacks; plan again with it "
          "set to 0",
          wait.name());
  }
}

struct Stretch {
  double start;
  double rate;
};

Stretch busiest_stretch(const Traffic& traffic, double seconds) {
  const double bin = std::max(1.0, to_seconds(traffic.span()) / most_bins);
  const std::vector<double> before = traffic.running_total(to_nanos(bin));
  const std::size_t width =
      std::clamp<std::size_t>(static_cast<std::size_t>(seconds / bin), 1, before.size() - 1);
  std::size_t best = 0;
  const auto messages_from = [&](std::size_t first) { return before[first + width] - before[first]; };
  for (std::size_t first = 0; first + width < before.size(); ++first)
    best = messages_from(first) > messages_from(best) ? first : best;
  return {static_cast<double>(best) * bin, messages_from(best) / (static_cast<double>(width) * bin)};
}

// Returns what the traffic is, in words.
std::string choose_traffic(Scenario& scenario, const Job& whole, std::optional<double> asked, double share) {
  if (scenario.is_batch()) {
    const double fitting = whole.capacity() * asked.value_or(usual_rehearsal_seconds);
    scenario.set("messages", std::ceil(share * std::min(whole.traffic.messages(), fitting)));
    scenario.set("scale", 1.0);
    return fmt::format("a batch of {} messages", scenario.show("messages"));
  }
  double warmup = scenario.number("warmup");
  const double span = to_seconds(whole.traffic.span());
  const double seconds = std::min(asked.value_or(warmup + usual_rehearsal_seconds),
                                  asked && scenario.has("rate") ? *asked : span);
  if (asked || warmup >= seconds) warmup = std::min(warmup, seconds / 2);
  std::string what = "the traffic";
  if (scenario.has("trace")) {
    const double start = std::max(0.0, busiest_stretch(whole.traffic, seconds - warmup).start - warmup);
    scenario.set("trace_from", scenario.number("trace_from") + start);
    what = "the trace's busiest stretch";
  } else if (scenario.has("stages")) {
    scenario.set("rate", busiest_stretch(whole.traffic, seconds - warmup).rate / scenario.number("scale"));
    scenario.set("stages", Null{});
    what = "the busiest rate";
  }
  scenario.set("duration", seconds);
  scenario.set("warmup", warmup);
  scenario.set("scale", scenario.number("scale") * share);
  return fmt::format("{} of {} for {}{}", format_quantity(share, Unit::share), what,
                     scenario.show("duration"),
                     warmup > 0 ? ", of which " + scenario.show("warmup") + " is warm-up" : "");
}

}  // namespace

WorkerShare share_of(const Job& whole, std::optional<double> seconds, unsigned cores, TrafficSource& source) {
  Scenario scenario = whole.scenario;
  check_supported(scenario);
  const double all_vcpus = scenario.number("runner.vcpus");
  const double all_processes = scenario.number("runner.processes");
  const double fitting = std::min(1.0, cores / all_vcpus);
  const double processes = std::max(1.0, std::floor(all_processes * fitting + 1e-9));
  const double of_worker = std::min(fitting, processes / all_processes);
  const double share = of_worker / scenario.number("runner.workers");

  scenario.set("runner.workers", 1.0);
  scenario.set("runner.min_workers", Null{});
  scenario.set("runner.processes", processes);
  scenario.set("runner.vcpus", all_vcpus * of_worker);
  if (scenario.has("runner.keys"))
    scenario.set("runner.keys", std::ceil(scenario.number("runner.keys") * share));
  // Memory is judged for the whole worker.
  scenario.set("runner.memory_per_vcpu", Null{});
  // What Beam's harness and the dispatcher do, whatever the profile says.
  scenario.set("runner.cores", 1.0);
  scenario.set("runner.routing", "key");
  scenario.set("runner.reuse", "lifo");
  scenario.set("runner.eviction", "pool");
  scenario.set("runner.idle_timeout", 60.0);
  scenario.set("runner.pins_threads", false);
  // The rehearsal plays the first seed's arrivals and keys.
  scenario.set("repeat", 1.0);
  const std::string traffic = choose_traffic(scenario, whole, seconds, share);

  Job job = prepare_job(scenario, source);
  job.assumed = whole.assumed;
  if (job.traffic.messages() > most_messages)
    reject("a rehearsal would have over {:.0f} messages; give a shorter --duration", most_messages);
  const std::string size = of_worker < 1 ? fmt::format("{} of a worker's {}, as this machine has {}",
                                                       scenario.show("runner.vcpus"),
                                                       counted(all_vcpus, "vCPU"), counted(cores, "core"))
                                         : "one worker of " + counted(all_vcpus, "vCPU");
  return {std::move(job), share, fmt::format("{}, with {}", size, traffic)};
}

}  // namespace initbench
