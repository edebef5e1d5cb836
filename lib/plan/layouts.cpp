#include "plan/layouts.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "scenario/resolve.hpp"
#include "study/job.hpp"

namespace initbench {
namespace {

// Between the sizes that are tried, where vCPUs come with the memory.
constexpr double memory_ratio = 1.1;

enum class FewerProcesses : std::uint8_t { never, one, any };

double sum_of(KeyRef key, const Scenario& scenario) {
  double sum = 0;
  for (const StepName step : scenario.steps()) sum += scenario.number(key.of(step));
  return sum;
}

class Lister {
 public:
  explicit Lister(const Scenario& given)
      : given_(given),
        profile_(profile_for(given)),
        usual_(resolve(given, profile_)),
        per_vcpu_(usual_.text("runner.per_vcpu")),
        needs_gpu_(usual_.number("runner.gpus") + sum_of("work.gpu_fraction", usual_) +
                       sum_of("work.gpu_memory", usual_) >
                   0),
        keeps_size_(given.has("runner.vcpus") || !usual_.has("runner.max_vcpus") ||
                    (per_vcpu_ == "cores" && given.has("runner.cores"))) {}

  std::vector<Layout> list() {
    const Advice& advice = profile_.advice;
    const bool sets_memory = advice.uses("memory_mb") || advice.uses("copies_mb");
    const auto has_gpu = [](const MachineFamily& family) { return family.values.number("runner.gpus") > 0; };
    if (given_.has("runner.machine")) {
      add(nullptr, usual_.number("runner.vcpus"), 0, 0);
    } else if (!profile_.machines.empty() &&
               (advice.uses("machine") || (sets_memory && !given_.has("runner.memory_per_vcpu"))) &&
               (!needs_gpu_ || std::ranges::any_of(profile_.machines, has_gpu))) {
      for (const MachineFamily& family : profile_.machines) {
        if (has_gpu(family) == needs_gpu_) add_family(family);
      }
    } else {
      std::set<double> sizes{usual_.number("runner.vcpus")};
      for (const double size : powers_up_to(usual_.number("runner.max_vcpus", 1))) sizes.insert(size);
      for (const double size : sizes) add(nullptr, size, 0, 0);
    }
    if (layouts_.empty()) {
      reject(
          "{} has no machine with the vCPUs, processes and memory that you set; `initbench profiles {}` "
          "lists "
          "its machines, and plan chooses what you leave out",
          profile_.name, shell_word(profile_.name));
    }
    return std::move(layouts_);
  }

 private:
  void add_family(const MachineFamily& family) {
    if (!family.memory) {
      for (const double size : family.sizes.empty() ? std::vector{0.0} : family.sizes)
        add(&family, size, 0, 0);
      return;
    }
    const MemoryRange& range = *family.memory;
    const double per_vcpu = usual_.number("runner.memory_per_vcpu");
    for (const double size : family.sizes) {
      const double usual = range.round_up(size * per_vcpu);
      // Without the object's size, nothing shows that less than the usual memory would do.
      const double least =
          std::max(range.least_for(size),
                   given_.has("runner.memory_per_vcpu") || !gives_memory_needs(usual_) ? usual : 0);
      const double most =
          std::min(range.most_for(size), given_.has("runner.memory_per_vcpu") ? usual : INFINITY);
      if (least <= most) add(&family, size, least, most);
    }
    for (const double bytes : family.sizes.empty() ? memory_sizes(family) : std::set<double>())
      add(&family, 0, bytes, bytes);
  }

  // For a family whose vCPUs come with its memory: from what the copies need, to what the work can use.
  std::set<double> memory_sizes(const MachineFamily& family) const {
    const MemoryRange& range = *family.memory;
    const double per_vcpu = family.values.number("runner.memory_per_vcpu");
    const double usual = range.round_up(usual_.number("runner.vcpus") * per_vcpu);
    if (keeps_size_)
      return usual >= range.least_for(0) && usual <= range.most_for(0) ? std::set{usual} : std::set<double>();
    const double held = sum_of("work.object_size", usual_) + sum_of("work.import_size", usual_) +
                        usual_.number("runner.memory_overhead") + range.spare;
    const auto allowed = [&](double bytes) {
      return std::clamp(range.round_up(bytes), range.least_for(0), range.most_for(0));
    };
    const double least = allowed(gives_memory_needs(usual_) ? held : usual);
    double useful = std::max(2 * held, per_vcpu);
    for (const StepName step : usual_.steps())
      useful = std::max(useful, per_vcpu * usual_.number(KeyRef("work.native_threads").of(step)));
    std::set<double> sizes{least, std::max(least, allowed(per_vcpu)), std::max(least, allowed(useful))};
    for (int rung = 0; least * std::pow(memory_ratio, rung) < useful; ++rung)
      sizes.insert(allowed(least * std::pow(memory_ratio, rung)));
    return sizes;
  }

  // Whether the machine is at least what the user has said of it.
  bool agrees(const Scenario& machine, const MachineFamily& family) const {
    const double vcpus = machine.number("runner.vcpus", usual_.number("runner.vcpus"));
    const bool own_size = !family.sizes.empty() || !family.memory;
    if (own_size && keeps_size_ && vcpus != usual_.number("runner.vcpus")) return false;
    if (!keeps_size_ && vcpus > usual_.number("runner.max_vcpus")) return false;
    if (machine.number("runner.gpu_memory") < given_.number("runner.gpu_memory")) return false;
    return family.memory || !given_.has("runner.memory_per_vcpu") ||
           machine.value("runner.memory_per_vcpu") == given_.value("runner.memory_per_vcpu");
  }

  std::vector<double> process_counts(const Scenario& worker) const {
    const double usual = worker.number("runner.processes");
    if (per_vcpu_ != "processes") return {usual};
    const double full = std::ceil(worker.number("runner.vcpus") / worker.number("runner.cores", 1));
    const auto fewer = static_cast<FewerProcesses>(usual_.choice("runner.fewer_processes"));
    const auto allowed = [&](double count) {
      return count == full || (fewer == FewerProcesses::one && count == 1) ||
             (fewer == FewerProcesses::any && count < full);
    };
    if (given_.has("runner.processes"))
      return allowed(usual) || (profile_.machines.empty() && keeps_size_) ? std::vector{usual}
                                                                          : std::vector<double>();
    std::vector<double> counts;
    for (int count = 1; count <= full; ++count) {
      if (allowed(count)) counts.push_back(count);
    }
    return counts;
  }

  void add(const MachineFamily* family, double size, double least, double most) {
    Scenario chosen = given_;
    if (family != nullptr) {
      if (!agrees(family->values_of(size, least), *family)) return;
      chosen.set("runner.machine", family->name_of(size, least));
    } else if (keeps_size_ && size != usual_.number("runner.vcpus")) {
      return;
    } else {
      chosen.set("runner.vcpus", size);
    }
    const Scenario worker = resolve(chosen, profile_);
    const Offer offer = offer_of(worker, family, size, most - least);
    const double vcpus = worker.number("runner.vcpus");
    const double gpus = worker.number("runner.gpus");
    for (const double processes : process_counts(worker)) {
      auto layout = std::ranges::find_if(layouts_, [&](const Layout& each) {
        return each.vcpus == vcpus && each.processes == processes && each.gpus == gpus;
      });
      if (layout == layouts_.end())
        layout = layouts_.insert(layout, {vcpus, processes, gpus, worker.number("runner.threads"), {}});
      layout->offers.push_back(offer);
    }
  }

  Offer offer_of(const Scenario& worker, const MachineFamily* family, double size, double more_memory) const {
    const double vcpus = worker.number("runner.vcpus");
    const double memory = vcpus * worker.number("runner.memory_per_vcpu", INFINITY);
    Offer offer{family,
                size,
                memory,
                memory + more_memory,
                worker.number("runner.gpu_memory"),
                prices_of(worker).worker_second,
                0,
                {}};
    if (more_memory > 0) {
      Scenario largest = worker;
      largest.set("runner.memory_per_vcpu", offer.most_memory / vcpus);
      offer.byte_price = (prices_of(largest).worker_second - offer.second_price) / more_memory;
    }
    for (const Key& key : all_keys) {
      const auto sets_it = [&](const MachineFamily& each) { return each.values.gives(key); };
      if (is_runner_key(key) &&
          (worker.value(key) != usual_.value(key) || std::ranges::any_of(profile_.machines, sets_it)))
        offer.values.emplace_back(key, worker.value(key));
    }
    return offer;
  }

  const Scenario& given_;
  const Profile& profile_;
  Scenario usual_;
  std::string per_vcpu_;
  bool needs_gpu_;
  bool keeps_size_;
  std::vector<Layout> layouts_;
};

}  // namespace

std::vector<double> powers_up_to(double most) {
  std::vector<double> powers;
  for (int power = 0; std::ldexp(1, power) < most; ++power) powers.push_back(std::ldexp(1, power));
  powers.push_back(most);
  return powers;
}

bool gives_memory_needs(const Scenario& scenario) { return sum_of("work.object_size", scenario) > 0; }

std::vector<Layout> layouts_for(const Scenario& given) { return Lister(given).list(); }

}  // namespace initbench
