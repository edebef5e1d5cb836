#include "io/csv_layout.hpp"

#include <algorithm>
#include <map>

#include "io/csv_row.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace initbench {
namespace {

constexpr std::size_t lines_for_layout = 200;
constexpr std::size_t max_columns = 2000;

struct Line {
  std::vector<std::string> cells;
  std::vector<std::size_t> value_columns;
  std::size_t filled = 0;
};

std::string_view trim_spaces(std::string_view text) { return text.substr(0, text.find_last_not_of(' ') + 1); }

// A number or a time, as opposed to a label.
bool looks_like_value(std::string_view cell) {
  const auto digits = static_cast<std::size_t>(std::count_if(cell.begin(), cell.end(), is_digit));
  if (digits == 0) return false;
  const bool starts_with_month_or_day =
      is_one_of(lower(cell.substr(0, 3)),
                "jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun");
  if (starts_with_month_or_day) return digits >= 4;
  const bool starts_as_number =
      is_digit(cell[0]) || (contains("+-.", cell.substr(0, 1)) && is_digit(cell[1]));
  const bool has_unit = cell.size() <= 20 && contains(cell, "/") && digits < cell.find('/');
  return starts_as_number && (3 * digits >= cell.size() || has_unit);
}

std::vector<Line> split_lines(const std::vector<std::string>& texts, char separator) {
  CsvRow row(separator);
  std::vector<Line> lines;
  for (const std::string& text : texts) {
    Line& line = lines.emplace_back();
    row.split(text);  // a row that goes on in the next line still shows its first cells
    if (row.cells().size() > max_columns) reject("a row has more than the limit of {} columns", max_columns);
    const bool has_values = !is_comment(row.cells());
    for (const std::string_view cell : row.cells()) {
      if (has_values && looks_like_value(cell)) line.value_columns.push_back(line.cells.size());
      if (!cell.empty()) ++line.filled;
      line.cells.emplace_back(cell);
    }
  }
  return lines;
}

// A row as far as its layout goes, with the separators and line ends in its quoted cells blanked out.
std::optional<std::string> next_row_text(Input& input) {
  constexpr std::string_view separators = ",;|\t";
  constexpr int most_lines = 1000;
  auto line = input.next_line();
  if (!line) return std::nullopt;
  std::string text;
  bool quoted = false;
  for (int lines = 1; line; ++lines) {
    for (const char letter : *line) {
      const std::string_view before = letter == '"' && !quoted ? trim_spaces(text) : std::string_view();
      const bool opens =
          before.empty() || before.back() == '"' || contains(separators, before.substr(before.size() - 1));
      if (letter == '"' && (quoted || opens)) quoted = !quoted;
      text += quoted && letter != ',' && contains(separators, {&letter, 1}) ? ' ' : letter;
    }
    line = quoted && lines < most_lines ? input.next_line() : std::nullopt;
    if (line) text += ' ';
  }
  return text;
}

// The comma comes last, because it is also a decimal mark.
char choose_separator(const std::vector<std::string>& texts) {
  if (!texts.empty() && texts[0].size() == 5 && lower(texts[0]).starts_with("sep=")) return texts[0][4];
  for (const char separator : {'\t', ';', '|'}) {
    int votes = 0;
    for (const Line& line : split_lines(texts, separator)) {
      if (line.cells.size() > 1 && !line.value_columns.empty()) {
        ++votes;
      } else if (!line.value_columns.empty() || (line.filled > 0 && contains(line.cells[0], ","))) {
        --votes;
      }
    }
    if (votes > 0) return separator;
  }
  return ',';
}

// The first line whose values sit where most lines have theirs. Of equally common patterns, the later wins.
std::size_t first_typical_row(const std::vector<Line>& lines) {
  std::map<std::vector<std::size_t>, std::pair<std::size_t, std::size_t>> count_and_first;
  std::pair<std::size_t, std::size_t> best{0, lines.size()};
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (lines[index].value_columns.empty()) continue;
    auto& entry = count_and_first.try_emplace(lines[index].value_columns, 0, index).first->second;
    ++entry.first;
    best = std::max(best, entry);
  }
  return best.second;
}

bool has_time_name(const Line& line) {
  return std::any_of(line.cells.begin(), line.cells.end(), [](const auto& cell) { return names_time(cell); });
}

// The fullest line of labels above the data.
std::optional<std::size_t> find_header(const std::vector<Line>& lines, std::size_t typical) {
  std::optional<std::size_t> header;
  std::size_t best = 1;
  for (std::size_t index = 0; index < typical; ++index) {
    const Line& line = lines[index];
    const bool named = has_time_name(line);
    // A series may be named by a number or an address.
    const bool labels =
        line.value_columns.empty() ||
        (named && line.value_columns != lines[std::min(typical, lines.size() - 1)].value_columns);
    const std::size_t score = 2 * line.filled + (named ? 3 : 0) - 2 * line.value_columns.size();
    if (labels && score >= best && !lower(line.cells[0]).starts_with("sep=")) {
      best = score;
      header = index;
    }
  }
  return header;
}

}  // namespace

bool names_time(std::string_view column) {
  const std::vector<std::string> words = words_of(column);
  return words.size() <= 4 && std::count(words.begin(), words.end(), "id") == 0 &&
         has_word(words, "time timestamp datetime date ts t offset epoch arrival");
}

bool is_plain_time_name(std::string_view column) {
  return is_one_of(join(words_of(column), "_"), "time timestamp time_s time_ms");
}

CsvLayout detect_csv_layout(std::string_view opening_text) {
  Input input("", opening_text);
  std::vector<std::string> texts;
  std::vector<std::uint64_t> lines_before{0};
  while (texts.size() < lines_for_layout) {
    auto text = next_row_text(input);
    if (!text) break;
    texts.push_back(std::move(*text));
    lines_before.push_back(input.lines_read());
  }
  CsvLayout layout;
  layout.separator = choose_separator(texts);
  const std::vector<Line> lines = split_lines(texts, layout.separator);
  const std::size_t typical = first_typical_row(lines);
  const auto header = find_header(lines, typical);
  if (header) layout.columns = lines[*header].cells;

  // Between the header and the data there may be units or labels. Under a plain header, a line
  // that has any digit is data, so that a bad first row is reported and not passed over.
  const bool plain_header = header && has_time_name(lines[*header]);
  const auto is_data = [&](std::size_t index) {
    const Line& line = lines[index];
    if (typical == lines.size()) return line.filled > 0;
    if (plain_header)
      return (line.filled == 1 && layout.columns.size() == 1) ||
             std::any_of(texts[index].begin(), texts[index].end(), is_digit);
    return !line.value_columns.empty() && line.value_columns[0] == lines[typical].value_columns[0];
  };
  std::size_t first = header ? *header + 1 : 0;
  while (first < typical && !is_data(first)) ++first;
  layout.preamble_lines = lines_before[first];
  for (std::size_t index = 0; index < first; ++index) {
    if (lines[index].filled > 0 && index != header) ++layout.title_lines;
  }

  if (!plain_header && typical < lines.size()) {
    layout.columns.resize(std::max(layout.columns.size(), lines[typical].cells.size()));
  }
  for (std::size_t column = 0; column < layout.columns.size() && !header; ++column) {
    layout.columns[column] = fmt::format("column {}", column + 1);
  }
  return layout;
}

}  // namespace initbench
