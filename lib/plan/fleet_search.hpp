// The cheapest fleet for one recipe. A shape is a set-up apart from its count. More workers are taken never
// to make a job slower, so each shape needs only a bisection, and one whose least possible fleet costs more
// than the best so far needs no simulation at all.
#pragma once

#include "plan/examiner.hpp"

namespace initbench {

class FleetSearch {
 public:
  FleetSearch(const Requirements& requirements, const Execution& execution, Caution caution = {})
      : requirements_(requirements),
        space_(requirements.space()),
        examiner_(requirements, execution, std::move(caution)) {}

  // The cheapest set-up that holds for less than `bound`. Failing that, the nearest miss, or if every set-up
  // costs too much to be tried, the cheapest, with no run and no miss.
  Trial best_for(const Recipe& recipe, double bound);

  Examiner& examiner() { return examiner_; }

 private:
  struct Shape {
    double price;
    Preference preference;
    SetUp set_up;
  };

  // With its least count, and pools no larger than that needs.
  Trial least_of(const Recipe& recipe, const Layout& layout, double threads) const;
  Trial with_count(SetUp set_up, double count) const;
  SetUp with_fitting_threads(SetUp set_up) const;
  Trial nearest_untried(std::span<const Shape> shapes, double bound);
  void note_miss(const Trial& trial);
  Trial examined(Trial trial);
  Trial attempt(const SetUp& shape, double count, double bound);
  Trial with_larger_pools(Trial tight, double bound);
  std::optional<Trial> best_count(const SetUp& least, double bound);

  const Requirements& requirements_;
  const PlanSpace& space_;
  Examiner examiner_;
  std::optional<Trial> nearest_;
};

// The price by which set-ups are compared, in which a listed machine wins a tie.
double ranked_price(const Trial& trial);

}  // namespace initbench
