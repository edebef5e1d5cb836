#include "io/log_entries.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "io/csv_layout.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace initbench {
namespace {

constexpr std::array<std::string_view, 7> message_fields{
    "textPayload", "jsonPayload.message", "message", "msg", "log", "jsonPayload.msg", "_source.message"};
constexpr std::string_view log_levels = "TRACE DEBUG INFO NOTICE WARN WARNING ERROR SEVERE FATAL CRITICAL";
constexpr std::string_view cell_ends = ",;|\t\"";

bool has_level(std::string_view line) {
  std::string spaced(line.substr(0, 200));
  for (char& letter : spaced) letter = is_word_letter(letter) ? letter : ' ';
  return has_word(split(spaced, ' '), log_levels);
}

// Whether the cell that holds `time`, were the line a row, would hold something else too.
bool is_amid_prose(std::string_view line, std::string_view time) {
  const auto start = static_cast<std::size_t>(time.data() - line.data());
  const std::size_t cell_start = line.substr(0, start).find_last_of(cell_ends) + 1;
  const std::size_t cell_end = std::min(line.find_first_of(cell_ends, start + time.size()), line.size());
  // What looks like a log's milliseconds may be the start of a second column of times.
  if (const std::size_t comma = time.rfind(',');
      comma != std::string_view::npos &&
      is_moment(trim(line.substr(start + comma + 1, cell_end - start - comma - 1))))
    return is_amid_prose(line, time.substr(0, comma));
  const std::string_view after = trim(line.substr(start + time.size(), cell_end - start - time.size()));
  return !is_moment(trim(line.substr(cell_start, cell_end - cell_start))) || has_level(after);
}

std::optional<CsvLayout> layout_of(Input& input) {
  try {
    return detect_csv_layout(opening_text(input));
  } catch (const InputError&) {
    return std::nullopt;  // plain text need not make sense as CSV
  }
}

}  // namespace

bool is_table_of_entries(Input& input) {
  if (starts_as_json(input)) return true;
  const std::vector<std::string> columns = layout_of(input).value_or(CsvLayout{}).columns;
  return std::any_of(columns.begin(), columns.end(), [&](const std::string& column) {
    const std::string name = join(words_of(column), "");
    return is_one_of(name, "textpayload jsonpayloadmessage") || (name == "message" && columns.size() > 1);
  });
}

bool is_plain_log(Input& input) {
  if (is_table_of_entries(input)) return false;
  const std::vector<std::string> columns = layout_of(input).value_or(CsvLayout{}).columns;
  const bool headed = columns.size() > 1 && std::any_of(columns.begin(), columns.end(), is_plain_time_name);
  if (headed) return false;
  constexpr int lines_to_examine = 50;
  Input opening(input.name(), opening_text(input));
  LineTimes times;
  int prose_over_rows = 0;
  for (int count = 0; count < lines_to_examine; ++count) {
    const auto line = opening.next_line();
    if (!line) break;
    if (const std::string_view time = times.locate(*line); !time.empty()) {
      prose_over_rows += is_amid_prose(*line, time) || has_level(*line) ? 1 : -1;
    } else if (to_number(trim(line->substr(0, line->find_first_of(cell_ends))))) {
      --prose_over_rows;
    }
  }
  return prose_over_rows > 0;
}

bool holds_log_entries(const Records& records) {
  const auto first_in = [&](std::string_view name) {
    const auto column = records.find_column(name);
    return column && !records.is_context(*column) ? records.first_filled(*column) : std::string_view();
  };
  const auto holds_text = [&](std::string_view name) {
    return !first_in(name).empty() && !to_number(first_in(name));
  };
  return std::any_of(message_fields.begin(), message_fields.end(), holds_text) ||
         records.find_column("insertId") || records.find_column("record.requestId") ||
         has_level(first_in("level")) || has_level(first_in("severity"));
}

LogEntries::LogEntries(Input& input, LineTimes& times) : input_(&input), line_times_(&times) {
  Input opening(input.name(), opening_text(input));
  while (const auto line = opening.next_line()) times.learn_from(*line);
}

LogEntries::LogEntries(Records& records, const Spelling& spelling, std::optional<std::size_t> time_column)
    : records_(&records) {
  if (!time_column) time_column = find_time_column(records);
  const bool timed = time_column && (is_plain_time_name(records.columns()[*time_column]) ||
                                     is_moment(records.first_filled(*time_column)));
  if (timed) times_.emplace(records, *time_column, spelling);
  for (const std::string_view field : message_fields) {
    if (const auto column = records.expect_column(field)) message_columns_.push_back(*column);
  }
  id_column_ = records.expect_column("insertId");
  job_column_ = records.expect_column("resource.labels.job_id");
  for (const char* name : {"logStream", "logStreamName"}) {
    if (const auto column = records.find_column(name)) stream_column_ = column;
  }
  records.expect_column("httpRequest.requestMethod");
  records.expect_column("httpRequest.status");
  for (std::size_t column = 0; column < records.columns().size(); ++column) {
    if (join(words_of(records.columns()[column]), "").starts_with("httprequest"))
      request_columns_.push_back(column);
  }
}

std::string_view LogEntries::entry_text() {
  for (const std::size_t column : message_columns_) {
    if (const std::string_view text = records_->cell(column); !text.empty()) return text;
  }
  // Cloud Logging's other fields are labels. Elsewhere an entry with no message is its fields.
  if (!id().empty()) return {};
  joined_.clear();
  for (std::size_t column = 0; column < records_->columns().size(); ++column) {
    const std::string_view text = records_->is_context(column) ? "" : records_->cell(column);
    if (!text.empty()) joined_.append(records_->columns()[column]).append("=").append(text).append(" ");
  }
  return joined_;
}

bool LogEntries::next() {
  if (records_ == nullptr) {
    const auto line = input_->next_line();
    line_ = line.value_or("");
    return line.has_value();
  }
  ++line_in_entry_;
  if (later_lines_.empty()) {
    if (!records_->next()) return false;
    later_lines_ = entry_text();
    line_in_entry_ = 0;
  }
  line_ = later_lines_.substr(0, later_lines_.find('\n'));
  later_lines_.remove_prefix(std::min(line_.size() + 1, later_lines_.size()));
  return true;
}

std::string_view LogEntries::line() {
  if (!contains(line_, "\u00a0")) return line_;
  return respaced_ = boost::replace_all_copy(std::string(line_), "\u00a0", " ");
}

std::optional<std::int64_t> LogEntries::time() {
  if (records_ == nullptr) return line_times_->read(line());
  return times_ && times_->is_filled(*records_) ? std::optional(times_->read(*records_)) : std::nullopt;
}

bool LogEntries::is_request() {
  return line_in_entry_ == 0 &&
         std::any_of(request_columns_.begin(), request_columns_.end(),
                     [&](std::size_t column) { return !records_->cell(column).empty(); });
}

std::string LogEntries::place() const {
  return records_ != nullptr ? records_->place() : fmt::format("{}:{}", input_->name(), input_->lines_read());
}

}  // namespace initbench
