// Formulas as trees: any Boolean combination of spatial formulas, with the magic wand and quantifiers.
//
// Equal terms are one number, so a tree is stored as a graph. The constructors compute with constants and simplify
// what is obvious, so a pure term is evaluated by putting constants in the place of its variables. A pure formula holds
// on any heap, as in SMT-LIB. The readers take records apart, so every term is a truth value, an integer, an element
// of a declared sort, or a finite set or bag.
//
// Operands are sorted by their numbers, on which the numbering in certificates depends. So the readers and this layer
// never make two terms in the arguments of one call, whose order compilers choose as they like.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include <array>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "logic/formula.hpp"

namespace cairn::tree {

using Term = Id<struct TermTag>;
using TermList = std::vector<Term>;
using TermSpan = std::span<const Term>;
using TermSet = absl::flat_hash_set<Term>;
using Substitution = absl::flat_hash_map<Term, Term>;

inline constexpr Term kTrue{0};
inline constexpr Term kFalse{1};
inline constexpr Term kEmp{2};

struct Type {
  enum class Kind : uint8_t { boolean, integer, declared };
  enum class Shape : uint8_t { single, set, bag };
  Kind kind = Kind::boolean;
  Shape shape = Shape::single;
  uint32_t sort = 0;  ///< which declared sort

  static Type of_sort(uint32_t number) { return {Kind::declared, Shape::single, number}; }
  bool is_collection() const { return shape != Shape::single; }
  bool is_declared() const { return kind == Kind::declared && !is_collection(); }
  Type element() const { return {kind, Shape::single, sort}; }
  auto operator<=>(const Type&) const = default;
};
inline constexpr Type kBool{};
inline constexpr Type kInt{Type::Kind::integer};

/// How often each element occurs, if it does. In a set that is once.
using Bag = std::map<int64_t, int64_t>;

enum class Op : uint8_t {
  constant,  ///< An element of a declared sort is a number too, and nil is 0.
  variable,
  anything,  ///< in place of a field's value
  apply,     ///< a function of the problem
  negation,
  conjunction,
  disjunction,
  choice,  ///< between values, by the first argument
  equal,
  at_most,
  field_address,  ///< whether the first argument is the address of a field of the record at the second
  sum,
  product,
  quotient,  ///< This and the remainder are SMT-LIB's. The readers see to it that a divisor of 0 does not matter.
  remainder,
  singleton,  ///< an element, and how often it occurs
  join,       ///< Each element occurs as often as where it occurs most.
  meet,
  merge,  ///< of bags, whose counts add up
  without,
  count,  ///< how often the second argument occurs in the first
  subset,
  emp,
  points_to,  ///< the source, then the values
  separate,
  wand,
  call,    ///< a predicate of the problem
  exists,  ///< the variables, then the body
};

/// A whole record, or one field of it.
struct Place {
  RecordId record;
  uint32_t field = kNone;

  bool whole() const { return field == kNone; }
  bool operator==(const Place&) const = default;
};

struct Node {
  Op op = Op::constant;
  Type type;
  /// The value of a constant, the number of a variable, function or predicate, or a place.
  int64_t data = 0;
  absl::InlinedVector<Term, 4> arguments;
  bool spatial = false;
  bool quantified = false;
  bool open = false;  ///< whether a bound variable occurs in it
  bool calls = false;
  uint32_t depth = 0;

  /// Whether it has one value in a model, whatever the heap and without a search.
  bool is_plain() const { return !spatial && !quantified && !open; }
  Place place() const { return {RecordId{static_cast<uint32_t>(data >> 32)}, static_cast<uint32_t>(data)}; }
  Term body() const { return arguments.back(); }
  TermSpan variables() const { return TermSpan(arguments).first(arguments.size() - 1); }
};

/// The constructors give up (GiveUp) on an overflow, and on terms that are too many, too wide or too deep.
class Terms {
 public:
  Terms();

  const Node& operator[](Term term) const { return nodes_[term.index]; }
  size_t size() const { return nodes_.size(); }
  bool is(Term term, Op op) const { return (*this)[term].op == op; }
  bool is_constant(Term term) const { return is(term, Op::constant); }
  const std::string& name_of(Term variable) const { return names_[(*this)[variable].data]; }
  const Bag& bag_of(Term constant) const { return bags_[(*this)[constant].data]; }

  /// A new variable. Quantifiers and the parameters of definitions take `bound` ones.
  Term variable(std::string name, Type type, bool bound = false);
  Term copy_of(Term original, bool bound) { return variable(name_of(original), (*this)[original].type, bound); }
  /// Of a collection, 0 is the empty one.
  Term constant(Type type, int64_t value) { return intern({Op::constant, type, value}); }
  Term constant(Type type, const Bag& bag);
  Term integer(int64_t value) { return constant(kInt, value); }
  static Term truth(bool value) { return value ? kTrue : kFalse; }
  Term anything(Type type) { return intern({Op::anything, type}); }

  /// Any operation but a constant or a variable. The type matters for `apply` alone.
  Term make(Op op, TermSpan arguments, int64_t data = 0, Type type = kBool);
  Term make(Op op, Term a, Term b) { return make(op, std::array{a, b}); }
  Term rebuild(Term term, TermSpan arguments);
  Term at(Op op, Place place, TermSpan arguments) {
    return make(op, arguments, static_cast<int64_t>(uint64_t{place.record.index} << 32U | place.field));
  }

  Term negation(Term a);
  Term all(TermSpan parts) { return junction(Op::conjunction, parts); }
  Term any(TermSpan parts) { return junction(Op::disjunction, parts); }
  Term both(Term a, Term b) { return all(std::array{a, b}); }
  Term either(Term a, Term b) { return any(std::array{a, b}); }
  Term implies(Term a, Term b) { return either(negation(a), b); }
  Term literal(Term atom, bool value) { return value ? atom : negation(atom); }
  Term choice(Term condition, Term then, Term otherwise);
  Term equal(Term a, Term b);
  Term distinct(Term a, Term b) { return negation(equal(a, b)); }
  Term less(Term a, Term b) { return negation(make(Op::at_most, b, a)); }
  Term scaled(int64_t factor, Term a) { return make(Op::product, integer(factor), a); }
  /// Its parts are spatial or `true`, since pure conjuncts are moved out in front of it.
  Term separate(TermSpan parts);
  Term exists(TermSpan variables, Term body);

  /// Rebuilds the term from the top down, with each part for which `replace` returns a valid term replaced by that.
  template <class Replace>
  Term rewrite(Term term, Substitution& done, const Replace& replace) {
    if (const auto known = done.find(term); known != done.end()) return known->second;
    Term result = replace(term);
    if (!result.valid()) {
      auto arguments = (*this)[term].arguments;
      for (Term& argument : arguments) argument = rewrite(argument, done, replace);
      result = rebuild(term, arguments);
    }
    return done[term] = result;
  }
  Term replace(Term term, Substitution replacements);
  /// The same for bound variables, which is faster.
  Term bind(Term term, Substitution values);

  /// Calls `visitor` once with each part of the term that is not in `seen`, and enters those for which it returns true.
  template <class Visitor>
  void visit(Term term, TermSet& seen, const Visitor& visitor) const {
    if (!seen.insert(term).second || !visitor(term)) return;
    for (const Term argument : (*this)[term].arguments) visit(argument, seen, visitor);
  }
  template <class Test>
  bool contains(Term term, const Test& test) const {
    bool found = false;
    TermSet seen;
    visit(term, seen, [&](Term part) { return !(found = found || test(part)); });
    return found;
  }
  bool mentions(Term term, Term part) const {
    return contains(term, [&](Term other) { return other == part; });
  }
  /// The bound variables that no quantifier in the term binds.
  TermList unknowns(Term term) const;
  /// The parts of nested conjunctions, or the term itself.
  TermList conjuncts(Term term);
  /// A term without the variable that equals it exactly if the equation holds, or an invalid one.
  Term solve_for(Term variable, Term equation);

 private:
  Term intern(Node node);
  Term junction(Op op, TermSpan parts);
  Term arithmetic(Op op, TermSpan arguments);
  Term collection(Op op, Term a, Term b);

  std::deque<Node> nodes_;
  absl::flat_hash_map<absl::InlinedVector<uint32_t, 8>, Term> ids_;
  std::vector<std::string> names_;
  std::deque<Bag> bags_{Bag()};
  std::map<Bag, int64_t> bag_numbers_{{Bag(), 0}};
};

/// The address of a field is that of its record, plus this much for each field before it.
inline constexpr int64_t kFieldStride = int64_t{1} << 32U;

}  // namespace cairn::tree
