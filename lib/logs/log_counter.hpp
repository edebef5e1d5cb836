// Counts markers, or takes the probe's totals or Lambda's reports, over any number of logs.
#pragma once

#include <bitset>

#include "io/log_entries.hpp"
#include "logs/lambda_totals.hpp"
#include "logs/probe_totals.hpp"

namespace initbench {

struct LogOptions {
  // For bundles, inits and messages. By default, the article's labels.
  std::array<std::string, 3> markers{std::string(MetricRef("bundles")->label), std::string(lazy_inits_label),
                                     std::string(MetricRef("messages")->label)};
  std::string job;
  Spelling spelling;
};

class LogCounter {
 public:
  explicit LogCounter(LogOptions options)
      : options_(std::move(options)), line_times_(DateReader(options_.spelling.days)) {}

  void read(Input& input);
  // Rejects logs that were throttled, or that have no marker.
  Observation observation();

 private:
  using Marks = std::bitset<3>;

  void count_all(LogEntries entries);
  void count(LogEntries& entry);
  void add(Marks marks);
  bool is_wanted_job(std::string_view job);

  LogOptions options_;
  LineTimes line_times_;
  std::array<double, Marks().size()> counts_{};
  Observation times_;
  ProbeTotals probe_;
  LambdaTotals lambda_;
  // Marked entries that have ids, not yet counted: a hash, with the marks in its last bits. Sorting them once
  // finds the repeats in a fraction of the time and memory that a set would take.
  std::vector<std::uint64_t> identified_;
  std::uint64_t entries_ = 0;

  std::string job_;
  std::string throttled_at_;
};

}  // namespace initbench
