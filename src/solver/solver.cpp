#include "solver/solver.hpp"

#include "solver/entailment.hpp"

namespace cairn::solver {

std::optional<Witness> find_witness(const Definitions& definitions, const Formula& formula, automata::Language language,
                                    automata::Witness wanted, Budget& budget) {
  std::optional<Derivation> derivation = automata::find_unfolding(definitions, formula, language, wanted, budget);
  if (!derivation) {
    if (!language.has_contradictory || !Features::of(definitions, formula).arithmetic) return std::nullopt;
    throw GiveUp("it is not decided whether arithmetic makes some unfolding contradictory");
  }
  smt::Arithmetic arithmetic(budget);
  Witness witness = make_witness(definitions, formula, std::move(*derivation), arithmetic, budget);
  if (witness.check != Witness::Check::contradictory || language.has_contradictory) return witness;
  throw GiveUp("the arithmetic of the smallest candidate has no solution");
}

Answer solve(const Definitions& definitions, const Query& query, bool want_proof, Budget& budget) {
  if (!query.unsupported.empty()) throw GiveUp(query.unsupported);
  if (query.kind != Query::Kind::satisfiability) return decide_entailment(definitions, query.left, query.right, want_proof, budget);
  std::optional<Witness> model = find_witness(definitions, query.left, {}, automata::Witness::any, budget);
  return {model.has_value(), std::move(model)};
}

}  // namespace cairn::solver
