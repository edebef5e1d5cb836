// The answers to a reader's questions. None has its heading, and each is empty where it has nothing to say.
#pragma once

#include "page/contest.hpp"

namespace initbench {

// Whether the simulation matches what was measured or published, with the twins side by side.
Document match_section(std::span<const Run> runs);

Document question_section(const Result& result);

// For runs that are not a plan's.
Document conclusion_section(std::span<const Contest> contests);
Document losers_section(std::span<const Contest> contests);
Document trust_section(std::span<const Run> runs);

Document details_section(std::span<const Contest> contests, const Metrics& metrics);
Document reproduction_section(const Result& result, std::span<const Contest> contests);

// The command that gives a simulated run again.
std::string command_for(const Run& run);

}  // namespace initbench
