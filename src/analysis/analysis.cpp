#include "analysis/analysis.hpp"

#include "analysis/invariants.hpp"
#include "analysis/safety.hpp"
#include "analysis/termination.hpp"

namespace cairn::analysis {

Result analyze(const program::Program& program, const Question& question, Budget& budget) {
  const Subject subject(program, question.shapes);
  if (question.property == Property::termination) return prove_termination(subject, question.progress, budget);
  Links links;
  Safety safety = prove_safety(subject, question.property, links, question.invariants, question.progress, budget);
  if (question.invariants && safety.proof) safety.result.invariants = invariants_of(subject, *safety.proof, budget);
  return std::move(safety.result);
}

}  // namespace cairn::analysis
