#include "solver/solver.hpp"

#include "certify/certify.hpp"
#include "solver/counting.hpp"
#include "solver/entailment.hpp"
#include "solver/frames/abduction.hpp"
#include "solver/frames/frame.hpp"
#include "solver/shrinking.hpp"

namespace cairn::solver {

namespace {

/// No proof counts before the checker has accepted it.
void require_proof(const Definitions& definitions, const Formula& left, const Formula& right,
                   const std::optional<proof::Proof>& proof, Budget& budget) {
  if (!proof) return;
  if (const std::optional<std::string> flaw = certify::find_flaw(definitions, left, right, *proof, budget))
    throw GiveUp("internal error: a proof failed its check: " + *flaw);
}

}  // namespace

std::optional<Witness> find_witness(const Definitions& definitions, const Formula& formula, automata::Language language,
                                    automata::Witness wanted, Budget& budget) {
  std::optional<Derivation> derivation = automata::find_unfolding(definitions, formula, language, wanted, budget);
  if (!derivation) {
    if (!language.has_contradictory || !Features::of(definitions, formula).arithmetic) return std::nullopt;
    throw GiveUp("it is not decided whether arithmetic makes some unfolding contradictory");
  }
  Witness witness = make_witness(definitions, formula, std::move(*derivation), std::nullopt, budget);
  if (witness.check != Witness::Check::contradictory || language.has_contradictory) return witness;
  return find_model_by_counting(definitions, formula, language.automaton, budget);
}

Answer solve(const Definitions& definitions, const Query& query, bool want_proof, Budget& budget) {
  if (!query.unsupported.empty()) throw GiveUp(query.unsupported);
  if (query.kind != Query::Kind::satisfiability) {
    const bool frame = query.kind == Query::Kind::frame;
    Answer answer = query.kind == Query::Kind::abduction ? abduce(definitions, query.left, query.right, budget)
                    : frame                              ? infer_frame(definitions, query.left, query.right, budget)
                            : decide_entailment(definitions, query.left, query.right, want_proof, budget);
    for (const Frame& one : answer.frames) require_proof(definitions, one.left, one.right, one.proof, budget);
    require_proof(definitions, query.left, query.right, answer.proof, budget);
    if (!answer.witness || !answer.may_shrink) return answer;
    Heap& heap = *answer.witness->heap;
    heap = shrink_countermodel(definitions, query.left, query.right,
                               frame ? match::Extent::partial : match::Extent::whole, std::move(heap), budget);
    answer.witness->size.cells = heap.cell_count();
    return answer;
  }
  std::optional<Witness> model = find_witness(definitions, query.left, {}, automata::Witness::any, budget);
  return {model.has_value(), std::move(model)};
}

}  // namespace cairn::solver
