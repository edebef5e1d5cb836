#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.hpp"

namespace initbench {

// Splits RFC 4180 rows. Spaces round a cell do not count.
class CsvRow {
 public:
  explicit CsvRow(char separator) : separator_(separator) {}

  // Reads on while a quoted cell is open. Returns false at the end of the input.
  bool read(Input& input);
  // Returns false if a quote is open or misplaced.
  bool split(std::string_view text);
  const std::vector<std::string_view>& cells() const { return cells_; }

 private:
  bool split_quoted(std::string_view text);

  char separator_;
  std::vector<std::string_view> cells_;
  std::string joined_lines_;
  std::string unescaped_;
};

// A row that starts with # or //, unless that is part of a name beside a time, as in #general or order #1001.
bool is_comment(std::span<const std::string_view> cells);

}  // namespace initbench
