#include "plan/autoscaling.hpp"

#include <numeric>

namespace initbench {
namespace {

// For less, a fixed fleet is the safer buy.
constexpr double least_saving = 0.05;
constexpr double most_reviews = 20'000;
// Larger workers are added and dropped less often, so smaller ones must save this much.
constexpr double finer_must_save = 0.03;
// Between the fewest workers that the traffic needs and the most: the floors that are tried.
constexpr std::array floors{0.0, 0.5};

// The workers that the policy would want at each review, if it saw no noise and had no delay.
std::vector<double> wanted_workers(const Trial& trial, std::span<const double> rates) {
  const double each = trial.job.capacity() / trial.set_up.count * trial.job.model.scaling.target_load;
  std::vector<double> wanted;
  wanted.reserve(rates.size());
  for (std::size_t review = 0; review < rates.size(); ++review) {
    const double rate = std::ranges::max(
        rates.subspan(review - std::min<std::size_t>(review, 2), std::min<std::size_t>(review, 2) + 1));
    wanted.push_back(std::clamp(std::ceil(rate / each), 1.0, trial.set_up.count));
  }
  return wanted;
}

// The plan's vCPUs, in workers of one size.
struct Size {
  Trial trial;
  std::vector<double> wanted;
  double merit = 0;
};

double likely_price(const Size& size, double least) {
  const auto& [trial, wanted, merit] = size;
  double sum = 0;
  for (const double workers : wanted) sum += std::max(workers, least);
  return trial.price * sum / static_cast<double>(wanted.size()) / trial.set_up.count;
}

}  // namespace

std::vector<Trial> autoscaling_candidates(const Trial& fixed, const Requirements& requirements,
                                          Examiner& examiner) {
  const PlanSpace& space = requirements.space();
  const Traffic& traffic = requirements.traffic();
  const Nanos width =
      std::max(fixed.job.model.scaling.interval, traffic.span() / static_cast<Nanos>(most_reviews));
  std::vector<double> rates = traffic.messages_by_bin(width);
  for (double& rate : rates) rate /= to_seconds(width);

  // The same vCPUs, in workers of the same size or smaller.
  const Layout& own = *fixed.set_up.layout;
  std::vector<Size> sizes;
  for (const Layout& layout : space.layouts()) {
    if (layout.vcpus > own.vcpus ||
        (own.processes == 1 ? layout.processes > 1
                            : layout.processes / layout.vcpus != own.processes / own.vcpus))
      continue;
    SetUp set_up{fixed.set_up.steps, &layout, fixed.set_up.threads,
                 std::ceil(fixed.set_up.count * own.vcpus / layout.vcpus)};
    set_up.count = std::max(set_up.count, space.least_count());
    if (set_up.count > space.most_count(set_up, INFINITY)) continue;
    Size& size = sizes.emplace_back(Size{requirements.sketch(std::move(set_up)), {}});
    size.wanted = wanted_workers(size.trial, rates);
    size.merit =
        likely_price(size, space.least_count()) * std::pow(1 + finer_must_save, -std::log2(layout.vcpus));
  }
  std::ranges::stable_sort(sizes, {}, &Size::merit);

  std::vector<Trial> candidates;
  for (Size& size : sizes) {
    auto& [trial, wanted, merit] = size;
    const double fewest = std::max(space.least_count(), std::ranges::min(wanted));
    const auto saves = [&](double least) {
      return likely_price(size, least) < (1 - least_saving) * fixed.price;
    };
    if (!saves(fewest)) continue;
    examiner.examine(trial);
    if (!trial.holds()) continue;
    for (const double floor : floors) {
      SetUp set_up = trial.set_up;
      const double least = std::ceil(std::lerp(fewest, set_up.count, floor));
      set_up.autoscaling = Autoscaling{least, std::max(least, wanted.front())};
      if (least >= set_up.count || !saves(least)) break;
      Trial candidate = requirements.sketch(std::move(set_up));
      if (requirements.judge().before_run(candidate.job).empty()) candidates.push_back(std::move(candidate));
    }
    break;
  }
  return candidates;
}

AutoscalingVerdict try_autoscaling(std::vector<Trial> candidates, const Trial& fixed,
                                   const Requirements& requirements, const Execution& execution) {
  Requirements slower = requirements;
  for (const KeyRef delay :
       {KeyRef("runner.startup_delay"), KeyRef("runner.scale_interval"), KeyRef("runner.scale_down_delay")})
    slower = slower.with(delay, std::min(delay->type.most, 2 * fixed.job.scenario.number(delay)));
  std::string note;
  for (Trial& trial : candidates) {
    Trial delayed = slower.sketch(trial.set_up);
    execution.for_each(2, [&](std::size_t task) {
      const Requirements& own = task == 0 ? requirements : slower;
      Trial& tried = task == 0 ? trial : delayed;
      own.simulate(tried, own.whole_job(tried, Purpose::confirm), true, execution.serial());
    });
    if (!trial.holds()) {
      note = fmt::format("Autoscaling does not hold: {}.", trial.misses.front().text);
    } else if (trial.price > (1 - least_saving) * fixed.price) {
      return {std::nullopt, note.empty()
                                ? fmt::format("Autoscaling would save less than {:.0f}%.", 100 * least_saving)
                                : note};
    } else if (!delayed.holds()) {
      note = fmt::format(
          "Autoscaling would save {:.0f}%, but its policy is assumed, and with its delays doubled {}.",
          100 * (1 - trial.price / fixed.price), delayed.misses.front().text);
    } else {
      return {std::move(trial),
              "The autoscaler's policy is assumed. The plan also holds with its delays doubled."};
    }
  }
  return {std::nullopt, note};
}

}  // namespace initbench
