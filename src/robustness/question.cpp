#include "robustness/question.hpp"

#include "automata/refinement.hpp"
#include "solver/solver.hpp"

namespace cairn::robustness {

Finding check(const Definitions& definitions, const Formula& subject, Quantifier quantifier, Property property,
              Budget& budget) {
  const bool every = quantifier == Quantifier::every;
  if (every) property = negated(std::move(property));
  Finding finding;
  finding.evidence =
      solver::find_witness(definitions, subject, property.language(), automata::Witness::smallest, budget);
  finding.holds = finding.evidence.has_value() != every;
  if (every && finding.holds) {
    finding.vacuous = !automata::find_unfolding(definitions, subject, {nullptr, property.names_satisfiability},
                                                automata::Witness::any, budget);
  }
  return finding;
}

Document refine(const Definitions& definitions, PredicateId subject, const Property& property, Budget& budget) {
  if (property.language().has_contradictory && Features::of(definitions, definitions.call_of(subject)).arithmetic) {
    throw GiveUp("the unfoldings that arithmetic makes contradictory cannot be described by definitions");
  }
  return {automata::refine(definitions, subject, property.language(), budget), {0}};
}

}  // namespace cairn::robustness
