#include "sim/key_bundler.hpp"

namespace initbench {

void choose_keys(std::span<std::uint32_t> chosen, std::span<const std::uint32_t> of_traffic,
                 std::uint32_t keys, Random& chance) {
  if (!of_traffic.empty()) {
    for (std::size_t index = 0; index < chosen.size(); ++index) chosen[index] = of_traffic[index] % keys;
    return;
  }
  Random random = chance;  // stays in a register
  for (std::uint32_t& key : chosen) key = random.below(keys);
  chance = random;
}

KeyBundler::KeyBundler(const Model& model, Arrivals& arrivals, std::uint64_t seed)
    : model_(model),
      bundling_(model.bundling),
      max_size_(model.most_taken_at_once()),
      source_(arrivals),
      key_random_(random_for(seed, Stream::keys)),
      commit_random_(random_for(seed, Stream::commits)),
      keys_(model.keys_with(model.scaling.max_workers)),
      queues_(keys_.size()),
      lingers_or_ticks_(bundling_.linger > 0 || bundling_.batch_interval > 0),
      has_lane_per_process_(model.fleet.routing == Routing::key && model.most_processes() > 1),
      lanes_(has_lane_per_process_ ? model.most_processes() : 0),
      active_keys_(model.keys_with(model.fleet.workers)),
      active_processes_(model.fleet.workers * model.fleet.processes) {
  timers_.reserve(2 * keys_.size());
  assign_lanes();
  refill();
}

void KeyBundler::assign_lanes() {
  for (std::uint32_t index = 0; index < keys_.size() && has_lane_per_process(); ++index)
    keys_[index].lane = index % active_processes_;
}

// Returns when the key is next looked at, or `now` if no linger or tick holds it back.
[[gnu::flatten]] Nanos KeyBundler::put_off(Key& key, std::uint32_t index, Nanos now) {
  key.lingers = false;
  if (bundling_.linger > 0 && key.waiting < max_size_) {
    const Nanos due = MessageQueues::front(key.queue) + bundling_.linger;
    key.lingers = due > now;
    if (key.lingers) {
      key.review_at = max_size_;
      // An older timer comes first, and will set the next.
      return std::exchange(key.has_linger_timer, true) ? never : wait(2 * index + 1, due);
    }
  }
  const Nanos tick = bundling_.batch_interval > 0 ? model_.next_batch_tick(now) : now;
  return tick > now ? wait(2 * index, tick) : now;
}

void KeyBundler::refill() {
  arrived_before_block_ += std::exchange(next_, 0);
  const std::size_t count = source_.fill(times_, traffic_keys_);
  if (count < block_size) times_[count] = never;
  assign_keys();
}

void KeyBundler::assign_keys() {
  choose_keys(std::span(block_keys_).first(block_size).subspan(next_),
              std::span(traffic_keys_).subspan(source_.has_keys() ? next_ : block_size), active_keys_,
              key_random_);
}

bool KeyBundler::fail(const Bundle& bundle, Nanos now) {
  const auto index = static_cast<std::uint32_t>(bundle.first);
  Key& key = keys_[index];
  const bool again = ++key.attempts < model_.failures.max_attempts;
  if (again) {
    key.waiting += bundle.size;
    taken_ -= bundle.size;
  } else {
    queues_.consume(key.queue, bundle.size, [](std::span<const Nanos>) {});
    key.attempts = 0;
  }
  hold(key, index, now, model_.failures.retry_delay);
  return again;
}

std::uint64_t KeyBundler::take_peak_backlog(Nanos now) {
  const std::uint64_t waiting = backlog(now).waiting;
  return std::max(std::exchange(peak_backlog_, waiting), waiting);
}

// Messages that already wait keep their keys; the keys move to their new processes.
void KeyBundler::resize(std::uint32_t workers) {
  active_processes_ = workers * model_.fleet.processes;
  const std::uint32_t keys = model_.keys_with(workers);
  if (std::exchange(active_keys_, keys) != keys) assign_keys();
  if (!has_lane_per_process()) return;
  assign_lanes();
  std::vector<std::uint32_t> ready;
  for (Deque<std::uint32_t>& lane : lanes_) {
    while (!lane.empty()) ready.push_back(lane.pop_front());
  }
  keys_in_lanes_ = 0;
  for (const std::uint32_t key : ready) join_lane(key);
}

}  // namespace initbench
