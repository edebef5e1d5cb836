#include "study/fit.hpp"

#include <nlohmann/json.hpp>

#include "app/console.hpp"
#include "app/files.hpp"
#include "app/options.hpp"
#include "app/progress_watch.hpp"
#include "io/output.hpp"
#include "report/fit_report.hpp"
#include "scenario/resolve.hpp"

namespace initbench {
namespace {

Exit do_fit(const Arguments& arguments) {
  const Format format = format_of(arguments);
  FitRequest request{joined(read_results(arguments.all("RESULT"))).runs, request_of(arguments).given, {}};
  if (request.observed.empty()) reject("the results have no runs to fit");
  if (!request.given.has("profile")) request.given.set("profile", std::string(own_job_profile));
  for (const std::string& list : arguments.all("--free")) {
    for (std::string& key : split(list, ',')) request.free.push_back(std::move(key));
  }
  std::vector<std::string> inputs = arguments.all("RESULT");
  add_input_files(request.given, inputs);
  for (const Run& each : request.observed) inputs.push_back(each.scenario.text("trace"));
  check_json_output(arguments, inputs);

  TrafficSource traffic(tell);
  const Fit fitted = fit(request, traffic, ProgressWatch(threads_of(arguments), 0).execution());
  if (arguments.has("-o")) {
    const std::filesystem::path path = std::filesystem::absolute(arguments.one("-o"));
    write_file(path, to_text(profile_to_json(fitted.profile, path.parent_path())) + "\n");
  }
  print(fit_output(fitted), format);
  return Exit::done;
}

}  // namespace

Command fit_command() {
  std::vector<Option> options = with_key_options(
      {{"RESULT", "", "Published or measured results.", true, true},
       {"--free", "KEY,KEY", "The keys to fit. KEY=LOW:HIGH narrows a key's range.", true, true}},
      "--profile --arrivals --strategy --seed --init-time --message-time --cpu-fraction --workers "
      "--processes --threads --vcpus");
  options.insert(
      options.end(),
      {format_option(), {"-o", "FILE", "Write the fitted profile, for --profile."}, jobs_option()});
  return {"fit",
          "Find the values that best explain observed results",
          options,
          {"initbench fit results/article/published.json --profile dataflow-2018 --free runner.commit_time"},
          do_fit};
}

}  // namespace initbench
