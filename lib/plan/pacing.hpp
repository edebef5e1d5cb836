// How long a job must be simulated to show what it will do for months. All in seconds.
#pragma once

#include "study/job.hpp"

namespace initbench {

// Until a job that needs no builds has its usual queues.
double seconds_to_fill(const Model& model, double rate);
// Until a job has got over its cold start.
double seconds_to_settle(const Job& job);

// How much to time after that, at `rate`.
enum class Purpose : std::uint8_t { search, confirm };
double seconds_to_time(const Model& model, double rate, Purpose purpose);

}  // namespace initbench
