#include <set>

#include "app/console.hpp"
#include "app/files.hpp"
#include "app/options.hpp"
#include "logs/log_counter.hpp"
#include "logs/request_counter.hpp"
#include "study/traffic_source.hpp"

namespace initbench {
namespace {

template <class Counter>
Observation observe(Counter counter, const std::vector<std::string>& paths) {
  // As with `import a.log *.log`.
  std::set<std::filesystem::path> seen;
  for (const std::string& path : paths) {
    std::error_code no_file;
    const std::filesystem::path real = std::filesystem::canonical(path, no_file);
    if (!seen.insert(no_file ? std::filesystem::path(path) : real).second) {
      tell(path + ": it is named twice, and counts once");
      continue;
    }
    Input input(path);
    counter.read(input);
  }
  return counter.observation();
}

LogOptions log_options(const Arguments& arguments, const Spelling& spelling) {
  LogOptions options{.job = arguments.one("--job"), .spelling = spelling};
  const std::array<std::string, 3> flags{"--bundle-marker", "--init-marker", "--message-marker"};
  for (std::size_t index = 0; index < flags.size(); ++index) {
    if (arguments.has(flags.at(index))) options.markers.at(index) = arguments.one(flags.at(index));
    if (options.markers.at(index).empty())
      reject("{}: an empty marker would match every line", flags.at(index));
  }
  return options;
}

Exit do_import(const Arguments& arguments) {
  const std::vector<std::string> paths = arguments.all("LOG");
  Scenario given = request_of(arguments).given;
  std::vector<std::string> inputs = paths;
  add_input_files(given, inputs);
  check_json_output(arguments, inputs);

  const RequestColumns columns{given.text("trace_time_column"), arguments.one("--init-column"),
                               arguments.one("--instance-column")};
  const Spelling spelling = spelling_of(given);
  const bool is_table = !(columns.time + columns.init + columns.instance).empty();
  const Observation observation = is_table ? observe(RequestCounter(columns, spelling), paths)
                                           : observe(LogCounter(log_options(arguments, spelling)), paths);
  // They told how to read the log, not what the job was.
  for (const Key& key : all_keys) {
    if (key.name.starts_with("trace_") && !given.has("trace")) given.forget(key);
  }
  if (!given.has("name"))
    given.set("name", paths[0] == "-" ? "measured" : std::filesystem::path(paths[0]).stem().string());

  const Result result{.runs = {observation.to_run(given)}};
  const Scenario& job = result.runs[0].scenario;
  if (job.has("rate") && job.has("duration")) {
    tell(fmt::format("traffic: {} for {}", job.show("rate"), job.show("duration")));
  } else if (!job.is_batch() && !job.has("trace")) {
    tell("the log does not tell the rate and duration; for compare and fit, give --rate and --duration");
  }
  save_and_print(result_output(result, {}), arguments);
  return Exit::done;
}

}  // namespace

Command import_command() {
  std::vector<Option> options = with_key_options(
      {{"LOG", "",
        "Cloud Logging, CloudWatch or Docker exports, plain text logs, or tables of requests; - for standard "
        "input.",
        true, true},
       {"--bundle-marker", "TEXT", "What a line logged for each bundle contains; by default, NEW BUNDLE."},
       {"--init-marker", "TEXT", "The same for each build; by default, LAZY INITIALIZATION."},
       {"--message-marker", "TEXT", "The same for each message; by default, TOTAL MESSAGES."},
       {"--job", "ID", "The job to count, where an export has several."},
       {"--init-column", "NAME",
        "For a table of requests: the column that is true where the object was built."},
       {"--instance-column", "NAME", "For a table of requests: the column that names the instance."}},
      "--name --rate --duration --arrivals --strategy --workers --processes --threads --time-column "
      "--time-unit --date-order --decimal-mark");
  options.insert(options.end(),
                 {format_option(), {"-o", "FILE", "Also write the measured result, as JSON."}});
  return {"import",
          "Turn a real job's logs into a measured result",
          options,
          {"initbench import scenarios/samples/probe.log -o measured.json",
           "initbench import scenarios/samples/requests.csv --init-column cold --instance-column instance"},
          do_import};
}

}  // namespace initbench
