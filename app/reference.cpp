#include "app/console.hpp"
#include "app/manual.hpp"
#include "io/error.hpp"
#include "io/output.hpp"
#include "io/text.hpp"
#include "report/schemas.hpp"

namespace initbench {
namespace {

const std::map<std::string, std::string (*)()>& generators() {
  static const std::map<std::string, std::string (*)()> all{{"man", man_page},
                                                            {"bash", bash_completion},
                                                            {"zsh", zsh_completion},
                                                            {"scenario-schema", scenario_schema},
                                                            {"result-schema", result_schema}};
  return all;
}

std::vector<std::string> generator_names() {
  std::vector<std::string> names;
  for (const auto& [name, generate] : generators()) names.push_back(name);
  return names;
}

Exit do_reference(const Arguments& arguments) {
  const Format format = format_of(arguments);
  if (!arguments.has("WHAT")) {
    print({reference_document, key_table, scenario_schema}, format);
    return Exit::done;
  }
  const auto generator = generators().find(arguments.one("WHAT"));
  if (generator == generators().end())
    reject("{} is not known; {}", quote(arguments.one("WHAT")),
           suggest(arguments.one("WHAT"), generator_names()));
  write_standard_output(generator->second());
  return Exit::done;
}

}  // namespace

Command reference_command() {
  return {"reference",
          "List every command, key and metric",
          {{.name = "WHAT",
            .value_name = "",
            .help = "Print one of these instead: " + join(generator_names()) + ".",
            .choices = generator_names()},
           format_option()},
          {"initbench reference", "initbench reference scenario-schema"},
          do_reference};
}

}  // namespace initbench
