#pragma once

#include "results/result.hpp"

namespace initbench {

Json timeline_to_json(const Timeline& timeline);
Timeline timeline_from_json(const Json& json);

}  // namespace initbench
