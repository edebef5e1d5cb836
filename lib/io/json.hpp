// Scenario, profile and result files as JSON.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace initbench {

using Json = nlohmann::ordered_json;

// Allows comments. Rejects a repeated key and deep nesting.
Json parse_json(std::string_view text);
Json read_json_file(const std::string& path, std::size_t most_bytes);

// Indented from `depth`, but with a list of plain values on one line.
std::string to_text(const Json& json, int depth = 0);

// Whole numbers are written without a fraction.
Json json_number(double value);

// These reject a value of another type.
const Json& as_object(const Json& json);
const Json& as_array(const Json& json);
double as_number(const Json& json);
std::size_t as_count(const Json& json);
std::string as_text(const Json& json);

// Empty or false if the object has no such member.
std::string text_member(const Json& object, const std::string& name);
std::optional<double> number_member(const Json& object, const std::string& name);
bool flag_member(const Json& object, const std::string& name);
const Json& list_member(const Json& object, const std::string& name);

// Rejects a member that is not in `allowed`, a list such as "mean samples".
void check_members(const Json& object, std::string_view allowed);
const Json& required_member(const Json& object, const std::string& name);

// Its members' names in lower case, and with no spaces round them.
Json with_plain_names(const Json& object);

}  // namespace initbench
