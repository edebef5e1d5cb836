// Bundling with keys: each key has a queue and at most one bundle in flight. Ready keys wait in lanes:
// one for each process where keys belong to processes, otherwise one for the whole job.
#pragma once

#include <array>
#include <vector>

#include "sim/agenda.hpp"
#include "sim/arrivals.hpp"
#include "sim/deque.hpp"
#include "sim/features.hpp"
#include "sim/instance.hpp"
#include "sim/ledger.hpp"
#include "sim/message_queues.hpp"
#include "sim/random.hpp"

namespace initbench {

// Gives each message one of so many keys: by its own if the traffic has them, and otherwise by chance.
void choose_keys(std::span<std::uint32_t> chosen, std::span<const std::uint32_t> of_traffic,
                 std::uint32_t keys, Random& chance);

class KeyBundler {
 public:
  KeyBundler(const Model& model, Arrivals& arrivals, std::uint64_t seed);

  // Queues the messages that arrive before `limit`, but stops at the first moment at which a key
  // becomes ready. Returns that moment, or `limit`.
  Nanos advance(Nanos limit) {
    limit = std::min(limit, timers_.next());
    while (times_[next_] < limit) limit = std::min(limit, admit_next());
    return limit;
  }

  // Holds and lingers end, then messages arrive.
  void settle(Nanos now) {
    while (timers_.next() == now) {
      const std::uint32_t timer = timers_.pop();
      const std::uint32_t index = timer / 2;
      const bool ends_linger = timer % 2 == 1;
      Key& key = keys_[index];
      if (ends_linger) key.has_linger_timer = false;
      if (!ends_linger || key.lingers) review(key, index, now);
    }
    while (times_[next_] == now) admit_next();
  }

  bool has_lane_per_process() const { return has_lane_per_process_; }
  bool has_ready(std::uint32_t lane) const { return !lanes_[lane].empty(); }
  bool has_ready_for_any() const { return !common_lane_.empty(); }
  bool has_ready() const { return has_ready_for_any() || keys_in_lanes_ > 0; }
  // Lanes that may have both a ready key and a free thread. The engine empties the list.
  Deque<std::uint32_t>& stirred_lanes() { return stirred_lanes_; }
  void thread_freed(std::uint32_t process) {
    if (has_lane_per_process() && has_ready(process)) stirred_lanes_.push_back(process);
  }

  Bundle take(std::uint32_t lane) {
    --keys_in_lanes_;
    return bundle_of(lanes_[lane].pop_front());
  }
  Bundle take_for_any() { return bundle_of(common_lane_.pop_front()); }

  // Passes the arrival times of a bundle that succeeded to `visit`, in ordered spans.
  template <Features used, class Visit>
  void complete(const Bundle& bundle, Nanos now, Visit&& visit) {
    const auto index = static_cast<std::uint32_t>(bundle.first);
    Key& key = keys_[index];
    queues_.consume(key.queue, bundle.size, visit);
    key.attempts = 0;
    hold(key, index, now, std::exchange(next_commit_, draw_commit()));
  }

  // Returns whether the messages will be tried again.
  bool fail(const Bundle& bundle, Nanos now);

  Backlog backlog(Nanos /*now*/) const { return {arrived(), arrived() - taken_}; }
  // The most since the last call.
  std::uint64_t take_peak_backlog(Nanos now);
  bool all_arrived_by(std::uint64_t count) const { return count == arrived() && times_[next_] == never; }
  void resize(std::uint32_t workers);

 private:
  struct Key {
    MessageQueues::Queue queue;  // the messages in flight, then those that wait
    std::uint32_t waiting = 0;
    std::uint32_t review_at = 1;  // the value of `waiting` at which an arrival changes anything; 0: none
    Nanos held_until = 0;
    std::uint32_t lane = 0;
    std::uint16_t attempts = 0;  // wraps round only where they are endless
    bool lingers = false;
    bool has_linger_timer = false;  // perhaps for messages that have since left in a full bundle
  };

  static constexpr std::size_t block_size = 512;
  static constexpr std::size_t keys_ahead = 4;

  std::uint64_t arrived() const { return arrived_before_block_ + next_; }

  Nanos draw_commit() {
    const double jitter = bundling_.commit_jitter * (2 * commit_random_.uniform() - 1);
    return round_nanos(bundling_.commit_nanos * (1 + jitter));
  }

  Bundle bundle_of(std::uint32_t index) {
    Key& key = keys_[index];
    const std::uint32_t size = std::min(key.waiting, max_size_);
    peak_backlog_ = std::max(peak_backlog_, arrived() - taken_);
    key.waiting -= size;
    taken_ += size;
    return {.first = index, .size = size};
  }

  // Returns when the message's key needs attention, if this arrival decides that.
  Nanos admit_next() {
    const Nanos time = times_[next_];
    const std::uint32_t index = block_keys_[next_];
    // With many keys, the ones that the next arrivals need are seldom in the cache.
    __builtin_prefetch(&keys_[block_keys_[next_ + keys_ahead]]);
    if (++next_ == block_size) [[unlikely]]
      refill();
    Key& key = keys_[index];
    queues_.push(key.queue, time);
    return ++key.waiting == key.review_at ? review(key, index, time) : never;
  }

  // The end of a hold is an event only for a key that has messages.
  void hold(Key& key, std::uint32_t index, Nanos now, Nanos span) {
    key.held_until = now + span;
    key.review_at = 1;
    if (key.waiting > 0) review(key, index, now);
  }

  // For a key that has messages, and is neither ready nor in flight. Returns when it is next looked at.
  Nanos review(Key& key, std::uint32_t index, Nanos now) {
    key.review_at = 0;
    if (key.held_until > now) return wait(2 * index, key.held_until);
    if (lingers_or_ticks_) [[unlikely]] {
      if (const Nanos until = put_off(key, index, now); until > now) return until;
    }
    join_lane(index);
    return now;
  }

  Nanos wait(std::uint32_t timer, Nanos until) {
    timers_.add(timer, until);
    return until;
  }

  void join_lane(std::uint32_t index) {
    if (!has_lane_per_process()) return common_lane_.push_back(index);
    ++keys_in_lanes_;
    const std::uint32_t lane = keys_[index].lane;
    if (lanes_[lane].empty()) stirred_lanes_.push_back(lane);
    lanes_[lane].push_back(index);
  }

  Nanos put_off(Key& key, std::uint32_t index, Nanos now);
  void refill();
  void assign_lanes();
  void assign_keys();

  const Model& model_;
  Bundling bundling_;
  std::uint32_t max_size_;
  Arrivals& source_;
  Random key_random_;
  Random commit_random_;
  Nanos next_commit_ = draw_commit();  // drawn one ahead, so that no bundle waits for the arithmetic
  std::vector<Key> keys_;
  MessageQueues queues_;
  Agenda timers_;  // the id is twice the key, plus 1 for a linger
  bool lingers_or_ticks_;
  bool has_lane_per_process_;
  Deque<std::uint32_t> common_lane_;
  std::vector<Deque<std::uint32_t>> lanes_;
  Deque<std::uint32_t> stirred_lanes_;
  std::uint32_t active_keys_;
  std::uint32_t active_processes_;
  std::uint64_t keys_in_lanes_ = 0;
  std::uint64_t taken_ = 0;
  std::uint64_t peak_backlog_ = 0;

  // The next arrivals. `never` follows the last.
  std::uint64_t arrived_before_block_ = 0;
  std::size_t next_ = 0;
  std::array<Nanos, block_size> times_{};
  std::array<std::uint32_t, block_size> traffic_keys_{};
  std::array<std::uint32_t, block_size + keys_ahead> block_keys_{};
};

}  // namespace initbench
