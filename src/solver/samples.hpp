// Small unfoldings, as material for testing claims before any effort goes into proving them.
#pragma once

#include <functional>

#include "automata/aliasing.hpp"
#include "logic/definitions.hpp"
#include "solver/facts.hpp"

namespace cairn::solver {

/// A few satisfiable unfoldings of each size for each predicate, made when they are first asked for.
class Samples {
 public:
  struct Unfolded {
    Formula formula;  ///< without calls
    Words aliasing;
  };
  struct Effort {
    uint32_t count = 0;           ///< of unfoldings
    uint32_t cells_per_call = 0;  ///< at most
  };
  /// Gets an unfolding, its arithmetic, and where the cells of each call start. Returns whether it wants more.
  using Visitor = std::function<bool(Formula& unfolding, const Facts& facts, const Vars& first_cells)>;

  /// `variety` is the number of unfoldings that one rule contributes to each size.
  Samples(const Definitions& definitions, Budget& budget, uint32_t variety = 3)
      : definitions_(definitions), budget_(budget), variety_(variety), pools_(definitions.predicates.size()) {}

  /// Smallest first. It may have larger ones than were asked for.
  const std::vector<Unfolded>& of(PredicateId predicate, uint32_t most_cells);

  /// Visits different satisfiable unfoldings of the formula: a smallest one, then others at random.
  void visit(const Formula& formula, Effort effort, const Visitor& visitor);

  Random& random() { return random_; }

 private:
  struct Pool {
    std::vector<Unfolded> entries;
    uint32_t sizes_done = 0;
  };
  class Combiner;

  void grow(const Atoms& caller, uint32_t most_cells);

  const Definitions& definitions_;
  Budget& budget_;
  uint32_t variety_;
  IdVector<PredicateId, Pool> pools_;
  Random random_{1};  ///< seeded, so that answers repeat
};

}  // namespace cairn::solver
