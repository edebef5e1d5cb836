#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/day_reader.hpp"

namespace initbench {

// Dates with times of day: RFC 3339, and the spellings of spreadsheets and of JavaScript.
class DateReader {
 public:
  // `order` is as for DayReader.
  explicit DateReader(std::string_view order = {}) : DateReader(std::make_shared<DayReader>(order)) {}
  // Readers that share `days` agree on what their dates mean.
  explicit DateReader(std::shared_ptr<DayReader> days) : days_(std::move(days)) {}

  // Takes the order of day, month and year from a cell that proves it.
  void learn_from(std::string_view cell);
  // Whether the last time that was read gave its offset from UTC.
  bool had_zone() const { return !zone_text_.empty() && zone_name_.empty(); }

  // Nanoseconds since 1970; a time with no zone is taken as UTC. Rejects a date whose reading matters and is
  // open.
  std::optional<std::int64_t> read(std::string_view cell);

 private:
  std::optional<std::int64_t> read_whole(std::string_view cell);
  std::optional<std::int64_t> read_zone_seconds(std::string_view text);

  std::shared_ptr<DayReader> days_;
  // Rows come in runs of one minute, one day and one zone, and the library's parser is slow.
  std::string minute_text_;
  std::string after_seconds_;
  std::int64_t minute_ = 0;
  std::string day_text_;
  std::optional<std::int64_t> day_;
  std::string zone_text_;
  std::optional<std::int64_t> zone_seconds_ = 0;
  std::string zone_name_;
};

// `digits` after a decimal point, as a share of `unit`, which is at most a second.
std::int64_t fraction_of(std::string_view digits, std::int64_t unit);

}  // namespace initbench
