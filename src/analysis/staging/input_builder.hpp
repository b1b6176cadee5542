// Turns a precondition into code that builds any heap that satisfies it. The analysis then needs no second way to
// read definitions: it folds what that code builds, and a concrete run of it gives a concrete input.
//
// Each predicate becomes a function for each *mode*: which parameters an unfolding makes equal or nil, and which of
// their fields it owns. Modes are a least fixed point over the rules. With them a rule knows, before it calls, which of
// its variables are nil, which are the same, and which need a new cell.
#pragma once

#include <set>

#include "analysis/shapes/layouts.hpp"
#include "program/writer.hpp"
#include "support/budget.hpp"

namespace cairn::analysis {

struct Precondition {
  Definitions definitions;
  std::vector<Formula> cases;
  /// As in graph grammars, variables that are not equated are distinct cells. Otherwise each must be nil or allocated.
  bool graphs = false;
  /// The predicates have lost their indices, and hold of more heaps than they should.
  bool weakened = false;
};

/// Emits into `out` a choice among the cases, and `then(formula, values of its variables)` after each; `then` must not
/// fall through. Throws GiveUp for a precondition that no such code covers.
void build_input(program::Program& program, const Precondition& precondition, program::Writer& out,
                 const std::function<void(const Formula&, const std::vector<program::Operand>&)>& then, Budget& budget);

/// Emits code that cuts the run unless the type has this value, and returns the value in so many bits. `held` are
/// the values that keep the heap so far alive.
program::Operand fitted(program::Writer& out, program::Operand value, program::IntegerType type, uint8_t bits,
                        const std::vector<program::Operand>& held);

/// The pointer fields of the precondition's cells of which it says nothing.
std::vector<program::Record::Field> open_pointers(const program::Program& program, const Precondition& precondition);

/// The fields, by record and number, whose values matter to some rule that the formula leads to.
std::set<std::pair<uint32_t, uint32_t>> constrained_fields(const Definitions& definitions, const Formula& formula);

/// For each parameter of the predicate, whether some unfolding owns a field of it.
std::vector<bool> owned_parameters(const Definitions& definitions, PredicateId predicate);

}  // namespace cairn::analysis
