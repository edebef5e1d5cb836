#include "sim/autoscaler.hpp"

#include <cmath>
#include <utility>

#include "sim/bisect.hpp"

namespace initbench {

Autoscaler::Autoscaler(const Model& model)
    : model_(model),
      running_(model.fleet.workers),
      ordered_(running_),
      peak_(running_),
      next_review_(model.autoscales() ? model.scaling.interval : never),
      demand_(model) {}

std::uint32_t Autoscaler::step(Nanos now, const Load& load) {
  if (next_review_ == now) review(now, load);
  for (; !starting_.empty() && starting_.front().at <= now; starting_.pop_front()) {
    running_ = starting_.front().workers;
  }
  peak_ = std::max(peak_, running_);
  return running_;
}

void Autoscaler::review(Nanos now, const Load& load) {
  const Scaling& scaling = model_.scaling;
  const Load last = std::exchange(last_load_, load);
  const auto recent = static_cast<double>(load.arrived - last.arrived);
  if (load.bundles > last.bundles) {
    demand_ = Demand(model_, static_cast<double>(load.bundled_messages - last.bundled_messages) /
                                 static_cast<double>(load.bundles - last.bundles));
  }
  const double catch_up_seconds = to_seconds(std::max(scaling.down_delay, scaling.interval));
  std::uint32_t wanted = workers_for(recent / to_seconds(scaling.interval) +
                                     static_cast<double>(load.waiting) / catch_up_seconds);
  count_threads(now);
  const double busy_workers = std::exchange(thread_nanos_, 0) / static_cast<double>(scaling.interval) /
                              (1.0 * model_.fleet.processes * model_.fleet.threads);
  // New workers cannot help with bundles that have begun.
  if (recent > 0) {
    const double for_threads = std::ceil(busy_workers / scaling.target_load - 1e-9);
    wanted = std::max(wanted, static_cast<std::uint32_t>(std::min<double>(for_threads, scaling.max_workers)));
  }
  most_wanted_since_ = std::max(most_wanted_since_, wanted);
  if (wanted > ordered_) {
    double set_up_nanos = 0;
    for (const Step& step : model_.steps) {
      if (model_.lifecycle.eager && step.scope == Scope::instance &&
          step.strategy.asked == Asked::with_instance)
        set_up_nanos += step.build_nanos();
    }
    starting_.push_back({now + scaling.startup_delay + round_nanos(set_up_nanos), wanted});
    order(wanted, now);
  } else if (wanted == ordered_) {
    order(wanted, now);
  } else if (now - last_needed_all_ >= scaling.down_delay && starting_.empty()) {
    running_ = most_wanted_since_;
    order(running_, now);
  }
  const bool nothing_to_give_up = load.waiting == 0 && ordered_ == scaling.min_workers;
  asleep_ = recent == 0 && (nothing_to_give_up ||
                            (load.waiting > 0 && wanted == ordered_ && ordered_ == workers_for(INFINITY)));
  next_review_ = asleep_ ? never : now + scaling.interval;
}

// The fewest workers that take `rate`. Where the keys are the limit, more would not help.
std::uint32_t Autoscaler::workers_for(double rate) const {
  const Scaling& scaling = model_.scaling;
  const double needed = std::min(rate / scaling.target_load, demand_.capacity(scaling.max_workers));
  return static_cast<std::uint32_t>(bisect(scaling.min_workers, scaling.max_workers, [&](double workers) {
    return demand_.capacity(static_cast<std::uint32_t>(workers)) >= needed;
  }));
}

void Autoscaler::order(std::uint32_t workers, Nanos now) {
  billed_seconds_ = worker_seconds(now);
  billed_until_ = now;
  ordered_ = workers;
  last_needed_all_ = now;
  most_wanted_since_ = 0;
}

void Autoscaler::count_threads(Nanos now) {
  thread_nanos_ += busy_threads_ * static_cast<double>(now - std::exchange(counted_until_, now));
}

void Autoscaler::thread_freed(Nanos now) {
  count_threads(now);
  --busy_threads_;
}

bool Autoscaler::thread_taken(Nanos now) {
  count_threads(now);
  ++busy_threads_;
  if (!std::exchange(asleep_, false)) return false;
  thread_nanos_ = 0;
  last_needed_all_ = now;
  next_review_ = round_up(now + 1, model_.scaling.interval);
  return true;
}

double Autoscaler::worker_seconds(Nanos end) const {
  return billed_seconds_ + ordered_ * to_seconds(end - billed_until_);
}

}  // namespace initbench
