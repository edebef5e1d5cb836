#include "sim/simulate.hpp"

#include "sim/engine.hpp"

namespace initbench {
namespace {

using Flags = std::array<bool, 4>;

// Turns the run-time flags into template arguments, one at a time.
template <bool... chosen, class... Arguments>
Outcome run_engine(const Flags& flags, Arguments&... arguments) {
  if constexpr (sizeof...(chosen) < Flags().size()) {
    return flags[sizeof...(chosen)] ? run_engine<chosen..., true>(flags, arguments...)
                                    : run_engine<chosen..., false>(flags, arguments...);
  } else {
    constexpr Features asked{chosen...};
    constexpr Features used{asked.keys, asked.single_messages && !asked.keys, asked.many_processes,
                            asked.shared_resources};
    return Engine<used>(arguments...).run();
  }
}

}  // namespace

Outcome simulate(const Model& model, Arrivals& arrivals, std::uint64_t seed, const Watchers& watchers) {
  const Program program = compile(model);
  const Flags features{model.keyed(), QueueBundler::takes_single_messages(model), model.most_processes() > 1,
                       program.contention.any()};
  return run_engine(features, model, program, arrivals, seed, watchers);
}

}  // namespace initbench
