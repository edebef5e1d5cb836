#pragma once

#include "io/date_reader.hpp"

namespace initbench {

// The date and time somewhere near the start of each line of a plain text log.
class LineTimes {
 public:
  explicit LineTimes(DateReader dates = DateReader()) : dates_(std::move(dates)) {}

  // The part of `line` that is its time; empty if it has none.
  std::string_view locate(std::string_view line);
  void learn_from(std::string_view line) { dates_.learn_from(locate(line)); }
  std::optional<std::int64_t> read(std::string_view line) { return dates_.read(locate(line)); }

 private:
  std::size_t date_length(std::string_view before_clock);

  DateReader dates_;
  std::string last_date_;  // with what parts it from the clock
  int misses_in_a_row_ = 0;
};

}  // namespace initbench
