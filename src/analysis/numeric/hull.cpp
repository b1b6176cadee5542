// Numbers::includes() and absorb(): inclusion, join and widening.
//
// The equalities and congruences of the join are exact: they describe the lattice that both sides span (Karr, 1976;
// Granger, 1991). Its inequalities come from templates, each with the weaker of its bounds on the two sides: the terms
// themselves, their differences, and whatever either side has as an inequality or has had as an equality.
#include <algorithm>
#include <numeric>

#include "analysis/numeric/numbers.hpp"
#include "support/budget.hpp"

namespace cairn::analysis {

namespace {

/// A larger factor between two integers is taken for chance.
constexpr int64_t kLargestFactor = 1024;
/// So is a larger difference, in units.
constexpr int64_t kLargestDifference = 72;
constexpr size_t kMostCompared = 24;
/// From this age on, widening only takes facts away; and it gives up at the next.
constexpr unsigned kOld = 24;
constexpr unsigned kTooOld = 80;
/// Keeps the symbols of the join apart from those of its sides, while both are in one expression.
constexpr uint32_t kJoinSymbols = 1U << 24U;

using Images = std::vector<std::optional<Linear>>;

Linear image_of(const Linear& expression, const Images& images) {
  Linear result = expression.constant;
  for (const auto& [symbol, coefficient] : expression.monomials) {
    if (images[symbol.index]) result.add(*images[symbol.index], coefficient);
  }
  return result;
}

/// Lets `row`, which has at most one symbol without an image, be `value` in `target`. Tells whether that is possible.
bool match(const Linear& row, const Linear& value, const Numbers& target, Images& images) {
  Linear rest = value - image_of(row, images);
  for (const auto& [symbol, coefficient] : row.monomials) {
    if (images[symbol.index]) continue;
    if (rest.content() % coefficient != 0 || rest.constant % coefficient != 0) return false;
    rest.divide(coefficient);
    images[symbol.index] = std::move(rest);
    return true;
  }
  return target.is_zero(rest);
}

}  // namespace

class Hull {
 public:
  Hull(const Numbers& known, const Numbers& fresh, const std::vector<Pairing>& pairings) : sides_{&known, &fresh} {
    for (const Pairing& pairing : pairings) {
      if (pairing.known->is_constant() && *pairing.known == pairing.fresh) {
        constants_.push_back(pairing.fresh.constant);
      } else {
        add_row(pairing.known, *pairing.known, pairing.fresh, pairing.limits, pairing.unit);
      }
    }
    for (const Numbers::Operation& operation : known.operations_) {
      if (operation.is_product()) {
        loses_operation_ = !add_product(operation, 0, pairings) || loses_operation_;
        continue;
      }
      const auto holder =
          std::ranges::find(pairings, operation.a, [](const Pairing& pairing) { return *pairing.known; });
      const std::optional<Term> other =
          holder == pairings.end() ? std::nullopt : result_in(fresh, operation, holder->fresh);
      if (other) operations_.push_back({operation, holder->known, nullptr, rows_.size()});
      if (other) add_row(nullptr, operation.result, *other, Range::all(operation.bits == 0 ? 64 : operation.bits), 0);
      loses_operation_ = loses_operation_ || !other;
    }
  }

  bool is_included() const {
    const Numbers& known = *sides_[0];
    const Numbers& fresh = *sides_[1];
    if (loses_operation_) return false;
    Images images(known.symbols_.size());
    for (const Row& row : rows_) {
      if (!match(row.sides[0], row.sides[1], fresh, images)) return false;
    }
    for (uint32_t symbol = 0; symbol < count(images); ++symbol) {
      const Interval& bounds = known.symbols_[symbol].bounds;
      if (images[symbol] && (!fresh.holds(*images[symbol] - bounds.low) || !fresh.holds(bounds.high - *images[symbol])))
        return false;
    }
    return std::ranges::all_of(known.constraints_,
                               [&](const Linear& constraint) { return fresh.holds(image_of(constraint, images)); }) &&
           std::ranges::none_of(known.nonzero_,
                                [&](const Linear& other) { return fresh.may_be_zero(image_of(other, images)); });
  }

  /// Rewrites the known terms.
  Numbers join(const Widening& widening, const std::vector<Pairing>& pairings) {
    if (widening.age >= kTooOld) throw GiveUp("the relations between integers do not settle");
    widening_ = &widening;
    for (const Numbers::Operation& operation : sides_[1]->operations_) {
      if (operation.is_product() && widening.age < kOld) add_product(operation, 1, pairings);
    }
    if (widening.age < kOld) guess_products(pairings);
    span_lattice();
    for (Row& row : rows_) bound_row(row);
    find_step();
    inherit(0);
    if (widening.age < kOld) {
      inherit(1);
      compare_pairs();
    }
    std::ranges::stable_sort(relations_, {}, [](const Linear& relation) {
      return std::pair(relation.monomials.size(), relation.largest_coefficient());
    });
    for (const Linear& relation : relations_) {
      if (!result_.holds(relation)) result_.add(relation);
    }
    for (const Row& row : rows_) keep_nonzero(row.joined);
    for (const Row& row : rows_) {
      if (row.term != nullptr) *row.term = result_.term(row.joined);
    }
    for (auto& [operation, first, second, row] : operations_)
      result_.operations_.push_back({operation.op, operation.bits, *first, second != nullptr ? *second : operation.b,
                                     result_.term(rows_[row].joined)});
    result_.effort_ += sides_[0]->effort_ + std::exchange(sides_[1]->effort_, 0) + 8 * rows_.size() * rows_.size();
    return std::move(result_);
  }

 private:
  struct Row {
    Term* term;
    std::array<Linear, 2> sides;
    Range limits;
    int64_t unit;
    Linear joined;
    std::array<Interval, 2> bounds;
    bool is_repeated = false;
  };
  struct KeptOperation {
    Numbers::Operation operation;
    const Term* first;
    const Term* second;  ///< null for a constant
    size_t row;
  };

  static std::optional<Term> result_in(const Numbers& numbers, const Numbers::Operation& operation,
                                       const Term& operand) {
    return numbers.recall(operation.op, operation.bits, operand, operation.b);
  }

  /// Tells whether the other side knows the product of the same two integers. It may have a constant for a factor.
  bool add_product(const Numbers::Operation& operation, size_t side, const std::vector<Pairing>& pairings) {
    const auto held = [&](const Pairing& pairing, size_t which) {
      return sides_[which]->linear(which == 0 ? *pairing.known : pairing.fresh);
    };
    const auto own = [&](const Pairing& pairing) { return held(pairing, side); };
    const auto first = std::ranges::find(pairings, sides_[side]->linear(operation.a), own);
    const auto second = std::ranges::find(pairings, sides_[side]->linear(operation.b), own);
    if (first == pairings.end() || second == pairings.end()) return false;
    const Linear a = held(*first, 1 - side);
    const Linear b = held(*second, 1 - side);
    const auto is_same = [&](const KeptOperation& kept) {
      return std::minmax<const Term*>(kept.first, kept.second) == std::minmax<const Term*>(first->known, second->known);
    };
    const std::optional<Linear> other = sides_[1 - side]->known_product(a, b);
    if (!other) return false;
    if (const Interval rough = sides_[1 - side]->rough_bounds(*other); rough.low < INT64_MIN || rough.high > INT64_MAX)
      return false;
    if (side == 1 && std::ranges::any_of(operations_, is_same)) return true;
    operations_.push_back({operation, first->known, second->known, rows_.size()});
    Row& row = rows_.emplace_back(Row{nullptr, {}, Range::all(64), 0});
    row.sides[side] = sides_[side]->linear(operation.result);
    row.sides[1 - side] = *other;
    return true;
  }

  /// Whether some size is the same multiple of these on both sides.
  bool measures_a_size(const Linear& known, const Linear& fresh) const {
    const auto weight = [](const Linear& one) { return one.is_constant() ? one.constant : Wide{one.content()}; };
    return weight(known) > 0 && std::ranges::any_of(rows_, [&](const Row& row) {
             const Wide scale = weight(row.sides[0]) / weight(known);
             return row.unit > 0 && scale > 0 && scale <= kLargestFactor &&
                    row.sides[0] == known * static_cast<int64_t>(scale) &&
                    row.sides[1] == fresh * static_cast<int64_t>(scale);
           });
  }

  /// Where each side has a constant for some factor, as after `if (n < 1) n = 1`, neither has noted a product.
  void guess_products(const std::vector<Pairing>& pairings) {
    std::vector<const Pairing*> factors;
    for (const Pairing& one : pairings) {
      if (one.unit == 0 && *one.known != Term() && one.fresh != Term() &&
          !(one.known->is_constant() && *one.known == one.fresh) && factors.size() < kMostCompared)
        factors.push_back(&one);
    }
    for (size_t i = 0; i < factors.size(); ++i) {
      const Pairing& a = *factors[i];
      for (const Pairing* b : std::span(factors).first(i)) {
        if (!(a.known->is_constant() || b->known->is_constant()) || !(a.fresh.is_constant() || b->fresh.is_constant()))
          continue;
        const std::optional<Linear> known =
            sides_[0]->known_product(sides_[0]->linear(*a.known), sides_[0]->linear(*b->known));
        const std::optional<Linear> fresh =
            sides_[1]->known_product(sides_[1]->linear(a.fresh), sides_[1]->linear(b->fresh));
        if (!known || !fresh || !measures_a_size(*known, *fresh)) continue;
        operations_.push_back({{program::Op::multiply}, a.known, b->known, rows_.size()});
        rows_.push_back({nullptr, {*known, *fresh}, Range::all(64), 0});
      }
    }
  }

  void add_row(Term* term, const Term& known, const Term& fresh, const Range& limits, int64_t unit) {
    rows_.push_back({term, {sides_[0]->linear(known), sides_[1]->linear(fresh)}, limits, unit});
  }

  /// The columns are the free symbols of both sides, and the step from one side to the other. Unimodular operations on
  /// them leave each row with at most one column that no earlier row has.
  void span_lattice() {
    using Column = std::vector<Wide>;
    const size_t first_of_fresh = 1 + sides_[0]->symbols_.size();
    std::vector<Column> open(first_of_fresh + sides_[1]->symbols_.size(), Column(rows_.size()));
    Column origin;
    for (const Row& row : rows_) {
      open[0][origin.size()] = row.sides[1].constant - row.sides[0].constant;
      for (const size_t side : {0, 1}) {
        for (const auto& [symbol, coefficient] : row.sides[side].monomials)
          open[(side == 0 ? 1 : first_of_fresh) + symbol.index][origin.size()] = coefficient;
      }
      origin.push_back(row.sides[0].constant);
    }
    std::vector<Column> basis;
    std::vector<bool> spoilt(rows_.size());
    for (size_t i = 0; i < rows_.size(); ++i) {
      const auto reduce = [&](Column& column, const Column& pivot) {
        const Wide factor = floor_quotient(column[i], pivot[i]);
        for (size_t later = i; factor != 0 && later < rows_.size(); ++later) {
          Wide product = 0;
          if (__builtin_mul_overflow(factor, pivot[later], &product) || magnitude(product) > Wide{1} << 100U) {
            spoilt[later] = true;
          } else {
            column[later] -= product;
          }
        }
      };
      const auto find_pivot = [&]() -> Column* {
        for (Column* pivot = nullptr;; pivot = nullptr) {
          for (Column& column : open) {
            if (column[i] != 0 && (pivot == nullptr || magnitude(column[i]) < magnitude((*pivot)[i]))) pivot = &column;
          }
          for (Column& column : open) {
            if (pivot != nullptr && &column != pivot) reduce(column, *pivot);
          }
          if (std::ranges::count_if(open, [&](const Column& column) { return column[i] != 0; }) <= 1) return pivot;
        }
      };
      Column* pivot = spoilt[i] ? nullptr : find_pivot();
      const auto is_odd = [&](const Column& column) {
        const auto explains = [&](Wide earlier) {
          return earlier != 0 && column[i] % earlier == 0 && magnitude(column[i] / earlier) <= kLargestFactor;
        };
        if (pivot != nullptr) return column[i] % (*pivot)[i] != 0;
        return magnitude(column[i]) > kLargestFactor && (magnitude(column[i]) > kLargestFactor * kLargestFactor ||
                                                         std::ranges::none_of(std::span(column).first(i), explains));
      };
      // A step that is chance, or that would tie the row to earlier ones in a skew way, still ties the later rows to
      // it.
      const auto odd = std::ranges::find_if(basis, is_odd);
      if (!spoilt[i] && (odd != basis.end() || (pivot != nullptr && magnitude((*pivot)[i]) > kLargestFactor))) {
        Column direction = pivot != nullptr ? *pivot : *odd;
        const Wide step = direction[i];
        std::fill_n(direction.begin(), i, 0);
        if (std::ranges::all_of(direction, [&](Wide entry) { return entry % step == 0; })) {
          for (Wide& entry : direction) entry /= step;
          open.push_back(std::move(direction));
          pivot = find_pivot();
        }
      }
      if (spoilt[i] || (pivot != nullptr && magnitude((*pivot)[i]) > kLargestFactor) ||
          std::ranges::any_of(basis, is_odd)) {
        pivot = &open.emplace_back(rows_.size());
        (*pivot)[i] = 1;
        for (Column& column : std::span(open).first(open.size() - 1)) column[i] = 0;
      }
      if (pivot != nullptr) {
        if ((*pivot)[i] < 0) std::ranges::transform(*pivot, pivot->begin(), std::negate());
        for (Column& column : basis) reduce(column, *pivot);
        reduce(origin, *pivot);
        basis.push_back(std::move(*pivot));
        open.erase(open.begin() + (pivot - open.data()));
        add_symbol(rows_[i], basis.back()[i], origin[i]);
      }
      rows_[i].joined = origin[i];
      for (uint32_t symbol = 0; symbol < count(basis); ++symbol)
        rows_[i].joined.add(Linear::of({symbol}), static_cast<int64_t>(basis[symbol][i]));
    }
  }

  /// The row is `factor` times the new symbol, plus `offset`.
  void add_symbol(const Row& row, Wide factor, Wide offset) {
    const bool is_input = factor == 1 && row.sides[1].monomials.size() == 1 &&
                          row.sides[1] == Linear::of(row.sides[1].monomials[0].symbol);
    result_.add_symbol(
        {-floor_quotient(offset - row.limits.low, factor), floor_quotient(row.limits.high - offset, factor)},
        is_input ? sides_[1]->provenance(row.sides[1].monomials[0].symbol) : Provenance());
    for (const size_t side : {0, 1}) {
      Linear image = row.sides[side] - offset;
      image.divide(static_cast<int64_t>(factor));
      images_[side].emplace_back(std::move(image));
    }
  }

  std::array<Wide, 2> maxima(const Linear& expression) const {
    return {sides_[0]->maximum(image_of(expression, images_[0])), sides_[1]->maximum(image_of(expression, images_[1]))};
  }

  /// The nearest threshold from `needed` on, for a bound that moves up; for one that moves down all is negated.
  Wide threshold(Wide needed, int sign, const Row& row) const {
    Wide best = sign > 0 ? Wide{row.limits.high} : -Wide{row.limits.low};
    const int64_t unit = std::max<int64_t>(row.unit, 1);
    // Many thresholds close together would each cost a round.
    const Wide least = widening_->age < kOld / 3 || needed < 4 ? needed : 4 * needed;
    const auto consider = [&](Wide value, Wide from) {
      if (sign * value >= from && sign * value < best) best = sign * value;
    };
    for (const int64_t value : {-unit, int64_t{0}, unit}) consider(value, needed);
    if (widening_->age >= 2 * kOld) return best;
    // Many integers that grow in turn make a state old, though each may have moved only once.
    for (const int64_t value : constants_) {
      consider(value, needed);
      consider(Wide{value} - unit, needed);
    }
    if (widening_->age >= kOld) return best;
    for (const int64_t value : widening_->thresholds) {
      consider(value, least);
      consider(Wide{value} * unit, least);
    }
    // A counter that stops one short of its type's limit can still be raised.
    if (sign > 0 && best == row.limits.high && row.unit == 0) consider(best - 1, needed);
    return best;
  }

  void bound_row(Row& row) {
    row.is_repeated = std::any_of(rows_.data(), &row, [&](const Row& earlier) { return earlier.joined == row.joined; });
    if (row.is_repeated) return;
    for (const size_t side : {0, 1}) row.bounds[side] = sides_[side]->bounds(row.sides[side]);
    const bool moves_freely = widening_->age < widening_->delay || row.bounds[0].low == row.bounds[0].high;
    for (const int sign : {1, -1}) {
      const Wide before = sign > 0 ? row.bounds[0].high : -row.bounds[0].low;
      const Wide now = sign > 0 ? row.bounds[1].high : -row.bounds[1].low;
      const Wide bound = now <= before ? before : moves_freely ? now : std::max(now, threshold(now, sign, row));
      Linear fact = bound - row.joined * sign;
      row.joined.monomials.size() == 1 ? result_.add(std::move(fact)) : relations_.push_back(std::move(fact));
    }
  }

  /// An expression over a side's symbols, or over both those and the join's, as one over the join's with the same sign.
  std::optional<Linear> translated(Linear expression, const std::vector<std::pair<SymbolId, Linear>>& equations) const {
    for (auto equation = equations.rbegin(); equation != equations.rend(); ++equation) {
      const int64_t own = expression.coefficient(equation->first);
      const int64_t pivot = equation->second.coefficient(equation->first);
      if (own == 0) continue;
      if (std::max(expression.largest_coefficient(), equation->second.largest_coefficient()) >
          kLargestFactor * kLargestFactor)
        return std::nullopt;
      expression = expression * std::abs(pivot) - equation->second * (pivot > 0 ? own : -own);
      expression.divide(std::max<int64_t>(
          std::gcd(expression.content(), residue(expression.constant, std::max<int64_t>(expression.content(), 1))), 1));
    }
    for (Linear::Monomial& monomial : expression.monomials) {
      if (monomial.symbol.index < kJoinSymbols) return std::nullopt;
      monomial.symbol.index -= kJoinSymbols;
    }
    return expression.is_constant() ? std::nullopt : std::optional(std::move(expression));
  }

  /// Where some integer has one value on each side, as a counter has in a loop's first two rounds, a bound that differs
  /// between the sides moves with that integer. This is the facet that the convex hull would have.
  void tilt(const Linear& fact, Wide known, Wide fresh) {
    constexpr int64_t kSteepest = 16;
    if (step_ == nullptr || known == fresh || std::max(magnitude(known), magnitude(fresh)) > Wide{1} << 64U) return;
    const Wide step = step_->bounds[1].low - step_->bounds[0].low;
    if ((fresh - known) % step != 0 || magnitude(fresh - known) > kSteepest * magnitude(step)) return;
    relations_.push_back(fact + known +
                         (step_->joined - step_->bounds[0].low) * static_cast<int64_t>((fresh - known) / step));
  }

  void find_step() {
    for (const Row& row : rows_) {
      const auto is_single = [](const Interval& bounds) { return bounds.low == bounds.high; };
      const auto length = [](const Row& one) { return magnitude(one.bounds[1].low - one.bounds[0].low); };
      if (!row.is_repeated && std::ranges::all_of(row.bounds, is_single) && length(row) > 0 &&
          (step_ == nullptr || length(row) < length(*step_)))
        step_ = &row;
    }
  }

  /// Keeps a fact of one side as far as it holds on the other.
  void relax(const Linear& fact, size_t side) {
    if (fact.monomials.size() < 2 || fact.largest_coefficient() > kLargestFactor) return;
    const auto [known, fresh] = maxima(-fact);
    const Wide needed = std::max(known, fresh);
    const bool is_free = widening_->age < widening_->delay && needed <= kLargestDifference * fact.largest_coefficient();
    tilt(fact, known, fresh);
    // A bound that the new side has only pushed a little further would creep on for ever.
    if (side == 0 && !is_free && fresh > known) outgrown_.push_back(fact);
    const bool creeps = side == 1 && widening_->age > widening_->delay &&
                        std::ranges::count(outgrown_, fact.monomials, &Linear::monomials) > 0;
    if (is_free || (side == 0 ? fresh <= known : needed <= 0 && !creeps)) relations_.push_back(fact + needed);
  }

  void inherit(size_t side) {
    std::vector<std::pair<SymbolId, Linear>> equations;
    std::vector<Linear> equalities;
    for (const Row& row : rows_) {
      Linear equation = row.joined;
      for (Linear::Monomial& monomial : equation.monomials) monomial.symbol.index += kJoinSymbols;
      equation.add(row.sides[side], -1);
      const auto is_new = [&](const Linear::Monomial& monomial) {
        return std::ranges::find(equations, monomial.symbol, &std::pair<SymbolId, Linear>::first) == equations.end();
      };
      if (const auto* added = std::ranges::find_if(row.sides[side].monomials, is_new);
          added != row.sides[side].monomials.end()) {
        equations.emplace_back(added->symbol, std::move(equation));
      } else if (!row.is_repeated) {
        equalities.push_back(std::move(equation));
      }
    }
    for (const Linear& equality : equalities) {
      const std::optional<Linear> fact = translated(equality, equations);
      if (fact) relax(*fact, side);
      if (fact) relax(-*fact, side);
    }
    for (const Linear& constraint : sides_[side]->constraints_) {
      if (const std::optional<Linear> fact = translated(constraint, equations)) relax(*fact, side);
    }
    for (const Linear& other : sides_[side]->nonzero_) {
      if (const std::optional<Linear> fact = side == 0 ? translated(other, equations) : std::nullopt)
        unequal_.push_back(*fact);
    }
  }

  void keep_nonzero(const Linear& row) {
    unequal_.push_back(row);
    for (const Linear& fact : std::exchange(unequal_, {})) {
      if (result_.may_be_zero(fact) && !sides_[0]->may_be_zero(image_of(fact, images_[0])) &&
          !sides_[1]->may_be_zero(image_of(fact, images_[1])))
        result_.assume_nonzero(fact);
    }
  }

  void compare(const Row& a, const Row& b, int64_t factor) {
    const Linear difference = a.joined * factor - b.joined;
    if (difference.monomials.size() < 2) return;
    const int64_t unit = std::max({factor, a.unit, b.unit});
    for (const Linear& expression : {difference, -difference}) {
      const Wide limit = kLargestDifference * Wide{unit};
      const Wide fresh = sides_[1]->maximum(image_of(expression, images_[1]), limit);
      const Wide known = fresh > limit ? fresh : sides_[0]->maximum(image_of(expression, images_[0]), limit);
      Wide bound = std::max(known, fresh);
      if (bound > limit) continue;
      if ((fresh > known && widening_->age >= widening_->delay) || bound < -kLargestDifference * unit) {
        if (bound > unit) continue;
        bound = bound <= -unit ? -unit : bound <= 0 ? 0 : unit;
      }
      relations_.push_back(bound - expression);
    }
  }

  void compare_pairs() {
    std::vector<const Row*> rows;
    for (const Row& row : rows_) {
      // One that is alone, and may have any value, is in no order with another.
      const bool is_wild = std::ranges::any_of(std::array{0, 1}, [&](size_t side) {
        const Linear& own = row.sides[side];
        const auto shares = [&](const Row& other) {
          return &other != &row && other.sides[side].coefficient(own.monomials[0].symbol) != 0;
        };
        return row.bounds[side] == Interval{row.limits.low, row.limits.high} && own.monomials.size() == 1 &&
               !sides_[side]->is_related(own) && std::ranges::none_of(rows_, shares);
      });
      if (!row.is_repeated && !is_wild && rows.size() < kMostCompared) rows.push_back(&row);
    }
    for (size_t i = 0; i < rows.size(); ++i) {
      for (const Row* other : std::span(rows).first(i)) {
        const Row& a = *rows[i];
        const Row& b = *other;
        if (a.unit > 1 && b.unit == 0) {
          compare(b, a, a.unit);
        } else if (b.unit > 1 && a.unit == 0) {
          compare(a, b, b.unit);
        } else {
          compare(a, b, 1);
        }
      }
    }
  }

  std::array<const Numbers*, 2> sides_;
  std::vector<Row> rows_;
  std::vector<int64_t> constants_;
  std::vector<KeptOperation> operations_;
  bool loses_operation_ = false;
  const Widening* widening_ = nullptr;
  const Row* step_ = nullptr;
  Numbers result_;
  std::array<Images, 2> images_;  ///< of the join's symbols
  std::vector<Linear> relations_;
  std::vector<Linear> unequal_;
  std::vector<Linear> outgrown_;
};

bool Numbers::includes(const Numbers& other, const std::vector<Pairing>& pairings) const {
  return Hull(*this, other, pairings).is_included();
}

bool Numbers::absorb(const Numbers& other, const std::vector<Pairing>& pairings, const Widening& widening) {
  Hull hull(*this, other, pairings);
  if (hull.is_included()) return false;
  *this = hull.join(widening, pairings);
  return true;
}

}  // namespace cairn::analysis
