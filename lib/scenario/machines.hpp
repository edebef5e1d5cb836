// A profile's catalogue: the machines that a user of the runner can buy.
#pragma once

#include <algorithm>

#include "scenario/scenario.hpp"
#include "scenario/value_source.hpp"

namespace initbench {

// For machines whose memory is made to order. In bytes.
struct MemoryRange {
  double step = 1e6;
  double least = 0;
  double most = 1e15;
  double least_per_vcpu = 0;
  double most_per_vcpu = 1e15;
  double spare = 0;         // that a plan leaves free for each process
  double step_in_name = 1;  // what one step adds to $memory

  // The first whole step that is at least `bytes`.
  double round_up(double bytes) const;
  double least_for(double vcpus) const { return round_up(std::max({step, least, least_per_vcpu * vcpus})); }
  double most_for(double vcpus) const;
};

struct MachineFamily {
  std::string name;           // in which $vcpus and $memory stand for a machine's own
  std::vector<double> sizes;  // in vCPUs. With none, they come with the memory or with `values`
  std::optional<MemoryRange> memory;
  std::string gpu;  // as the runner calls it
  Scenario values;
  ValueSource source;

  // `vcpus` is 0 where there are no sizes, and `bytes` where the memory is fixed.
  std::string name_of(double vcpus, double bytes) const;
  Scenario values_of(double vcpus, double bytes) const;
};

struct Machine {
  const MachineFamily* family;
  std::string name;
  Scenario values;
};

using Catalogue = std::vector<MachineFamily>;

// In any letter case.
std::optional<Machine> find_machine(const Catalogue& catalogue, std::string_view name);
// One for each size, with its least memory.
std::vector<Machine> list_machines(const Catalogue& catalogue);

Catalogue catalogue_from_json(const Json& json);
Json catalogue_to_json(const Catalogue& catalogue);

// In bytes; 0 if the scenario does not say.
double worker_memory(const Scenario& scenario);

}  // namespace initbench
