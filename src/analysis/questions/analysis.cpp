#include "analysis/questions/analysis.hpp"

#include "analysis/audit/audit.hpp"
#include "analysis/safety/invariants.hpp"
#include "analysis/safety/safety.hpp"
#include "analysis/termination/termination.hpp"
#include "analysis/threads/threads.hpp"

namespace cairn::analysis {

Result analyze(const program::Program& program, const Question& question, Budget& budget) {
  Subject subject(program, question.shapes);
  subject.tracer = question.tracer;
  subject.traces_states = question.traces_states;
  if (program.has_threads())
    return analyze_threads(subject, question.property, question.invariants, question.progress, budget);
  if (question.property == Property::termination) return prove_termination(subject, question.progress, budget);
  Links links;
  Safety safety = prove_safety(subject, question.property, links, question.invariants, question.progress, budget);
  if (question.invariants && safety.proof) safety.result.invariants = invariants_of(subject, *safety.proof, budget);
  if (question.audited_runs > 0 && safety.proof) {
    const Audit& found = safety.result.audit.emplace(audit(subject, *safety.proof, question.audited_runs, budget));
    if (!found.breach.empty()) return {.reason = found.breach};
  }
  return std::move(safety.result);
}

}  // namespace cairn::analysis
