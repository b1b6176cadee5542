// The atoms of a formula on the memory of a concrete run. It shares no code with the labels of symbolic states.
#pragma once

#include "analysis/staging/staged_program.hpp"
#include "logic/heap.hpp"
#include "machine/interpreter.hpp"
#include "support/graph.hpp"

namespace cairn::analysis {

class ConcreteAtoms {
 public:
  ConcreteAtoms(const StagedProgram& staged, const machine::Interpreter& machine, Budget& budget)
      : staged_(staged), machine_(machine), memory_(machine.memory()), budget_(budget) {}

  struct Judgement {
    ltl::Valuation valuation;
    ltl::Letter guessed = 0;  ///< the atoms for which uninitialised memory was taken to hold 0
  };

  /// An atom that depends on what is not modelled is unclear.
  Judgement judge(const ltl::Formula& formula, bool terminated) const;

  /// At the beginning: the cells that the observer's arguments reach, in the program's own types.
  Heap input() const;

 private:
  struct Unclear {};
  /// Nothing for a term that has no value.
  using Reading = std::optional<machine::Word>;

  /// Whether a record describes all of it.
  bool is_typed(const machine::Block& block) const;
  Reading field_of(Reading base,
                   const std::function<const program::Record::Field*(const program::Record&)>& pick) const;
  Reading read(const Origin& origin) const;
  Reading read(const ltl::Term& term) const;
  std::vector<Reading> pointer_variables() const;
  /// Between blocks; the last vertex is null.
  Graph edges(const std::vector<std::string>& fields) const;
  std::vector<bool> reached_from(const std::vector<Reading>& roots) const;
  std::vector<bool> present_cells() const;
  Heap heap_of(const std::vector<bool>& cells, const ShapeQuestion& question, bool& guesses) const;
  cairn::Value value_of(machine::Word word, bool pointer, const std::vector<Layout>& layouts) const;
  bool has_shape(const ltl::Atom& atom, const ShapeQuestion& question, bool& guesses) const;
  bool holds(const ltl::Atom& atom, bool terminated) const;

  const StagedProgram& staged_;
  const machine::Interpreter& machine_;
  const machine::Memory& memory_;
  Budget& budget_;
};

}  // namespace cairn::analysis
