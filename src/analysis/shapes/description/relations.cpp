#include "analysis/shapes/description/relations.hpp"

#include <algorithm>
#include <map>

namespace cairn::analysis {

void add_relations(Formula& formula, Numbers numbers, std::vector<NamedInteger> integers) {
  constexpr Wide kLargestConstantShown = Wide{1} << 30U;
  std::vector<Term*> terms;
  terms.reserve(integers.size());
  for (NamedInteger& integer : integers) terms.push_back(&integer.term);
  numbers.keep(terms);
  std::map<SymbolId, LinearTerm> images;
  // Nothing if it has a symbol without an image, or speaks only of the limits of a type.
  const auto translated = [&](const Linear& expression) -> std::optional<LinearTerm> {
    if (magnitude(expression.constant) > kLargestConstantShown) return std::nullopt;
    LinearTerm result = LinearTerm::number(static_cast<int64_t>(expression.constant));
    for (const auto& [symbol, coefficient] : expression.monomials) {
      if (!images.contains(symbol)) return std::nullopt;
      result.add(images.at(symbol), coefficient);
    }
    return result;
  };
  for (const auto& [variable, term] : integers) {
    const Linear value = numbers.linear(term);
    const auto* added = std::ranges::find_if(
        value.monomials, [&](const Linear::Monomial& monomial) { return !images.contains(monomial.symbol); });
    if (added != value.monomials.end()) {
      const std::optional<LinearTerm> rest = translated(value - Linear::of(added->symbol, added->coefficient));
      if (rest && std::abs(added->coefficient) == 1) {
        images[added->symbol] = LinearTerm::of(variable).add(*rest, -1).scaled(added->coefficient);
        continue;
      }
      if (rest) images[added->symbol] = LinearTerm::of(formula.add_variable({"k", Sort::integer}));
    }
    if (const std::optional<LinearTerm> known = value.is_constant() ? std::nullopt : translated(value))
      formula.arithmetic.push_back(Constraint::equal(LinearTerm::of(variable), *known));
  }
  for (const Linear& fact : numbers.inequalities()) {
    if (const std::optional<LinearTerm> known = translated(fact))
      formula.arithmetic.push_back(Constraint::at_most(LinearTerm::number(0), *known));
  }
}

}  // namespace cairn::analysis
