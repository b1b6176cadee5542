// Sorted first-order terms with quantifiers. Equal terms are one number, and constructors simplify what is obvious,
// so that many questions never reach the prover. Nothing here needs Z3.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <array>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "smt/rational.hpp"
#include "support/ids.hpp"

namespace cairn::smt {

using Sort = Id<struct SortTag>;
using Symbol = Id<struct SymbolTag>;
using Term = Id<struct SharedTermTag>;
using TermList = std::vector<Term>;
using TermSpan = std::span<const Term>;

inline constexpr Sort kBool{0};
inline constexpr Sort kInt{1};
inline constexpr Sort kReal{2};
inline constexpr Term kTrue{0};
inline constexpr Term kFalse{1};

enum class Op : uint8_t {
  truth,
  falsity,
  number,
  numeral,   ///< an integer too large for Rational
  variable,  ///< Where it is free, the prover takes it for a constant.
  apply,
  negation,
  conjunction,
  disjunction,
  implication,
  choice,
  equal,
  at_most,
  less,
  sum,
  product,
  quotient,
  remainder,
  ratio,
  to_real,
  pattern,
  forall,  ///< The arguments are the body, the variables, and then the patterns.
  exists,
};

struct SortInfo {
  std::string name;
  std::vector<Sort> arguments;
  std::string interpretation;  ///< an SMT-LIB sort
  uint32_t depth = 1;
};

struct SymbolInfo {
  std::string name;
  std::vector<Sort> domain;
  Sort range;
  std::string interpretation;  ///< an SMT-LIB operator
  Symbol in_patterns;          ///< takes this symbol's place in patterns
  bool never_triggers = false;
  bool positive = false;  ///< An axiom says that all its values are above 0.
};

/// A closed formula that holds on every path. The prover gets it when it has met all symbols of one of the keys.
struct Axiom {
  Term formula;
  std::vector<std::vector<Symbol>> keys;
};

/// A sum of multiples of terms, in the order of the terms, and a constant.
struct LinearForm {
  std::vector<std::pair<Term, Rational>> parts;
  Rational constant;

  bool is_positive_multiple() const {
    return parts.size() == 1 && constant.numerator == 0 && parts[0].second.numerator > 0;
  }
};

class Terms {
 public:
  struct Node {
    Op op;
    Sort sort;
    uint32_t data;  ///< a symbol, the index of a variable or of a number, or a quantifier's weight
    uint32_t free;  ///< the index of the set of free variables; 0 is the empty one
    absl::InlinedVector<Term, 4> arguments;
  };
  using Substitution = std::vector<std::pair<Term, Term>>;

  Terms();

  Sort sort(std::string_view name, std::vector<Sort> arguments = {}, std::string_view interpretation = "");
  Symbol declare(SymbolInfo info) { return symbols_.add(std::move(info)); }
  const SortInfo& operator[](Sort sort) const { return sorts_[sort.index]; }
  const SymbolInfo& operator[](Symbol symbol) const { return symbols_[symbol]; }
  const Node& operator[](Term term) const { return nodes_[term.index]; }
  Sort sort_of(Term term) const { return nodes_[term.index].sort; }
  std::vector<Sort> sorts_of(TermSpan terms) const;
  size_t size() const { return nodes_.size(); }
  size_t sort_count() const { return sorts_.size(); }

  Term variable(uint32_t index, Sort sort) { return make(Op::variable, sort, index, {}); }
  Term apply(Symbol symbol, TermSpan arguments = {}) {
    return make(Op::apply, symbols_[symbol].range, symbol.index, arguments);
  }
  Term apply(Symbol symbol, std::initializer_list<Term> arguments) { return apply(symbol, TermSpan(arguments)); }
  /// A new symbol, applied to the arguments.
  Term fresh(SymbolInfo info, TermSpan arguments = {});
  bool is_application_of(Term term, Symbol symbol) const {
    return (*this)[term].op == Op::apply && (*this)[term].data == symbol.index;
  }

  // logic_rules.cpp
  Term negation(Term a);
  Term all(TermSpan parts) { return junction(Op::conjunction, parts); }
  Term any(TermSpan parts) { return junction(Op::disjunction, parts); }
  Term both(Term a, Term b) { return all(std::array{a, b}); }
  Term either(Term a, Term b) { return any(std::array{a, b}); }
  Term implies(Term a, Term b);
  Term choice(Term condition, Term then, Term otherwise);
  Term equal(Term a, Term b);
  Term pattern(TermSpan parts) { return make(Op::pattern, kBool, 0, parts); }
  /// An instance counts as `weight` steps deeper than the terms that triggered it.
  Term quantify(Op op, TermSpan variables, TermSpan patterns, Term body, uint32_t weight = 1);
  /// With one term as its only pattern.
  Term for_all(TermSpan variables, Term trigger, Term body, uint32_t weight = 1) {
    return quantify(Op::forall, variables, std::array{pattern(std::array{trigger})}, body, weight);
  }
  TermSpan variables_of(Term quantifier) const;
  TermSpan patterns_of(Term quantifier) const;

  // arithmetic_rules.cpp
  Term number(Rational value, Sort sort);
  Term integer(std::string_view digits);
  std::optional<Rational> value_of(Term term) const;
  const std::string& digits_of(Term numeral) const { return numerals_[(*this)[numeral].data]; }
  Term plus(Term a, Term b);
  Term minus(Term a, Term b) { return plus(a, scaled({-1}, b)); }
  Term scaled(Rational factor, Term a);
  Term times(Term a, Term b);
  /// `op` is quotient, remainder or ratio. The first two round so that the remainder is not negative.
  Term divide(Op op, Term a, Term b);
  Term to_real(Term a);
  Term at_most(Term a, Term b);
  Term less(Term a, Term b);
  LinearForm linear_form(Term term) const;
  Term from_linear(const LinearForm& form, Sort sort);

  /// In the order of their numbers.
  const TermList& free_variables(Term term) const { return variable_sets_[(*this)[term].free]; }
  bool mentions(Term term, TermSpan variables) const;
  /// Replaces free variables, and renames bound ones where they would capture.
  Term substitute(Term term, const Substitution& substitution);
  Term substitute(Term term, TermSpan variables, TermSpan values);
  /// The same operator on other arguments. Not for quantifiers.
  Term rebuild(Term term, TermSpan arguments);

  /// Without keys, those of the patterns; where there are none either, any symbol of the formula.
  void add_axiom(Term formula, std::vector<std::vector<Symbol>> keys = {});
  const std::vector<Axiom>& axioms() const { return axioms_; }
  std::vector<Symbol> symbols_in(Term term) const;
  /// A constant that an axiom makes equal to a closed term.
  Term name(Term closed);

 private:
  using Key = absl::InlinedVector<uint32_t, 8>;

  Term make(Op op, Sort sort, uint32_t data, TermSpan arguments);
  Term junction(Op op, TermSpan parts);
  uint32_t intern_set(TermList variables);
  Term substitute(Term term, const Substitution& substitution, absl::flat_hash_map<Term, Term>& done);
  Term substitute_under_binder(Term quantifier, Substitution substitution);

  std::deque<SortInfo> sorts_;
  IdVector<Symbol, SymbolInfo> symbols_;
  std::deque<Node> nodes_;
  std::vector<Rational> numbers_;
  std::vector<std::string> numerals_;
  std::deque<TermList> variable_sets_;
  std::vector<Axiom> axioms_;
  absl::flat_hash_map<std::pair<std::string, std::vector<Sort>>, Sort> sort_ids_;
  absl::flat_hash_map<Key, Term> term_ids_;
  absl::flat_hash_map<std::pair<int64_t, int64_t>, uint32_t> number_ids_;
  absl::flat_hash_map<TermList, uint32_t> set_ids_;
  absl::flat_hash_map<Term, Term> names_;
};

}  // namespace cairn::smt
