#include "app/console.hpp"
#include "app/files.hpp"
#include "app/options.hpp"
#include "report/comparison.hpp"
#include "results/result_file.hpp"
#include "study/execution.hpp"

namespace initbench {
namespace {

// A plan stands for its winner, or for its nearest miss.
std::span<const Run> runs_to_compare(const Result& result) {
  if (result.recommended) return {&*result.recommended, 1};
  return std::span(result.runs)
      .first(result.plan ? std::min<std::size_t>(result.runs.size(), 1) : result.runs.size());
}

// Why a file cannot stand for the whole of what was asked, if it cannot.
std::optional<std::string> flaw_of(const Result& result) {
  if (result.partial) return "is partial: its work was interrupted";
  if (result.shard && result.shard->count > 1)
    return fmt::format("is only slice {} of {}; join them with `initbench merge`", result.shard->index,
                       result.shard->count);
  if (result.plan && result.winner() == nullptr) return "is a plan in which nothing fits";
  return std::nullopt;
}

bool passes_gate(const Pairing& pairing, std::span<const Limit> limits) {
  bool passes = pairing.only_base.empty() && pairing.only_next.empty();
  for (const auto* runs : {&pairing.only_base, &pairing.only_next}) {
    for (const Run* lone : *runs)
      tell(fmt::format("the gate fails: {} has no partner", label_of(*lone, pairing.keys)));
  }
  for (const RunPair& pair : pairing.pairs) {
    std::vector<LimitCheck> checks;
    for (const Limit& limit : limits) checks.push_back(limit.check(*pair.next, pair.base));
    passes = all_held(checks, label_of(*pair.next, pairing.keys)) && passes;
  }
  return passes;
}

Exit do_compare(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const Metrics metrics = metrics_of(arguments);
  const std::vector<Limit> limits = limits_of(arguments, /*may_be_relative=*/true);
  const std::array paths{arguments.one("BASE"), arguments.one("NEW")};
  std::array<Result, 2> results;
  Execution(available_cores()).for_each(paths.size(), [&](std::size_t side) {
    results.at(side) = read_result(paths.at(side));
  });
  bool whole = true;
  for (std::size_t side = 0; side < paths.size(); ++side) {
    const auto flaw = flaw_of(results.at(side));
    if (flaw) tell(fmt::format("{}{} {}", limits.empty() ? "" : "the gate fails: ", paths.at(side), *flaw));
    whole = whole && !flaw;
  }

  const Pairing pairing = pair_runs(runs_to_compare(results[0]), runs_to_compare(results[1]));
  // A gate that compared nothing must not pass.
  if (pairing.pairs.empty() && !limits.empty() && whole) {
    reject("no run in {} has a partner in {}, so no limit can be checked; sweep the same values in both",
           paths[1], paths[0]);
  }
  const bool kept = limits.empty() || (passes_gate(pairing, limits) && whole);
  print(comparison_output(pairing, metrics), format);
  return kept ? Exit::done : Exit::limit_broken;
}

}  // namespace

Command compare_command() {
  return {"compare",
          "Show what changed between two results, and whether it is more than noise",
          {{.name = "BASE", .value_name = "", .help = "A result file.", .required = true},
           {.name = "NEW", .value_name = "", .help = "The result file to hold against it.", .required = true},
           limit_option("inits<=+10%"),
           metrics_option(),
           format_option()},
          {"initbench compare results/article/published.json results/article/simulated.json",
           "initbench compare results/article/published.json results/article/simulated.json --limit "
           "'bundles<=+2%'"},
          do_compare};
}

}  // namespace initbench
