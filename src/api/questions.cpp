// The questions that loaded definitions answer.
#include "api/loaded.hpp"
#include "formats/heap_file.hpp"
#include "logic/notation.hpp"
#include "match/boolean/tree_matcher.hpp"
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

/// It need not be a symbolic heap.
Query read_any_subject(const detail::Loaded& loaded, DefinitionFile& file, Subject text, Budget& budget) {
  if (!text) return {.left = read_subject(loaded, file, text, budget)};
  Query query = file.read_subject(Source("formula", std::string(*text)), budget);
  file.document().require_defined(query.left);
  return query;
}

bool solve(const cairn::Definitions& all, const Query& query, Findings& findings, Budget& budget) {
  boolean::Solution solution = boolean::solve(all, query, false, budget);
  const cairn::Definitions& definitions = solution.slice ? solution.slice->definitions : all;
  const solver::Answer& answer = solution.answer;
  if (answer.witness && answer.witness->is_readable())
    findings.unfolding = to_text(definitions, answer.witness->unfolding->formula);
  if (answer.missing) findings.missing = to_text(definitions, *answer.missing);
  for (const solver::Frame& frame : answer.frames) findings.frames.push_back(to_text(definitions, frame.frame));
  findings.keep_evidence(solution);
  return answer.holds;
}

Answer ask_of_sides(const detail::Loaded& loaded, Query::Kind kind, std::string_view left, std::string_view right,
                    const Limits& limits) {
  return ask(loaded, limits, "right", [&](DefinitionFile& file, Findings& findings, Budget& budget) {
    const Query query =
        file.read_entailment(Source("left", std::string(left)), Source("right", std::string(right)), budget, kind);
    file.document().require_defined(query.left);
    file.document().require_defined(query.right);
    return solve(file.document().definitions, query, findings, budget);
  });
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
    const Query query = read_any_subject(*loaded_, file, formula, budget);
    return solve(file.document().definitions, query, findings, budget);
  });
}

Answer Definitions::entails(std::string_view left, std::string_view right, const Limits& limits) const {
  return ask_of_sides(*loaded_, Query::Kind::entailment, left, right, limits);
}

Answer Definitions::frame(std::string_view left, std::string_view right, const Limits& limits) const {
  return ask_of_sides(*loaded_, Query::Kind::frame, left, right, limits);
}

Answer Definitions::abduce(std::string_view left, std::string_view right, const Limits& limits) const {
  return ask_of_sides(*loaded_, Query::Kind::abduction, left, right, limits);
}

Answer Definitions::match(std::string_view heap, Subject formula, Extent extent, const Limits& limits) const {
  if (extent != Extent::whole && extent != Extent::partial) return detail::refusal("there is no such extent");
  return ask(*loaded_, limits, "heap", [&](DefinitionFile& file, Findings& findings, Budget& budget) {
    const Query query = read_any_subject(*loaded_, file, formula, budget);
    const Formula& subject = query.left;
    const std::vector<Heap> heaps = read_heaps(Source("heap", std::string(heap)), budget);
    if (heaps.size() > 1)
      throw InputError(kUsageError, "expected one heap, but found " + counted(heaps.size(), "heap"));
    const match::Extent wanted = extent == Extent::whole ? match::Extent::whole : match::Extent::partial;
    if (query.problem) {
      const match::TreeResult result = match::match_tree(*query.problem, heaps[0], wanted, budget);
      findings.reason = result.reason;
      return result.holds;
    }
    const cairn::Definitions& definitions = file.document().definitions;
    const match::Result result = match::Matcher(definitions, subject, budget).match(heaps[0], wanted, budget);
    if (!result.holds) findings.reason = match::mismatch_text(definitions, subject, heaps[0], result.mismatch);
    return result.holds;
  });
}

}  // namespace cairn::api
