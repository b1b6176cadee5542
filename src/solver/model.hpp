// From a derivation to a concrete heap, checked by code that did not find it.
#pragma once

#include <optional>

#include "logic/derivation.hpp"
#include "logic/heap.hpp"
#include "smt/arithmetic.hpp"

namespace cairn::solver {

/// An unfolding of a formula, and a model of it if it has one.
struct Witness {
  enum class Check {
    contradictory,  ///< it has no model
    matched,        ///< `match` accepted the heap for the formula
    rule_by_rule,   ///< matching was too costly, and the derivation was checked instead
  };
  Derivation derivation;
  UnfoldingSize size;
  Check check = Check::contradictory;
  std::optional<Unfolding> unfolding;  ///< unless it is too large
  std::optional<Heap> heap;            ///< If the unfolding is too large, it has the stack only.

  bool has_whole_heap() const { return heap && (heap->cell_count() > 0 || size.cells == 0); }
  /// Whether the unfolding is short enough to be shown.
  bool is_readable() const { return unfolding && size.rules <= 200; }
};

/// Adds a location that is named by its number: a1, a2, and so on.
uint32_t add_numbered_location(Heap& heap);

/// The values of the first `size` stack variables. Those of a model are the formula's free variables, in order.
absl::InlinedVector<Value, 8> stack_values(const Heap& heap, size_t size);

/// The model of a formula without calls in which pointers are distinct unless they must be equal. Integers that
/// `integers` lacks get values that occur nowhere else. Nothing if the pointer atoms contradict each other.
std::optional<Heap> general_model(const Definitions& definitions, const Formula& formula,
                                  const smt::Assignment& integers);

/// Gives up (GiveUp) unless `match` accepts the heap.
void require_model(const Definitions& definitions, const Formula& formula, const Heap& heap, Budget& budget);

/// Gives up (GiveUp) rather than return a model that failed its check.
/// Without `integers`, for the variables of the unfolding, they are solved for.
Witness make_witness(const Definitions& definitions, const Formula& formula, Derivation derivation,
                     std::optional<smt::Assignment> integers, Budget& budget);

}  // namespace cairn::solver
