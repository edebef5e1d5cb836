// Values for some or all of the keys. A profile, a file, the flags and a measured run give some;
// resolve() gives all.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "scenario/value.hpp"
#include "sim/strategy.hpp"

namespace initbench {

inline constexpr std::size_t max_steps = 64;

class Scenario {
 public:
  // Whether the key is given, even as null.
  bool gives(KeyRef key) const { return find(key) != nullptr; }
  // Whether it has a value other than null.
  bool has(KeyRef key) const { return !std::holds_alternative<Null>(value(key)); }

  const Value& value(KeyRef key) const;
  // `otherwise` stands in for null.
  double number(KeyRef key, double otherwise = 0) const;
  bool flag(KeyRef key) const { return value(key) == Value(true); }
  std::string text(KeyRef key) const { return has(key) ? std::get<std::string>(value(key)) : std::string(); }
  // The place of a choice in its key's list.
  std::size_t choice(KeyRef key) const;
  std::string show(KeyRef key) const { return format_value(*key, value(key)); }

  // A key of a step that is not listed is kept as a change, for a scenario that lists it.
  void set(KeyRef key, Value value);
  void forget(KeyRef key);
  // As set(), but rejects a key that is already given.
  void set_once(KeyRef key, Value value);

  // Whether its messages are all there at the start.
  bool is_batch() const { return has("messages"); }

  // Whether it has `steps`, as opposed to `work` and `strategy`.
  bool lists_steps() const { return lists_steps_; }
  // Gives it these steps, with no values yet, in place of any work.
  void list_steps(std::span<const StepName> names);
  // For KeyRef::of: its steps in order, or one null where `work` is the only step.
  std::vector<StepName> steps() const;
  // Every key that it gives: the job's, then each step's.
  std::vector<KeyRef> keys() const;

  // Takes every value that `later` gives. A new kind of traffic replaces the old, and so does a list of
  // steps.
  void overlay(const Scenario& later);

  bool operator==(const Scenario&) const = default;

 private:
  using Values = std::vector<std::optional<Value>>;

  struct StepValues {
    StepName name;
    Values values = Values(all_keys.size());

    bool operator==(const StepValues&) const = default;
  };

  const Value* find(KeyRef key) const;
  std::optional<Value>& slot(KeyRef key);

  Values values_ = Values(all_keys.size());
  std::vector<StepValues> steps_;
  bool lists_steps_ = false;
};

// The keys that each say where the messages come from.
inline constexpr std::array<KeyRef, 4> traffic_sources{"rate", "messages", "stages", "trace"};

// What a result calls a step; `work` is called work.
std::string name_of(StepName step);
const Strategy& strategy_of(const Scenario& scenario, StepName step);
// "shared", or "shared+pool" for two steps.
std::string strategies_of(const Scenario& scenario);
// "no step is called x; did you mean y?"
std::string no_such_step(StepName step, const Scenario& scenario);

// `others` lists the members that are not keys and that the caller reads, such as "sweep".
Scenario scenario_from_json(const Json& json, const std::filesystem::path& folder,
                            std::string_view others = {});
Json scenario_to_json(const Scenario& scenario);

// The keys that two or more of the scenarios give different values, leaving out those that only echo another.
std::vector<KeyRef> differing_keys(std::span<const Scenario* const> scenarios);

}  // namespace initbench
