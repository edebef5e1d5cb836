// The workers that a plan may buy: each size and number of processes, with the machines that have it.
#pragma once

#include "scenario/profile.hpp"

namespace initbench {

struct Offer {
  const MachineFamily* family;  // null for a size of the profile's own machine
  double size;                  // as the family takes it
  double least_memory;          // infinite where it is not known
  double most_memory;
  double gpu_memory;
  double second_price;                           // with its least memory
  double byte_price;                             // for a second
  std::vector<std::pair<KeyRef, Value>> values;  // that it gives a resolved scenario

  bool is_made_to_order() const { return least_memory < most_memory; }
};

struct Layout {
  double vcpus;
  double processes;
  double gpus;
  double usual_threads;
  std::vector<Offer> offers;
};

// Powers of two up to `most`, with `most`.
std::vector<double> powers_up_to(double most);

bool gives_memory_needs(const Scenario& scenario);

// Those that agree with `given`, and that the profile's advice can ask for. Rejects it if there is none.
std::vector<Layout> layouts_for(const Scenario& given);

}  // namespace initbench
