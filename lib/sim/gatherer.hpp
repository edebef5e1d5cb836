// Messages that have left their bundles to gather into batches: a queue for each process, for each leg but
// the first.
#pragma once

#include <span>
#include <vector>

#include "sim/agenda.hpp"
#include "sim/deque.hpp"
#include "sim/program.hpp"

namespace initbench {

class Gatherer {
 public:
  struct Batch {
    std::uint8_t leg;
    std::uint32_t process;
    std::uint32_t size;
  };

  Gatherer(const Model& model, const Program& program);

  // `arrivals` is in order. `ready_at` is that of the copies that have served them so far.
  void add(std::uint32_t leg, std::uint32_t process, std::span<const Nanos> arrivals, Nanos ready_at,
           Nanos now);

  // When the next batch is due to start.
  Nanos next() const { return timers_.next(); }
  // That batch. Its queue starts no other until it is complete.
  Batch take();

  // Passes the batch's arrival times to `visit` in ordered spans, each with its `ready_at`.
  template <class Visit>
  void complete(const Batch& batch, Nanos now, Visit&& visit) {
    const std::uint32_t index = index_of(batch.leg, batch.process);
    Queue& queue = queues_[index];
    for (std::uint32_t left = batch.size; left > 0;) {
      Parcel& parcel = queue.parcels.front();
      const std::uint32_t here = std::min(left, parcel.size);
      visit(queue.arrivals.pop_front(here), parcel.ready_at);
      left -= here;
      if ((parcel.size -= here) == 0) queue.parcels.pop_front();
    }
    queue.running = false;
    review(index, now);
  }

  std::uint64_t waiting() const { return waiting_; }
  // The most since the last call.
  std::uint64_t take_peak() { return std::exchange(peak_, waiting_); }

 private:
  // Messages that came together.
  struct Parcel {
    Nanos entered_at;
    Nanos ready_at;
    std::uint32_t size;
  };

  struct Queue {
    Deque<Nanos> arrivals;
    Deque<Parcel> parcels;
    Nanos due = never;
    bool running = false;
  };

  std::uint32_t index_of(std::uint32_t leg, std::uint32_t process) const {
    return (leg - 1) * processes_ + process;
  }
  const Step& step_of(std::uint32_t index) const { return *first_steps_[index / processes_]; }
  void review(std::uint32_t index, Nanos now);

  std::uint32_t processes_;
  std::vector<const Step*> first_steps_;
  std::vector<Queue> queues_;
  Agenda timers_;
  std::uint64_t waiting_ = 0;
  std::uint64_t peak_ = 0;
};

}  // namespace initbench
