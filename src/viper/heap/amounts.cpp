#include "viper/heap/amounts.hpp"

#include <algorithm>

namespace cairn::viper {

using smt::Op;

Term Amounts::when(Term condition, Term amount) {
  const smt::LinearForm form = terms_.linear_form(amount);
  if (form.parts.empty()) return terms_.scaled(form.constant, terms_.choice(condition, theory_.one, theory_.zero));
  if (form.parts.size() > 1 || form.constant.numerator != 0) return terms_.choice(condition, amount, theory_.zero);
  const auto& [part, factor] = form.parts[0];
  const smt::Terms::Node& node = terms_[part];
  if (node.op == Op::choice && node.arguments[2] == theory_.zero) {
    return terms_.scaled(factor,
                         terms_.choice(terms_.both(condition, node.arguments[0]), node.arguments[1], theory_.zero));
  }
  return terms_.scaled(factor, terms_.choice(condition, part, theory_.zero));
}

Term Amounts::either(Term condition, Term then, Term otherwise) {
  // A constant that is held under a condition, as the two.
  const auto split = [&](Term amount) -> std::pair<Term, Term> {
    const smt::LinearForm form = terms_.linear_form(amount);
    if (form.parts.size() != 1 || form.constant.numerator != 0) return {amount, kTrue};
    const smt::Terms::Node& node = terms_[form.parts[0].first];
    if (node.op != Op::choice || node.arguments[1] != theory_.one || node.arguments[2] != theory_.zero)
      return {amount, kTrue};
    return {terms_.number(form.parts[0].second, smt::kReal), node.arguments[0]};
  };
  const auto [first, first_held] = split(then);
  const auto [second, second_held] = split(otherwise);
  if (then == otherwise || first != second) return terms_.choice(condition, then, otherwise);
  return when(terms_.choice(condition, first_held, second_held), first);
}

bool Amounts::never_negative(Term amount, unsigned depth) {
  const smt::LinearForm form = terms_.linear_form(amount);
  return form.constant.numerator >= 0 && std::ranges::all_of(form.parts, [&](const auto& part) {
           const smt::Terms::Node& node = terms_[part.first];
           if (part.second.numerator < 0) return false;
           if (node.op == Op::apply) return terms_[Symbol{node.data}].positive;
           return node.op == Op::choice && depth > 0 && never_negative(node.arguments[1], depth - 1) &&
                  never_negative(node.arguments[2], depth - 1);
         });
}

Term Amounts::positive(Term amount, unsigned depth) {
  const smt::LinearForm form = terms_.linear_form(amount);
  if (!never_negative(amount, depth)) {
    const Term base = form.is_positive_multiple() ? form.parts[0].first : amount;
    const smt::Terms::Node& node = terms_[base];
    if (node.op != Op::choice || depth == 0) return terms_.less(theory_.zero, base);
    return terms_.choice(node.arguments[0], positive(node.arguments[1], depth - 1),
                         positive(node.arguments[2], depth - 1));
  }
  if (form.constant.numerator > 0) return kTrue;
  TermList cases;
  for (const auto& [part, factor] : form.parts) {
    const smt::Terms::Node& node = terms_[part];
    if (node.op == Op::apply) return kTrue;
    cases.push_back(terms_.choice(node.arguments[0], positive(node.arguments[1], depth - 1),
                                  positive(node.arguments[2], depth - 1)));
  }
  return terms_.any(cases);
}

Term Amounts::at_least(Term have, Term need) {
  if (never_negative(terms_.minus(have, need), kDepth)) return kTrue;
  if (need == theory_.zero && reasoner_.evident(positive(have))) return kTrue;
  const std::optional<smt::Rational> wanted = terms_.value_of(need);
  const smt::LinearForm form = terms_.linear_form(have);
  const auto suffices_alone = [&](const auto& part) {
    const smt::Terms::Node& node = terms_[part.first];
    return node.op == Op::choice && node.arguments[1] == theory_.one && node.arguments[2] == theory_.zero &&
           !(part.second < *wanted);
  };
  if (wanted && wanted->numerator > 0 && form.constant.numerator == 0 &&
      std::ranges::all_of(form.parts, suffices_alone)) {
    return positive(have);
  }
  return terms_.at_most(need, have);
}

Term Amounts::refined(Term term) {
  const smt::Terms::Node& node = terms_[term];
  if (node.op == Op::choice) {
    if (reasoner_.evident(node.arguments[0])) return refined(node.arguments[1]);
    return reasoner_.evident(terms_.negation(node.arguments[0])) ? refined(node.arguments[2]) : term;
  }
  if (node.sort != smt::kReal || (node.op != Op::sum && node.op != Op::product)) return term;
  TermList parts;
  for (const Term part : node.arguments) parts.push_back(refined(part));
  return std::ranges::equal(parts, node.arguments) ? term : terms_.rebuild(term, parts);
}

}  // namespace cairn::viper
