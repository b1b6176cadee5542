// A program with what is known of it before any state is explored.
#pragma once

#include <algorithm>

#include "analysis/state.hpp"
#include "machine/executable.hpp"
#include "search/property.hpp"

namespace cairn::analysis {

using search::Property;

class GivenShapes;

class Subject {
 public:
  explicit Subject(const program::Program& source, GivenShapes* given = nullptr);
  Subject(const Subject&) = delete;

  /// Whether the program assigns or compares with this number. Such numbers are finitely many, and stay exact.
  bool is_literal(int64_t number) const { return std::ranges::binary_search(literals_, number); }
  const std::vector<int64_t>& literals() const { return literals_; }
  /// Moves the bounds outwards to the nearest of finitely many: the literals and their neighbours.
  Range rounded(Range range) const;

  /// Whether the register's value may go into an index of an array.
  bool feeds_index(uint32_t function, uint32_t reg) const { return indices_[function][reg]; }

  /// The address of a function or a global.
  Value address_of(const program::Operand& operand, const State& state) const;
  /// The content of a global at the start. Pointers in it are `fixed`, even if their target is not.
  const Fields& content_of(uint32_t global) const { return contents_[global]; }
  /// Turns a pointer from content_of() into one that the state understands.
  Value resolved(Value value, const State& state) const;
  State initial_state() const;

  const program::Program& program;
  const program::Flow flow;
  const machine::Executable executable{program, flow};
  GivenShapes* const shapes;  ///< null if the user has given no definitions

 private:
  void collect_literals();
  void find_indices();

  std::vector<int64_t> literals_{0, 1};
  std::vector<int64_t> bounds_;
  std::vector<std::vector<bool>> indices_;
  std::vector<Fields> contents_;
};

}  // namespace cairn::analysis
