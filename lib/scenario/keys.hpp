// Every scenario key, declared once. Parsing, flags, validation, the result's echo, the schemas and the
// reference page all read this table.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "scenario/table_ref.hpp"
#include "scenario/units.hpp"

namespace initbench {

enum class Kind : std::uint8_t { quantity, choice, flag, text, path, stages, code };

struct Type {
  Kind kind;
  Unit unit = Unit::number;
  double least = 0;
  double most = 0;
  std::string_view choices = {};  // in the order of the enum that they stand for; empty for the strategies
  bool is_price = false;
};

struct Key {
  std::string_view name;
  Type type;
  std::string_view initial;  // empty: null
  std::string_view help;
  std::string_view flag = {};
  std::string_view same_as = {};  // the key whose value this one takes when it is null
  std::string_view needs = {};    // the key without which this one has no effect
};

namespace key_types {

inline constexpr double year = 365 * 86'400.0;
inline constexpr double max_rate = 1e9;

constexpr Type count(double least, double most) { return {Kind::quantity, Unit::count, least, most}; }
constexpr Type number(double least, double most) { return {Kind::quantity, Unit::number, least, most}; }
constexpr Type choice(std::string_view choices) { return {.kind = Kind::choice, .choices = choices}; }
inline constexpr Type time{Kind::quantity, Unit::seconds, 0, year};
inline constexpr Type period{Kind::quantity, Unit::seconds, 1e-9, year};
inline constexpr Type span{Kind::quantity, Unit::seconds, 1e-9, 20 * year};
inline constexpr Type moment{Kind::quantity, Unit::seconds, 0, 20 * year};
inline constexpr Type rate{Kind::quantity, Unit::rate, 0, max_rate};
inline constexpr Type size{Kind::quantity, Unit::bytes, 0, 1e15};
inline constexpr Type share{Kind::quantity, Unit::share, 0, 1};
inline constexpr Type price{Kind::quantity, Unit::dollars, 0, 1e6, {}, true};
inline constexpr Type share_of_price{Kind::quantity, Unit::number, 0, 100, {}, true};
inline constexpr Type flag{Kind::flag};
inline constexpr Type text{Kind::text};

// clang-format off
inline constexpr auto all = std::to_array<Key>({
  {"name", text, "", "What to call the run in tables.", "--name"},
  {"profile", text, "", "A built-in profile, or a profile file.", "--profile"},
  {"rate", {Kind::quantity, Unit::rate, 1e-9, max_rate}, "", "Messages a second.", "--rate"},
  {"duration", span, "", "How long the rate lasts, or how much of a trace to use.", "--duration"},
  {"arrivals", choice("constant poisson"), "constant", "How messages are spaced within a rate or a count.", "--arrivals"},
  {"messages", count(1, 2.5e8), "", "A batch job or a burst: this many messages, all at time 0.", "--messages"},
  {"stages", {Kind::stages}, "", "Traffic in stages: a list of {duration, rate}, with end_rate for a ramp."},
  {"trace", {Kind::path}, "", "A traffic file, or - for standard input.", "--trace"},
  {"trace_kind", choice("arrivals counts rate totals"), "", "What a row of the trace is: a message, a count for an interval, a rate, or a running total.", "--trace-kind"},
  {"trace_time_column", text, "", "The trace's column of times.", "--time-column"},
  {"trace_series", text, "", "Which column or series of the trace to use, where it has several; all adds them up.", "--series"},
  {"trace_period", {Kind::quantity, Unit::seconds, 1e-3, year}, "", "The time that each value of the trace is for, as 1min for messages a minute.", "--trace-period"},
  {"trace_marker", text, "", "What a log's line contains where it stands for one message.", "--message-marker"},
  {"trace_time_unit", choice("s ms us ns min h serial"), "", "The unit of bare numbers in the time column; serial is a spreadsheet's days.", "--time-unit"},
  {"trace_date_order", choice("dmy mdy ymd"), "", "Whether dates have the day, the month or the year first.", "--date-order"},
  {"trace_decimal_mark", choice("point comma"), "", "The decimal mark of numbers such as 1,234.", "--decimal-mark"},
  {"trace_from", moment, "0", "How much of the start of the trace to leave out.", "--from"},
  {"trace_hash", text, "", "The hash of the trace's text. A run refuses a file that no longer has it."},
  {"scale", number(1e-6, 1e6), "1", "Multiplies the traffic.", "--scale"},
  {"strategy", choice(""), "lazy", "Where the object is built.", "--strategy"},
  {"seed", count(0, 0x1p53 - 1), "1", "Each repeat's seed is a hash of this and its index.", "--seed"},
  {"repeat", count(1, 100'000), "10", "How many seeds to run.", "--repeat"},
  {"warmup", moment, "0", "Messages that arrive before this time are left out of the latencies.", "--warmup"},

  {"work.init_time", time, "0", "The time to build the object once.", "--init-time"},
  {"work.message_time", time, "0", "The mean time of a call with one message.", "--message-time"},
  {"work.distribution", choice("fixed exponential lognormal"), "fixed", "The distribution of a call's time.", "--distribution"},
  {"work.spread", number(0, 100), "1", "The coefficient of variation of a lognormal call's time.", "--spread"},
  {"work.cpu_fraction", share, "", "The share of a call's time that needs a core; near 0 for a database call. null: all that is not on a GPU.", "--cpu-fraction"},
  {"work.init_cpu_fraction", share, "", "The share of init_time that needs a core.", "--init-cpu-fraction", "work.cpu_fraction"},
  {"work.load_time", time, "", "For constructor: the time to deserialise the object for one instance.", "--load-time", "work.init_time"},
  {"work.object_size", size, "0", "The memory that each live copy holds.", "--object-size"},
  {"work.connections", count(0, 1e6), "0", "The connections that each live copy holds.", "--connections"},
  {"work.copies", count(1, 100'000), "1", "Copies on each worker for multi_process_shared, or in each process for pool.", "--copies"},
  {"work.call_overhead", time, "0", "For multi_process_shared: the hop to the host process, for each message.", "--call-overhead"},
  {"work.batch_size", count(1, 1e6), "1", "The most messages in one call.", "--batch-size"},
  {"work.batch_time", time, "", "The time of a call with batch_size messages; sizes between lie on the straight line. null: batch_size × message_time.", "--batch-time"},
  {"work.batch_wait", time, "0", "Gathers messages across bundles for at most this long, as Beam's max_batch_duration_secs does.", "--batch-wait"},
  {"work.native_fraction", share, "0", "The share of a call's core time that runs outside the interpreter's lock.", "--native-fraction"},
  {"work.native_threads", number(1, 1024), "1", "The cores that native code keeps busy. Times are those of a call that has them all.", "--native-threads"},
  {"work.gpu_fraction", share, "0", "The share of a call's time that is on a GPU.", "--gpu-fraction"},
  {"work.gpu_memory", size, "0", "The GPU memory that each live copy holds.", "--gpu-memory"},
  {"work.callers", count(1, 4e6), "", "The calls that one copy serves at once; 1 for an object that is not thread-safe. null: its connections, or with none, no limit.", "--callers"},
  {"work.thread_bound", flag, "false", "Whether the object works only on the thread that built it, as SQLite's does.", "--thread-bound"},
  {"work.import_size", size, "0", "The memory that each process holds for the step besides its copies: imports, and what a build freed. A worker has that much less for copies.", "--import-size"},
  {"work.pickled_size", size, "", "For constructor: the size that is shipped. null: object_size.", "--pickled-size"},
  {"work.can_pickle", flag, "true", "Whether the object can be pickled, as constructor needs."},
  {"work.can_weakref", flag, "true", "Whether the object can be weakly referenced, as shared and run_inference need."},
  {"work.code", {Kind::code}, "", "For measure and rehearse: {build, call, samples}, and takes_list if a call takes a list even where batch_size is 1."},

  {"runner.machine", text, "", "A row of the profile's catalogue, which sets vCPUs, memory, GPUs and prices.", "--machine"},
  {"runner.workers", count(1, 100'000), "1", "Machines; with autoscaling, at the start.", "--workers"},
  {"runner.processes", count(1, 1024), "1", "Processes on each worker.", "--processes"},
  {"runner.threads", count(1, 1e6), "1", "Threads in each process.", "--threads"},
  {"runner.cores", number(0.01, 1024), "", "Cores that one process can use under its lock; null: no limit."},
  {"runner.vcpus", number(0.01, 1e6), "", "The size of a worker; null: what runner.per_vcpu implies.", "--vcpus"},
  {"runner.per_vcpu", choice("processes cores threads none"), "processes", "What a worker has one of for each vCPU. Threads come with a core each."},
  {"runner.memory_per_vcpu", size, "", "A worker's memory for each vCPU; null: not known."},
  {"runner.memory_overhead", size, "0", "Memory on a worker that copies cannot use."},
  {"runner.heap_share", share, "1", "The most of a worker's memory that copies can have, as in a Java heap."},
  {"runner.max_outside_heap", size, "", "The most memory that heap_share leaves outside the heap."},
  {"runner.gpus", count(0, 64), "0", "GPUs on each worker.", "--gpus"},
  {"runner.gpu_memory", size, "0", "The memory of each GPU.", "", "", "runner.gpus"},
  {"runner.keys", count(1, 4e6), "", "Keys in the whole job; null: one queue that every free thread takes from."},
  {"runner.keys_per_process", count(1, 4e6), "", "Keys that grow with the fleet, never fewer than a process's threads. runner.keys overrides it."},
  {"runner.routing", choice("key least_loaded"), "key", "Whether a key belongs to one process, or goes to the least-loaded."},
  {"runner.max_bundle_size", count(1, 2.5e8), "", "The most messages in a bundle; null: no limit."},
  {"runner.bundle_size", count(1, 2.5e8), "", "The bundle size that you observe. It replaces the profile's way of forming bundles.", "--bundle-size"},
  {"runner.linger", time, "0", "How long a message waits for company."},
  {"runner.batch_interval", period, "", "Micro-batches: bundles start only on multiples of this."},
  {"runner.open_time", period, "", "A bundle takes messages as they come, and stays open this long."},
  {"runner.bundle_overhead", time, "0", "Thread time for each bundle."},
  {"runner.sampler_period", {Kind::quantity, Unit::seconds, 1e-3, 3600}, "", "A bundle ends only on a tick of Beam Python's state sampler, whose period is 200ms; null: at once."},
  {"runner.commit_time", time, "0", "How long a key stays held after a bundle."},
  {"runner.commit_jitter", share, "0", "The commit time is multiplied by 1 ± this, uniformly."},
  {"runner.reuse", choice("lifo fifo none"), "lifo", "Which idle instance is taken."},
  {"runner.idle_timeout", period, "", "When idle instances are dropped; null: never."},
  {"runner.eviction", choice("instance pool process"), "instance", "Whether each instance times out alone, or a process's all together, or the idle processes of a quiet worker with all their copies.", "", "", "runner.idle_timeout"},
  {"runner.sweep_interval", period, "", "An instance that has timed out lives on until the next multiple of this.", "", "", "runner.idle_timeout"},
  {"runner.eager", flag, "false", "Whether every thread gets its instance before any traffic."},
  {"runner.provisioned", count(0, 1e6), "0", "Instances that exist before any traffic, with every object but a lazy or pooled one built. They are never evicted, and always paid for."},
  {"runner.pins_threads", flag, "false", "Whether an instance always runs on the thread that created it."},
  {"runner.own_process", flag, "false", "Whether each instance is its own process and machine, paid for while it is busy."},
  {"runner.failure_rate", share, "0", "The chance that an attempt at a bundle fails."},
  {"runner.retry_delay", time, "0", "The wait before a failed bundle is tried again.", "", "", "runner.failure_rate"},
  {"runner.max_attempts", count(1, 1000), "", "Attempts before a bundle's messages are abandoned; null: endless.", "", "", "runner.failure_rate"},
  {"runner.max_workers", count(1, 100'000), "", "Turns autoscaling on: the most workers.", "--max-workers"},
  {"runner.min_workers", count(1, 100'000), "", "The fewest workers under autoscaling; null: runner.workers.", "", "", "runner.max_workers"},
  {"runner.startup_delay", time, "0", "From asking for a worker until it takes work.", "", "", "runner.max_workers"},
  {"runner.scale_interval", {Kind::quantity, Unit::seconds, 1, year}, "30", "How often the autoscaler reviews the fleet.", "", "", "runner.max_workers"},
  {"runner.scale_down_delay", time, "120", "How long the autoscaler must have wanted fewer workers before it drops any.", "", "", "runner.max_workers"},
  {"runner.target_load", {Kind::quantity, Unit::share, 0.01, 1}, "0.75", "The share of its capacity at which the autoscaler wants the fleet.", "", "", "runner.max_workers"},
  {"runner.initial_threads", count(1, 1e6), "", "Threads in use at first; more are added while messages wait."},
  {"runner.thread_interval", period, "1", "The time to add one more thread.", "", "", "runner.initial_threads"},
  {"runner.max_payload", size, "", "The largest object that constructor can ship to the workers."},
  {"runner.max_init_time", period, "", "The longest that the runner lets an instance's start-up take."},
  {"runner.max_bundle_time", period, "", "The longest that the runner lets a bundle take. plan keeps under it, and sets a timeout."},
  {"runner.turns_away", flag, "false", "Whether the real runner refuses a request that finds every instance busy. A simulation queues it, so plan keeps such requests rare."},
  {"runner.fewer_processes", choice("never one any"), "never", "Whether plan may give a worker fewer processes than vCPUs: never, just one, or any number."},
  {"runner.max_vcpus", count(1, 1024), "", "The largest machine that plan tries; null: plan keeps the size."},
  {"runner.min_threads", count(1, 1e6), "1", "The fewest threads that plan tries."},
  {"runner.max_threads", count(1, 1e6), "", "The most threads that plan tries; null: plan keeps the number."},
  {"runner.paid_start", time, "0", "How long the first workers are paid for before they take work. For a batch, plan sets it to startup_delay."},
  {"runner.vcpu_price", price, "0", "Dollars for a vCPU-hour."},
  {"runner.memory_price", price, "0", "Dollars for a GB-hour."},
  {"runner.gpu_price", price, "0", "Dollars for a GPU-hour.", "", "", "runner.gpus"},
  {"runner.provisioned_price", share_of_price, "1", "Where instances are their own machines: the share of the usual price that a provisioned one costs at all times.", "", "", "runner.provisioned"},
  {"runner.provisioned_busy_price", share_of_price, "0", "The share that it costs on top of that while it is busy.", "", "", "runner.provisioned"},
  {"runner.bundle_price", price, "0", "Dollars for each bundle."},
});
// clang-format on

}  // namespace key_types

inline constexpr const auto& all_keys = key_types::all;

using KeyRef = TableRef<key_types::all>;

inline const Key& find_key(std::string_view name) { return KeyRef::find(name, "key"); }
// As a step writes it: batch_size, or strategy.
const Key& find_step_key(std::string_view name);
// Either of the job, or steps.NAME.KEY.
inline KeyRef parse_key(std::string_view name) { return KeyRef::parse(name, "key", find_step_key); }
const std::vector<std::string>& choices_of(const Key& key);

inline bool is_work_key(const Key& key) { return key.name.starts_with("work."); }
inline bool is_step_key(const Key& key) { return is_work_key(key) || KeyRef(key) == KeyRef("strategy"); }
inline bool is_runner_key(const Key& key) { return key.name.starts_with("runner."); }

}  // namespace initbench
