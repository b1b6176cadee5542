#include "match/boolean/tree_matcher.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "match/boolean/evaluator.hpp"
#include "match/explanation.hpp"
#include "match/matcher.hpp"

namespace cairn::match {

namespace {

/// The record that describes the cells of a type, and where they keep its fields.
struct TypeReading {
  RecordId record;
  Vars positions;
};

std::vector<TypeReading> read_types(const tree::Problem& problem, const Heap& heap) {
  std::vector<bool> mentioned(problem.definitions.records.size());
  bool has_addresses = false;
  tree::TermSet seen;
  for (const tree::Term formula : problem.with_predicates(problem.formula)) {
    problem.terms.visit(formula, seen, [&](tree::Term part) {
      const tree::Node& node = problem.terms[part];
      has_addresses |= node.op == tree::Op::field_address;
      if (node.op == tree::Op::points_to) mentioned[node.place().record.index] = true;
      return true;
    });
  }
  std::vector<TypeReading> readings(heap.types.size());
  for (size_t type = 0; type < heap.types.size(); ++type) {
    for (const RecordId record : problem.definitions.records.ids()) {
      if (!mentioned[record.index]) continue;
      std::optional<Vars> layout = layout_of(problem.definitions.records[record], heap.types[type], has_addresses);
      if (layout && readings[type].record.valid())
        throw InputError(kTypeError,
                         "the heap does not name the types of its cells, and several structs fit one of them");
      if (layout) readings[type] = {record, std::move(*layout)};
    }
  }
  return readings;
}

tree::Model model_of(tree::Problem& problem, const Heap& heap, Budget& budget) {
  tree::Terms& terms = problem.terms;
  tree::Model model;
  tree::TermSet mentioned;
  for (const tree::Term formula : problem.with_predicates(problem.formula))
    terms.visit(formula, mentioned, [](tree::Term /*part*/) { return true; });
  for (const tree::Term variable : problem.variables) {
    if (!mentioned.contains(variable)) continue;
    if (terms[variable].type.is_collection()) throw GiveUp("a heap file has no value for a set or bag");
    const Variable declared{terms.name_of(variable),
                            terms[variable].type.is_declared() ? Sort::pointer : Sort::integer};
    model.values[variable] = tree::constant_for(terms, stack_value(heap, declared), terms[variable].type);
  }
  const std::vector<TypeReading> readings = read_types(problem, heap);
  for (uint32_t location = 0; location < heap.location_count(); ++location) {
    if (!heap.allocated(location)) continue;
    const auto& [record, positions] = readings[heap.type_of(location)];
    budget.tick(16 * (1 + positions.size()));
    tree::TermList arguments{tree::constant_for(terms, Value::location(location), problem.spaces[0].type)};
    const bool by_field = problem.by_field && !positions.empty();
    bool is_readable = record.valid();
    for (uint32_t field = 0; field < positions.size(); ++field) {
      const Value value = heap.fields(location)[positions[field]];
      const tree::Type type = problem.field_types[record][field];
      if (value == Value::absent() || (!type.is_declared() && value.kind != Value::Kind::integer)) {
        is_readable = is_readable && by_field && value == Value::absent();
        continue;
      }
      arguments.push_back(tree::constant_for(terms, value, type));
      if (by_field)
        model.cells.push_back(
            terms.at(tree::Op::points_to, {record, field}, std::array{arguments[0], arguments.back()}));
    }
    if (!is_readable) {
      model.cells.push_back(terms.at(tree::Op::points_to, {}, std::array{arguments[0]}));
    } else if (!by_field) {
      model.cells.push_back(terms.at(tree::Op::points_to, {record}, arguments));
    }
  }
  return model;
}

/// Blames the first operand that fails on its own, if there is one.
std::string explain(tree::Problem& problem, Evaluator& evaluator, const Heap& heap, Extent extent, Budget& budget) {
  tree::Terms& terms = problem.terms;
  const bool whole = extent == Extent::whole;
  const tree::TermList operands = terms.conjuncts(problem.formula);
  const auto is_negation = [&](tree::Term operand) {
    return terms.is(operand, tree::Op::negation) && terms[operand].spatial;
  };
  const auto quoted = [&](tree::Term operand) {
    return problem.texts.contains(operand) ? fmt::format("'{}'", problem.texts[operand]) : "an operand";
  };
  const bool picks_a_part =
      !whole && std::ranges::any_of(operands, [&](tree::Term one) { return terms[one].spatial && !is_negation(one); });
  for (const tree::Term operand : operands) {
    if ((picks_a_part && is_negation(operand)) || evaluator.holds(whole ? operand : tree::on_some_part(terms, operand)))
      continue;
    if (is_negation(operand)) return fmt::format("{} holds, but must not", quoted(terms.negation(operand)));
    std::string blame = problem.texts.contains(operand) || terms[operand].spatial ? quoted(operand) + " does not hold"
                                                                                  : "a comparison is false";
    tree::Flattening flattening(problem, budget);
    const std::optional<tree::Flattening::Entailment> flat = flattening.exactly(operand);
    if (!flat || flattening.is_loose(flat->left)) return blame;
    const Result result = Matcher(flattening.definitions(), flat->left, budget).match(heap, extent, budget);
    return result.holds ? blame
                        : fmt::format("{}: {}", blame,
                                      mismatch_text(flattening.definitions(), flat->left, heap, result.mismatch));
  }
  tree::TermList kept;
  std::ranges::remove_copy_if(operands, std::back_inserter(kept), is_negation);
  const auto holds_on_a_part = [&] { return evaluator.holds(tree::on_some_part(terms, terms.all(kept))); };
  if (holds_on_a_part()) {
    for (const tree::Term operand : operands) {
      kept.push_back(operand);
      if (is_negation(operand) && !holds_on_a_part())
        return fmt::format("{} holds on the cells that the formula is about, but must not",
                           quoted(terms.negation(operand)));
    }
  }
  return "the operands of 'and' hold, but not on the same cells";
}

}  // namespace

bool speaks_of_other_cells(const tree::Problem& problem) {
  const tree::Terms& terms = problem.terms;
  const auto is_loose = [&](tree::Term part) { return part == tree::kTrue || terms.is(part, tree::Op::negation); };
  return terms.contains(problem.formula, [&](tree::Term part) {
    const tree::Node& node = terms[part];
    return node.op == tree::Op::wand || (node.op == tree::Op::negation && node.arguments[0] == tree::kEmp) ||
           (node.op == tree::Op::separate && std::ranges::any_of(node.arguments, is_loose));
  });
}

TreeResult match_tree(const tree::Problem& problem, const Heap& heap, Extent extent, Budget& budget) {
  if (problem.spaces.size() != 1 || !problem.spaces[0].type.is_declared() || !problem.functions.empty())
    throw GiveUp(
        "a heap file can be matched only where the locations are of one declared sort, and no function is unknown");
  tree::Problem own = problem;
  const tree::Model model = model_of(own, heap, budget);
  Evaluator evaluator(own, model, budget);
  TreeResult result{
      evaluator.holds(extent == Extent::whole ? own.formula : tree::on_some_part(own.terms, own.formula))};
  if (result.holds) return result;
  result.reason = "the formula does not hold";
  budget.venture(UINT64_MAX, [&] { result.reason = explain(own, evaluator, heap, extent, budget); });
  return result;
}

}  // namespace cairn::match
