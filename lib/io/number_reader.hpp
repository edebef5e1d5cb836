#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/records.hpp"

namespace initbench {

// Numbers as a locale writes them: 1,234.5 or 1.234,5 or 1 234,5.
class NumberReader {
 public:
  // `chosen_mark` is "point", "comma", or empty to tell it from the sample.
  NumberReader(const Sample& sample, char separator, std::string_view chosen_mark);

  // With no grouping and a decimal point. Rejects a number such as 1,234 that the file leaves open.
  std::string_view normalise(std::string_view cell);
  std::optional<double> read(std::string_view cell);

  // Just digits, with or without a point: most cells, and all that a double would lose digits of.
  struct Decimal {
    std::uint64_t whole = 0;
    std::string_view fraction;
  };
  std::optional<Decimal> read_decimal(std::string_view cell);

 private:
  bool point_is_plain() const { return mark_ == '.' || (mark_ == 0 && lone_point_is_decimal_); }

  char mark_ = 0;  // 0 while unknown
  bool lone_point_is_decimal_;
  std::string storage_;
};

}  // namespace initbench
