#include "match/boolean/pure_truth.hpp"

#include <algorithm>
#include <set>

#include "smt/tree_solver.hpp"

namespace cairn::match {

tree::Term forced_value(tree::Terms& terms, tree::Term unknown, tree::Term condition) {
  const tree::Node& node = terms[condition];
  if (node.op != tree::Op::field_address) return terms.solve_for(unknown, condition);
  const bool is_address = node.arguments[0] == unknown;
  const tree::Node& other = terms[node.arguments[is_address ? 1 : 0]];
  if (other.op != tree::Op::constant || node.arguments[is_address ? 0 : 1] != unknown) return {};
  const int64_t distance = node.place().field * tree::kFieldStride;
  return terms.constant(other.type, is_address ? other.data + distance : other.data - distance);
}

tree::Term PureTruth::instance(tree::Term formula, tree::Term variable, tree::Term value) {
  budget_.tick(16);
  return valuation_(terms_.bind(formula, {{variable, value}}));
}

tree::Term PureTruth::for_some(tree::TermSpan variables, tree::Term formula) {
  for (const tree::Term variable : variables) formula = for_some_value(variable, formula);
  return formula;
}

tree::Term PureTruth::for_some_value(tree::Term variable, tree::Term formula) {
  budget_.tick(4);
  const tree::Node& node = terms_[formula];
  if (!node.open || !terms_.mentions(formula, variable)) return formula;
  tree::TermList options;
  if (node.op == tree::Op::disjunction) {
    for (const tree::Term part : node.arguments) options.push_back(for_some_value(variable, part));
    return terms_.any(options);
  }
  if (node.op == tree::Op::exists) return terms_.exists(node.variables(), for_some_value(variable, node.body()));
  for (const tree::Term conjunct : terms_.conjuncts(formula)) {
    if (const tree::Term value = forced_value(terms_, variable, conjunct); value.valid())
      return instance(formula, variable, value);
  }
  const tree::Type type = terms_[variable].type;
  const auto domain = type.is_declared() ? model_.domains.find(type.sort) : model_.domains.end();
  if (type != tree::kBool && domain == model_.domains.end()) return terms_.exists(std::array{variable}, formula);
  for (const tree::Term value : type == tree::kBool ? tree::TermList{tree::kTrue, tree::kFalse} : domain->second)
    options.push_back(instance(formula, variable, value));
  return terms_.any(options);
}

/// Those in the formula and in the model's functions, and one more.
tree::TermList PureTruth::constants_of(tree::Type type, tree::Term formula) {
  std::set<int64_t> numbers{0};
  tree::TermSet seen;
  bool has_functions = false;
  const auto note = [&](tree::Term part) {
    const tree::Node& node = terms_[part];
    has_functions |= node.op == tree::Op::apply;
    if (node.op != tree::Op::constant || node.type.element() != type) return true;
    if (!node.type.is_collection()) numbers.insert(node.data);
    for (const auto& entry : node.type.is_collection() ? terms_.bag_of(part) : tree::Bag()) numbers.insert(entry.first);
    return true;
  };
  terms_.visit(formula, seen, note);
  for (const auto& [key, value] : model_.values) {
    if (has_functions) terms_.visit(key, seen, note), terms_.visit(value, seen, note);
  }
  numbers.insert(checked_add(*numbers.rbegin(), 1));
  tree::TermList constants;
  for (const int64_t number : numbers) constants.push_back(terms_.constant(type, number));
  return constants;
}

bool PureTruth::of(tree::Term formula) {
  using tree::Op;
  budget_.tick(4);
  const tree::Node& node = terms_[formula];
  const auto truth = [&](tree::Term part) { return of(part); };
  if (node.op == Op::constant) return formula == tree::kTrue;
  if (node.op == Op::negation) return !of(node.arguments[0]);
  if (node.op == Op::conjunction) return std::ranges::all_of(node.arguments, truth);
  if (node.op == Op::disjunction) return std::ranges::any_of(node.arguments, truth);
  const auto has = [&](std::initializer_list<Op> operations) {
    return terms_.contains(formula,
                           [&](tree::Term part) { return std::ranges::count(operations, terms_[part].op) > 0; });
  };
  const bool has_collections =
      terms_.contains(formula, [&](tree::Term part) { return terms_[part].type.is_collection(); });
  const auto is_defined = [&](tree::Term part) {
    return terms_.is(part, Op::apply) && functions_[terms_[part].data].body.valid();
  };
  if (node.op != Op::exists || has({Op::field_address}) || terms_.contains(formula, is_defined) ||
      terms_.contains(
          formula, [&](tree::Term part) { return terms_.is(part, Op::variable) && terms_[part].type.is_collection(); }))
    throw GiveUp("a quantifier over sets, bags, addresses or recursive functions is not decided");
  const tree::Term variable = node.arguments[0];
  const tree::Type type = terms_[variable].type;
  const bool computes = has({Op::at_most, Op::sum, Op::product, Op::quotient, Op::remainder, Op::count}) ||
                        terms_.contains(formula, [&](tree::Term part) {
                          return terms_.is(part, Op::singleton) && terms_[terms_[part].arguments[1]].open;
                        });
  if (type.is_declared() || !computes) {
    const tree::Term rest = terms_.exists(node.variables().subspan(1), node.body());
    return std::ranges::any_of(constants_of(type, formula),
                               [&](tree::Term value) { return of(instance(rest, variable, value)); });
  }
  if (has_collections || has({Op::apply}))
    throw GiveUp("a quantifier over integers with functions, sets or bags is not decided");
  smt::TreeSolver solver(terms_, budget_, true);
  solver.add(formula);
  return solver.check();
}

}  // namespace cairn::match
