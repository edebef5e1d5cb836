// The user's object in a fresh process, and what building and calling it takes.
#pragma once

#include "live/agent.hpp"

namespace initbench {

// Times leave out waits for a core.
struct Taken {
  double wall = 0;
  double thread_cpu = 0;
  double process_cpu = 0;
  double bytes = 0;

  static Taken from(const Json& reading);
};

// With the first call, which often finishes it.
struct Build {
  Taken own;
  Taken imports;  // those inside it
  double first_call_seconds;
  double bytes;  // all that stays, imports too
  double bytes_with_freed;
  double connections;
  bool is_new;  // not an earlier object again
};

// A stretch of calls.
struct Round {
  std::vector<double> times;
  Taken each;
};

inline constexpr unsigned most_calls_in_a_round = 200;

// How hard to call. With 0 threads, it is on the one that built the object.
struct CallRound {
  unsigned threads;
  double seconds;
  double size;
  unsigned most_calls = most_calls_in_a_round;
};

class Subject {
 public:
  // Imports the code.
  Subject(const Workspace& workspace, const Json& code);

  const Taken& import() const { return import_; }
  Agent& agent() { return agent_; }

  Build build(double first_call_size);
  // `meanwhile` runs here while the calls do.
  Round call(const CallRound& asked, const std::function<void()>& meanwhile = {});
  // The share of the calls' CPU time in which they hold the interpreter's lock.
  double share_under_lock(const CallRound& asked);

 private:
  Json arguments_for(const CallRound& asked) const;

  const LiveOptions& options_;
  Agent agent_;
  Taken import_;
  double messages_used_ = 0;
};

// As many as a Dataflow process has, or fewer where a call on each would take long.
unsigned threads_for(double call_seconds);

}  // namespace initbench
