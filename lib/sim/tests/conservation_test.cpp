// Random scenarios, under checks that hold for any. INITBENCH_SCENARIOS sets how many.
#include <cstdlib>
#include <map>

#include "sim/simulate.hpp"
#include "testing/support.hpp"

namespace initbench {
namespace {

class RandomJob {
 public:
  explicit RandomJob(std::uint64_t seed) : seed_(seed), random_(seed) {}

  std::string traffic() {
    const std::string source = pick(
        R"(messages=150 rate=3 rate=40 rate=0.002 stages=[{"duration":9,"rate":0,"end_rate":40},{"duration":90,"rate":0},{"duration":2,"rate":50}])");
    const char* duration = !source.starts_with("rate") ? ""
                           : source == "rate=0.002"    ? "duration=1e5"
                                                       : "duration=12";
    return fmt::format("{} {} seed={} arrivals={} ", source, duration, seed_, pick("constant poisson"));
  }

  std::string steps(const char* init_times) {
    std::vector<std::string> list;
    std::string settings;
    for (std::uint32_t step = 0, count = 1 + random_.below(3); step < count; ++step) {
      list.push_back(fmt::format(R"({{"name":"s{}"}})", step));
      const std::string prefix = fmt::format("steps.s{}.", step);
      settings += fmt::format(" {}strategy={}", prefix, strategies.at(random_.below(strategies.size())).name);
      settings += draw(prefix,
                       {{"init_time", init_times},
                        {"message_time", "0 0.01 0.25"},
                        {"copies", "1 2 5"},
                        {"distribution", "fixed fixed exponential lognormal"},
                        {"cpu_fraction", "0 0.3 0.5"},
                        {"native_fraction", "0 0 0.5 1"},
                        {"object_size", "0 7 100"},
                        {"connections", "0 0 2"}},
                       1);
      settings += draw(prefix,
                       {{"batch_size", "4 32"},
                        {"batch_time", "0.3"},
                        {"native_threads", "2 3.5"},
                        {"callers", "1 3"},
                        {"gpu_fraction", "0.5"},
                        {"gpu_memory", "9"},
                        {"call_overhead", "0.01"}},
                       4);
      if (!own_process_) settings += draw(prefix, {{"batch_wait", "0.05 2"}}, 6);
    }
    return fmt::format("steps=[{}]{} ", join(list, ","), settings);
  }

  // What bounds a fleet's throughput.
  std::string fleet() {
    const std::string settings = draw("runner.",
                                      {{"processes", "1 1 3"},
                                       {"threads", "2 2 7 40"},
                                       {"cores", "null 1 1 2.5"},
                                       {"gpus", "1 2"},
                                       {"max_bundle_size", "null 1 4"},
                                       {"bundle_overhead", "0 0.02"},
                                       {"commit_time", "0 0.3"},
                                       {"commit_jitter", "0 1"},
                                       {"routing", "key least_loaded"}},
                                      1);
    return settings +
           draw("runner.",
                {{"workers", "2"},
                 {"keys", "1 5 64"},
                 {"keys_per_process", "1 9"},
                 {"reuse", "fifo none"},
                 {"vcpus", "0.5 2 8"},
                 {"open_time", "1"}},
                5) +
           fmt::format(" runner.own_process={} ", own_process_);
  }

  std::string lifecycle() {
    const std::string settings = draw("runner.",
                                      {{"idle_timeout", "null 0.2 20"},
                                       {"eviction", "instance pool process"},
                                       {"retry_delay", "0 0.5"},
                                       {"startup_delay", "0 3"},
                                       {"scale_interval", "1 4"},
                                       {"scale_down_delay", "0 5"}},
                                      1);
    return settings + draw("runner.",
                           {{"linger", "0.1 3"},
                            {"failure_rate", "0.05 0.6"},
                            {"max_attempts", "1 3"},
                            {"batch_interval", "0.5"},
                            {"eager", "true"},
                            {"provisioned", "1 2"},
                            {"max_workers", "4"},
                            {"initial_threads", "1"},
                            {"sweep_interval", "3"},
                            {"bundle_size", "3"},
                            {"sampler_period", "0.2"}},
                           6);
  }

  std::string whole() {
    std::string settings = traffic();
    settings += steps("0 0.01 2 20000");
    settings += fleet();
    return settings + lifecycle();
  }

 private:
  std::string pick(std::string_view choices) {
    const std::vector<std::string> all = split(choices, ' ');
    return all[random_.below(static_cast<std::uint32_t>(all.size()))];
  }

  std::string draw(const std::string& prefix, const std::vector<std::pair<const char*, const char*>>& keys,
                   std::uint32_t one_in) {
    std::string settings;
    for (const auto& [key, choices] : keys) {
      if (random_.below(one_in) == 0) settings += fmt::format(" {}{}={}", prefix, key, pick(choices));
    }
    return settings;
  }

  std::uint64_t seed_;
  Random random_;
  bool own_process_ = random_.below(8) == 0;
};

std::uint64_t count_arrivals(const Job& job) {
  const auto arrivals = job.traffic.open(1);
  std::array<Nanos, 64> times{};
  std::uint64_t total = 0;
  while (const std::size_t count = arrivals->fill(times, {})) total += count;
  return total;
}

// The most bundles at once among those that `group_of` puts together.
template <class GroupOf>
int most_at_once(const std::vector<Activity>& activities, GroupOf&& group_of) {
  std::map<std::pair<std::uint32_t, Nanos>, int> changes;
  for (const Activity& activity : activities) {
    if (activity.kind != Activity::Kind::bundle && activity.kind != Activity::Kind::failed_bundle) continue;
    ++changes[{group_of(activity), activity.start}];
    --changes[{group_of(activity), activity.end}];
  }
  int running = 0;
  int most = 0;
  for (const auto& [place, change] : changes) most = std::max(most, running += change);
  return most;
}

void check_conservation(const Job& job) {
  std::vector<Activity> activities;
  const Outcome outcome = simulate(job.model, *job.traffic.open(1), 1,
                                   {[&](const Activity& activity) { activities.push_back(activity); }});
  const std::uint64_t arrived = count_arrivals(job);
  std::uint64_t done = 0;
  for (const Activity& activity : activities)
    done += activity.kind == Activity::Kind::bundle ? activity.messages : 0;
  REQUIRE(done == outcome.messages);
  REQUIRE(outcome.messages + outcome.abandoned_messages == arrived);
  REQUIRE(outcome.timed_messages == outcome.messages);
  REQUIRE(most_at_once(activities, [](const Activity& each) { return each.process; }) <=
          static_cast<int>(job.model.fleet.threads));
  REQUIRE(most_at_once(activities, [](const Activity& each) { return each.instance; }) <= 1);

  const auto check_copies = [](const Usage& usage, const Ceiling& ceiling) {
    for (const auto part :
         {&Footprint::copies, &Footprint::bytes, &Footprint::gpu_bytes, &Footprint::connections}) {
      REQUIRE(usage.peak_in_job.*part <= ceiling.in_job.*part);
      REQUIRE(usage.peak_on_worker.*part <= ceiling.on_worker.*part);
    }
  };
  check_copies(outcome, ceiling_of(job.model));
  for (std::size_t step = 0; step < outcome.steps.size(); ++step) {
    const Usage& usage = outcome.steps[step];
    check_copies(usage, ceiling_of(job.model, step));
    REQUIRE((outcome.failed_bundles > 0 ? usage.called_messages >= done : usage.called_messages == done));
    REQUIRE(usage.calls <= usage.called_messages);
    REQUIRE(usage.calls * job.model.steps[step].batch_size >= usage.called_messages);
  }
  REQUIRE(outcome.peak_backlog <= arrived);
  REQUIRE(outcome.latency_p50 <= outcome.latency_p99);
  REQUIRE(outcome.latency_p99 <= outcome.latency_max);
  REQUIRE(outcome.latency_max <= outcome.makespan);

  std::uint64_t on_timeline = 0;
  InitsByCause inits{};
  for (const TimeSlice& slice : outcome.timeline) {
    on_timeline += slice.arrivals;
    for (std::size_t cause = 0; cause < inits.size(); ++cause) inits[cause] += slice.inits[cause];
  }
  REQUIRE(on_timeline == arrived);
  REQUIRE(inits == outcome.inits);
  REQUIRE(outcome.timeline.size() <= 160);
}

std::uint64_t scenarios_to_try(std::uint64_t usually) {
  const char* const asked = std::getenv("INITBENCH_SCENARIOS");
  return asked != nullptr ? std::strtoull(asked, nullptr, 10) : usually;
}

TEST_CASE("every message is done once, and no thread, instance or copy is overused") {
  for (std::uint64_t seed = 1; seed <= scenarios_to_try(600); ++seed) {
    const std::string settings = RandomJob(seed).whole();
    INFO(settings);
    check_conservation(job_of(settings));
  }
}

// Most of these jobs have constant arrivals or fixed times, and so are full of ties.
TEST_CASE("watching a run, or a feature that does nothing, changes no figure") {
  const auto figures = [](const std::string& settings, const Observer& observer = {}) {
    const Job job = job_of(settings);
    std::vector<double> values = job.measure(simulate(job.model, *job.traffic.open(1), 1, {observer}));
    std::replace_if(
        values.begin(), values.end(), [](double value) { return std::isnan(value); }, -1);
    return values;
  };
  for (std::uint64_t seed = 1; seed <= scenarios_to_try(200); ++seed) {
    const std::string settings = RandomJob(seed).whole();
    INFO(settings);
    REQUIRE(figures(settings) == figures(settings, [](const Activity&) {}));
    REQUIRE(figures(settings + " runner.failure_rate=0") ==
            figures(settings + " runner.failure_rate=1e-300"));
  }
}

TEST_CASE("a saturated job does no more than its capacity, and not far less") {
  double judged = 0;
  double total_share = 0;
  for (std::uint64_t seed = 1; seed <= scenarios_to_try(150); ++seed) {
    RandomJob random(seed);
    std::string settings = random.steps("0 0.01");
    settings += random.fleet() + " messages=40000 runner.max_bundle_size=8";
    INFO(settings);
    const Job job = job_of(settings);
    if (std::isinf(job.capacity())) continue;
    const double share = 40'000 / simulate(job.model, *job.traffic.open(1), 1).makespan / job.capacity();
    // Drawn times have their mean only roughly.
    REQUIRE(share <= 1.1);
    total_share += share;
    ++judged;
  }
  CHECK(total_share / judged > 0.85);
}

}  // namespace
}  // namespace initbench
