#include "solver/entailment.hpp"

#include "solver/cyclic/prover.hpp"
#include "solver/refuter.hpp"
#include "solver/segments.hpp"

namespace cairn::solver {

Answer refuted_by(const Definitions& definitions, const Formula& left, Heap heap, Budget& budget) {
  require_model(definitions, left, heap, budget);
  return {false, Witness{.size = {heap.cell_count(), 0}, .check = Witness::Check::matched, .heap = std::move(heap)}};
}

Answer decide_entailment(const Definitions& definitions, const Formula& left, const Formula& right, bool /*want_proof*/, Budget& budget) {
  if (auto outcome = decide_segments(definitions, left, right, budget)) {
    if (Heap* heap = std::get_if<Heap>(&*outcome)) return refuted_by(definitions, left, std::move(*heap), budget);
    return {.holds = true, .proof = std::get<proof::Proof>(std::move(*outcome))};
  }
  Samples samples(definitions, budget);
  const proof::Statement problem{left, right};
  Refuter refuter(definitions, problem, budget);
  if (auto heap = refuter.search(samples, {12, 3})) return refuted_by(definitions, left, std::move(*heap), budget);
  cyclic::Prover prover(definitions, left, right, samples, budget);
  for (int round = 0; round < 4; ++round) {
    std::optional<proof::Proof> proof;
    budget.attempt(2'000'000ULL << round, [&] { proof = prover.search(round); });
    if (proof) return {.holds = true, .proof = std::move(proof)};
    if (auto heap = refuter.search(samples, {64U << round, 6U + 2 * round})) return refuted_by(definitions, left, std::move(*heap), budget);
  }
  throw GiveUp("neither a proof nor a countermodel was found");
}

}  // namespace cairn::solver
