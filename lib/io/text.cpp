#include "io/text.hpp"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>
#include <numeric>

namespace initbench {
namespace {

bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }

// Calls `visit` with each code point, negative if it is malformed, and its bytes.
template <class Visit>
void for_each_character(std::string_view text, Visit&& visit) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  for (std::size_t offset = 0; offset < text.size();) {
    const std::size_t start = offset;
    UChar32 character = 0;
    U8_NEXT(bytes, offset, text.size(), character);
    visit(character, text.substr(start, offset - start));
  }
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::size_t replaced = diagonal + (letter == to[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lower(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    if (is_upper(letter)) letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lowered;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  for (std::size_t start = 0; !text.empty() && start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    pieces.emplace_back(trim(text.substr(start, end - start)));
    start = end + 1;
  }
  return pieces;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    lines.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return lines;
}

std::string join(std::span<const std::string> pieces, std::string_view separator) {
  std::string joined;
  for (const std::string& piece : pieces) {
    if (&piece != pieces.data()) joined += separator;
    joined += piece;
  }
  return joined;
}

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  char previous = ' ';
  for (const char letter : name) {
    if (is_word_letter(letter)) {
      if (!is_word_letter(previous) || (is_upper(letter) && is_lower(previous))) words.emplace_back();
      words.back() += lower({&letter, 1});
    }
    previous = letter;
  }
  return words;
}

bool is_one_of(std::string_view word, std::string_view list) {
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(' ', start), list.size());
    if (list.substr(start, end - start) == word) return !list.empty();
    start = end + 1;
  }
  return false;
}

bool has_word(std::span<const std::string> words, std::string_view list) {
  return std::any_of(words.begin(), words.end(),
                     [&](const std::string& word) { return is_one_of(word, list); });
}

std::string counted(double count, std::string_view one, std::string_view many) {
  if (count != 1 && !many.empty()) return fmt::format("{:.15g} {}", count, many);
  return fmt::format("{:.15g} {}{}", count, one, count == 1 ? "" : "s");
}

std::optional<double> to_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc{} || stop != end || !std::isfinite(number)) return std::nullopt;
  return number == 0 ? 0 : number;  // never -0
}

std::string printable(std::string_view text) {
  std::string clean;
  for_each_character(text, [&](UChar32 character, std::string_view bytes) {
    const bool control = character < 0x20 || (character >= 0x7f && character < 0xa0);
    clean += character < 0 ? "?" : control ? " " : bytes;
  });
  return clean;
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  return fmt::format("'{}{}'", printable(text.substr(0, longest)), text.size() > longest ? "..." : "");
}

std::size_t display_width(std::string_view printable_text) {
  std::size_t width = 0;
  for_each_character(printable_text, [&](UChar32 character, std::string_view) {
    if (character < 0x300) {
      ++width;
    } else if (u_charType(character) != U_NON_SPACING_MARK) {
      const int kind = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
      width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
    }
  });
  return width;
}

std::vector<std::string> wrapped(const std::string& text, std::size_t width) {
  if (display_width(text) <= width) return {text};
  std::vector<std::string> lines{""};
  for (std::string word : split(text, ' ')) {
    if (!lines.back().empty() && display_width(lines.back()) + 1 + display_width(word) > width)
      lines.emplace_back();
    while (display_width(word) > width) {
      std::size_t cut = width;
      while (cut > 1 && continues_character(word[cut])) --cut;
      lines.back() = word.substr(0, cut);
      word.erase(0, cut);
      lines.emplace_back();
    }
    lines.back() += (lines.back().empty() ? "" : " ") + word;
  }
  return lines;
}

std::string shell_word(std::string_view text) {
  const bool plain = !text.empty() && std::all_of(text.begin(), text.end(), [](char letter) {
    return is_word_letter(letter) || contains("_-+=.,/:", {&letter, 1});
  });
  return plain ? std::string(text) : "'" + boost::replace_all_copy(std::string(text), "'", "'\\''") + "'";
}

std::string suggest(std::string_view word, std::span<const std::string> candidates,
                    std::string_view fallback) {
  const std::string typed = lower(word.substr(0, 100));
  const std::string* best = nullptr;
  std::size_t least = 2 + typed.size() / 5;
  for (const std::string& candidate : candidates) {
    // The distance to the last part, too, finds a key that was given without its section.
    const std::size_t distance = std::min(edit_distance(typed, candidate),
                                          edit_distance(typed, candidate.substr(candidate.find('.') + 1)));
    if (distance < least) {
      least = distance;
      best = &candidate;
    }
  }
  if (best != nullptr) return fmt::format("did you mean {}?", *best);
  return fallback.empty() ? "use one of " + join(candidates) : std::string(fallback);
}

double to_digits(double value, int digits) {
  return to_number(fmt::format("{:.{}g}", value, digits)).value_or(value);
}

}  // namespace initbench
