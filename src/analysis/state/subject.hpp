// A program with what is known of it before any state is explored.
#pragma once

#include <algorithm>

#include "analysis/state/precision.hpp"
#include "analysis/state/state.hpp"
#include "machine/executable.hpp"
#include "search/property.hpp"

namespace cairn::analysis {

using search::Property;

class GivenShapes;
/// Told each abstraction that is tried, and with `traces_states` each state that is stored.
using Tracer = std::function<void(const std::string&)>;

class Subject {
 public:
  explicit Subject(const program::Program& source, GivenShapes* given = nullptr);
  Subject(const Subject&) = delete;

  /// Whether the program assigns or compares with this number. Such numbers are finitely many, and may stay exact.
  bool is_literal(int64_t number) const { return std::ranges::binary_search(literals_, number); }
  const std::vector<int64_t>& literals() const { return literals_; }
  /// Moves the bounds outwards to the nearest of finitely many: the literals and their neighbours.
  Range rounded(Range range) const;
  /// Where growing integers may stop: near the numbers that the loop and its calls compare with. Away from the head of
  /// a loop, those of the running functions count.
  std::vector<int64_t> thresholds(const State& state) const;

  /// If the load or store goes through an index or a pointer that steps, the size of the elements; or 0.
  uint32_t stride_at(program::Place place) const { return strides_[executable.number_of(place)]; }
  /// Whether following each call of the function would repeat much work.
  bool is_worth_a_summary(uint32_t function) const { return worth_a_summary_[function]; }
  /// Makes it so, whatever its calls weigh.
  void summarise(uint32_t function) { worth_a_summary_[function] = true; }

  /// Whether the program calls the library's functions for wide strings. If not, zeros in arrays of `int` end nothing.
  bool has_wide_text() const { return has_wide_text_; }

  /// The address of a function or a global.
  Value address_of(const program::Operand& operand, const State& state) const;
  /// The content of a global at the start. Pointers in it are `fixed`, even if their target is not.
  const Fields& content_of(uint32_t global) const { return contents_[global]; }
  /// Whether the global is an object of the states. If not, it is external or never changes.
  bool is_variable(uint32_t global) const { return variables_[global]; }
  /// Turns a fixed address into a pointer, if the state has its object.
  Value resolved(Value value, const State& state) const;
  /// The reverse, for a global that holds no pointers. Folded cells and arrays can keep such an address as data.
  Value frozen(const Value& value, const State& state) const;
  /// The offsets that pointers can have. With 32 bits, a block may fill more than half of the address space.
  Range offsets() const {
    return {program::lowest(program.pointer_bits),
            program.pointer_bits < 64 ? 2 * program::highest(program.pointer_bits) + 1 : INT64_MAX};
  }

  State initial_state() const;

  const program::Program& program;
  const program::Flow flow;
  const machine::Executable executable{program, flow};
  Tracer tracer;
  bool traces_states = false;
  GivenShapes* const shapes;  ///< null if the user has given no definitions

 private:
  void collect_literals();
  void find_variables();
  void weigh_calls();
  const std::vector<int64_t>& compared_below(uint32_t function) const;

  std::vector<int64_t> literals_{0, 1};
  std::vector<int64_t> bounds_;
  std::vector<std::vector<int64_t>> compared_;  ///< in each function
  mutable std::vector<std::optional<std::vector<int64_t>>> compared_below_;
  std::vector<uint32_t> strides_;
  std::vector<bool> worth_a_summary_;
  std::vector<Fields> contents_;
  std::vector<bool> variables_;
  bool has_wide_text_ = false;
};

}  // namespace cairn::analysis
