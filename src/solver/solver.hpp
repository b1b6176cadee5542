// Answers queries: the one entrance to the solver.
#pragma once

#include "automata/search.hpp"
#include "proof/proof.hpp"
#include "solver/model.hpp"

namespace cairn::solver {

/// One case of a frame. Together, the `left` of the cases make up the query's left side.
struct Frame {
  Formula frame;  ///< Its free variables are all the variables of the query's right side.
  Formula left;
  Formula right;  ///< the query's right side and the frame
  std::optional<proof::Proof> proof;
};

struct Answer {
  bool holds = false;                 ///< satisfiable, or valid
  std::optional<Witness> witness;     ///< a model, or a countermodel
  std::optional<proof::Proof> proof;  ///< of a valid entailment
  std::vector<Frame> frames;
  std::optional<Formula> missing;  ///< of a bi-abduction: what the left side lacks
  bool may_shrink = true;          ///< whether the countermodel may have cells to spare
};

// These give up (GiveUp) when they do not know.

/// Each proof in the answer has passed the checker.
Answer solve(const Definitions& definitions, const Query& query, bool want_proof, Budget& budget);

/// An unfolding of the formula in the language, with arithmetic taken into account.
std::optional<Witness> find_witness(const Definitions& definitions, const Formula& formula, automata::Language language,
                                    automata::Witness wanted, Budget& budget);

}  // namespace cairn::solver
