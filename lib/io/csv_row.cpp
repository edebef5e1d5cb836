// Debian and conda-forge share no CSV library, so quoting is Boost.Spirit's to parse.
#include "io/csv_row.hpp"

#include <boost/spirit/home/x3.hpp>

#include "io/error.hpp"
#include "io/text.hpp"

namespace initbench {
namespace {

namespace x3 = boost::spirit::x3;

bool has_open_quote(std::string_view text) { return std::count(text.begin(), text.end(), '"') % 2 == 1; }

}  // namespace

bool is_comment(std::span<const std::string_view> cells) {
  constexpr std::size_t shortest_time = 8;
  const auto may_be_time = [](std::string_view cell) {
    return cell.size() >= shortest_time && is_digit(cell.front());
  };
  if (cells.empty() || !is_remark(cells.front())) return false;
  const std::string_view name =
      cells.front().substr(std::min(cells.front().find_first_not_of("#/"), cells.front().size()));
  const bool is_name = !name.empty() && !contains(name, " ") &&
                       !(may_be_time(name) && name.find_first_of("-/.:") != std::string_view::npos);
  return !is_name || std::ranges::none_of(cells.subspan(1), may_be_time);
}

bool CsvRow::split(std::string_view text) {
  cells_.clear();
  const char* start = text.data();
  const auto end_cell = [&](const char* end) {
    const std::string_view cell = trim({start, end});
    cells_.emplace_back(cell.data(), cell.size());
    start = end + 1;
  };
  const char separator = separator_;
  for (const char& letter : text) {
    if (letter == separator) {
      end_cell(&letter);
    } else if (letter == '"') {
      return split_quoted(text);
    }
  }
  end_cell(text.data() + text.size());
  return true;
}

[[gnu::noinline]] bool CsvRow::split_quoted(std::string_view text) {
  cells_.clear();
  unescaped_.clear();
  const auto matched = [](auto& context) {
    const auto& range = x3::_attr(context);
    return std::string_view(range.begin(), range.end());
  };
  const auto keep = [&](auto& context) { cells_.push_back(trim(matched(context))); };
  const auto keep_quoted = [&](auto& context) {
    const std::string_view cell = trim(matched(context));
    if (!contains(cell, "\"")) return cells_.push_back(cell);
    unescaped_.reserve(text.size());  // so that earlier cells stay where they are
    const std::size_t start = unescaped_.size();
    for (std::size_t index = 0; index < cell.size(); index += cell[index] == '"' ? 2U : 1U)
      unescaped_ += cell[index];
    cells_.push_back(std::string_view(unescaped_).substr(start));
  };
  const auto spaces = *x3::lit(' ');
  const auto quoted = spaces >> '"' >> x3::raw[*(~x3::char_('"') | "\"\"")][keep_quoted] >> '"' >> spaces;
  const auto bare = !(spaces >> '"') >> x3::raw[*~x3::char_(separator_)][keep];
  const char* position = text.data();
  return x3::parse(position, text.data() + text.size(), (bare | quoted) % separator_ >> x3::eoi);
}

[[gnu::flatten]] bool CsvRow::read(Input& input) {
  auto line = input.next_line();
  if (!line) return false;
  if (split(*line)) return true;
  const std::uint64_t first_line = input.lines_read();
  joined_lines_ = *line;
  // Each line is scanned once, so an unclosed quote costs no more than the limit.
  bool open = has_open_quote(joined_lines_);
  while (open && joined_lines_.size() <= max_line_bytes && (line = input.next_line())) {
    joined_lines_.append("\n").append(*line);
    open = !has_open_quote(*line);
  }
  if (!split(joined_lines_)) {
    reject("{}:{}: a quote is misplaced or never closed; write a quote inside a cell as two", input.name(),
           first_line);
  }
  return true;
}

}  // namespace initbench
