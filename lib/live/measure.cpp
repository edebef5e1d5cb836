#include "live/measure.hpp"

#include <nlohmann/json.hpp>

#include "live/call_cost.hpp"
#include "live/host.hpp"
#include "live/thread_check.hpp"

namespace initbench {
namespace {

constexpr double round_seconds = 0.35;
constexpr double loaded_round_seconds = 0.5;
constexpr unsigned rounds_alone = 4;
constexpr unsigned lock_rounds = 3;
// Below this, a call's time counts as fixed.
constexpr double least_spread = 0.1;

double rounded(KeyRef key, double value) {
  value = std::clamp(value, key->type.least, key->type.most);
  return key->type.unit == Unit::bytes ? std::round(value) : to_digits(value, 4);
}

class StepMeasurer {
 public:
  StepMeasurer(const Workspace& workspace, Scenario& scenario, StepName step, Measurement& record)
      : workspace_(workspace),
        scenario_(scenario),
        step_(step),
        record_(record),
        code_(workspace.code_for(scenario, step)),
        batch_size_(scenario.number(KeyRef("work.batch_size").of(step), 1)) {}

  void run() {
    // The check of threads may break its object, so it has a process of its own.
    const FreshProcess first = build_and_check_threads();
    tell("building it in a fresh process");
    const std::optional<GpuReading> gpus_before = read_gpus();
    Subject subject(workspace_, code_);
    record_.python = subject.agent().python_version();
    const FreshProcess second{subject.import(), subject.build(batch_size_)};
    measure_gpus(subject, gpus_before);
    measure_calls(subject);
    measure_traits(subject);
    set_builds(first, second, second_copy(subject, second.build));
  }

 private:
  struct FreshProcess {
    Taken import;
    Build build;
  };

  KeyRef own(KeyRef key) const { return key.of(step_); }
  std::string lead() const { return step_ != nullptr ? *step_ + ": " : ""; }
  void tell(const std::string& doing) const {
    workspace_.options().tell(fmt::format("  {}{}", lead(), doing));
  }
  void note(const std::string& text) { record_.notes.push_back(lead() + text); }

  void set(KeyRef key, const Ranged& figure) {
    scenario_.set(own(key), rounded(key, figure.value));
    record_.ranges.push_back({own(key), rounded(key, figure.low), rounded(key, figure.high)});
  }

  void keep_part(std::string_view name, double seconds) {
    record_.parts.push_back({step_, std::string(name), rounded("work.init_time", seconds)});
  }

  Build build_under_load(Subject& subject) const {
    const BusyCores others(cores_ - 1);
    return subject.build(batch_size_);
  }

  FreshProcess build_and_check_threads() {
    tell("building it with the other cores busy");
    Subject subject(workspace_, code_);
    const FreshProcess process{subject.import(), build_under_load(subject)};
    tell("calling it from other threads");
    threads_ = check_threads(subject, workspace_.options(), batch_size_, process.build.first_call_seconds);
    if (threads_.found == Threading::no_fault_seen) {
      note(fmt::format("Threads: {}. That does not prove it thread-safe; if it is not, set callers to 1.",
                       threads_.evidence));
      return process;
    }
    scenario_.set(own("work.callers"), 1.0);
    if (threads_.found == Threading::thread_bound) scenario_.set(own("work.thread_bound"), true);
    note(fmt::format("Threads: {}, so {}.", threads_.evidence,
                     threads_.found == Threading::thread_bound ? "it must stay on the thread that built it"
                                                               : "a copy serves one call at a time"));
    return process;
  }

  void measure_gpus(Subject& subject, const std::optional<GpuReading>& before) {
    const std::optional<GpuReading> after = before ? read_gpus() : std::nullopt;
    if (!before || !after) return note("GPU memory and share were not measured: nvidia-smi gave no reading.");
    if (after->bytes <= before->bytes)
      return note("It took no GPU memory, so its GPU share was not measured.");
    tell("calling it while nvidia-smi watches");
    std::vector<double> shares;
    double most_bytes = after->bytes;
    // The driver averages over as much as a second.
    subject.call({0, 2, batch_size_, std::numeric_limits<unsigned>::max()}, [&] {
      const double end = seconds_now() + 1.7;
      std::this_thread::sleep_for(std::chrono::seconds(1));
      do {
        const GpuReading now = read_gpus().value_or(*after);
        shares.push_back(std::clamp(now.busy - before->busy, 0.0, 1.0));
        most_bytes = std::max(most_bytes, now.bytes);
      } while (seconds_now() < end);
    });
    set("work.gpu_memory",
        Ranged::among(most_bytes - before->bytes, std::array{after->bytes - before->bytes}));
    const double share = Ranged::median_of(shares).value;
    scenario_.set(own("work.gpu_fraction"), rounded("work.gpu_fraction", share));
    note("GPU figures are the change in nvidia-smi's totals, so other users of the GPU add to them.");
  }

  CallCost cost_of_size(Subject& subject, double size, unsigned loaded_rounds) const {
    const std::string what = size > 1 ? fmt::format("batches of {}", size) : "calls";
    tell(fmt::format("timing {} alone", what));
    std::vector<Round> alone(rounds_alone);
    for (Round& round : alone) round = subject.call({0, round_seconds, size});
    tell(fmt::format("timing {} under load", what));
    const unsigned threads = threads_.found == Threading::no_fault_seen ? threads_for(alone[0].each.wall) : 0;
    // Threads that hop between idle cores can cost more than threads that share busy ones, and a worker sees
    // both.
    const auto with_busy_cores = [&](unsigned count) {
      const BusyCores others(count);
      std::vector<Round> loaded(loaded_rounds);
      for (Round& round : loaded) round = subject.call({threads, loaded_round_seconds, size});
      return cost_of(alone, loaded, cores_);
    };
    const CallCost crowded = with_busy_cores(cores_ - 1);
    const CallCost hopping = with_busy_cores(0);
    return crowded.seconds.value > hopping.seconds.value ? crowded : hopping;
  }

  void measure_calls(Subject& subject) {
    const CallCost single = cost_of_size(subject, 1, batch_size_ > 1 ? 1 : 2);
    set("work.message_time", single.seconds);
    keep_part("message_time_alone", single.seconds_alone);
    // Its shares are those of the calls that a busy job makes.
    CallCost usual = batch_size_ > 1 ? cost_of_size(subject, batch_size_, 1) : single;
    if (batch_size_ > 1) {
      set("work.batch_time", {std::max(usual.seconds.value, single.seconds.value),
                              std::max(usual.seconds.low, single.seconds.low),
                              std::max(usual.seconds.high, single.seconds.high)});
      keep_part("batch_time_alone", usual.seconds_alone);
    }
    scenario_.set(own("work.distribution"), single.spread.value < least_spread ? "fixed" : "lognormal");
    set("work.spread", single.spread);
    // A thread may spin while it waits for a GPU.
    const double off_gpu = std::floor(1e4 * (1 - scenario_.number(own("work.gpu_fraction")))) / 1e4;
    for (const auto end : {&Ranged::value, &Ranged::low, &Ranged::high})
      usual.cpu_fraction.*end = std::min(usual.cpu_fraction.*end, off_gpu);
    set("work.cpu_fraction", usual.cpu_fraction);

    tell("finding how much of a call holds the interpreter's lock");
    std::vector<double> under_lock(lock_rounds);
    for (double& share : under_lock) share = subject.share_under_lock({0, round_seconds, batch_size_});
    const NativeWork native = native_work(usual, under_lock, cores_);
    set("work.native_fraction", native.fraction);
    set("work.native_threads", native.threads);
  }

  void measure_traits(Subject& subject) {
    const Json traits =
        subject.agent().ask("timing.traits", {}, "pickling", workspace_.options().build_seconds);
    const Json& size = traits.at("pickled_size");
    scenario_.set(own("work.can_pickle"), !size.is_null());
    scenario_.set(own("work.can_weakref"), traits.at("can_weakref").get<bool>());
    scenario_.forget(own("work.pickled_size"));
    if (!size.is_null()) scenario_.set(own("work.pickled_size"), as_number(size));
  }

  // Nothing if there is no telling what one costs.
  std::optional<Build> second_copy(Subject& subject, const Build& first) {
    if (2 * first.bytes > free_memory()) {
      note("A second copy might not have fitted in memory, so the size is that of the first.");
      return std::nullopt;
    }
    tell("building a second copy");
    const Build copy = build_under_load(subject);
    if (copy.is_new) return copy;
    note("The builder returns the same object again, so the figures are those of its first build.");
    return std::nullopt;
  }

  void set_builds(const FreshProcess& first, const FreshProcess& second, const std::optional<Build>& copy) {
    std::vector<Build> builds{first.build, second.build};
    if (copy) builds.push_back(*copy);
    std::vector<double> times;
    std::vector<double> cpu_shares;
    std::vector<double> connections{threads_.connections};
    const double usual_call =
        scenario_.number(own(batch_size_ > 1 ? KeyRef("work.batch_time") : "work.message_time"));
    for (const Build& build : builds) {
      // A first call that is far slower than the others is finishing the build.
      const double late =
          build.first_call_seconds > 3 * usual_call ? build.first_call_seconds - usual_call : 0;
      times.push_back(build.own.wall + late);
      cpu_shares.push_back(build.own.process_cpu / std::max(build.own.wall, 1e-9));
      connections.push_back(build.connections);
    }
    set("work.init_time", Ranged::median_of(times));
    set("work.init_cpu_fraction", Ranged::median_of(cpu_shares));
    const Build& last = builds.back();
    const double size = std::max(0.0, last.bytes - last.imports.bytes);
    // A process often keeps what a build freed: once, or where builds overlap, for each copy.
    const double freed = last.bytes_with_freed - last.bytes;
    set("work.object_size", Ranged::among(size, std::array{size + freed}));
    const auto besides_copy = [&](const FreshProcess& process) {
      return process.import.bytes + process.build.bytes - size + freed;
    };
    set("work.import_size", Ranged::median_of({besides_copy(first), besides_copy(second)}));
    const double open = std::max({0.0, second.build.connections, last.connections});
    connections[0] = std::max(connections[0], open);
    set("work.connections", Ranged::among(open, connections));
    keep_part("import_time", second.import.wall + second.build.imports.wall);
    keep_part("first_build_time", times[1]);
    if (copy) keep_part("second_copy_time", times[2]);
  }

  const Workspace& workspace_;
  Scenario& scenario_;
  StepName step_;
  Measurement& record_;
  Json code_;
  double batch_size_;
  unsigned cores_ = available_cores();
  ThreadCheck threads_{};
};

}  // namespace

Measurement measure(Scenario& scenario, const Workspace& workspace) {
  Measurement record{processor_name(), static_cast<double>(available_cores()), ""};
  std::vector<StepMeasurer> measurers;
  for (const StepName step : scenario.steps()) {
    if (scenario.has(KeyRef("work.code").of(step))) measurers.emplace_back(workspace, scenario, step, record);
  }
  if (measurers.empty())
    reject(
        R"(no step has code; add "code": {{"build": "model.py:build", "call": "predict", "samples": "messages.jsonl"}})");
  workspace.options().tell(
      fmt::format("This really runs your code: it builds {} 3 times, and calls it for about 10 s or 3,000 "
                  "times, whichever "
                  "comes first. Whatever a call writes or sends, it will.",
                  measurers.size() > 1 ? "each object" : "the object"));
  for (StepMeasurer& measurer : measurers) measurer.run();
  return record;
}

}  // namespace initbench
