// The constructors of formulas.
#include <algorithm>

#include "smt/terms.hpp"

namespace cairn::smt {

Term Terms::negation(Term a) {
  if (a == kTrue || a == kFalse) return a == kTrue ? kFalse : kTrue;
  const Node& node = (*this)[a];
  if (node.op == Op::negation) return node.arguments[0];
  if (node.op == Op::less) return at_most(node.arguments[1], node.arguments[0]);
  if (node.op == Op::at_most) return less(node.arguments[1], node.arguments[0]);
  return make(Op::negation, kBool, 0, std::array{a});
}

Term Terms::junction(Op op, TermSpan parts) {
  // Looking for repeats among more parts than this would take quadratic time.
  constexpr size_t kMostCompared = 16;
  const Term neutral = op == Op::conjunction ? kTrue : kFalse;
  absl::InlinedVector<Term, 4> kept;
  for (const Term part : parts) {
    if (part == neutral || (kept.size() <= kMostCompared && std::ranges::count(kept, part) > 0)) continue;
    if (part == kTrue || part == kFalse) return part;
    kept.push_back(part);
  }
  if (kept.size() > 1) return make(op, kBool, 0, kept);
  return kept.empty() ? neutral : kept[0];
}

Term Terms::implies(Term a, Term b) {
  if (a == kTrue || b == kTrue) return b;
  if (a == kFalse || b == kFalse) return negation(a);
  return make(Op::implication, kBool, 0, std::array{a, b});
}

Term Terms::choice(Term condition, Term then, Term otherwise) {
  if (condition == kTrue || then == otherwise) return then;
  if (condition == kFalse) return otherwise;
  if (then == kTrue) return either(condition, otherwise);
  if (then == kFalse) return both(negation(condition), otherwise);
  if (otherwise == kTrue) return implies(condition, then);
  if (otherwise == kFalse) return both(condition, then);
  return make(Op::choice, sort_of(then), 0, std::array{condition, then, otherwise});
}

Term Terms::equal(Term a, Term b) {
  if (a == b) return kTrue;
  if (b < a) std::swap(a, b);
  if (a == kTrue) return b;
  if (a == kFalse) return negation(b);
  if (value_of(a) && value_of(b)) return kFalse;
  return make(Op::equal, kBool, 0, std::array{a, b});
}

Term Terms::quantify(Op op, TermSpan variables, TermSpan patterns, Term body, uint32_t weight) {
  // Every sort has a value, so variables that do not occur make no difference.
  if (!mentions(body, variables)) return body;
  TermList arguments{body};
  arguments.insert(arguments.end(), variables.begin(), variables.end());
  for (const Term one : patterns) {
    if (std::ranges::count(arguments, one) == 0) arguments.push_back(one);
  }
  return make(op, kBool, weight, arguments);
}

}  // namespace cairn::smt
