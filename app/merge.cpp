#include "app/console.hpp"
#include "app/files.hpp"
#include "app/options.hpp"
#include "results/result_file.hpp"
#include "results/shards.hpp"

namespace initbench {
namespace {

Exit do_merge(const Arguments& arguments) {
  check_json_output(arguments, arguments.all("SLICE"));
  std::vector<Result> slices;
  for (const std::string& path : arguments.all("SLICE")) {
    slices.push_back(read_result(path));
    if (!slices.back().shard)
      reject("{}: it is not a slice; merge takes the results of `initbench run --shard K/N`", path);
  }
  const Result result = merge_shards(std::move(slices));
  save_and_print(result_output(result, {}), arguments);
  return Exit::done;
}

}  // namespace

Command merge_command() {
  return {"merge",
          "Join the slices of a sweep that was run with --shard",
          {{"SLICE", "", "Every slice's result, in any order.", true, true},
           format_option(),
           {"-o", "FILE", "Also write the whole result, as JSON."}},
          {"initbench run scenarios/article.json --shard 1/2 -o slice-1.json",
           "initbench run scenarios/article.json --shard 2/2 -o slice-2.json",
           "initbench merge slice-*.json -o sweep.json"},
          do_merge};
}

}  // namespace initbench
