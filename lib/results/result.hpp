#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/finding.hpp"
#include "results/metrics.hpp"
#include "results/plan_record.hpp"
#include "scenario/scenario.hpp"

namespace initbench {

enum class Source : std::uint8_t { simulated, measured, published };
inline constexpr std::array<std::string_view, 3> source_names{"simulated", "measured", "published"};

struct Figure {
  double mean = 0;
  std::vector<double> samples;  // one for each seed that has a value; an observed run may have none

  static Figure of(std::vector<double> samples);
  double least() const;
  double most() const;
};

// The first seed's course over time.
struct Timeline {
  double step_seconds = 0;
  std::vector<TimeSlice> slices;
};

struct LimitCheck {
  std::string limit;
  bool held;
  std::string why_not;
};

// By metric.
using Figures = std::vector<std::optional<Figure>>;

struct StepFigures {
  StepName name;
  Figures figures = Figures(all_metrics.size());
};

struct Run {
  std::string name;
  Source source = Source::simulated;
  std::string credit;  // where measured or published figures come from
  Scenario scenario;
  Figures figures = Figures(all_metrics.size());
  std::vector<StepFigures> steps;
  std::vector<Finding> findings;
  std::vector<LimitCheck> limits;
  std::vector<Shortfall> shortfalls;  // of a plan's row, the worst first
  std::vector<KeyRef> assumed;
  Timeline timeline;

  const std::optional<Figure>& figure(MetricRef metric) const;
  // Adds the metric's step if the run lacks it.
  std::optional<Figure>& slot(MetricRef metric);
  // 0 for a metric that the run lacks.
  double mean(MetricRef metric) const { return figure(metric) ? figure(metric)->mean : 0; }
  // Samples that are no_value are left out, and with none left the figure is absent.
  void set(MetricRef metric, std::vector<double> samples);
  // The first fatal finding, or null.
  const Finding* failure() const;
  bool has(FindingCode code) const;
  // Whether the job works, and meets all that was asked of it.
  bool passes() const;
  // Whether the figure is there, and may be shown as it stands.
  bool shows(MetricRef metric) const {
    return figure(metric) && !(metric->needs_working_job() && failure() != nullptr);
  }
  // Whether the figure is 0 only because nobody gave the object's size, or its connections.
  bool lacks_input(MetricRef metric) const {
    return !metric->why_zero.empty() && source == Source::simulated && mean(metric) == 0;
  }
  std::string_view source_name() const { return source_names.at(static_cast<std::size_t>(source)); }
};

// Slice `index` of `count`, from 1, holds every count-th run of a sweep.
struct Shard {
  std::size_t index = 1;
  std::size_t count = 1;
  std::size_t sweep_runs = 0;
  std::string sweep_hash;
};

struct Result {
  std::string version = INITBENCH_VERSION;
  std::vector<Run> runs;
  std::optional<Shard> shard = std::nullopt;
  bool partial = false;  // interrupted
  std::optional<PlanRecord> plan = std::nullopt;
  std::optional<Run> recommended = std::nullopt;

  // Null unless it is a plan whose recommendation works.
  const Run* winner() const { return recommended && recommended->passes() ? &*recommended : nullptr; }
};

// All their runs. One result stays as it is, and of several no plan is left.
Result joined(std::vector<Result> results);

// The settings that tell `runs` apart.
std::vector<KeyRef> distinguishing_keys(std::span<const Run> runs);
// Those that tell apart runs of the same name.
std::vector<KeyRef> keys_varying_under_a_name(std::span<const Run> runs);
// "spike, rate=100 msg/s": the run's name and its values for `keys`.
std::string label_of(const Run& run, std::span<const KeyRef> keys);

}  // namespace initbench
