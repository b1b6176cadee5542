#include "ltl/formula.hpp"

#include <algorithm>

namespace cairn::ltl {

bool fails_on_lasso(const Formula& formula, const std::vector<Valuation>& word, size_t cycle) {
  // Kleene's three values, in the order false, unclear, true.
  constexpr int kTrue = 2;
  std::vector<std::vector<int>> values;
  for (const Node& node : formula.nodes) {
    std::vector<int> value(word.size(), node.op == Op::until ? 0 : kTrue);
    const auto at = [&](size_t i) {
      const size_t next = i + 1 < word.size() ? i + 1 : cycle;
      switch (node.op) {
        case Op::truth: return kTrue;
        case Op::atom:
          return (word[i].unclear >> node.left & 1U) != 0 ? 1 : (word[i].holding >> node.left & 1U) != 0 ? kTrue : 0;
        case Op::negation: return kTrue - values[node.left][i];
        case Op::conjunction: return std::min(values[node.left][i], values[node.right][i]);
        case Op::disjunction: return std::max(values[node.left][i], values[node.right][i]);
        case Op::next: return values[node.left][next];
        case Op::until: return std::max(values[node.right][i], std::min(values[node.left][i], value[next]));
        default: return std::min(values[node.right][i], std::max(values[node.left][i], value[next]));
      }
    };
    // The first pass settles the start of the cycle, and the second what depends on it.
    for (int pass = 0; pass < 2; ++pass) {
      for (size_t i = word.size(); i-- > 0;) value[i] = at(i);
    }
    values.push_back(std::move(value));
  }
  return values.back()[0] == 0;
}

std::vector<Mutant> mutants_of(const Formula& formula) {
  constexpr unsigned kPositive = 1;
  constexpr unsigned kNegative = 2;
  std::vector<unsigned> polarity(formula.nodes.size());
  polarity.back() = kPositive;
  std::vector<Mutant> mutants;
  for (uint32_t number = count(formula.nodes); number-- > 0;) {
    const Node& node = formula.nodes[number];
    const unsigned own = polarity[number];
    if (node.op == Op::negation) polarity[node.left] |= (own & kPositive) << 1U | own >> 1U;
    if (node.op > Op::negation) polarity[node.left] |= own;
    if (node.op > Op::negation && node.op != Op::next) polarity[node.right] |= own;
    if (node.op != Op::atom || own == (kPositive | kNegative)) continue;
    // Node 0 is `true`.
    Mutant& mutant = mutants.emplace_back(Mutant{node.left, formula});
    mutant.formula.nodes[number] = {own == kPositive ? Op::negation : Op::truth};
  }
  return mutants;
}

}  // namespace cairn::ltl
