#include "plan/recipe_search.hpp"

namespace initbench {
namespace {

constexpr int most_rounds = 3;

// Without the sizes that the search gave its pools.
Recipe recipe_of(const Trial& trial, const PlanSpace& space) {
  Recipe recipe = trial.set_up.steps;
  for (std::size_t step = 0; step < recipe.size(); ++step)
    recipe[step].copies = space.choices(step).front().front().copies;
  return recipe;
}

void keep_better(std::optional<Trial>& best, Trial found, const PlanSpace& space) {
  if (!best || is_better(found, *best, space)) best = std::move(found);
}

// A tie is worth finding, as it may be the more usual.
double bound_after(const std::optional<Trial>& best, double bound) {
  return best && best->holds() ? std::min(bound, ranked_price(*best) * price_tie) : bound;
}

}  // namespace

bool is_better(const Trial& one, const Trial& other, const PlanSpace& space) {
  if (one.holds() != other.holds()) return one.holds();
  const double ratio =
      one.holds() ? ranked_price(one) / ranked_price(other) : one.remoteness() / other.remoteness();
  const double tie = one.holds() ? price_tie : 1 + 1e-9;
  return ratio * tie < 1 || (ratio < tie && space.preference(one) < space.preference(other));
}

Trial best_recipe(FleetSearch& search, const PlanSpace& space, double bound) {
  std::optional<Trial> best;
  std::set<Recipe> tried;
  for (int round = 0; round < most_rounds; ++round) {
    for (std::size_t step = 0; step < space.step_count(); ++step) {
      Recipe recipe = best ? recipe_of(*best, space) : space.first_recipe();
      for (const std::vector<StepChoice>& of_strategy : space.choices(step)) {
        for (const StepChoice& choice : of_strategy) {
          recipe[step] = choice;
          if (tried.insert(recipe).second)
            keep_better(best, search.best_for(recipe, bound_after(best, bound)), space);
        }
      }
    }
  }
  return std::move(*best);
}

std::vector<Trial> rivals_of(const Trial& best, FleetSearch& search, const PlanSpace& space, double bound) {
  std::vector<Trial> rivals;
  for (std::size_t step = 0; step < space.step_count(); ++step) {
    Recipe recipe = recipe_of(best, space);
    for (const std::vector<StepChoice>& of_strategy : space.choices(step)) {
      if (of_strategy.front().strategy == best.set_up.steps[step].strategy) continue;
      std::optional<Trial> rival;
      for (const StepChoice& choice : of_strategy) {
        recipe[step] = choice;
        keep_better(rival, search.best_for(recipe, bound_after(rival, bound)), space);
      }
      rivals.push_back(std::move(*rival));
    }
  }
  return rivals;
}

}  // namespace initbench
