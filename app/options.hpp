// Options that several commands share.
#pragma once

#include "app/command.hpp"
#include "report/run_tables.hpp"
#include "results/limits.hpp"
#include "scenario/sweep.hpp"

namespace initbench {

// `options`, then a flag for each key that has one, then --set. `only`, if given, lists the flags to have.
std::vector<Option> with_key_options(std::vector<Option> options, std::string_view only = {});
Request request_of(const Arguments& arguments);

Option limit_option(std::string_view example);
std::vector<Limit> limits_of(const Arguments& arguments, bool may_be_relative = false);
// Those of a scenario file, then those of the command line.
std::vector<Limit> limits_of(const Request& request, const Arguments& arguments);
// Tells of each limit that is broken, and returns whether all held.
bool all_held(std::span<const LimitCheck> checks, const std::string& label);

Option metrics_option();
Metrics metrics_of(const Arguments& arguments);

}  // namespace initbench
