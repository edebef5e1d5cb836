#pragma once

#include "report/document.hpp"

namespace initbench {

// One file that needs no network, and no script but to sort, filter and copy.
std::string to_html(const Document& document, std::string_view title);

}  // namespace initbench
