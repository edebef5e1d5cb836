#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace initbench {

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
constexpr bool is_word_letter(char letter) {
  return is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}
constexpr bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

// In UTF-8.
constexpr bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U; }

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// A comment, or the fence that text copied from a page brings with it.
constexpr bool is_remark(std::string_view line) {
  return line.starts_with('#') || line.starts_with("//") || line.starts_with("```");
}

std::string lower(std::string_view text);
// Trimmed pieces; none for empty text.
std::vector<std::string> split(std::string_view text, char separator);
// Untrimmed, without their line ends.
std::vector<std::string_view> lines_of(std::string_view text);
std::string join(std::span<const std::string> pieces, std::string_view separator = ", ");
// Lower-case words of a name in any convention: "arrivalTime (ms)" gives arrival, time, ms.
std::vector<std::string> words_of(std::string_view name);
// Whether `word` is in a list such as "time date ts".
bool is_one_of(std::string_view word, std::string_view list);
bool has_word(std::span<const std::string> words, std::string_view list);

// "1 gap", "12 gaps". `many` is for a plural that is not `one` with an s.
std::string counted(double count, std::string_view one, std::string_view many = {});

// The whole of `text` as a finite number.
std::optional<double> to_number(std::string_view text);

// Valid UTF-8 with no control characters, which could otherwise drive a terminal or break a row.
std::string printable(std::string_view text);
// For a message: printable, cut to a readable length, and in quotes.
std::string quote(std::string_view text);
std::size_t display_width(std::string_view printable_text);
// In lines of at most `width`.
std::vector<std::string> wrapped(const std::string& text, std::size_t width);
std::string shell_word(std::string_view text);

// "did you mean X?" if a candidate is close, otherwise `fallback`, or the whole list if that is empty.
std::string suggest(std::string_view word, std::span<const std::string> candidates,
                    std::string_view fallback = {});

// Rounded to so many significant digits.
double to_digits(double value, int digits);

}  // namespace initbench
