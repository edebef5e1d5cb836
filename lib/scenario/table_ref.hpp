#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "io/error.hpp"
#include "io/text.hpp"
#include "scenario/step_name.hpp"

namespace initbench {

// A row of a constant table, for the whole job or for one step. One that is named in code is looked up by the
// compiler, so a misspelling does not build.
template <const auto& table>
class TableRef {
 public:
  using Row = std::remove_cvref_t<decltype(table[0])>;

  consteval TableRef(const char* name) {
    while (table.at(index_).name != name) ++index_;
  }
  constexpr TableRef(const Row& row) : index_(static_cast<std::size_t>(&row - table.data())) {}

  // A name that a user typed, in any letter case. `noun` says what the rows are.
  static const Row& find(std::string_view name, std::string_view noun) {
    const std::string wanted = lower(trim(name));
    for (const Row& row : table) {
      if (row.name == wanted) return row;
    }
    std::vector<std::string> names;
    names.reserve(table.size());
    for (const Row& row : table) names.emplace_back(row.name);
    reject("{}: unknown {}; {}", printable(name.substr(0, 80)), noun,
           suggest(name, names, "`initbench reference` lists them all"));
  }

  // As find(), but it may be steps.NAME.ROW, whose row `find_in_step` looks up.
  template <class FindInStep>
  static TableRef parse(std::string_view name, std::string_view noun, FindInStep&& find_in_step) {
    constexpr std::string_view prefix = "steps.";
    name = trim(name);
    if (!lower(name).starts_with(prefix)) return find(name, noun);
    const std::size_t dot = name.find('.', prefix.size());
    return within(printable(name.substr(0, 200)), [&] {
      if (dot == std::string_view::npos) reject("write a step's {} as steps.NAME.{}", noun, noun);
      return TableRef(find_in_step(name.substr(dot + 1)))
          .of(step_name(name.substr(prefix.size(), dot - prefix.size())));
    });
  }

  constexpr TableRef of(StepName step) const {
    TableRef other = *this;
    other.step_ = step;
    return other;
  }
  // Null for the whole job.
  constexpr StepName step() const { return step_; }
  // Without its section, as a step writes it.
  constexpr std::string_view short_name() const {
    return table[index_].name.substr(table[index_].name.find('.') + 1);
  }
  // As a user writes it.
  std::string name() const {
    return step_ != nullptr ? fmt::format("{}.{}", section_of(step_), short_name())
                            : std::string(table[index_].name);
  }

  constexpr std::size_t index() const { return index_; }
  constexpr const Row& operator*() const { return table[index_]; }
  constexpr const Row* operator->() const { return &table[index_]; }
  constexpr bool operator==(const TableRef&) const = default;
  bool operator<(const TableRef& other) const {
    if (step_ == other.step_) return index_ < other.index_;
    return step_ == nullptr || (other.step_ != nullptr && *step_ < *other.step_);
  }

 private:
  std::size_t index_ = 0;
  StepName step_ = nullptr;
};

}  // namespace initbench
