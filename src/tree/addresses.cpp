#include "tree/addresses.hpp"

#include <algorithm>

namespace cairn::tree {

Addresses::Addresses(const Problem& problem) : problem_(problem) {
  const Space* space = problem.space_of(kInt);
  if (space == nullptr) return;
  link(space->nil, kAddress);
  for (const Term formula : problem.with_predicates(problem.formula)) learn_from(formula);
}

Addresses::Key Addresses::find(Key key) {
  Key root = key;
  for (auto parent = parents_.find(root); parent != parents_.end(); parent = parents_.find(root)) root = parent->second;
  while (key != root) key = std::exchange(parents_[key], root);
  return root;
}

/// One number may serve as an address here and as data there, so constants link nothing.
void Addresses::link(Term term, Key other) {
  const Node& node = problem_.terms[term];
  if (node.type != kInt || node.op == Op::constant || node.op == Op::anything) return;
  const Key a = find(term.index);
  const Key b = find(other);
  if (a != b) parents_[std::min(a, b)] = std::max(a, b);
}

void Addresses::learn_from(Term formula) {
  if (problem_.space_of(kInt) == nullptr) return;
  const Terms& terms = problem_.terms;
  terms.visit(formula, seen_, [&](Term term) {
    const Node& node = terms[term];
    const auto& arguments = node.arguments;
    if (node.op == Op::equal && !terms.is_constant(arguments[1])) link(arguments[0], arguments[1].index);
    for (uint32_t i = 0; i < arguments.size(); ++i) {
      if (node.op == Op::choice) link(arguments[i], term.index);
      if (node.op == Op::call) link(arguments[i], problem_.predicates[node.data].parameters[i].index);
      if (node.op == Op::points_to) link(arguments[i], i == 0 ? kAddress : key_of(node.place().record, i - 1));
    }
    return true;
  });
}

Sort Addresses::sort_of(Term term) {
  const Type type = problem_.terms[term].type;
  return type.is_declared() || (type == kInt && find(term.index) == kAddress) ? Sort::pointer : Sort::integer;
}

Sort Addresses::sort_of(RecordId record, uint32_t field) {
  return problem_.field_types[record][field].is_declared() || find(key_of(record, field)) == kAddress ? Sort::pointer
                                                                                                      : Sort::integer;
}

}  // namespace cairn::tree
