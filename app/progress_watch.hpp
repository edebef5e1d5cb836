#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "app/command.hpp"
#include "study/execution.hpp"

namespace initbench {

Option jobs_option();

// For work that has processes to end: from now on, no number of Ctrl-Cs does more than ask it to stop.
Execution stopping_in_order();

// While it lives, long work shows a progress bar on a terminal. From its start on, the first Ctrl-C only asks
// the work to stop, so what is finished still gets saved.
class ProgressWatch {
 public:
  // `expected_messages` is 0 where the amount of work is not known.
  ProgressWatch(unsigned threads, double expected_messages);
  ProgressWatch(const ProgressWatch&) = delete;
  ProgressWatch& operator=(const ProgressWatch&) = delete;
  ~ProgressWatch();

  const Execution& execution() const { return execution_; }

 private:
  void show_progress(double expected_messages);

  Execution execution_;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool done_ = false;
  std::thread bar_;
};

unsigned threads_of(const Arguments& arguments);

}  // namespace initbench
