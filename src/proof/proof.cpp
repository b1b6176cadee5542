#include "proof/proof.hpp"

namespace cairn::proof {

std::vector<Constraint> instance(const Invariant& invariant, std::span<const Var> arguments, Var size) {
  std::vector<Constraint> result = invariant.arithmetic;
  for (Constraint& constraint : result) {
    constraint.term =
        constraint.term.renamed([&](Var parameter) { return parameter == 0 ? size : arguments[parameter - 1]; });
  }
  return result;
}

}  // namespace cairn::proof
