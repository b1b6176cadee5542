// What the methods for trees of formulas find out.
#pragma once

#include "tree/model.hpp"

namespace cairn::boolean {

struct Verdict {
  /// What the lack of a model rests on.
  enum class Basis {
    proofs,   ///< a checked proof for each case of the Boolean structure
    engines,  ///< the same cases, of which some were decided without a proof
    cadical,  ///< an encoding that CaDiCaL refuted, if it was not plainly false
    z3,
  };

  std::optional<tree::Model> model;  ///< The evaluator has accepted it.
  Basis basis = Basis::cadical;
  std::string certificate;  ///< if one was asked for, and there is one
};

/// Whether the evaluator accepts the model. If it cannot tell, `obstacle` says why.
bool is_model(tree::Problem& problem, tree::Term formula, const tree::Model& model, std::string& obstacle,
              Budget& budget);

}  // namespace cairn::boolean
