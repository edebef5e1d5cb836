#include <algorithm>

#include "io/csv_layout.hpp"
#include "io/csv_row.hpp"
#include "io/error.hpp"
#include "io/records.hpp"
#include "io/text.hpp"

namespace initbench {
namespace {

class CsvRecords : public Records {
 public:
  CsvRecords(Input& input, CsvLayout layout) : Records(input), row_(layout.separator) {
    columns_ = std::move(layout.columns);
    separator_ = layout.separator;
    lines_skipped_ = layout.title_lines;
    for (std::uint64_t line = 0; line < layout.preamble_lines; ++line) input.next_line();
  }

 private:
  bool read_row() override {
    while (true) {
      line_ = input_.lines_read() + 1;
      if (!row_.read(input_)) return false;
      const std::vector<std::string_view>& cells = row_.cells();
      const bool ordinary = cells.size() == columns_.size() && !cells[0].empty() && is_digit(cells[0][0]);
      if (ordinary || is_data(cells)) return true;
    }
  }

  std::string_view read_cell(std::size_t column) override {
    return column < row_.cells().size() ? row_.cells()[column] : std::string_view();
  }

  bool is_data(const std::vector<std::string_view>& cells) {
    const auto filled = [](std::string_view cell) { return !cell.empty(); };
    const auto first = std::find_if(cells.begin(), cells.end(), filled);
    if (first == cells.end()) return false;
    const bool repeats_header = std::equal(cells.begin(), cells.end(), columns_.begin(), columns_.end());
    const bool is_total = first->size() == 5 && lower(*first) == "total" && lower(columns_.at(0)) != "series";
    // A spreadsheet's error, such as #REF! or ####, stands where a value was.
    const bool is_error = first->ends_with('!') || first->ends_with('?') || *first == "#N/A" ||
                          first->find_first_not_of('#') == std::string_view::npos;
    const bool is_note =
        is_comment({first, cells.end()}) && !(is_error && std::any_of(first + 1, cells.end(), filled));
    if (repeats_header || is_total || is_note) {
      ++lines_skipped_;
      return false;
    }
    const auto named_end =
        cells.begin() + static_cast<std::ptrdiff_t>(std::min(cells.size(), columns_.size()));
    if (std::any_of(named_end, cells.end(), filled)) {
      reject("{}: the row has {} cells but the header has {}; put quotes round a cell that holds '{}'",
             place(), cells.size(), columns_.size(), separator_);
    }
    return true;
  }

  CsvRow row_;
};

}  // namespace

std::unique_ptr<Records> open_csv_records(Input& input) {
  const std::string_view opening = opening_text(input);
  CsvLayout layout = within(input.name(), [&] { return detect_csv_layout(opening); });
  if (layout.columns.empty()) reject("{}: it has no rows", input.name());
  return std::make_unique<CsvRecords>(input, std::move(layout));
}

}  // namespace initbench
