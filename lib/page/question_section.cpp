#include <algorithm>
#include <map>
#include <set>

#include "page/sections.hpp"
#include "report/wording.hpp"

namespace initbench {
namespace {

constexpr std::size_t most_values = 8;

// Says each value that the runs share, and for one that they do not, all that they have.
class Describer {
 public:
  explicit Describer(std::vector<const Scenario*> scenarios, std::vector<KeyRef> left_out = {})
      : scenarios_(std::move(scenarios)), left_out_(std::move(left_out)) {}

  // Empty if no run has it, or all have 0.
  std::string values(KeyRef key, bool even_zero = false) const {
    std::set<std::pair<double, std::string>> seen;
    std::set<std::pair<double, std::string>> exact;
    for (const Scenario* scenario : scenarios_) {
      if (!scenario->has(key)) continue;
      const bool is_number = key->type.kind == Kind::quantity;
      if (exact.emplace(scenario->number(key), is_number ? "" : exact_text(scenario->value(key))).second)
        seen.emplace(scenario->number(key),
                     key->type.kind == Kind::path
                         ? std::filesystem::path(scenario->text(key)).filename().string()
                         : scenario->show(key));
    }
    if (seen.empty() || (!even_zero && key->type.kind == Kind::quantity && seen.rbegin()->first == 0))
      return "";
    if (seen.size() > most_values && key->type.kind == Kind::quantity)
      return fmt::format("{} to {} ({} values)", seen.begin()->second, seen.rbegin()->second, seen.size());
    std::vector<std::string> texts;
    texts.reserve(seen.size());
    for (const auto& [number, text] : seen) texts.push_back(text);
    return listed(texts, "or");
  }

  struct Phrase {
    KeyRef key;
    const char* words;
    double unremarkable = 0;
  };

  std::string phrases(std::initializer_list<Phrase> list, StepName step = nullptr) const {
    std::vector<std::string> parts;
    for (const Phrase& phrase : list) {
      const KeyRef key = phrase.key.of(step);
      const bool is_plain =
          phrase.unremarkable != 0 && std::ranges::all_of(scenarios_, [&](const Scenario* each) {
            return each->number(key, phrase.unremarkable) == phrase.unremarkable;
          });
      if (const std::string text = values(key);
          !text.empty() && !is_plain && std::ranges::count(left_out_, key) == 0)
        parts.push_back(fmt::format(fmt::runtime(phrase.words), text));
    }
    return join(parts, "; ");
  }

 private:
  std::vector<const Scenario*> scenarios_;
  std::vector<KeyRef> left_out_;  // of phrases
};

// A file's name says nothing of how much traffic it holds. Empty for other traffic.
std::string trace_in_words(const Run& run) {
  const auto& [width, slices] = run.timeline;
  if (!run.scenario.has("trace") || slices.empty()) return "";
  double messages = 0;
  double busiest = 0;
  double span = 0;
  for (std::size_t index = 0; index < slices.size(); ++index) {
    const auto arrivals = static_cast<double>(slices[index].arrivals);
    messages += arrivals;
    busiest = std::max(busiest, arrivals);
    if (arrivals > 0) span = width * static_cast<double>(index + 1);
  }
  if (messages == 0) return "";
  return fmt::format("{} for {}; {} in its busiest {}", format_quantity(messages / span, Unit::rate),
                     format_quantity(span, Unit::seconds), format_quantity(busiest / width, Unit::rate),
                     format_quantity(width, Unit::seconds));
}

std::vector<Row> rows_for(const std::vector<const Scenario*>& scenarios, std::vector<KeyRef> left_out) {
  std::vector<Row> rows;
  const Describer all(scenarios, std::move(left_out));
  const auto add = [&](const std::string& name, const std::string& text) {
    if (!text.empty()) rows.push_back({name, text});
  };
  add("traffic", all.phrases({{"rate", "{}"},
                              {"messages", "a batch of {} messages"},
                              {"trace", "replayed from {}"},
                              {"stages", "{}"},
                              {"duration", "for {}"},
                              {"scale", "times {}", 1},
                              {"warmup", "after a warm-up of {}"}}));
  for (const StepName step : scenarios.front()->steps()) {
    add(step != nullptr ? "step " + *step : "work",
        all.phrases({{"work.init_time", "{} to build"},
                     {"work.message_time", "{} a message"},
                     {"work.batch_size", "batches of up to {}", 1},
                     {"work.batch_time", "{} a batch"},
                     {"work.batch_wait", "gathered for up to {}"},
                     {"work.object_size", "{} a copy"},
                     {"work.gpu_memory", "{} on a GPU"},
                     {"work.connections", "connections for each copy: {}"},
                     {"work.cpu_fraction", "{} of a call on a core", 1},
                     {"work.callers", "callers at once: {}"},
                     {"strategy", "strategy {}"}},
                    step));
  }
  add("runner", all.phrases({{"profile", "{}"},
                             {"runner.machine", "machine {}"},
                             {"runner.workers", "workers: {}"},
                             {"runner.max_workers", "autoscaled up to {}"},
                             {"runner.vcpus", "vCPUs: {}"},
                             {"runner.threads", "threads: {}"}}));
  return rows;
}

}  // namespace

Document question_section(const Result& result) {
  if (result.runs.empty()) return {};
  constexpr std::size_t most_jobs = 12;
  std::map<std::string, std::vector<const Scenario*>> jobs;
  std::vector<std::string> limits = result.plan ? result.plan->limits : std::vector<std::string>();
  for (const Run& run : std::span(result.runs).first(result.plan ? 1 : result.runs.size())) {
    jobs[run.name].push_back(result.plan && result.plan->asked ? &*result.plan->asked : &run.scenario);
    for (const LimitCheck& check : run.limits) {
      if (std::ranges::count(limits, check.limit) == 0) limits.push_back(check.limit);
    }
  }
  const std::vector<KeyRef> varied =
      !result.plan && jobs.size() == 1 ? distinguishing_keys(result.runs) : std::vector<KeyRef>();
  Table table{{"", ""}};
  for (std::size_t shown = 0; const auto& [name, scenarios] : jobs) {
    if (++shown > most_jobs) break;
    std::vector<Row> rows = rows_for(scenarios, varied);
    std::vector<std::string> sentences;
    sentences.reserve(rows.size());
    for (const Row& row : rows)
      sentences.push_back(fmt::format("{}: {}.", capitalised(row[0].text), row[1].text));
    if (jobs.size() > 1) rows = {{name.empty() ? "unnamed" : name, join(sentences, " ")}};
    table.rows.insert(table.rows.end(), rows.begin(), rows.end());
  }
  const std::string trace = trace_in_words(result.runs.front());
  const auto has_that_trace = [&](const Run& run) { return trace_in_words(run) == trace; };
  if (jobs.size() == 1 && !trace.empty() && (result.plan || std::ranges::all_of(result.runs, has_that_trace)))
    table.rows.insert(table.rows.begin() + 1, {"the trace", trace});
  if (jobs.size() > most_jobs)
    table.rows.push_back({"and", counted(static_cast<double>(jobs.size() - most_jobs), "more job")});
  std::vector<std::string> swept;
  swept.reserve(varied.size());
  for (const KeyRef key : varied)
    swept.push_back(
        fmt::format("{}: {}", key.name(), Describer(jobs.begin()->second).values(key, /*even_zero=*/true)));
  if (!swept.empty()) table.rows.push_back({"varied", join(swept, "; ")});
  for (std::string& limit : limits) limit = limit_in_words(limit);
  table.rows.push_back({"limits", limits.empty() ? "none" : join(limits, "; ")});
  return {Paragraph{result.plan
                        ? "The cheapest way to run this job."
                        : fmt::format("How {}, in {}.", jobs.size() > 1 ? "these jobs do" : "this job does",
                                      counted(static_cast<double>(result.runs.size()), "run"))},
          std::move(table)};
}

}  // namespace initbench
