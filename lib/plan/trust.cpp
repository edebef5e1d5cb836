#include "plan/trust.hpp"

#include "plan/recipe_search.hpp"
#include "scenario/resolve.hpp"

namespace initbench {
namespace {

// At the edge of a limit, chance decides between fleets that are closer in price than this.
constexpr double clearly_cheaper = 0.95;
// A plan keeps its headroom for just such errors, so they may use half of it.
constexpr double most_load_if_off = 0.9;

std::optional<Alternative> alternative_of(const Trial& trial, const Requirements& requirements) {
  if (!trial.holds() || !requirements.judge().of_cost(*trial.run, /*only_known=*/true).empty())
    return std::nullopt;
  const auto& cost = trial.run->figure("monthly_cost");
  return Alternative{requirements.whole_job(trial, Purpose::confirm).scenario,
                     cost ? std::optional(cost->mean) : std::nullopt};
}

std::optional<Alternative> best_under(const Requirements& varied, double bound, const Effort& effort) {
  FleetSearch search(varied, effort.execution, effort.caution);
  const Trial best = best_recipe(search, varied.space(), bound);
  return best.price < bound ? alternative_of(best, varied) : std::nullopt;
}

// The same machines, under other requirements. Empty if they hold.
std::string miss_under(const Requirements& varied, const Trial& winner, const Effort& effort) {
  const Requirements lenient = varied.with_load(most_load_if_off);
  Trial again = lenient.sketch(winner.set_up);
  Examiner(lenient, effort.execution, effort.caution).examine(again);
  return again.holds() ? "" : again.misses.front().text;
}

Sensitivity vary(const Trial& winner, KeyRef key, double factor, const Requirements& requirements,
                 const Effort& effort) {
  double value = std::clamp(winner.job.scenario.number(key) * factor, key->type.least, key->type.most);
  if (key->type.unit == Unit::count) value = std::ceil(value);
  const Requirements varied = requirements.with(key, value);
  if (std::string miss = miss_under(varied, winner, effort); !miss.empty())
    return {key, factor, std::move(miss)};
  const double bound = clearly_cheaper * winner.price;
  const Trial other =
      FleetSearch(varied, effort.execution, effort.caution).best_for(winner.set_up.steps, bound);
  return {key, factor, "", other.price < bound ? alternative_of(other, varied) : std::nullopt};
}

RangeCheck vary(const Trial& winner, std::span<const Range> ranges, const Requirements& requirements,
                const Effort& effort) {
  Requirements costly = requirements;
  Requirements cheap = requirements;
  for (const auto& [key, low, high] : ranges) {
    // More of any other figure is more work, or more to hold.
    const bool less_costs_more = key.of(nullptr) == KeyRef("work.native_fraction");
    costly = costly.with(key, less_costs_more ? low : high);
    cheap = cheap.with(key, less_costs_more ? high : low);
  }
  RangeCheck check;
  check.miss = miss_under(costly, winner, effort);
  if (!check.miss.empty()) check.safer = best_under(costly, INFINITY, effort);
  check.cheaper = best_under(cheap, clearly_cheaper * winner.price, effort);
  return check;
}

// Empty unless the limits on latency, and not the load, set most of the price.
std::string price_of_latency(const Trial& winner, const Requirements& requirements, const Effort& effort) {
  if (!requirements.judge().limits_latency()) return "";
  const Requirements patient = requirements.without_latency_limits();
  const double bound = winner.price / too_dear;
  const Trial other = FleetSearch(patient, effort.execution).best_for(winner.set_up.steps, bound);
  if (other.price >= bound || !other.holds()) return "";
  return fmt::format(
      "The limit on latency sets the price, not the load. Without it, a fleet that costs {:.0f}% less should "
      "do{}.",
      std::floor(100 * (1 - other.price / winner.price)),
      other.run->figure("latency_p99")
          ? ", at a p99 of " + format_quantity(other.run->mean("latency_p99"), Unit::seconds)
          : "");
}

// A value that has been edited out of its range is no longer the measured one.
std::vector<Range> ranges_in_force(const Scenario& given, const Measurement& measurement) {
  std::vector<Range> ranges = measurement.ranges;
  std::erase_if(ranges, [&](const Range& range) {
    const double value = given.number(range.key, -1);
    return value < range.low || value > range.high;
  });
  return ranges;
}

// The machine is what the plan asks for, and prices scale every set-up much alike.
bool is_worth_varying(KeyRef key, const Trial& winner) {
  const auto& of_machine = winner.set_up.offer->values;
  const bool sets_size = key == KeyRef("runner.vcpus") || key == KeyRef("runner.cores");
  return key->type.kind == Kind::quantity && !key->type.is_price && winner.job.scenario.number(key) > 0 &&
         !sets_size && std::ranges::none_of(of_machine, [&](const auto& each) { return each.first == key; });
}

}  // namespace

void add_waiting_alternative(const Scenario& given, const Requirements& requirements,
                             const Execution& execution, PlanRecord& record) {
  record.sized_for_cpu = !given.lists_steps() && !given.has("work.cpu_fraction") &&
                         given.number("work.native_fraction") + given.number("work.gpu_fraction") == 0 &&
                         !profile_for(given).values.has("work.cpu_fraction");
  if (record.sized_for_cpu)
    record.if_work_waits = best_under(requirements.with("work.cpu_fraction", 0), INFINITY, {execution, {}});
}

void add_trust(const Trial& winner, const Scenario& given, const Measurement& measurement,
               const Requirements& requirements, const Effort& effort, PlanRecord& record) {
  for (const KeyRef key : requirements.whole_job(winner, Purpose::confirm).assumed) {
    if (!is_worth_varying(key, winner)) continue;
    for (const double factor : {0.5, 2.0}) record.sensitivities.push_back({key, factor});
  }
  effort.execution.for_each(record.sensitivities.size(), [&](std::size_t index) {
    Sensitivity& each = record.sensitivities[index];
    each = vary(winner, each.key, each.factor, requirements, effort);
  });
  if (std::string note = price_of_latency(winner, requirements, effort); !note.empty())
    record.notes.push_back(std::move(note));
  if (const std::vector<Range> ranges = ranges_in_force(given, measurement); !ranges.empty()) {
    record.across_ranges = vary(winner, ranges, requirements, effort);
    record.across_ranges->processor = measurement.processor;
  }
}

}  // namespace initbench
