// Numbers::keep(). A change of basis leaves the terms with as few symbols as they need (Hermite's normal form), and
// Fourier and Motzkin's elimination then takes out the others.
#include <algorithm>

#include "analysis/numeric/numbers.hpp"

namespace cairn::analysis {

namespace {

/// A symbol whose elimination would make more constraints than this just takes its own with it.
constexpr size_t kMostCombinations = 48;
constexpr size_t kMostOperationsKept = 6;
/// The explorer reckons with so many terms. Each further one takes about as long as 8 steps of a run.
constexpr size_t kUsualTerms = 64;
constexpr size_t kEffortForTerm = 64;

}  // namespace

class Projection {
 public:
  Projection(Numbers& numbers, std::span<Term* const> terms) : old_(numbers), terms_(terms.begin(), terms.end()) {}

  void run() {
    tighten();
    settle_products();
    keep_operations();
    if (old_.is_contradictory()) return give_up();
    for (const Term* term : terms_) choose_symbol(*term);
    eliminate_others();
    if (old_.is_contradictory()) return give_up();
    drop_redundant();
    renumber();
  }

 private:
  /// With the terms that hold its operands.
  struct Kept {
    Numbers::Operation operation;
    const Term* first;
    const Term* second;
  };

  bool is_chosen(SymbolId symbol) const { return symbol.index < chosen_.size() && chosen_[symbol.index]; }

  void give_up() {
    old_ = {};
    old_.contradictory_ = true;
    for (Term* term : terms_) *term = {};
  }

  /// A product is linear once a factor has become constant.
  void settle_products() {
    for (const Numbers::Operation& operation : old_.operations_) {
      if (!operation.is_product()) continue;
      const Linear a = old_.linear(operation.a);
      const Linear b = old_.linear(operation.b);
      if (!a.is_constant() && !b.is_constant()) continue;
      if (const std::optional<Linear> exact = a.is_constant() ? old_.known_product(a, b) : old_.known_product(b, a))
        old_.assume_zero(old_.linear(operation.result) - *exact);
    }
  }

  const Term* holder_of(const Term& operand) const {
    const Linear value = old_.linear(operand);
    const auto holder = std::ranges::find_if(
        terms_, [&](const Term* term) { return !term->is_constant() && old_.linear(*term) == value; });
    return holder != terms_.end() && !value.is_constant() ? *holder : nullptr;
  }

  bool is_used(const Term& result) const {
    return std::ranges::any_of(old_.linear(result).monomials, [&](const Linear::Monomial& monomial) {
      return std::ranges::any_of(
          terms_, [&](const Term* term) { return old_.linear(*term).coefficient(monomial.symbol) != 0; });
    });
  }

  /// Those with a constant on a term that stays, such as the test of a flag, and the products of two that a third
  /// depends on, such as the size of a matrix.
  void keep_operations() {
    for (const Numbers::Operation& operation : old_.operations_) {
      const bool is_test =
          operation.b.is_constant() && (operation.op == program::Op::bit_and || is_division(operation.op));
      if (operations_.size() == kMostOperationsKept ||
          !(is_test || (operation.is_product() && is_used(operation.result))))
        continue;
      const Kept kept{operation, holder_of(operation.a), is_test ? nullptr : holder_of(operation.b)};
      if (kept.first != nullptr && (is_test || kept.second != nullptr)) operations_.push_back(kept);
    }
    for (Kept& kept : operations_) terms_.push_back(&kept.operation.result);
  }

  /// Finds the equalities among the constraints, and the best bounds.
  void tighten() {
    for (size_t number = 0; number < old_.constraints_.size() && !old_.is_contradictory(); ++number) {
      const Linear constraint = old_.constraints_[number];
      if (old_.maximum(constraint, 0) != 0) continue;
      old_.assume_zero(constraint);
      number = SIZE_MAX;
    }
    std::vector<std::pair<SymbolId, Interval>> found;
    for (uint32_t symbol = 0; symbol < count(old_.symbols_) && !old_.constraints_.empty() && !old_.is_contradictory();
         ++symbol) {
      if (old_.simplex().has({symbol})) found.emplace_back(SymbolId{symbol}, old_.bounds(Linear::of({symbol})));
    }
    for (const auto& [symbol, bounds] : found) {
      old_.add(Linear::of(symbol) - bounds.low);
      old_.add(bounds.high - Linear::of(symbol));
    }
  }

  void choose_symbol(const Term& term) {
    while (!term.is_constant() && !old_.is_contradictory()) {
      const Linear row = old_.linear(term);
      const Linear::Monomial* pivot = nullptr;
      for (const Linear::Monomial& monomial : row.monomials) {
        if (!is_chosen(monomial.symbol) &&
            (pivot == nullptr || std::abs(monomial.coefficient) <= std::abs(pivot->coefficient)))
          pivot = &monomial;
      }
      if (pivot == nullptr) return;
      Linear quotients;
      for (const Linear::Monomial& other : row.monomials) {
        if (&other != pivot) quotients.add(Linear::of(other.symbol), other.coefficient / pivot->coefficient);
      }
      if (!quotients.is_constant()) {
        old_.rebase(pivot->symbol, quotients);
        continue;
      }
      chosen_.resize(old_.symbols_.size());
      chosen_[pivot->symbol.index] = true;
      return;
    }
  }

  void eliminate_others() {
    while (!old_.contradictory_) {
      SymbolId best;
      size_t least = SIZE_MAX;
      for (const Linear& constraint : old_.constraints_) {
        for (const auto& [symbol, coefficient] : constraint.monomials) {
          if (is_chosen(symbol)) continue;
          std::array<size_t, 3> signs{1, 0, 1};
          for (const Linear& other : old_.constraints_)
            ++signs[1 + std::clamp<int64_t>(other.coefficient(symbol), -1, 1)];
          if (signs[0] * signs[2] < least) best = symbol;
          least = std::min(least, signs[0] * signs[2]);
        }
      }
      if (!best.valid()) return;
      eliminate(best, least <= kMostCombinations);
    }
  }

  void eliminate(SymbolId symbol, bool combines) {
    const Interval bounds = old_.symbols_[symbol.index].bounds;
    std::vector<Linear> lower{Linear::of(symbol) - bounds.low};
    std::vector<Linear> upper{bounds.high - Linear::of(symbol)};
    std::erase_if(old_.constraints_, [&](const Linear& constraint) {
      const int64_t coefficient = constraint.coefficient(symbol);
      if (coefficient != 0) (coefficient > 0 ? lower : upper).push_back(constraint);
      return coefficient != 0;
    });
    old_.simplex_.reset();
    if (!combines) return;
    for (const Linear& below : lower) {
      for (const Linear& above : upper)
        old_.add(below * -above.coefficient(symbol) + above * below.coefficient(symbol));
    }
    old_.effort_ += 8 * lower.size() * upper.size();
    if (old_.constraints_.size() > kMostCombinations / 2) drop_redundant();
  }

  /// Those with the most symbols go first.
  void drop_redundant() {
    std::vector<Linear>& constraints = old_.constraints_;
    std::erase_if(constraints, [&](const Linear& constraint) { return old_.rough_bounds(constraint).low >= 0; });
    std::ranges::stable_sort(constraints, {}, [](const Linear& constraint) {
      return std::pair(constraint.monomials.size(), constraint.largest_coefficient());
    });
    old_.simplex_.reset();
    if (constraints.size() < 2) return;
    std::vector<bool> loose;
    loose.reserve(constraints.size());
    for (const Linear& constraint : constraints) loose.push_back(old_.holds(constraint - 1));
    for (size_t number = constraints.size(); number-- > 0;) {
      Linear constraint = std::move(constraints[number]);
      constraints.erase(constraints.begin() + static_cast<ptrdiff_t>(number));
      old_.simplex_.reset();
      if (loose[number] || old_.holds(constraint)) continue;
      constraints.insert(constraints.begin() + static_cast<ptrdiff_t>(number), std::move(constraint));
      old_.simplex_.reset();
    }
  }

  void renumber() {
    Numbers kept;
    kept.effort_ = old_.effort_ + kEffortForTerm * (std::max(terms_.size(), kUsualTerms) - kUsualTerms);
    std::vector<SymbolId> names(old_.symbols_.size());
    const auto renamed = [&](const Linear& expression) {
      Linear result = expression.constant;
      for (const auto& [symbol, coefficient] : expression.monomials) {
        SymbolId& name = names[symbol.index];
        if (!name.valid()) name = kept.add_symbol(old_.symbols_[symbol.index].bounds, old_.provenance(symbol));
        result.add(Linear::of(name), coefficient);
      }
      return result;
    };
    for (Term* term : terms_) {
      if (!term->is_constant()) *term = kept.term(renamed(old_.linear(*term)));
    }
    const auto is_known = [&](const Linear& expression) {
      return std::ranges::all_of(
          expression.monomials, [&](const Linear::Monomial& monomial) { return names[monomial.symbol.index].valid(); });
    };
    for (const Linear& constraint : old_.constraints_) {
      if (is_known(constraint)) kept.constraints_.push_back(renamed(constraint));
    }
    for (const Linear& other : old_.nonzero_) {
      if (!is_known(other)) continue;
      const Linear moved = renamed(other);
      kept.nonzero_.push_back(moved.monomials[0].coefficient > 0 ? moved : -moved);
    }
    for (auto& [operation, first, second] : operations_) {
      operation.a = *first;
      if (second != nullptr) operation.b = *second;
      kept.operations_.push_back(operation);
    }
    old_ = std::move(kept);
  }

  Numbers& old_;
  std::vector<Term*> terms_;
  std::vector<Kept> operations_;
  std::vector<bool> chosen_;
};

void Numbers::keep(std::span<Term* const> terms) {
  if (!symbols_.empty()) Projection(*this, terms).run();
}

}  // namespace cairn::analysis
