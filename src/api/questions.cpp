// The questions that loaded definitions answer.
#include "api/loaded.hpp"
#include "formats/heap_file.hpp"
#include "logic/notation.hpp"
#include "logic/slice.hpp"
#include "match/explanation.hpp"
#include "match/matcher.hpp"
#include "robustness/question.hpp"
#include "solver/solver.hpp"

namespace cairn::api {

namespace {

using detail::Findings;

Answer ask(const detail::Loaded& loaded, const Limits& limits, const std::string& input,
           absl::FunctionRef<bool(DefinitionFile&, Findings&, Budget&)> holds) {
  if (!loaded.copies) return loaded.status;
  return detail::answer_within(limits, input, [&](Findings& findings, Budget& budget) {
    loaded.copies->lend(
        [&](DefinitionFile& file) { findings.verdict = holds(file, findings, budget) ? Verdict::yes : Verdict::no; });
  });
}

Formula read_subject(const detail::Loaded& loaded, DefinitionFile& file, Subject text, Budget& budget) {
  Formula formula = text ? file.read_formula(Source("formula", std::string(*text)), budget)
                         : file.document().definitions.call_of(file.predicate(std::nullopt, loaded.name));
  file.document().require_defined(formula);
  return formula;
}

void keep_evidence(const cairn::Definitions& definitions, std::optional<solver::Witness>& witness, Findings& findings) {
  if (!witness) return;
  if (witness->is_readable()) findings.unfolding = to_text(definitions, witness->unfolding->formula);
  if (witness->has_whole_heap()) findings.heap = std::move(witness->heap);
}

bool solve(const cairn::Definitions& definitions, const Query& query, Findings& findings, Budget& budget) {
  if (const std::optional<Slice> slice = slice_for(definitions, query))
    return solve(slice->definitions, slice->query, findings, budget);
  solver::Answer answer = solver::solve(definitions, query, false, budget);
  findings.proof_checked = answer.proof.has_value();
  keep_evidence(definitions, answer.witness, findings);
  return answer.holds;
}

}  // namespace

Answer Definitions::check(Quantifier quantifier, std::string_view property, Subject formula,
                          const Limits& limits) const {
  if (quantifier != Quantifier::some && quantifier != Quantifier::every)
    return detail::refusal("there is no such quantifier");
  return ask(*loaded_, limits, "property", [&](DefinitionFile& file, Findings& findings, Budget& budget) {
    const Formula subject = read_subject(*loaded_, file, formula, budget);
    robustness::Finding finding =
        robustness::check(file.document().definitions, subject,
                          quantifier == Quantifier::some ? robustness::Quantifier::some : robustness::Quantifier::every,
                          robustness::parse_property(std::string(property), subject), budget);
    if (finding.vacuous) findings.reason = "it holds only because there is no satisfiable unfolding";
    keep_evidence(file.document().definitions, finding.evidence, findings);
    return finding.holds;
  });
}

Answer Definitions::satisfiable(Subject formula, const Limits& limits) const {
  return ask(*loaded_, limits, "formula", [&](DefinitionFile& file, Findings& findings, Budget& budget) {
    return solve(file.document().definitions, {.left = read_subject(*loaded_, file, formula, budget)}, findings,
                 budget);
  });
}

Answer Definitions::entails(std::string_view left, std::string_view right, const Limits& limits) const {
  return ask(*loaded_, limits, "right", [&](DefinitionFile& file, Findings& findings, Budget& budget) {
    const Query query =
        file.read_entailment(Source("left", std::string(left)), Source("right", std::string(right)), budget);
    file.document().require_defined(query.left);
    file.document().require_defined(query.right);
    return solve(file.document().definitions, query, findings, budget);
  });
}

Answer Definitions::match(std::string_view heap, Subject formula, Extent extent, const Limits& limits) const {
  if (extent != Extent::whole && extent != Extent::partial) return detail::refusal("there is no such extent");
  return ask(*loaded_, limits, "heap", [&](DefinitionFile& file, Findings& findings, Budget& budget) {
    const Formula subject = read_subject(*loaded_, file, formula, budget);
    const std::vector<Heap> heaps = read_heaps(Source("heap", std::string(heap)), budget);
    if (heaps.size() > 1)
      throw InputError(kUsageError, "expected one heap, but found " + counted(heaps.size(), "heap"));
    const cairn::Definitions& definitions = file.document().definitions;
    const match::Result result =
        match::Matcher(definitions, subject, budget)
            .match(heaps[0], extent == Extent::whole ? match::Extent::whole : match::Extent::partial, budget);
    if (!result.holds) findings.reason = match::mismatch_text(definitions, subject, heaps[0], result.mismatch);
    return result.holds;
  });
}

}  // namespace cairn::api
