#include "io/date_reader.hpp"

#include <date/date.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <sstream>
#include <utility>

#include "io/error.hpp"
#include "io/text.hpp"

namespace initbench {
namespace {

constexpr std::int64_t one_second = 1'000'000'000;
constexpr std::int64_t seconds_per_day = 86'400;

template <class Value>
std::optional<Value> parse_whole(std::string_view text, const std::string& format) {
  std::istringstream stream{std::string(text)};
  Value value{};
  date::from_stream(stream, format.c_str(), value);
  if (stream.fail() || stream.peek() != std::istringstream::traits_type::eof()) return std::nullopt;
  return value;
}

// Splits off the date, and leaves the time of day and what follows it.
std::string_view take_date(std::string_view& cell) {
  std::size_t clock = cell.find(':');
  if (clock == std::string_view::npos) return std::exchange(cell, {});
  // A web server writes 14/Mar/2024:09:00:00.
  if (clock > 4 && cell[clock - 5] == '/' && std::all_of(&cell[clock - 4], &cell[clock], is_digit))
    return std::exchange(cell, cell.substr(clock + 1)).substr(0, clock);
  for (int digits = 0; digits < 2 && clock > 0 && is_digit(cell[clock - 1]); ++digits) --clock;
  std::string_view day = cell.substr(0, clock);
  cell.remove_prefix(clock);
  if (day.ends_with('T') || day.ends_with('t')) day.remove_suffix(1);
  if (day.ends_with(" @ ")) day.remove_suffix(3);  // as Kibana writes it
  return trim(day);
}

std::string_view take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && is_digit(text[count])) ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

bool take_letter(std::string_view& text, char letter) {
  const bool found = text.starts_with(letter);
  if (found) text.remove_prefix(1);
  return found;
}

// -1 unless it is one or two digits, up to `most`.
int take_clock_field(std::string_view& text, int most) {
  const std::string_view digits = take_digits(text);
  if (digits.empty() || digits.size() > 2) return -1;
  const int value = digits.size() == 1 ? digits[0] - '0' : (digits[0] - '0') * 10 + digits[1] - '0';
  return value <= most ? value : -1;
}

// In nanoseconds; negative if they are not seconds.
std::int64_t take_seconds(std::string_view& text) {
  const int whole = take_clock_field(text, 60);
  const bool has_fraction = take_letter(text, '.') || take_letter(text, ',');
  return whole * one_second + (has_fraction ? fraction_of(take_digits(text), one_second) : 0);
}

// Nanoseconds since midnight. Leaves the zone in `text`.
std::optional<std::int64_t> take_clock(std::string_view& text) {
  if (text.empty()) return 0;
  int hour = take_clock_field(text, 23);
  const int minute = take_letter(text, ':') ? take_clock_field(text, 59) : -1;
  const std::int64_t nanos = take_letter(text, ':') ? take_seconds(text) : 0;
  if (hour < 0 || minute < 0 || nanos < 0) return std::nullopt;
  if (text.starts_with("\u202f")) text.remove_prefix(3);
  text = trim(text);
  if (text.size() >= 2 && (text[1] == 'M' || text[1] == 'm') && contains("AaPp", text.substr(0, 1))) {
    if (hour > 12) return std::nullopt;
    hour = hour % 12 + (contains("Pp", text.substr(0, 1)) ? 12 : 0);
    text = trim(text.substr(2));
  }
  return (hour * 60 + minute) * (60 * one_second) + nanos;
}

}  // namespace

std::int64_t fraction_of(std::string_view digits, std::int64_t unit) {
  constexpr std::array<std::int64_t, 10> powers{1,       10,        100,        1000,        10'000,
                                                100'000, 1'000'000, 10'000'000, 100'000'000, 1'000'000'000};
  digits = digits.substr(0, powers.size() - 1);
  std::int64_t value = 0;
  for (const char digit : digits) value = 10 * value + (digit - '0');
  const std::int64_t billionths = value * powers[powers.size() - 1 - digits.size()];
  return unit == one_second ? billionths : billionths * unit / one_second;
}

void DateReader::learn_from(std::string_view cell) {
  const std::string_view text = take_date(cell);
  if (text == day_text_) return;
  day_text_ = text;
  day_.reset();
  days_->learn_from(text);
}

std::optional<std::int64_t> DateReader::read_zone_seconds(std::string_view text) {
  std::string zone = lower(trim(text.substr(0, text.find('('))));
  for (const char* universal : {"utc", "gmt"}) boost::replace_all(zone, universal, "");
  if (zone.empty() || zone == "z") return 0;
  if (zone[0] == '+' || zone[0] == '-') {
    for (const char* format : {"%H:%M", "%H%M", "%H"}) {
      const auto offset = parse_whole<std::chrono::minutes>(trim(zone.substr(1)), format);
      if (offset) return (zone[0] == '+' ? 60 : -60) * offset->count();
    }
  }
  // One named zone shifts every row alike, so its offset need not be known.
  const bool is_name =
      zone.size() <= 5 && zone.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
  if (!is_name) return std::nullopt;
  if (zone_name_.empty()) zone_name_ = zone;
  if (zone != zone_name_)
    reject("the zone changes to {}; export the times in UTC, or with offsets", quote(text));
  return 0;
}

[[gnu::flatten]] std::optional<std::int64_t> DateReader::read(std::string_view cell) {
  if (!minute_text_.empty() && cell.starts_with(minute_text_)) {
    std::string_view rest = cell.substr(minute_text_.size());
    if (const std::int64_t nanos = take_seconds(rest); nanos >= 0 && rest == after_seconds_)
      return minute_ + nanos;
  }
  const auto time = read_whole(cell);
  std::string_view clock = cell;
  take_date(clock);
  const std::size_t colon = clock.find(':');
  const std::size_t seconds_start =
      colon == std::string_view::npos ? 0 : cell.size() - clock.size() + colon + 4;
  if (time && seconds_start > 4 && seconds_start < cell.size() && cell[seconds_start - 1] == ':' &&
      is_digit(cell[seconds_start - 2]) && is_digit(cell[seconds_start - 3])) {
    std::string_view rest = cell.substr(seconds_start);
    minute_ = *time - take_seconds(rest);
    minute_text_ = cell.substr(0, seconds_start);
    after_seconds_ = rest;
  }
  return time;
}

[[gnu::noinline]] std::optional<std::int64_t> DateReader::read_whole(std::string_view cell) {
  const std::string_view day_text = take_date(cell);
  const auto clock = take_clock(cell);
  if (!clock || day_text.empty()) return std::nullopt;
  if (day_text != day_text_ || !day_) {
    day_ = days_->read(day_text);
    day_text_ = day_text;
  }
  if (cell != zone_text_) {
    zone_seconds_ = read_zone_seconds(cell);
    zone_text_ = cell;
  }
  if (!day_ || !zone_seconds_) return std::nullopt;
  return (*day_ * seconds_per_day - *zone_seconds_) * one_second + *clock;
}

}  // namespace initbench
