#include "study/refusals.hpp"

namespace initbench {
namespace {

// Whether every call is made on the thread that built the copy.
bool stays_on_its_thread(const Job& job, const Step& step) {
  if (step.strategy.built_at_launch) return false;
  if (step.scope == Scope::message || (step.scope == Scope::bundle && job.model.bundling.open_time == 0))
    return true;
  if (!job.scenario.flag("runner.pins_threads")) return false;
  return step.scope <= Scope::instance || (step.scope != Scope::worker && job.model.fleet.threads == 1);
}

}  // namespace

std::optional<Refusal> slow_start(const Job& job) {
  const double start_up = job.scenario.has("runner.max_init_time") ? start_up_seconds(job.model) : 0;
  const double allowed = job.scenario.number("runner.max_init_time");
  if (start_up <= allowed * (1 + 1e-9)) return std::nullopt;
  return Refusal{
      fmt::format("starts too slowly: {}, and the runner allows {}", format_quantity(start_up, Unit::seconds),
                  format_quantity(allowed, Unit::seconds)),
      start_up / allowed, true};
}

std::vector<Refusal> refusals_of(const Job& job) {
  std::vector<Refusal> refusals;
  const std::vector<StepName> names = job.scenario.steps();
  double shipped = 0;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const Step& step = job.model.steps[index];
    const auto flag = [&](KeyRef key) { return job.scenario.flag(key.of(names[index])); };
    const auto refuse = [&](std::string_view because, std::string_view but) {
      const std::string object = names[index] != nullptr ? "the object of " + *names[index] : "the object";
      refusals.push_back(
          {fmt::format("cannot run: {} {}, and {} {}", object, because, step.strategy.name, but), 1e3});
    };
    if (step.strategy.built_at_launch)
      shipped += job.scenario.number(KeyRef("work.pickled_size").of(names[index]), step.one_copy.bytes);
    if (flag("work.thread_bound") && !stays_on_its_thread(job, step))
      refuse("works only on the thread that built it", "would call it from others");
    if (!flag("work.can_pickle") && step.strategy.built_at_launch) refuse("cannot be pickled", "ships it");
    if (!flag("work.can_weakref") && step.strategy.kept != Kept::by_process)
      refuse("cannot be weakly referenced", "holds it by such a reference");
  }
  if (const double payload = job.scenario.number("runner.max_payload", shipped); shipped > payload) {
    refusals.push_back(
        {fmt::format("cannot launch: it ships {}, and the runner allows {}",
                     format_quantity(shipped, Unit::bytes), format_quantity(payload, Unit::bytes)),
         shipped / payload});
  }
  // A provisioned instance may take longer. Whether any other is needed shows only in a run.
  if (auto refusal = job.model.lifecycle.provisioned == 0 ? slow_start(job) : std::nullopt)
    refusals.push_back(std::move(*refusal));
  return refusals;
}

}  // namespace initbench
