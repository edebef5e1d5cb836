#include "io/number_reader.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "io/error.hpp"
#include "io/text.hpp"

namespace initbench {
namespace {

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

// Whether the whole part of `number` is in groups of three, split by `mark`.
bool is_grouped(std::string_view number, char mark) {
  const std::vector<std::string> groups = split(number.substr(0, number.find(other_mark(mark))), mark);
  if (groups.size() < 2 || groups[0].empty() || groups[0].size() > 3 || groups[0][0] == '0') return false;
  return std::all_of(groups.begin() + 1, groups.end(), [](const auto& group) { return group.size() == 3; });
}

std::optional<NumberReader::Decimal> decimal_in(std::string_view text) {
  constexpr std::size_t most_digits = 19;
  NumberReader::Decimal decimal;
  std::size_t end = 0;
  for (; end < text.size() && is_digit(text[end]); ++end)
    decimal.whole = 10 * decimal.whole + static_cast<unsigned>(text[end] - '0');
  if (end == 0 || end > most_digits || (end < text.size() && text[end] != '.')) return std::nullopt;
  decimal.fraction = text.substr(std::min(end + 1, text.size()));
  for (const char letter : decimal.fraction) {
    if (!is_digit(letter)) return std::nullopt;
  }
  return decimal;
}

// The decimal mark that a cell proves, or 0.
char proven_mark(std::string_view cell) {
  const std::size_t last = cell.find_last_of(".,");
  if (last == std::string_view::npos || cell.find_first_not_of("0123456789., ") != std::string_view::npos)
    return 0;
  const char mark = cell[last];
  const bool repeated = cell.find(mark) != last;
  if (is_grouped(cell, mark)) return repeated ? other_mark(mark) : '\0';
  return repeated ? '\0' : mark;  // a date, or an address
}

}  // namespace

NumberReader::NumberReader(const Sample& sample, char separator, std::string_view chosen_mark)
    : lone_point_is_decimal_(separator != ';') {
  if (!chosen_mark.empty()) {
    mark_ = chosen_mark == "comma" ? ',' : '.';
    return;
  }
  std::ptrdiff_t points_over_commas = 0;
  for (const auto& row : sample) {
    for (const std::string& cell : row) {
      const char mark = proven_mark(cell);
      if (mark != 0) points_over_commas += mark == '.' ? 1 : -1;
    }
  }
  if (points_over_commas != 0) mark_ = points_over_commas > 0 ? '.' : ',';
}

[[gnu::noinline]] std::string_view NumberReader::normalise(std::string_view cell) {
  const auto is_plain = [&](char letter) { return is_digit(letter) || (letter == '.' && point_is_plain()); };
  if (std::all_of(cell.begin(), cell.end(), is_plain)) return cell;

  storage_ = cell;
  for (const char* space : {"\u00a0", "\u202f", "'"}) boost::replace_all(storage_, space, " ");
  if (is_grouped(storage_.substr(0, storage_.find_first_of(".,")), ' ')) std::erase(storage_, ' ');
  const char mark = mark_ != 0 ? mark_ : proven_mark(storage_);
  if (mark == 0 && (is_grouped(storage_, ',') || (!lone_point_is_decimal_ && is_grouped(storage_, '.')))) {
    reject(
        "{} may have a decimal mark or a thousands separator; say which mark is decimal with "
        "--decimal-mark point or --decimal-mark comma",
        quote(cell));
  }
  if (mark != 0 && is_grouped(storage_, other_mark(mark))) std::erase(storage_, other_mark(mark));
  if (mark == ',') std::replace(storage_.begin(), storage_.end(), ',', '.');
  return storage_;
}

std::optional<NumberReader::Decimal> NumberReader::read_decimal(std::string_view cell) {
  std::optional<Decimal> decimal = decimal_in(cell);
  if (!decimal || (!decimal->fraction.empty() && !point_is_plain())) [[unlikely]]
    decimal = decimal_in(normalise(cell));
  return decimal;
}

[[gnu::noinline]] std::optional<double> NumberReader::read(std::string_view cell) {
  return to_number(normalise(cell));
}

}  // namespace initbench
