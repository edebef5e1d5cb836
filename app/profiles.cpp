#include "app/console.hpp"
#include "report/profile_report.hpp"

namespace initbench {
namespace {

Exit do_profiles(const Arguments& arguments) {
  const Format format = format_of(arguments);
  if (arguments.has("NAME")) {
    print(profile_output(load_profile(exact_text(parse_value(*KeyRef("profile"), arguments.one("NAME"))))),
          format);
  } else {
    print(profile_list_output(), format);
  }
  return Exit::done;
}

}  // namespace

Command profiles_command() {
  return {"profiles",
          "List the runners, or show one's values and where they come from",
          {{.name = "NAME",
            .value_name = "",
            .help = "A built-in profile, or a profile file.",
            .choices = built_in_profiles()},
           format_option()},
          {"initbench profiles dataflow-python", "initbench profiles"},
          do_profiles};
}

}  // namespace initbench
