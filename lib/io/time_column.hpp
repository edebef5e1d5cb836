#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/date_reader.hpp"
#include "io/number_reader.hpp"
#include "io/time_parts.hpp"

namespace initbench {

// What a file may leave open about its times and numbers. Empty means "tell it from the file".
struct Spelling {
  std::string time_unit;  // s, ms, us, ns, min, h, or serial for a spreadsheet's days
  std::string date_order;
  std::string decimal_mark;
  // What has been learnt of the order so far. Copies share it, so files that are read together agree.
  std::shared_ptr<DayReader> days = std::make_shared<DayReader>(date_order);
};

// A column of dates, epoch times or offsets, as nanoseconds.
class TimeColumn {
 public:
  // Other columns that go with `column`, such as a clock beside a date, are used too.
  TimeColumn(const Records& records, std::size_t column, const Spelling& spelling);

  // Offsets count from zero; anything else is a moment in history.
  bool has_offsets() const { return numeric_ && !epoch_; }
  // Whether they have no zone, so that a change of clocks would show in them.
  bool may_be_local() const { return !numeric_ && !dates_.had_zone(); }
  bool lacks_seconds() const { return lacks_seconds_; }
  bool uses(std::size_t column) const { return parts_.uses(column); }
  std::string describe(const Records& records) const;

  // These are of the current row. read() rejects one that has no time.
  bool is_filled(Records& records) { return !text_in(records).empty(); }
  std::int64_t read(Records& records);

 private:
  std::string_view text_in(Records& records) {
    return parts_.text([&](std::size_t column) { return records.cell(column); });
  }
  void learn_spelling(const Records& records, const std::string& name, const Spelling& spelling);
  void check_precision(const std::vector<std::string>& cells);
  std::string spelling_in_words() const;
  std::optional<std::int64_t> read_number(std::string_view cell);
  std::optional<std::int64_t> read_clock(std::string_view cell);

  TimeParts parts_;
  NumberReader numbers_;
  DateReader dates_;
  bool numeric_ = false;
  bool epoch_ = false;
  bool clock_only_ = false;
  bool lacks_seconds_ = false;
  std::optional<std::int64_t> last_clock_;
  std::string_view unit_name_;
  std::int64_t unit_nanos_ = 0;
};

// The column that holds the times: by its name, or else by what it holds.
std::optional<std::size_t> find_time_column(const Records& records);

// Whether text is a date, or a number in the range of epoch times.
bool is_moment(std::string_view text);

}  // namespace initbench
