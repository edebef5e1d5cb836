#include "scenario/value_source.hpp"

#include <nlohmann/json.hpp>

#include "io/error.hpp"
#include "io/text.hpp"

namespace initbench {

ValueSource source_in(const Json& entry) {
  const std::string basis = as_text(required_member(entry, "basis"));
  if (!is_one_of(basis, source_bases)) reject("basis: {}", suggest(basis, split(source_bases, ' ')));
  return {basis, text_member(entry, "date"), text_member(entry, "source")};
}

Json source_to_json(const ValueSource& source) {
  return {{"basis", source.basis}, {"date", source.date}, {"source", source.source}};
}

}  // namespace initbench
