#include "report/run_tables.hpp"

#include <algorithm>
#include <set>

#include "results/result_file.hpp"
#include "scenario/resolve.hpp"

namespace initbench {
namespace {

constexpr std::array<MetricRef, 3> article_metrics{"bundles", "inits", "messages"};
constexpr std::array<MetricRef, 11> cost_metrics{
    "latency_p99",       "waited_share",       "peak_backlog",    "peak_worker_memory",
    "max_worker_memory", "peak_connections",   "max_connections", "mean_batch_size",
    "max_gpu_memory",    "abandoned_messages", "monthly_cost"};

bool is_article_metric(MetricRef metric) {
  return metric.index() < article_metrics.size() && metric.step() == nullptr;
}

bool repeats_article(const Run& run) {
  if (run.scenario.text("profile") != article_profile) return false;
  const Scenario& profile = load_profile(article_profile).values;
  return run.scenario.number("work.object_size") == 0 && run.scenario.number("work.connections") == 0 &&
         run.scenario.value("work.init_time") == profile.value("work.init_time") &&
         run.scenario.value("work.message_time") == profile.value("work.message_time");
}

bool is_worth_showing(MetricRef metric, std::span<const Run> runs) {
  return std::any_of(runs.begin(), runs.end(), [&](const Run& run) {
    const bool fixed_fleet = metric == MetricRef("peak_workers") && !run.scenario.has("runner.max_workers");
    const bool of_batches =
        metric.of(nullptr) == MetricRef("calls") || metric.of(nullptr) == MetricRef("mean_batch_size");
    if (of_batches && run.mean(MetricRef("mean_batch_size").of(metric.step())) <= 1) return false;
    return run.mean(metric) != 0 && !fixed_fleet && !repeats_article(run);
  });
}

Cell range_cell(const Run& run, MetricRef metric) {
  const auto& figure = run.figure(metric);
  if (!run.shows(metric)) return {};
  const std::string least = format_quantity(figure->least(), metric->unit);
  const std::string most = format_quantity(figure->most(), metric->unit);
  return {least == most ? "" : least + " to " + most, Tone::quiet};
}

Cell published_cell(const Run* twin, MetricRef metric) {
  return twin != nullptr ? mean_cell(*twin, metric) : Cell();
}

Table one_run_table(const Run& run, const Metrics& metrics) {
  Table table{{"", std::string(run.source_name()), "range over seeds", "published"}};
  const Run* twin = published_twin(run);
  for (const MetricRef metric : metrics) {
    if (!run.figure(metric)) continue;
    table.rows.push_back({metric_label(metric, {&run, 1}), mean_cell(run, metric), range_cell(run, metric),
                          published_cell(twin, metric)});
  }
  table.drop_empty_columns();
  return table;
}

// A reader may stop at the table, so the verdict comes before it.
Document one_run_tables(const Run& run, const Metrics& metrics) {
  if (run.source == Source::measured) {
    Table work{{"the work", "measured"}};
    for (const KeyRef key : run.scenario.keys()) {
      if (is_work_key(*key) && run.scenario.has(key))
        work.rows.push_back({key.name(), Cell(run.scenario.show(key), Tone::observed)});
    }
    if (!work.rows.empty()) return {one_run_table(run, metrics), std::move(work)};
  }
  if (run.failure() == nullptr) return {one_run_table(run, metrics)};
  return {
      Paragraph{fmt::format("This job fails ({}), so it has no latency or cost.", run.failure()->code->label),
                Tone::bad},
      one_run_table(run, metrics)};
}

template <class Field>
bool varies(std::span<const Run> runs, Field field) {
  return std::any_of(runs.begin(), runs.end(),
                     [&](const Run& run) { return run.*field != runs.front().*field; });
}

// A row for each run, with the columns that tell it from the others.
Table identify(std::span<const Run> runs) {
  std::vector<KeyRef> keys = distinguishing_keys(runs);
  const bool named = varies(runs, &Run::name);
  // Scenarios that differ in many ways are better known by their names.
  if (named && keys.size() > 3) keys = keys_varying_under_a_name(runs);
  const bool sourced = varies(runs, &Run::source) || runs.front().source != Source::simulated;
  Table table{{}, std::vector<Row>(runs.size())};
  const auto add_column = [&](std::string_view name, auto&& text_of) {
    table.header.emplace_back(std::string(name));
    for (std::size_t row = 0; row < runs.size(); ++row) table.rows[row].emplace_back(text_of(runs[row]));
  };
  if (named || keys.empty()) add_column("name", [](const Run& run) { return run.name; });
  for (const KeyRef key : keys) {
    add_column(key.name(),
               [&](const Run& run) { return run.scenario.gives(key) ? run.scenario.show(key) : ""; });
  }
  if (sourced) add_column("source", [](const Run& run) { return std::string(run.source_name()); });
  table.key_columns = table.header.size();
  return table;
}

Table many_runs_table(std::span<const Run> runs, const Metrics& metrics) {
  Table table = identify(runs);
  const bool lists_published =
      std::any_of(runs.begin(), runs.end(), [](const Run& run) { return run.source == Source::published; });
  const auto has_details = [](MetricRef metric) {
    return is_article_metric(metric) && metric != MetricRef("messages");
  };
  for (const MetricRef metric : metrics) {
    table.header.emplace_back(metric_label(metric, runs));
    if (has_details(metric)) table.header.insert(table.header.end(), {"range", "published"});
  }
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Run& run = runs[index];
    const Run* twin = lists_published ? nullptr : published_twin(run);
    Row& row = table.rows[index];
    for (const MetricRef metric : metrics) {
      row.push_back(mean_cell(run, metric));
      if (has_details(metric)) row.insert(row.end(), {range_cell(run, metric), published_cell(twin, metric)});
    }
  }
  if (std::any_of(runs.begin(), runs.end(),
                  [](const Run& run) { return !run.passes() || !run.limits.empty(); })) {
    table.header.emplace_back("verdict");
    for (std::size_t index = 0; index < runs.size(); ++index)
      table.rows[index].push_back(verdict_cell(runs[index]));
  }
  table.drop_empty_columns();
  return table;
}

}  // namespace

Document step_tables(std::span<const Run> runs) {
  const Metrics metrics{"inits",          "calls",           "mean_batch_size", "max_worker_memory",
                        "max_gpu_memory", "max_connections", "cpu_load",        "gpu_load"};
  const Table identity = runs.size() > 1 ? identify(runs) : Table{{}, {{}}, 0};
  Table table{identity.header, {}, identity.key_columns + 1};
  table.header.insert(table.header.end(), {"step", "strategy"});
  for (const MetricRef metric : metrics)
    table.header.emplace_back(std::string(metric == metrics[0] ? metric->name : metric->label));
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Run& run = runs[index];
    for (const StepFigures& step :
         run.steps.size() > 1 ? std::span(run.steps) : std::span<const StepFigures>()) {
      Row& row = table.rows.emplace_back(identity.rows[index]);
      row.insert(row.end(), {Cell(*step.name), run.scenario.text(KeyRef("strategy").of(step.name))});
      for (const MetricRef metric : metrics)
        row.push_back(run.mean(metric.of(step.name)) > 0 ? mean_cell(run, metric.of(step.name)) : Cell());
    }
  }
  table.drop_empty_columns();
  return table.rows.empty() ? Document{} : Document{std::move(table)};
}

Metrics all_metrics_of(std::span<const Run> runs) {
  Metrics metrics(all_metrics.begin(), all_metrics.end());
  std::set<StepName> seen;
  for (const Run& run : runs) {
    for (const StepFigures& step : run.steps) {
      if (run.steps.size() == 1 || !seen.insert(step.name).second) continue;
      for (const Metric& metric : all_metrics) {
        if (metric.applies_to == Applies::to_steps) metrics.push_back(MetricRef(metric).of(step.name));
      }
    }
  }
  return metrics;
}

Metrics parse_metrics(std::string_view list) {
  Metrics metrics;
  if (list == "all") return {all_metrics.begin(), all_metrics.end()};
  for (const std::string& name : split(list, ',')) metrics.push_back(parse_metric(name));
  return metrics;
}

std::string metric_label(MetricRef metric, std::span<const Run> runs) {
  if (metric.step() != nullptr) return metric.name();
  const auto is_lazy = [](const Run& run) {
    return run.scenario.has("strategy") && strategy_of(run.scenario, nullptr).is_lazy();
  };
  const bool as_article = metric == MetricRef("inits") && std::all_of(runs.begin(), runs.end(), is_lazy);
  return std::string(as_article ? lazy_inits_label : metric->label);
}

Cell verdict_cell(const Run& run) {
  if (const Finding* failure = run.failure())
    return {fmt::format("fails: {}", failure->code->label), Tone::bad};
  for (const LimitCheck& check : run.limits) {
    if (!check.held) return {"breaks " + check.limit, Tone::bad};
  }
  if (!run.shortfalls.empty()) return {run.shortfalls.front().text, Tone::bad};
  if (run.has("too_dear")) return {"not tried: " + std::string(far_dearer), Tone::bad};
  if (run.has("estimated")) return "holds, by estimate";
  return run.limits.empty() ? Cell("works") : Cell("holds", Tone::good);
}

Cell mean_cell(const Run& run, MetricRef metric) {
  if (!run.figure(metric)) return {};
  if (!run.shows(metric)) return {"-", Tone::bad};
  Cell cell(format_quantity(run.mean(metric), metric->unit),
            run.source == Source::simulated ? Tone::plain : Tone::observed);
  cell.value = run.mean(metric);
  return cell;
}

const Run* published_twin(const Run& run) {
  if (run.source != Source::simulated || run.scenario.text("profile") != article_profile) return nullptr;
  for (const Run& published : published_runs()) {
    if (published.scenario.value("rate") != run.scenario.value("rate")) continue;
    const Scenario same = resolve(published.scenario, load_profile(article_profile));
    const bool matches = std::all_of(all_keys.begin(), all_keys.end(), [&](const Key& key) {
      return same.value(key) == run.scenario.value(key) || is_one_of(key.name, "name seed repeat warmup");
    });
    if (matches) return &published;
  }
  return nullptr;
}

Document run_tables(std::span<const Run> runs, const Metrics& metrics) {
  if (runs.empty()) return {Paragraph{"There are no runs."}};
  const bool lone = runs.size() == 1;
  if (!metrics.empty())
    return lone ? one_run_tables(runs.front(), metrics) : Document{many_runs_table(runs, metrics)};
  Metrics counts(article_metrics.begin(), article_metrics.end());
  Metrics costs = lone ? Metrics(all_metrics.begin() + article_metrics.size(), all_metrics.end())
                       : Metrics(cost_metrics.begin(), cost_metrics.end());
  std::erase_if(costs, [&](MetricRef metric) { return !is_worth_showing(metric, runs); });
  if (lone) {
    counts.insert(counts.end(), costs.begin(), costs.end());
    Document document = one_run_tables(runs.front(), counts);
    append(document, step_tables(runs));
    return document;
  }
  Document document{many_runs_table(runs, counts)};
  if (!costs.empty()) document.emplace_back(many_runs_table(runs, costs));
  append(document, step_tables(runs));
  return document;
}

}  // namespace initbench
