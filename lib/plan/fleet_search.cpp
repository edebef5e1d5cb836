#include "plan/fleet_search.hpp"

#include "sim/bisect.hpp"
#include "study/refusals.hpp"

namespace initbench {
namespace {

// Counts that are tried one by one, where more is not always better.
constexpr double most_scanned = 64;

// So that rounding does not decide between equal prices.
double coarse(double price) { return std::round(1e7 * std::log(price)); }

SetUp on_any_machine(SetUp set_up) {
  set_up.offer = nullptr;
  return set_up;
}

}  // namespace

double ranked_price(const Trial& trial) {
  return trial.price * (trial.set_up.offer->is_made_to_order() ? price_tie : 1);
}

// Where instances are their own machines, their number is the usual, or else the most that the ceilings
// allow.
SetUp FleetSearch::with_fitting_threads(SetUp set_up) const {
  const auto fits = [&](double threads) {
    set_up.threads = threads;
    return requirements_.judge().ceilings_fit(requirements_.sketch(set_up).job);
  };
  const Trial usual = requirements_.sketch(set_up);
  if (!space_.varies_threads() || requirements_.judge().ceilings_fit(usual.job)) return set_up;
  const Scenario& scenario = usual.job.scenario;
  const double least = std::max(scenario.number("runner.min_threads"), set_up.count);
  if (!fits(least)) return on_any_machine(usual.set_up);
  set_up.threads = bisect(least, scenario.number("runner.max_threads"),
                          [&](double threads) { return !fits(threads + 1); });
  return set_up;
}

Trial FleetSearch::with_count(SetUp set_up, double count) const {
  set_up = on_any_machine(std::move(set_up));
  set_up.count = count;
  const std::vector<std::size_t> pools = space_.free_pools(set_up.steps);
  for (const std::size_t pool : pools) set_up.steps[pool].copies = set_up.threads;
  Trial trial = requirements_.sketch(set_up);
  // An instance beyond those that are provisioned would never start.
  if (space_.own_process() && count > 0 && space_.varies_threads() && slow_start(trial.job)) {
    set_up.threads = std::max(count, trial.job.scenario.number("runner.min_threads"));
    set_up.count = set_up.threads;
    return requirements_.sketch(set_up);
  }
  if (pools.empty()) return trial;
  Model& model = trial.job.model;
  const double needed = std::min(requirements_.judge().needed_rate(trial.job), trial.job.capacity());
  for (const std::size_t pool : pools) {
    set_up.steps[pool].copies = bisect(1, set_up.threads, [&](double copies) {
      model.steps[pool].copies = static_cast<std::uint32_t>(copies);
      // Only the size of its pools says how long a batch with no deadline takes.
      return trial.job.capacity() >= (needed > 0 ? needed : INFINITY);
    });
    model.steps[pool].copies = model.fleet.threads;
  }
  return requirements_.sketch(set_up);
}

Trial FleetSearch::least_of(const Recipe& recipe, const Layout& layout, double threads) const {
  SetUp set_up{recipe, &layout, threads, space_.least_count()};
  if (space_.own_process()) return requirements_.sketch(with_fitting_threads(set_up));
  const std::vector<std::size_t> pools = space_.free_pools(recipe);
  for (const std::size_t pool : pools) set_up.steps[pool].copies = threads;
  Trial trial = requirements_.sketch(set_up);
  const Demand demand(trial.job.model);
  const auto capacity = [&](double workers) { return demand.capacity(static_cast<std::uint32_t>(workers)); };
  const double most = space_.most_count(set_up, INFINITY);
  const double needed = std::min(requirements_.judge().needed_rate(trial.job), capacity(most));
  const auto keys = [&](double workers) -> double {
    return trial.job.model.keys_with(static_cast<std::uint32_t>(workers));
  };
  const double needed_keys = std::min(requirements_.judge().needed_keys(trial.job), keys(most));
  const double count = bisect(set_up.count, most, [&](double workers) {
    return capacity(workers) >= needed && keys(workers) >= needed_keys;
  });
  return count == set_up.count && pools.empty() ? trial : with_count(set_up, count);
}

void FleetSearch::note_miss(const Trial& trial) {
  if (!nearest_ || trial.remoteness() < nearest_->remoteness()) nearest_ = trial;
}

Trial FleetSearch::examined(Trial trial) {
  examiner_.examine(trial);
  if (!trial.holds()) note_miss(trial);
  return trial;
}

// As large as the ceilings and the price allow, and then each as small as still holds.
Trial FleetSearch::with_larger_pools(Trial tight, double bound) {
  const std::vector<std::size_t> pools = space_.free_pools(tight.set_up.steps);
  const auto with_more = [&](double more) {
    SetUp set_up = on_any_machine(tight.set_up);
    for (const std::size_t pool : pools)
      set_up.steps[pool].copies = std::min(set_up.threads, set_up.steps[pool].copies + more);
    return requirements_.sketch(std::move(set_up));
  };
  const double more = bisect(0, tight.set_up.threads - 1, [&](double each) {
    const Trial larger = with_more(each + 1);
    return ranked_price(larger) >= bound || !requirements_.judge().ceilings_fit(larger.job);
  });
  Trial best = with_more(more);
  if (best.set_up == tight.set_up) return tight;
  best = examined(std::move(best));
  for (const std::size_t pool : best.holds() ? std::span(pools) : std::span<const std::size_t>()) {
    bisect(tight.set_up.steps[pool].copies, best.set_up.steps[pool].copies, [&](double copies) {
      SetUp set_up = on_any_machine(best.set_up);
      set_up.steps[pool].copies = copies;
      Trial smaller = examined(requirements_.sketch(std::move(set_up)));
      const bool holds = smaller.holds();
      if (holds) best = std::move(smaller);
      return holds;
    });
  }
  return best;
}

Trial FleetSearch::attempt(const SetUp& shape, double count, double bound) {
  Trial trial = examined(with_count(shape, count));
  const bool pools_may_help = trial.wants_more() && !space_.free_pools(shape.steps).empty();
  return pools_may_help ? with_larger_pools(std::move(trial), bound) : trial;
}

std::optional<Trial> FleetSearch::best_count(const SetUp& least, double bound) {
  const Judge& judge = requirements_.judge();
  Trial best = attempt(least, least.count, bound);
  if (best.holds()) return best;
  const double allowed = space_.most_count(least, least.count);
  // Under a limit for the whole job, a count can fit where the one before does not, as pools are whole
  // numbers.
  if (!space_.free_pools(least.steps).empty() && judge.limits_job_ceiling()) {
    for (int more = 1; more <= std::min(most_scanned, allowed - least.count); ++more) {
      Trial next = with_count(least, least.count + more);
      if (ranked_price(next) >= bound) break;
      if (judge.ceilings_fit(next.job) && (next = attempt(least, least.count + more, bound)).holds())
        return next;
    }
    return std::nullopt;
  }
  if (!best.wants_more() || !judge.ceilings_fit(best.job)) return std::nullopt;
  const double most = bisect(least.count, allowed, [&](double count) {
    const Trial larger = with_count(least, count + 1);
    return ranked_price(larger) >= bound || !judge.ceilings_fit(larger.job);
  });
  if (most == least.count) return std::nullopt;
  best = attempt(least, most, bound);
  if (best.wants_more()) return std::nullopt;
  bisect(least.count + 1, most, [&](double count) {
    Trial smaller = attempt(least, count, bound);
    const bool enough = !smaller.wants_more();
    if (enough) best = std::move(smaller);
    return enough;
  });
  return best.holds() ? std::optional(std::move(best)) : std::nullopt;
}

Trial FleetSearch::best_for(const Recipe& recipe, double bound) {
  nearest_.reset();
  std::vector<Shape> shapes;
  for (const Layout& layout : space_.layouts()) {
    const double cheapest_second =
        std::ranges::min_element(layout.offers, {}, &Offer::second_price)->second_price;
    double cheapest = INFINITY;
    for (const double threads : space_.thread_counts(layout)) {
      Trial least = least_of(recipe, layout, threads);
      // So many more workers would do at least as well with more threads.
      if (least.price > 2 * cheapest) break;
      if (least.price < cheapest && requirements_.judge().before_run(least.job).empty())
        cheapest = least.price;
      shapes.push_back({ranked_price(least), space_.preference(least), least.set_up});
      // Fewer threads may need less memory, but never fewer workers.
      if (least.price * cheapest_second >= bound * prices_of(least.job.scenario).worker_second &&
          cheapest_second > 0)
        break;
    }
  }
  std::ranges::stable_sort(
      shapes, {}, [](const Shape& shape) { return std::pair(coarse(shape.price), shape.preference); });

  std::optional<Trial> best;
  for (const Shape& shape : shapes) {
    if (shape.price >= bound) break;
    std::optional<Trial> found = best_count(shape.set_up, bound);
    if (!found || (best && ranked_price(*found) >= bound)) continue;
    // What a run adds to the least price is much the same for every size of instance.
    bound =
        (space_.own_process() && found->set_up.count == 0 ? shape.price : ranked_price(*found)) / price_tie;
    best = std::move(found);
  }
  if (best) return std::move(*best);
  return nearest_ && nearest_->run ? std::move(*nearest_) : nearest_untried(shapes, bound);
}

// One that may hold, but costs too much; or else the nearest miss.
Trial FleetSearch::nearest_untried(std::span<const Shape> shapes, double bound) {
  for (const Shape& shape : shapes) {
    if (shape.price < bound) continue;
    Trial trial = requirements_.sketch(shape.set_up);
    trial.misses = requirements_.judge().before_run(trial.job);
    if (trial.misses.empty()) return trial;
    note_miss(trial);
  }
  return std::move(*nearest_);
}

}  // namespace initbench
