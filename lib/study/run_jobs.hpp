#pragma once

#include "sim/simulate.hpp"
#include "study/execution.hpp"
#include "study/job.hpp"

namespace initbench {

// Runs × repeats in one command.
inline constexpr std::size_t max_simulations = 5'000'000;

Outcome simulate_job(const Job& job, std::uint64_t seed, const Execution& execution);

// Simulates every seed of every job. If it is interrupted, the result is partial and has the finished runs.
Result run_jobs(std::span<const Job> jobs, const Execution& execution);

// As run_jobs, but throws Interrupted.
std::vector<Run> run_all(std::span<const Job> jobs, const Execution& execution);
Run run_job(const Job& job, const Execution& execution);

// What each thread did in the first seed.
std::vector<Activity> record_activity(const Job& job);

}  // namespace initbench
