#include "scenario/advice.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "scenario/value.hpp"

namespace initbench {
namespace {

constexpr char condition_mark = '?';
constexpr char piece_mark = '>';
constexpr std::string_view each_step = "?each ";

std::string text_of_lines(const Json& json) {
  if (json.is_string()) return as_text(json);
  std::vector<std::string> lines;
  for (const Json& line : as_array(json)) lines.push_back(as_text(line));
  return join(lines, "\n");
}

// ${word}, or the longest word that follows a $. Any other $ stays.
std::string with_words(std::string_view line, const Words& words) {
  std::string text;
  for (std::size_t mark = line.find('$'); mark != std::string_view::npos; mark = line.find('$')) {
    text += line.substr(0, mark);
    line.remove_prefix(mark + 1);
    std::size_t length = 0;
    std::string_view value = "$";
    for (const auto& [word, meaning] : words) {
      for (const std::string& spelling : {word, "{" + word + "}"}) {
        if (spelling.size() <= length || !line.starts_with(spelling)) continue;
        length = spelling.size();
        value = meaning;
      }
    }
    text += value;
    line.remove_prefix(length);
  }
  return text.append(line);
}

// Takes the conditions off the start of `line`, and returns whether they all hold.
bool take_conditions(std::string_view& line, const Words& words) {
  while (line.starts_with(condition_mark)) {
    const std::size_t end = std::min(line.find(' '), line.size());
    const bool negated = line.substr(1).starts_with('!');
    const std::string_view word = line.substr(0, end).substr(negated ? 2 : 1);
    if (words.contains(word) == negated) return false;
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  return true;
}

}  // namespace

bool Advice::uses(std::string_view word) const {
  const auto is_in = [&](std::string_view text) {
    return std::ranges::any_of(std::array{"$", "${", "?", "?!"},
                               [&](const char* mark) { return contains(text, mark + std::string(word)); });
  };
  const auto is_in_entry = [&](const auto& entry) { return is_in(entry.second); };
  return is_in(options) || is_in(whole) || std::ranges::any_of(code, is_in_entry) ||
         std::ranges::any_of(pieces, is_in_entry);
}

void read_advice(const Json& json, Advice& advice) {
  check_members(json, "language options code pieces whole unbilled");
  if (json.contains("language")) advice.language = as_text(json["language"]);
  if (json.contains("options")) advice.options = text_of_lines(json["options"]);
  if (json.contains("unbilled")) advice.unbilled = as_text(json["unbilled"]);
  if (json.contains("code")) {
    // What went with the inherited code would not suit this.
    advice = {advice.language, advice.options, {}, {}, "", advice.unbilled};
    for (const auto& member : as_object(json["code"]).items())
      advice.code.emplace_back(exact_text(value_from_json(*KeyRef("strategy"), member.key())),
                               text_of_lines(member.value()));
  }
  if (json.contains("pieces")) {
    for (const auto& member : as_object(json["pieces"]).items())
      advice.pieces[member.key()] = text_of_lines(member.value());
  }
  if (json.contains("whole")) advice.whole = text_of_lines(json["whole"]);
}

Json advice_to_json(const Advice& advice) {
  Json json{{"language", advice.language}, {"options", advice.options}};
  if (!advice.unbilled.empty()) json["unbilled"] = advice.unbilled;
  for (const auto& [strategy, code] : advice.code) json["code"][strategy] = lines_of(code);
  for (const auto& [name, piece] : advice.pieces) json["pieces"][name] = lines_of(piece);
  if (!advice.whole.empty()) json["whole"] = lines_of(advice.whole);
  return json;
}

std::string fill_in(std::string_view text, const Advice& advice, const Words& words,
                    const std::vector<Words>& steps) {
  std::vector<std::string> lines;
  const auto add = [&](std::string_view line, const Words& meanings) {
    if (take_conditions(line, meanings)) lines.push_back(with_words(line, meanings));
  };
  for (const std::string_view line : lines_of(text)) {
    const auto piece =
        line.starts_with(piece_mark) ? advice.pieces.find(line.substr(1)) : advice.pieces.end();
    if (piece != advice.pieces.end()) {
      for (const std::string_view own : lines_of(piece->second)) add(own, words);
    } else if (line.starts_with(each_step)) {
      for (const Words& step : steps) add(line.substr(each_step.size()), step);
    } else {
      add(line, words);
    }
  }
  return join(lines, "\n");
}

}  // namespace initbench
