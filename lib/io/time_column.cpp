#include "io/time_column.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "io/csv_layout.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace initbench {
namespace {

struct TimeUnit {
  std::string_view name;
  std::string_view spellings;
  std::int64_t nanos;
};

constexpr std::array<TimeUnit, 7> time_units{{
    {"s", "s sec secs second seconds", 1'000'000'000},
    {"ms", "ms msec millis milliseconds", 1'000'000},
    {"us", "us usec micros microseconds", 1000},
    {"ns", "ns nanos nanoseconds", 1},
    {"min", "min mins minute minutes", 60'000'000'000},
    {"h", "h hour hours", 3'600'000'000'000},
    {"serial", "serial", 86'400'000'000'000},
}};

// 1989 to 2160: a range under a thousandfold, so the size of an epoch time gives its unit.
constexpr double earliest_epoch_nanos = 6e17;
constexpr double latest_nanos = 6e18;

const TimeUnit* unit_named_in(std::string_view name) {
  for (const std::string& word : words_of(name)) {
    for (const TimeUnit& unit : time_units) {
      if (is_one_of(word, unit.spellings)) return &unit;
    }
  }
  return nullptr;
}

const TimeUnit* epoch_unit(double value) {
  for (const TimeUnit& unit : std::span(time_units).first(4)) {
    const double nanos = value * static_cast<double>(unit.nanos);
    if (nanos >= earliest_epoch_nanos && nanos < latest_nanos) return &unit;
  }
  return nullptr;
}

// A heading such as "hour" is over 2024031409, but one such as "time_ms" is over a number.
bool may_be_compact(const std::string& name, const Spelling& spelling) {
  const TimeUnit* unit = unit_named_in(name);
  return spelling.time_unit.empty() && (unit == nullptr || unit->nanos > time_units[0].nanos);
}

int score_as_times(const Records& records, std::size_t column) {
  const std::string& name = records.columns()[column];
  const std::string_view first = records.first_filled(column);
  const std::vector<std::string> words = words_of(name);
  const bool only_a_unit =
      words.size() == 1 && (unit_named_in(name) != nullptr || is_one_of(words[0], "day month"));
  const int contents = !is_moment(first) ? 0 : to_number(first) ? 6 : contains(first, ":") ? 7 : 1;
  return contents + (is_plain_time_name(name) ? 4 : 0) + (names_time(name) || only_a_unit ? 4 : 0);
}

}  // namespace

bool is_moment(std::string_view text) {
  constexpr std::size_t longest = 100;
  if (const auto number = to_number(text)) return epoch_unit(*number) != nullptr;
  return text.size() <= longest && std::count_if(text.begin(), text.end(), is_digit) >= 4 &&
         DateReader().read(text);
}

TimeColumn::TimeColumn(const Records& records, std::size_t column, const Spelling& spelling)
    : parts_(records, column, may_be_compact(records.columns()[column], spelling)),
      numbers_(records.sample(), records.separator(), spelling.decimal_mark),
      dates_(spelling.days) {
  within(records.file(), [&] { learn_spelling(records, records.columns()[column], spelling); });
}

void TimeColumn::learn_spelling(const Records& records, const std::string& name, const Spelling& spelling) {
  std::vector<std::string> cells;
  for (const auto& row : records.sample()) {
    const std::string_view cell =
        parts_.text([&](std::size_t column) -> std::string_view { return row[column]; });
    if (!cell.empty()) cells.emplace_back(cell);
  }
  if (cells.empty()) return;
  const std::string& first = cells.front();
  const auto number = DateReader().read(first) ? std::nullopt : numbers_.read(first);
  numeric_ = number.has_value();
  if (!numeric_) {
    const auto has_seconds = [](const std::string& cell) {
      return std::count(cell.begin(), cell.end(), ':') >= 2;
    };
    // With one colon it could be hours and minutes, or minutes and seconds.
    clock_only_ = first.find(':') <= 2 && has_seconds(first);
    lacks_seconds_ = std::none_of(cells.begin(), cells.end(), has_seconds);
    for (const std::string& cell : cells) dates_.learn_from(cell);
    return;
  }
  const TimeUnit* unit = unit_named_in(spelling.time_unit.empty() ? name : spelling.time_unit);
  if (unit == nullptr) unit = epoch_unit(*number);
  if (unit == nullptr) {
    reject(
        "column {} holds numbers such as {} with no unit; name it with --time-unit s, ms, us, ns, min, h, "
        "or serial for a spreadsheet's dates",
        quote(name), quote(first));
  }
  unit_name_ = unit->name;
  unit_nanos_ = unit->nanos;
  epoch_ = *number * static_cast<double>(unit_nanos_) >= earliest_epoch_nanos;
  if (epoch_) check_precision(cells);
}

// A spreadsheet shows a long number to a few digits, and saves what it shows: 1.71041E+12, or later
// 1710410000000.
void TimeColumn::check_precision(const std::vector<std::string>& cells) {
  constexpr std::int64_t second = time_units[0].nanos;
  std::int64_t resolution = 1'000'000 * second;
  std::set<std::int64_t> distinct;
  bool scientific = true;
  for (const std::string& cell : cells) {
    const auto time = read_number(cell);
    if (!time) return;
    while (*time % resolution != 0) resolution /= 10;
    if (resolution <= second) return;
    distinct.insert(*time);
    scientific = scientific && cell.find_first_of("Ee") != std::string::npos;
  }
  const bool repeats = distinct.size() < cells.size();
  const bool six_digits = resolution >= 10'000 * second;
  // Rows that all have one round time are a burst that somebody typed.
  const bool typed = distinct.size() == 1 && resolution > 100'000 * second;
  if (scientific ? six_digits || (repeats && resolution >= 1000 * second) : six_digits && repeats && !typed) {
    reject(
        "times such as {} have been rounded to {} s, as a spreadsheet does when it saves them; export the "
        "file "
        "again, and do not save it from a spreadsheet unless the column shows every digit",
        quote(cells.front()), resolution / second);
  }
}

std::string TimeColumn::spelling_in_words() const {
  return !numeric_ ? "dates" : fmt::format("{} in {}", epoch_ ? "epoch times" : "offsets", unit_name_);
}

std::string TimeColumn::describe(const Records& records) const {
  return fmt::format("{} in column {}", spelling_in_words(), parts_.names(records));
}

std::optional<std::int64_t> TimeColumn::read_number(std::string_view cell) {
  // A double would lose the microseconds of an epoch time.
  const auto plain = unit_nanos_ <= time_units[0].nanos ? numbers_.read_decimal(cell) : std::nullopt;
  const auto number = plain ? static_cast<double>(plain->whole) : numbers_.read(cell);
  if (!number) return std::nullopt;
  const double nanos = *number * static_cast<double>(unit_nanos_);
  if (nanos < (epoch_ ? earliest_epoch_nanos : 0) || nanos >= latest_nanos) return std::nullopt;
  // A spreadsheet's days hold no more than milliseconds.
  if (unit_nanos_ == time_units.back().nanos) return std::llround(nanos / 1e6) * 1'000'000;
  if (!plain) return std::llround(nanos);
  return static_cast<std::int64_t>(plain->whole) * unit_nanos_ + fraction_of(plain->fraction, unit_nanos_);
}

[[gnu::noinline]] std::optional<std::int64_t> TimeColumn::read_clock(std::string_view cell) {
  constexpr std::int64_t half_day = time_units.back().nanos / 2;
  const auto time = dates_.read(std::string("2000-01-01 ").append(cell));
  if (time && last_clock_ && std::abs(*time - *last_clock_) > half_day)
    reject("{} may be on another day; give the times their dates", quote(cell));
  last_clock_ = time;
  return time;
}

// Returning an optional from a call stalls the processor, and a short row has little else to do.
[[gnu::flatten]] std::int64_t TimeColumn::read(Records& records) {
  const std::string_view cell = text_in(records);
  const auto time = numeric_ ? read_number(cell) : clock_only_ ? read_clock(cell) : dates_.read(cell);
  if (!time) {
    reject("{} is not a time; expected {}", quote(cell),
           numeric_ ? spelling_in_words() + ", as in the first row"
                    : "a date and time such as 2024-03-01 12:00:00");
  }
  return *time;
}

std::optional<std::size_t> find_time_column(const Records& records) {
  std::optional<std::size_t> best;
  int best_score = 0;
  for (std::size_t column = 0; column < records.columns().size(); ++column) {
    const int score = records.is_context(column) ? 0 : score_as_times(records, column);
    if (score > best_score) {
      best_score = score;
      best = column;
    }
  }
  if (!best && (records.columns().size() == 1 || records.find_column("column 1"))) return 0;
  return best;
}

}  // namespace initbench
