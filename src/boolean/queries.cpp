#include "boolean/queries.hpp"

#include "boolean/decision.hpp"
#include "tree/flattening.hpp"

namespace cairn::boolean {

using namespace tree;

namespace {

Heap heap_of(Problem& problem, const Model& model, Budget& budget) {
  Flattening flattening(problem, budget);
  Valuation value_of(problem, model.values, true, budget);
  const Space* integers = problem.space_of(kInt);
  HeapWriter writer(problem, flattening.definitions(), integers == nullptr ? Term() : value_of(integers->nil));
  for (const Term variable : problem.variables) {
    if (problem.terms[variable].type.is_collection()) continue;
    const Value value = writer.value_of(value_of(variable), flattening.sort_of(variable));
    writer.heap.stack.push_back({problem.terms.name_of(variable), value});
  }
  for (const Term cell : model.cells) writer.add_cell(cell);
  return std::move(writer.heap);
}

}  // namespace

Solution solve(const Definitions& definitions, const Query& query, bool want_proof, Budget& budget) {
  if (query.problem) {
    Problem problem = *query.problem;
    return solve(problem, query.kind, want_proof, budget);
  }
  Solution solution{.slice = slice_for(definitions, query)};
  solution.answer = solution.slice
                        ? solver::solve(solution.slice->definitions, solution.slice->query, want_proof, budget)
                        : solver::solve(definitions, query, want_proof, budget);
  return solution;
}

Solution solve(Problem& problem, Query::Kind kind, bool want_proof, Budget& budget) {
  Solution solution{.verdict = decide(problem, want_proof, budget)};
  const std::optional<Model>& model = solution.verdict->model;
  solution.answer.holds = model.has_value() == (kind == Query::Kind::satisfiability);
  if (!model) return solution;
  Heap heap = heap_of(problem, *model, budget);
  solution.answer.witness = {
      .size = {heap.cell_count(), 0}, .check = solver::Witness::Check::matched, .heap = std::move(heap)};
  return solution;
}

}  // namespace cairn::boolean
