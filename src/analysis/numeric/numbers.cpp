#include "analysis/numeric/numbers.hpp"

#include <algorithm>

#include "support/budget.hpp"

namespace cairn::analysis {

namespace {

constexpr int64_t kLargestConstraintCoefficient = 1 << 14;
constexpr size_t kMostConstraints = 64;
constexpr size_t kMostDisequalities = 24;
constexpr size_t kMostOperations = 32;
constexpr Wide kLargestBound = Wide{1} << 76U;
/// The maximum of any expression where the facts are contradictory.
constexpr Wide kNoValue = -(Wide{1} << 100U);

int64_t clamped(Wide number) { return static_cast<int64_t>(std::clamp<Wide>(number, INT64_MIN, INT64_MAX)); }

/// With a first coefficient above 0, and no common factor. A constant other than 0 if it has no zero.
Linear in_normal_form(Linear expression) {
  const int64_t content = expression.content();
  if (content == 0) return expression;
  if (expression.constant % content != 0) return 1;
  expression.divide(expression.monomials[0].coefficient > 0 ? content : -content);
  return expression;
}

}  // namespace

SymbolId Numbers::add_symbol(Interval bounds, Provenance provenance) {
  if (std::max(-bounds.low, bounds.high) > kLargestBound) throw GiveUp("the relations between integers grow too large");
  symbols_.push_back({bounds, kNone, provenance});
  return {count(symbols_) - 1};
}

Term Numbers::fresh(const Range& range, Provenance provenance) {
  if (range.single()) return {range.low};
  const SymbolId symbol = add_symbol({range.low, range.high}, provenance);
  if (range.hole) nonzero_.push_back(Linear::of(symbol) - *range.hole);
  return {0, 1, symbol};
}

Linear Numbers::linear(const Term& term) const {
  if (term.is_constant()) return term.constant;
  const uint32_t definition = symbols_[term.symbol.index].definition;
  Linear result = definition == kNone ? Linear::of(term.symbol, term.scale) : definitions_[definition] * term.scale;
  result.constant += term.constant;
  return result;
}

Linear Numbers::expanded(const Linear& expression) const {
  Linear result = expression;
  for (const Linear::Monomial& monomial : expression.monomials) {
    const uint32_t definition = symbols_[monomial.symbol.index].definition;
    if (definition != kNone) result.substitute(monomial.symbol, definitions_[definition]);
  }
  return result;
}

Term Numbers::term(const Linear& expression) {
  Linear rest = expanded(expression);
  if (rest.is_constant()) return {clamped(rest.constant)};
  Term result{0, 1};
  if (rest.constant == clamped(rest.constant)) result.constant = static_cast<int64_t>(std::exchange(rest.constant, 0));
  if (rest.monomials.size() == 1 && rest.constant == 0 && rest.largest_coefficient() <= INT32_MAX)
    return {result.constant, static_cast<int32_t>(rest.monomials[0].coefficient), rest.monomials[0].symbol};
  for (uint32_t symbol = 0; symbol < count(symbols_); ++symbol) {
    if (symbols_[symbol].definition != kNone && definitions_[symbols_[symbol].definition] == rest)
      return {result.constant, 1, {symbol}};
  }
  result.symbol = add_symbol({});
  symbols_.back().definition = count(definitions_);
  definitions_.push_back(std::move(rest));
  return result;
}

Interval Numbers::rough_bounds(const Linear& expression) const {
  Interval sum{expression.constant, expression.constant};
  for (const auto& [symbol, coefficient] : expression.monomials) {
    if (symbols_[symbol.index].definition != kNone) return rough_bounds(expanded(expression));
    const Interval& own = symbols_[symbol.index].bounds;
    sum.low += (coefficient > 0 ? own.low : own.high) * coefficient;
    sum.high += (coefficient > 0 ? own.high : own.low) * coefficient;
  }
  return sum;
}

bool Numbers::is_constrained(SymbolId symbol) const {
  return std::ranges::any_of(constraints_,
                             [&](const Linear& constraint) { return constraint.coefficient(symbol) != 0; });
}

bool Numbers::is_related(const Linear& expression) const {
  return !constraints_.empty() &&
         std::ranges::any_of(expanded(expression).monomials,
                             [&](const Linear::Monomial& monomial) { return is_constrained(monomial.symbol); });
}

Simplex& Numbers::simplex() const {
  if (!simplex_)
    simplex_ = std::make_shared<Simplex>(constraints_, [&](SymbolId symbol) { return symbols_[symbol.index].bounds; });
  effort_ += simplex_->take_effort();
  return *simplex_;
}

bool Numbers::is_contradictory() const {
  return contradictory_ || (!constraints_.empty() && simplex().is_infeasible());
}

Wide Numbers::maximum(const Linear& expression, Wide enough) const {
  if (contradictory_) return kNoValue;
  if (constraints_.empty() || expression.is_constant()) return rough_bounds(expression).high;
  Simplex& program = simplex();
  if (program.is_infeasible()) return kNoValue;
  const Linear whole = expanded(expression);
  Linear related;
  Linear others = whole.constant;
  for (const Linear::Monomial& monomial : whole.monomials)
    (program.has(monomial.symbol) ? related : others).monomials.push_back(monomial);
  const int64_t content = related.content();
  if (content == 0) return rough_bounds(whole).high;
  related.divide(content);
  effort_ += 16;
  const Wide rest = rough_bounds(others).high;
  const std::optional<Wide> most = program.maximum(related, floor_quotient(enough - rest, content));
  return most ? *most * content + rest : rough_bounds(whole).high;
}

bool Numbers::holds(const Linear& expression) const {
  const Interval rough = rough_bounds(expression);
  if (rough.low >= 0 || contradictory_) return true;
  return rough.high >= 0 && !constraints_.empty() && maximum(-expression, 0) <= 0;
}

bool Numbers::may_be_zero(const Linear& expression) const {
  const Linear normal = in_normal_form(expanded(expression));
  if (normal.is_constant()) return normal.constant == 0;
  return std::ranges::find(nonzero_, normal) == nonzero_.end() && !holds(normal - 1) && !holds(-normal - 1);
}

Range Numbers::range(const Term& term) const {
  if (term.is_constant()) return Range::of(term.constant);
  const Linear expression = linear(term);
  const Interval found = is_contradictory() ? rough_bounds(expression) : bounds(expression);
  Range result{clamped(found.low), clamped(std::max(found.low, found.high))};
  const auto note = [&](Wide hole) {
    if (hole > result.low && hole < result.high && (!result.hole || hole == 0))
      result.hole = static_cast<int64_t>(hole);
  };
  for (const Linear& other : nonzero_) {
    if (other.monomials == expression.monomials) note(expression.constant - other.constant);
  }
  if (result.low < 0 && result.high > 0 && !may_be_zero(expression)) note(0);
  return result;
}

void Numbers::add(Linear constraint) {
  if (contradictory_) return;
  constraint = expanded(constraint);
  const Interval rough = rough_bounds(constraint);
  contradictory_ = rough.high < 0;
  if (rough.low >= 0 || contradictory_) return;
  constraint.divide(constraint.content());
  if (constraint.monomials.size() == 1) {
    const auto [symbol, sign] = constraint.monomials[0];
    const Interval own = symbols_[symbol.index].bounds;
    return narrow(symbol, sign > 0 ? Interval{-constraint.constant, own.high} : Interval{own.low, constraint.constant});
  }
  const auto same = std::ranges::find(constraints_, constraint.monomials, &Linear::monomials);
  if (same != constraints_.end()) {
    if (same->constant <= constraint.constant) return;
    same->constant = constraint.constant;
  } else if (constraint.largest_coefficient() <= kLargestConstraintCoefficient) {
    if (constraints_.size() == kMostConstraints) constraints_.erase(constraints_.begin());
    constraints_.push_back(std::move(constraint));
  }
  simplex_.reset();
}

void Numbers::narrow(SymbolId symbol, Interval bounds) {
  Interval& own = symbols_[symbol.index].bounds;
  bounds = {std::max(bounds.low, own.low), std::min(bounds.high, own.high)};
  if (bounds == own || contradictory_) return;
  contradictory_ = bounds.low > bounds.high;
  if (contradictory_) return;
  own = bounds;
  if (simplex_ && simplex_->has(symbol)) simplex_.reset();
  if (bounds.low == bounds.high) define(symbol, bounds.low);
}

void Numbers::define(SymbolId symbol, const Linear& value) {
  for (Linear& definition : definitions_) definition.substitute(symbol, value);
  for (Linear& other : nonzero_) {
    if (other.coefficient(symbol) == 0) continue;
    other.substitute(symbol, value);
    other = in_normal_form(other);
    contradictory_ = contradictory_ || other == 0;
  }
  std::erase_if(nonzero_, [](const Linear& other) { return other.is_constant(); });
  symbols_[symbol.index].definition = count(definitions_);
  definitions_.push_back(value);
  const Interval bounds = symbols_[symbol.index].bounds;
  std::vector<Linear> moved{value - bounds.low, bounds.high - value};
  std::erase_if(constraints_, [&](const Linear& constraint) {
    if (constraint.coefficient(symbol) == 0) return false;
    moved.push_back(constraint);
    return true;
  });
  if (moved.size() > 2) simplex_.reset();
  for (Linear& constraint : moved) add(std::move(constraint));
}

SymbolId Numbers::rebase(SymbolId symbol, const Linear& rest) {
  const SymbolId sum = add_symbol(bounds(Linear::of(symbol) + rest), {kNone, provenance(symbol).variable});
  define(symbol, Linear::of(sum) - rest);
  return sum;
}

/// One round only: a cycle of strict inequalities would take as many as its symbols have values.
void Numbers::propagate() {
  for (size_t number = 0; number < constraints_.size() && !contradictory_; ++number) {
    const Linear constraint = constraints_[number];
    const Wide slack = rough_bounds(constraint).high;
    effort_ += 4;
    for (const auto& [symbol, coefficient] : constraint.monomials) {
      const Interval own = symbols_[symbol.index].bounds;
      const Wide room = floor_quotient(slack, std::abs(coefficient));
      if (symbols_[symbol.index].definition != kNone) break;
      narrow(symbol, coefficient > 0 ? Interval{own.high - room, own.high} : Interval{own.low, own.low + room});
    }
  }
  if (std::erase_if(constraints_, [&](const Linear& constraint) { return rough_bounds(constraint).low >= 0; }) > 0)
    simplex_.reset();
}

/// A disequality at the edge of what is possible becomes an inequality.
bool Numbers::settle_disequalities() {
  for (size_t number = 0; number < nonzero_.size() && !contradictory_;) {
    const Linear other = nonzero_[number];
    const bool above = holds(other);
    if (!above && !holds(-other)) {
      ++number;
      continue;
    }
    nonzero_.erase(nonzero_.begin() + static_cast<ptrdiff_t>(number));
    add((above ? other : -other) - 1);
    number = 0;
  }
  return !contradictory_;
}

bool Numbers::assume(const Linear& expression) {
  if (rough_bounds(expression).low >= 0) return !contradictory_;
  const Wide most = maximum(expression, 0);
  if (most < 0) contradictory_ = true;
  if (contradictory_) return false;
  if (most == 0) return assume_zero(expression);
  add(expression);
  propagate();
  return settle_disequalities();
}

// Euclid's algorithm on the coefficients leads to one that is 1 (Pugh's Omega test, 1991).
bool Numbers::assume_zero(const Linear& expression) {
  for (Linear rest = in_normal_form(expanded(expression)); !contradictory_; rest = in_normal_form(expanded(rest))) {
    if (rest.is_constant()) {
      contradictory_ = rest.constant != 0;
      break;
    }
    // The youngest symbol goes, so that those of the variables stay.
    const auto [symbol, coefficient] = *std::min_element(
        rest.monomials.rbegin(), rest.monomials.rend(),
        [](const auto& a, const auto& b) { return std::abs(a.coefficient) < std::abs(b.coefficient); });
    if (std::abs(coefficient) == 1) {
      define(symbol, Linear::of(symbol) - rest * coefficient);
      break;
    }
    Linear quotients;
    for (const Linear::Monomial& other : rest.monomials) {
      if (other.symbol != symbol) quotients.add(Linear::of(other.symbol), other.coefficient / coefficient);
    }
    if (is_contradictory()) return false;
    rebase(symbol, quotients);
  }
  propagate();
  return settle_disequalities() && !is_contradictory();
}

bool Numbers::assume_nonzero(const Linear& expression) {
  Linear normal = in_normal_form(expanded(expression));
  contradictory_ = contradictory_ || normal == 0;
  if (normal.is_constant() || !may_be_zero(normal)) return !contradictory_;
  if (nonzero_.size() >= kMostDisequalities) {
    const auto spare = std::ranges::find_if(nonzero_, [](const Linear& other) { return other.constant != 0; });
    if (spare != nonzero_.end()) nonzero_.erase(spare);
  }
  nonzero_.push_back(std::move(normal));
  const size_t known = nonzero_.size();
  if (settle_disequalities() && nonzero_.size() < known) propagate();
  return !contradictory_;
}

bool Numbers::assume_within(const Linear& expression, const Range& range) {
  return assume(expression - range.low) && assume(range.high - expression) &&
         (!range.hole || assume_nonzero(expression - *range.hole));
}

std::optional<Term> Numbers::recall(program::Op op, unsigned bits, const Term& a, const Term& b) const {
  for (const Operation& known : operations_) {
    if (known.op == op && known.bits == bits && linear(known.a) == linear(a) && linear(known.b) == linear(b))
      return known.result;
  }
  return std::nullopt;
}

void Numbers::remember(program::Op op, unsigned bits, const Term& a, const Term& b, const Term& result) {
  if (operations_.size() == kMostOperations) operations_.erase(operations_.begin());
  operations_.push_back({op, bits, a, b, result});
}

uint32_t Numbers::append(const Numbers& other) {
  const uint32_t shift = count(symbols_);
  for (Symbol symbol : other.symbols_) {
    if (symbol.definition != kNone) symbol.definition += count(definitions_);
    symbols_.push_back(symbol);
  }
  const auto copy = [&](const std::vector<Linear>& from, std::vector<Linear>& to) {
    for (const Linear& expression : from) {
      for (Linear::Monomial& monomial : to.emplace_back(expression).monomials) monomial.symbol.index += shift;
    }
  };
  copy(other.definitions_, definitions_);
  copy(other.constraints_, constraints_);
  copy(other.nonzero_, nonzero_);
  if (!other.constraints_.empty()) simplex_.reset();
  contradictory_ = contradictory_ || other.contradictory_;
  return shift;
}

std::vector<std::pair<uint32_t, int64_t>> Numbers::sample_inputs() const {
  std::vector<std::pair<uint32_t, int64_t>> values;
  std::optional<Numbers> chosen;
  for (uint32_t symbol = 0; symbol < count(symbols_); ++symbol) {
    if (symbols_[symbol].provenance.input == kNone) continue;
    const Term input{0, 1, {symbol}};
    const Numbers& known = chosen ? *chosen : *this;
    const Range range = known.range(input);
    int64_t value = range.simplest();
    while (value < range.high && !known.may_be_zero(known.linear(input) - value)) ++value;
    values.emplace_back(symbols_[symbol].provenance.input, value);
    const bool is_tied = symbols_[symbol].definition != kNone || is_constrained({symbol}) ||
                         std::ranges::any_of(nonzero_, [](const Linear& other) { return other.monomials.size() > 1; });
    if (!is_tied || range.single()) continue;
    if (!chosen) chosen = *this;
    if (!chosen->assume_zero(chosen->linear(input) - value)) chosen = *this;
  }
  return values;
}

void Numbers::append_to(Words& key) const {
  const auto number = [&](Wide value) {
    for (const unsigned shift : {0U, 32U, 64U}) key.push_back(static_cast<uint32_t>(value >> shift));
  };
  for (const Symbol& symbol : symbols_) {
    number(symbol.bounds.low);
    number(symbol.bounds.high);
    key.push_back(symbol.definition);
  }
  for (const std::vector<Linear>* list : {&definitions_, &constraints_, &nonzero_}) {
    key.push_back(count(*list));
    for (const Linear& expression : *list) {
      key.push_back(count(expression.monomials));
      number(expression.constant);
      for (const auto& [symbol, coefficient] : expression.monomials) {
        key.push_back(symbol.index);
        number(coefficient);
      }
    }
  }
  for (const Operation& operation : operations_) {
    key.push_back(static_cast<uint32_t>(operation.op) << 8U | operation.bits);
    for (const Term& term : {operation.a, operation.b, operation.result}) {
      number(term.constant);
      key.insert(key.end(), {static_cast<uint32_t>(term.scale), term.symbol.index});
    }
  }
}

}  // namespace cairn::analysis
