// Plans for random jobs, checked with nothing but `run`.
#include "plan/tests/planned.hpp"
#include "sim/random.hpp"
#include "study/run_jobs.hpp"

namespace initbench {
namespace {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(random_for(seed, Stream::arrivals)) {}

  template <class Item>
  Item one_of(std::initializer_list<Item> items) {
    return items.begin()[random_.below(static_cast<std::uint32_t>(items.size()))];
  }

 private:
  Random random_;
};

// Between one and three cores' worth of calls.
std::string random_work(Dice& dice) {
  const double time = dice.one_of({0.01, 0.04, 0.1});
  const double rate = dice.one_of({1.0, 1.7, 2.9}) / time;
  const double init = dice.one_of({0.1, 2.0, 8.0});
  const char* distribution = dice.one_of({"fixed", "exponential"});
  const char* kind = dice.one_of({"work.object_size=300MB", "work.object_size=5GB",
                                  "work.object_size=2GB work.native_fraction=0.9",
                                  "work.object_size=20MB work.cpu_fraction=0.2 work.connections=1"});
  return fmt::format("rate={} work.message_time={} work.init_time={} work.distribution={} {} ", rate, time,
                     init, distribution, kind);
}

Run run_of(const Scenario& scenario) {
  TrafficSource source;
  return run_job(prepare_job(scenario, source), Execution(2));
}

TEST_CASE("a winner holds on other seeds for ten times as long") {
  const auto [profile, slack] =
      GENERATE(table<std::string, double>({{"dataflow-python", 0.3},
                                           {"dataflow-java", 0.25},
                                           {"spark", 1.2},
                                           {"spark runner.batch_interval=5min", 420},
                                           {"spark-jvm", 1.2},
                                           {"pyflink", 3},
                                           {"flink", 0.1},
                                           {"flink-java", 0.1},
                                           {"lambda", 0.05},
                                           {"lambda-sqs", 0.5}}));
  Dice dice(profile.size() * 100 + static_cast<std::uint64_t>(GENERATE(1, 2)));
  const std::string settings = fmt::format("profile={} repeat=4 {}", profile, random_work(dice));
  const double latency = slack + 6 * scenario_of(settings).number("work.message_time");
  CAPTURE(settings, latency);
  const Result answer = planned(scenario_of(settings), fmt::format("latency_p99<={}", latency));
  REQUIRE(answer.winner() != nullptr);
  Scenario longer = answer.winner()->scenario;
  longer.set("duration", 10 * longer.number("duration"));
  longer.set("seed", 777.0);
  longer.set("repeat", 1.0);
  const Run again = run_of(longer);
  CHECK(again.findings.empty());
  CHECK(again.mean("latency_p99") <= 1.01 * latency);  // a percentile is known to within 0.4%
  CHECK(again.mean("monthly_cost") == Approx(answer.winner()->mean("monthly_cost")).epsilon(0.02));
}

struct Bought {
  std::string machine;
  double vcpus;
  double gigabytes;
  double spare;  // that a plan keeps for each process
};

// From the runner's own rules, and not from the profile's catalogue.
std::vector<Bought> small_dataflow_machines() {
  std::vector<Bought> machines;
  for (const double vcpus : {1, 2, 4}) {
    machines.push_back({fmt::format("n1-standard-{}", vcpus), vcpus, 3.75 * vcpus, 0});
    if (vcpus > 1) machines.push_back({fmt::format("n1-highmem-{}", vcpus), vcpus, 6.5 * vcpus, 0});
    for (int quarters = 4; quarters <= 100; ++quarters) {
      const double gigabytes = quarters / 4.0;
      if (gigabytes >= 0.9 * vcpus)
        machines.push_back(
            {fmt::format("n1-custom-{}-{}{}", vcpus, 256 * quarters, gigabytes > 6.5 * vcpus ? "-ext" : ""),
             vcpus, gigabytes, 0.5});
    }
  }
  return machines;
}

// The cheapest machine of each size on which the copies of a burst fit.
std::optional<Bought> cheapest_fitting(double vcpus, double processes, double bytes) {
  std::optional<Bought> best;
  for (const Bought& each : small_dataflow_machines()) {
    const bool fits = each.vcpus == vcpus && 1 + bytes / 1e9 + each.spare * processes <= each.gigabytes;
    if (fits && (!best || each.gigabytes < best->gigabytes)) best = each;
  }
  return best;
}

TEST_CASE("nothing that is clearly cheaper than the winner holds") {
  Dice dice(static_cast<std::uint64_t>(GENERATE(range(1, 7))));
  const std::string work =
      "profile=dataflow-python runner.max_vcpus=4 runner.max_threads=12 " + random_work(dice);
  const double latency = 0.22 + 5 * scenario_of(work).number("work.message_time");
  CAPTURE(work, latency);
  const Result answer = planned(scenario_of(work + "repeat=4"), fmt::format("latency_p99<={}", latency));
  REQUIRE(answer.winner() != nullptr);
  const double won = answer.winner()->mean("monthly_cost");
  const bool has_connections = scenario_of(work).has("work.connections");

  std::vector<std::string> recipes{"strategy=setup", "strategy=pool work.copies=1",
                                   "strategy=pool work.copies=2", "strategy=pool work.copies=5"};
  if (!has_connections) recipes.insert(recipes.end(), {"strategy=shared", "strategy=multi_process_shared"});
  double cheapest = INFINITY;
  for (const std::string& recipe : recipes) {
    for (const auto& [vcpus, processes] : {std::pair{1, 1}, {2, 1}, {2, 2}, {4, 1}, {4, 4}}) {
      for (const int threads : {1, 4, 12}) {
        for (int workers = 1; workers * vcpus * 0.069 * 730 < 1.5 * won; ++workers) {
          const std::string set_up = fmt::format(
              "{}{} runner.vcpus={} runner.processes={} runner.threads={} runner.workers={} arrivals=poisson "
              "seed=5 repeat=1 ",
              work, recipe, vcpus, processes, threads, workers);
          const Job job = job_of(set_up + "duration=1");
          const auto machine = cheapest_fitting(vcpus, processes, ceiling_of(job.model).on_worker.bytes);
          const double price =
              machine ? workers * 730 * (0.069 * vcpus + 0.003557 * machine->gigabytes) : INFINITY;
          if (price >= std::min(cheapest, 1.5 * won) || job.traffic.mean_rate() > 0.8 * job.capacity())
            continue;
          const double seconds = 500 + 15'000 / job.traffic.mean_rate();
          const Run run = simulated(
              set_up + fmt::format("runner.machine={} warmup=500 duration={}", machine->machine, seconds));
          if (run.findings.empty() && run.mean("cpu_load") <= 0.79 &&
              run.mean("latency_p99") <= 0.93 * latency)
            cheapest = price;
        }
      }
    }
  }
  CHECK(cheapest > 0.975 * won);
  // The oracle must itself be able to find a set-up.
  CHECK(cheapest < 1.5 * won);
}

}  // namespace
}  // namespace initbench
