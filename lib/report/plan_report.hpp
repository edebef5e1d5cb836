// A plan, in the order in which its reader asks: what to do, why, and how far to trust it.
#pragma once

#include "report/document.hpp"
#include "results/result.hpp"

namespace initbench {

// Or, where nothing fits, what stands in the way. Each of these starts with its heading.
Document plan_advice(const Result& plan);
Document plan_reasons(const Result& plan);
Document plan_trust(const Result& plan);

Document plan_document(const Result& plan);

}  // namespace initbench
