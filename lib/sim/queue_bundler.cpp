#include "sim/queue_bundler.hpp"

#include <utility>

namespace initbench {

QueueBundler::QueueBundler(const Model& model, Arrivals& arrivals)
    : model_(model),
      log_(arrivals),
      linger_(model.bundling.linger),
      max_size_(model.most_taken_at_once()),
      cuts_(model.cuts_evenly()),
      retries_or_cuts_(cuts_ || model.failures.rate > 0) {
  resize(model.fleet.workers);
  update_ready_at();
}

std::uint64_t QueueBundler::count_arrived(Nanos time) {
  return known_arrived_ = log_.first_after(std::max(known_arrived_, head_), time);
}

void QueueBundler::note_peak(Nanos now) {
  peak_backlog_ = std::max(peak_backlog_, count_arrived(now) - head_ + retrying_);
}

void QueueBundler::move_view(Nanos now) {
  log_.consume(view_.first, head_ - view_.first, [](std::span<const Nanos>) {});
  if (sets_record(now)) note_peak(now);
  const std::span<const Nanos> after_head = log_.from(head_ + 1);
  const std::span<const Nanos> at_peak = log_.from(head_ + peak_backlog_);
  view_ = {head_, head_ + std::min(after_head.size(), at_peak.size()), after_head.data(), at_peak.data()};
}

Backlog QueueBundler::backlog(Nanos now) {
  const std::uint64_t arrived = count_arrived(now - 1);
  return {arrived, arrived - head_ + retrying_};
}

std::uint64_t QueueBundler::take_peak_backlog(Nanos now) {
  const std::uint64_t waiting = backlog(now).waiting;
  view_.end = 0;  // it was made for the old peak
  return std::max(std::exchange(peak_backlog_, waiting), waiting);
}

Bundle QueueBundler::take_retry_or_cut(Nanos now) {
  if (retrying_ > 0) note_peak(now);
  Bundle bundle{.first = head_};
  std::uint32_t fresh = 0;
  if (!retries_.empty() && retries_.front().due <= now) {
    if (free_retry_slots_.empty()) {
      running_retries_.emplace_back();
      free_retry_slots_.push_back(static_cast<std::uint32_t>(running_retries_.size()));
    }
    bundle.retry = free_retry_slots_.back();
    free_retry_slots_.pop_back();
    bundle.size = static_cast<std::uint32_t>(retries_.front().arrivals.size());
    retrying_ -= bundle.size;
    running_retries_[bundle.retry - 1] = std::move(retries_.front());
    retries_.pop_front();
    if (!cuts_) fresh = count_waiting(now, max_size_ - bundle.size);
  } else {
    fresh = cuts_ ? next_cut(now) : count_waiting(now, max_size_);
  }
  bundle.size += fresh;
  head_ += fresh;
  if (cuts_) ++running_;
  update_ready_at();
  return bundle;
}

std::uint32_t QueueBundler::next_cut(Nanos now) {
  if (cut_messages_ == 0) {
    cut_messages_ = count_arrived(now) - head_;
    cut_bundles_ = job_threads_;
  }
  const std::uint64_t size =
      std::min<std::uint64_t>(max_size_, (cut_messages_ + cut_bundles_ - 1) / cut_bundles_);
  cut_messages_ -= size;
  if (cut_bundles_ > 1) --cut_bundles_;
  return static_cast<std::uint32_t>(size);
}

QueueBundler::Retry QueueBundler::end_retry(std::uint32_t slot) {
  free_retry_slots_.push_back(slot);
  return std::move(running_retries_[slot - 1]);
}

bool QueueBundler::fail(const Bundle& bundle, Nanos now) {
  Retry retry = bundle.retry != 0 ? end_retry(bundle.retry) : Retry{};
  log_.consume(bundle.first, bundle.size - retry.arrivals.size(), [&](std::span<const Nanos> arrivals) {
    retry.arrivals.insert(retry.arrivals.end(), arrivals.begin(), arrivals.end());
  });
  const bool again = ++retry.attempts < model_.failures.max_attempts;
  if (again) {
    retry.due = now + model_.failures.retry_delay;
    retrying_ += bundle.size;
    retries_.push_back(std::move(retry));
  }
  if (cuts_) --running_;
  update_ready_at();
  return again;
}

void QueueBundler::bundle_ended() {
  if (--running_ == 0) update_ready_at();
}

void QueueBundler::update_ready_at() {
  const Nanos interval = model_.bundling.batch_interval;
  if (cut_messages_ > 0) {
    ready_at_ = 0;
  } else if (interval == 0) {
    ready_at_ = queue_ready_at();
  } else {
    // A micro-batch starts on a tick, or as soon after it as the one before is done.
    const Nanos oldest = log_.at(head_);
    const bool blocked = oldest == never || running_ > 0 || !retries_.empty();
    ready_at_ = blocked ? never : model_.next_batch_tick(oldest);
  }
  if (!retries_.empty()) ready_at_ = std::min(ready_at_, retries_.front().due);
}

}  // namespace initbench
