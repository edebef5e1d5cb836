#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string_view>

namespace initbench {

// The dates of one file, or of several that go together, as days since 1970. In 01/02/03 any part may be the
// day, so it keeps the orders that are still possible.
class DayReader {
 public:
  // `order` is "dmy", "mdy", "ymd", or empty if it is not known.
  explicit DayReader(std::string_view order);

  // Rules out the orders in which `text` is no date, or is a year from the first where another makes it days.
  void learn_from(std::string_view text);
  // Rejects a date whose distance from the first depends on an order that is open.
  std::optional<std::int64_t> read(std::string_view text);

 private:
  static constexpr std::size_t orders = 3;
  using Readings = std::array<std::optional<std::int64_t>, orders>;

  void narrow(const Readings& readings);

  std::bitset<orders> possible_;
  std::optional<Readings> first_;
  std::optional<std::int64_t> first_as_read_;
};

}  // namespace initbench
