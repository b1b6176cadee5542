// Decides whether concrete heaps satisfy a formula.
#pragma once

#include "match/search.hpp"

namespace cairn::match {

/// Throws InputError if the stack lacks the variable, or has no integer for one.
Value stack_value(const Heap& heap, const Variable& variable);

/// Prepared once for any number of heaps. One object serves one thread.
class Matcher {
 public:
  Matcher(const Definitions& definitions, const Formula& formula, Budget& budget,
          Algorithm algorithm = Algorithm::best);

  /// `free_values` has a value for each free variable.
  /// Gives up (GiveUp) only on a limit, or if recursion that consumes nothing meets arithmetic.
  Result match(const HeapView& heap, std::span<const Value> free_values, Extent extent, Budget& budget,
               const Filter& filter = {});
  /// The free variables are the stack variables of the same names. Throws InputError if one is missing.
  Result match(const Heap& heap, Extent extent, Budget& budget);

 private:
  const Definitions& definitions_;
  const Formula& formula_;
  Traits traits_;
  EmptyCases empty_cases_;
};

}  // namespace cairn::match
