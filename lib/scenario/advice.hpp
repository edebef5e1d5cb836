// What a profile tells its users to paste, as templates. docs/code.md describes them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/json.hpp"

namespace initbench {

struct Advice {
  std::string language;
  std::string options;
  // The strategies that the runner has, the most usual first, each with the code of one step.
  std::vector<std::pair<std::string, std::string>> code;
  std::map<std::string, std::string, std::less<>> pieces;  // lines that several templates share
  std::string whole;                                       // follows the steps, and joins them
  std::string unbilled;                                    // what the runner charges for besides

  // Whether a template uses the word. A plan varies only what its advice can then set.
  bool uses(std::string_view word) const;
};

// Members that `json` lacks stay as they are.
void read_advice(const Json& json, Advice& advice);
Json advice_to_json(const Advice& advice);

// What a template's $words stand for. A condition holds if it is among them.
using Words = std::map<std::string, std::string, std::less<>>;

// `steps` are for lines that are repeated for each.
std::string fill_in(std::string_view text, const Advice& advice, const Words& words,
                    const std::vector<Words>& steps = {});

}  // namespace initbench
