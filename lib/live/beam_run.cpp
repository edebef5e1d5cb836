#include "live/beam_run.hpp"

#include <deque>
#include <nlohmann/json.hpp>

#include "scenario/resolve.hpp"
#include "sim/key_bundler.hpp"

namespace initbench {
namespace {

constexpr const char* tested_beam = "2.60";
constexpr double beam_start_seconds = 120;
constexpr double progress_seconds = 10;

// For each process, a list of [time, key]. They are those of the simulation's first seed.
std::vector<Json> arrivals_by_process(const Job& job) {
  const std::uint32_t keys = job.model.keyed() ? job.model.keys_with(1) : 0;
  std::vector<Json> lists(job.model.fleet.processes, Json::array());
  const std::unique_ptr<Arrivals> arrivals = job.traffic.open(job.seed_of(0));
  Random key_random = random_for(job.seed_of(0), Stream::keys);
  std::vector<Nanos> times(4096);
  std::vector<std::uint32_t> own_keys(arrivals->has_keys() ? times.size() : 0);
  std::vector<std::uint32_t> chosen(times.size());
  for (std::size_t count = times.size(), so_far = 0; count == times.size();) {
    count = arrivals->fill(times, own_keys);
    if (keys > 0) choose_keys(chosen, own_keys, keys, key_random);
    for (std::size_t index = 0; index < count; ++index, ++so_far)
      lists[(keys == 0 ? so_far : chosen[index]) % lists.size()].push_back(
          {to_seconds(times[index]), chosen[index]});
  }
  return lists;
}

Json runner_for(const Job& job, std::size_t process) {
  const Bundling& bundling = job.model.bundling;
  return {{"seed", process},
          {"keyed", job.model.keyed()},
          {"threads", job.model.fleet.threads},
          {"max_bundle_size", bundling.max_size},
          {"linger", to_seconds(bundling.linger)},
          {"commit_time", bundling.commit_nanos / nanos_per_second},
          {"commit_jitter", bundling.commit_jitter}};
}

class Player {
 public:
  Player(const Job& job, const Workspace& workspace)
      : job_(job), workspace_(workspace), options_(workspace.options()) {
    run_.steps.resize(job.model.steps.size());
    for (const StepName step : job.scenario.steps()) {
      code_["steps"].push_back(
          {{"advice", plain_code_for(job.scenario, step, load_profile(own_job_profile).advice)},
           {"code", workspace.code_for(job.scenario, step)}});
    }
    code_["folder"] = workspace.folder().string();
  }

  BeamRun play(double grace) {
    launch();
    options_.tell(fmt::format("  starting {}", counted(job_.model.fleet.processes, "process", "processes")));
    while (workers_.size() < job_.model.fleet.processes) {
      Agent& worker = workers_.emplace_back(workspace_);
      prepare(worker);
      worker.ask("serve.keep_to", {{"cores", json_number(std::ceil(job_.scenario.number("runner.vcpus")))}},
                 "the start of a process", beam_start_seconds);
      worker.send("rehearsal.join", code_);
    }
    for (Agent& worker : workers_) worker.receive("the import", beam_start_seconds + options_.build_seconds);
    feed(grace);
    // The host of a shared object counts calls until the last process is done.
    for (Agent& worker : workers_)
      add_counts(worker.ask("rehearsal.counts", {}, "counting", options_.call_seconds));
    std::sort(run_.messages.begin(), run_.messages.end(),
              [](const Passage& a, const Passage& b) { return a.arrived < b.arrived; });
    return std::move(run_);
  }

 private:
  void prepare(Agent& agent) const {
    if (pure_protobuf_)
      agent.ask("serve.use_pure_protobuf", {}, "the start of a process", beam_start_seconds);
  }

  // conda-forge's build of protobuf crashes Beam, and its slower, pure Python form does not.
  void launch() {
    std::optional<Agent> launcher;
    try {
      try_beam(launcher.emplace(workspace_));
    } catch (const CodeFailure&) {
      options_.tell("  that failed; trying again with protobuf in pure Python");
      pure_protobuf_ = true;
      try_beam(launcher.emplace(workspace_));
    }
    add_counts(launcher->ask("rehearsal.launch", code_, "the launch", options_.build_seconds));
  }

  void try_beam(Agent& launcher) {
    prepare(launcher);
    run_.python_version = launcher.python_version();
    const Json version = launcher.ask("serve.beam_version", {}, "importing apache_beam", beam_start_seconds);
    if (version.is_null()) {
      reject("{} has no apache_beam; install it there, or name a Python that has it with --python",
             quote(options_.python));
    }
    run_.beam_version = as_text(version);
    options_.tell(fmt::format("  launching on Beam {}", run_.beam_version));
    try {
      run_.empty_bundle_seconds =
          launcher.ask("rehearsal.try_harness", {}, "an empty bundle", beam_start_seconds);
    } catch (const CodeFailure& failure) {
      throw CodeFailure(
          fmt::format("rehearse cannot drive Beam {}: it calls Beam's internals, and is tested with {}; "
                      "name a Python that has that with --python. On this Beam, {}",
                      printable(run_.beam_version), tested_beam, failure.what()));
    }
  }

  void feed(double grace) {
    std::vector<Json> arrivals = arrivals_by_process(job_);
    for (const Json& list : arrivals) run_.offered += static_cast<double>(list.size());
    const double traffic = to_seconds(job_.traffic.span());
    // Time for every process to read its arrivals.
    const double start = seconds_now() + 0.5 + run_.offered * 3e-6;
    for (std::size_t index = 0; index < workers_.size(); ++index) {
      workers_[index].send(
          "rehearsal.play",
          {{"folder", code_["folder"]},
           {"runner", runner_for(job_, index)},
           {"arrivals", std::move(arrivals[index])},
           {"start", start},
           {"until", traffic + grace},
           {"limits", {{"build", options_.build_seconds}, {"call", options_.call_seconds}}}});
    }
    std::vector<Agent*> playing;
    for (Agent& worker : workers_) playing.push_back(&worker);
    for (double told = 0; !playing.empty();) {
      std::erase_if(playing, [&](Agent* worker) { return try_collect(*worker); });
      const double elapsed = seconds_now() - start;
      if (!playing.empty() && elapsed > traffic + grace + options_.call_seconds)
        playing[0]->give_up("the rehearsal", elapsed);
      if (elapsed < told + progress_seconds) continue;
      told += progress_seconds;
      options_.tell(told < traffic ? fmt::format("  {:.0f} s of {:.0f}", told, traffic)
                                   : fmt::format("  {:.0f} s: waiting for the last messages", told));
    }
  }

  bool try_collect(Agent& worker) {
    const std::optional<Json> reply = worker.try_receive("the rehearsal");
    if (!reply) return false;
    for (const Json& bundle : reply->at("bundles")) {
      ++run_.bundles;
      for (const Json& arrived : bundle.at(1)) run_.messages.push_back({arrived, bundle.at(0)});
    }
    double bytes = 0;
    double connections = 0;
    for (const Json& level : reply->at("levels")) {
      bytes = std::max(bytes, as_number(level.at(0)));
      connections = std::max(connections, as_number(level.at(1)));
    }
    const double freed = std::clamp(as_number(reply->at("freed")), 0.0, bytes);
    run_.freed_bytes += freed;
    run_.bytes += bytes - freed;
    run_.connections += connections;
    return true;
  }

  void add_counts(const Json& steps) {
    for (std::size_t index = 0; index < run_.steps.size(); ++index) {
      run_.steps[index].builds += as_number(steps.at(index).at("builds"));
      run_.steps[index].calls += as_number(steps.at(index).at("calls"));
      run_.steps[index].messages += as_number(steps.at(index).at("messages"));
    }
  }

  const Job& job_;
  const Workspace& workspace_;
  const LiveOptions& options_;
  Json code_;
  bool pure_protobuf_ = false;
  std::deque<Agent> workers_;
  BeamRun run_;
};

}  // namespace

BeamRun run_on_beam(const Job& job, double grace, const Workspace& workspace) {
  return Player(job, workspace).play(grace);
}

}  // namespace initbench
