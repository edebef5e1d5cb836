// Bundling without keys: one queue that every free thread takes from.
#pragma once

#include <deque>
#include <utility>
#include <vector>

#include "sim/arrival_log.hpp"
#include "sim/features.hpp"
#include "sim/instance.hpp"
#include "sim/ledger.hpp"

namespace initbench {

class QueueBundler {
 public:
  QueueBundler(const Model& model, Arrivals& arrivals);

  // When a bundle is ready, or since when one has been.
  Nanos ready_at() const { return ready_at_; }

  static bool takes_single_messages(const Model& model) {
    return model.most_taken_at_once() == 1 && !model.cuts_evenly() && model.failures.rate == 0;
  }

  template <Features used>
  Bundle take(Nanos now) {
    if (used.single_messages) {
      if (head_ >= view_.end || view_.at_peak[head_ - view_.first] <= now) [[unlikely]]
        move_view(now);
      // A lone message carries its time with it.
      const Nanos next = view_.after_head[head_++ - view_.first];
      return {.first = static_cast<std::uint64_t>(std::exchange(ready_at_, next)), .size = 1};
    }
    if (sets_record(now)) [[unlikely]]
      note_peak(now);
    if (retries_or_cuts_) return take_retry_or_cut(now);
    const Bundle bundle{.first = head_, .size = count_waiting(now, max_size_)};
    head_ += bundle.size;
    ready_at_ = queue_ready_at();
    return bundle;
  }

  // Passes the arrival times of a bundle that succeeded to `visit`, in ordered spans.
  template <Features used, class Visit>
  void complete(const Bundle& bundle, Nanos /*now*/, Visit&& visit) {
    if (used.single_messages) return visit(std::array{static_cast<Nanos>(bundle.first)});
    std::uint64_t from_log = bundle.size;
    if (bundle.retry != 0) [[unlikely]] {
      const Retry retry = end_retry(bundle.retry);
      visit(std::span<const Nanos>(retry.arrivals));
      from_log -= retry.arrivals.size();
    }
    log_.consume(bundle.first, from_log, visit);
    if (cuts_) bundle_ended();
  }

  // Returns whether the messages will be tried again.
  bool fail(const Bundle& bundle, Nanos now);

  // Of the messages that arrived before `now`.
  Backlog backlog(Nanos now);
  // The most since the last call.
  std::uint64_t take_peak_backlog(Nanos now);
  bool all_arrived_by(std::uint64_t count) { return count == head_ && log_.at(head_) == never; }
  void resize(std::uint32_t workers) {
    job_threads_ = workers * model_.fleet.processes * model_.fleet.threads;
  }

 private:
  struct Retry {
    std::vector<Nanos> arrivals;
    std::uint32_t attempts = 0;
    Nanos due = 0;
  };

  // The two stretches of the log that single messages are read from, as of when `head_` was `first`.
  struct View {
    std::uint64_t first = 0;
    std::uint64_t end = 0;
    const Nanos* after_head = nullptr;
    const Nanos* at_peak = nullptr;
  };

  std::uint32_t count_waiting(Nanos now, std::uint32_t most) {
    std::uint32_t count = 0;
    while (count < most && log_.at(head_ + count) <= now) ++count;
    return count;
  }

  Nanos queue_ready_at() {
    const Nanos oldest = log_.at(head_);
    if (linger_ == 0 || oldest == never) [[likely]]
      return oldest;
    return std::min(oldest + linger_, log_.at_if_by(head_ + max_size_ - 1, oldest + linger_));
  }

  // Only a new record needs the backlog counted, and one look tells whether this is one.
  bool sets_record(Nanos now) { return log_.at(head_ + peak_backlog_) <= now; }
  void move_view(Nanos now);
  std::uint64_t count_arrived(Nanos time);
  void note_peak(Nanos now);
  Bundle take_retry_or_cut(Nanos now);
  std::uint32_t next_cut(Nanos now);
  Retry end_retry(std::uint32_t slot);
  void bundle_ended();
  void update_ready_at();

  const Model& model_;
  ArrivalLog log_;
  std::uint64_t head_ = 0;
  Nanos ready_at_ = 0;
  Nanos linger_;
  std::uint32_t max_size_;
  std::uint64_t peak_backlog_ = 0;
  std::uint64_t known_arrived_ = 0;
  View view_;

  // A batch or a micro-batch is cut evenly over the job's threads.
  bool cuts_;
  bool retries_or_cuts_;
  std::uint32_t job_threads_ = 0;
  std::uint64_t cut_messages_ = 0;
  std::uint64_t cut_bundles_ = 0;
  std::uint64_t running_ = 0;  // counted only where it cuts

  std::deque<Retry> retries_;           // in order of due time
  std::vector<Retry> running_retries_;  // by Bundle::retry - 1
  std::vector<std::uint32_t> free_retry_slots_;
  std::uint64_t retrying_ = 0;  // messages in retries_
};

}  // namespace initbench
