#include "automata/search.hpp"

#include "logic/inlining.hpp"

namespace cairn::automata {

std::optional<Derivation> find_unfolding(const Definitions& definitions, const Formula& formula, Language language,
                                         Witness witness, Budget& budget) {
  PredicateId crowded;
  try {
    Engine engine(definitions, formula, language, budget);
    engine.offer_inlining([&](PredicateId id) { return Inlining::is_possible(definitions, formula, id); });
    return engine.find(witness == Witness::smallest);
  } catch (const Engine::Crowded& crowd) {
    crowded = crowd.predicate;
  }
  const Inlining inlining(definitions, formula, crowded);
  const std::optional<Derivation> found =
      find_unfolding(inlining.definitions(), inlining.formula(), language, witness, budget);
  if (!found) return std::nullopt;
  return inlining.restore(*found);
}

}  // namespace cairn::automata
