#include "traffic/trace.hpp"

#include <cmath>

#include "io/error.hpp"
#include "io/text.hpp"
#include "traffic/log_trace.hpp"
#include "traffic/table_trace.hpp"

namespace initbench {
namespace {

constexpr Nanos longest_span = to_nanos(20 * 365 * 86'400.0);
constexpr Nanos quiet_spell = to_nanos(60);

Trace read_rows(Input& input, const TraceOptions& options) {
  if (is_plain_log(input)) {
    LineTimes times(DateReader(options.spelling.days));
    LogEntries entries(input, times);
    return read_log_trace(entries, input.name(), options);
  }
  const std::unique_ptr<Records> records = open_records(input);
  if (options.marker.empty() && (!holds_log_entries(*records) || is_table_of_traffic(*records, options)))
    return read_table_trace(*records, options);
  const auto time = options.time_column.empty()
                        ? std::nullopt
                        : std::optional(records->require_column(options.time_column, "--time-column"));
  LogEntries entries(*records, options.spelling, time);
  return read_log_trace(entries, input.name(), options);
}

// Sets the span, and adds it to the description with the total and the gaps.
void sum_up(Trace& trace) {
  const bool arrivals = trace.kind == TraceKind::arrivals;
  Spool::Reader reader(trace.rows);
  TraceRow last = *reader.next();
  trace.origin = trace.has_offsets ? 0 : last.time;
  double messages = arrivals ? static_cast<double>(trace.rows.size()) : 0;
  double gaps = 0;
  Nanos longest_gap = 0;
  Nanos gap = 0;
  while (const TraceRow* row = reader.next()) {
    const Nanos length = row->time - last.time;
    const bool is_gap = arrivals ? length > quiet_spell : std::isnan(last.value);
    if (!arrivals && !is_gap) messages += last.value;
    if (is_gap && (arrivals || gap == 0)) ++gaps;
    gap = !is_gap ? 0 : arrivals ? length : gap + length;
    longest_gap = std::max(longest_gap, gap);
    last = *row;
  }
  trace.span = last.time - trace.origin;
  if (trace.span > longest_span)
    reject("it spans more than the limit of 20 years; check its first and last times");
  const double whole =
      trace.kind == TraceKind::rate ? std::ceil(messages - 1e-6) + 0.0 : std::round(messages);
  trace.description +=
      fmt::format("; span {:.9g} s; total {}; {} {}", to_seconds(trace.span), counted(whole, "message"),
                  counted(gaps, "gap"), arrivals ? "over 60 s" : "with no row or no value");
  if (gaps > 0) trace.description += fmt::format(", the longest {:.6g} s", to_seconds(longest_gap));
}

}  // namespace

std::optional<TraceKind> trace_kind_named(std::string_view name) {
  const std::vector<std::string> names = split(trace_kind_names, ' ');
  const auto found = std::find(names.begin(), names.end(), name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<TraceKind>(found - names.begin()));
}

Trace read_trace(Input& input, const TraceOptions& options) {
  Trace trace = read_rows(input, options);
  trace.rows.sort();
  within(input.name(), [&] { sum_up(trace); });
  trace.description.insert(0, input.name() + ": ");
  trace.hash = input.hash();
  return trace;
}

}  // namespace initbench
