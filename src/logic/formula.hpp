// Symbolic heaps: separating conjunctions of points-to atoms, calls and pure constraints.
//
// Every argument of an atom is a variable, and nil is variable 0. A reader turns `len(x, n - 1)` into
// `len(x, k) * k == n - 1` with a nameless existential k, and writers put such terms back.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "logic/linear.hpp"
#include "support/ids.hpp"

namespace cairn {

using RecordId = Id<struct RecordTag>;
using PredicateId = Id<struct PredicateTag>;

inline constexpr Var kNil = 0;

/// The `size` numbers from `first` on.
Vars consecutive(Var first, size_t size);
/// The variables from 1 on, which are the parameters of a rule.
inline Vars first_variables(size_t size) { return consecutive(1, size); }

/// The variables of untyped definitions are pointers. They may hold data too, but can only compare it.
enum class Sort : uint8_t { pointer, integer };

/// A variable, a parameter or a field.
struct Variable {
  std::string name;
  Sort sort = Sort::pointer;
  RecordId target;  ///< What a pointer is declared to point to. It has no bearing on the meaning.
};

/// Ownership of the record at `source`, with a value for each field, or of one field, with one value.
struct PointsTo {
  Var source = kNil;
  RecordId record;
  Vars values;
  uint32_t only_field = kNone;

  bool whole() const { return only_field == kNone; }
  uint32_t field_of(uint32_t value_index) const { return whole() ? value_index : only_field; }
  bool operator==(const PointsTo&) const = default;
};

struct Call {
  PredicateId predicate;
  Vars arguments;
  bool operator==(const Call&) const = default;
};

struct VarPair {
  Var left = kNil;
  Var right = kNil;
  auto operator<=>(const VarPair&) const = default;
};

/// `address == &base->field`, for a field after the first: `base` is the start of a record, and `address` lies that
/// many fields into it. The address of a first field is that of its record, which an equality says.
struct FieldAddress {
  Var address = kNil;
  Var base = kNil;
  RecordId record;
  uint32_t field = 0;
  bool operator==(const FieldAddress&) const = default;
};

/// The atoms of a symbolic heap. Pure atoms own nothing, so no atoms at all mean the empty heap.
struct Atoms {
  std::vector<PointsTo> cells;
  std::vector<Call> calls;
  std::vector<VarPair> equal;     ///< of pointers
  std::vector<VarPair> distinct;  ///< of pointers
  std::vector<FieldAddress> addresses;
  std::vector<Constraint> arithmetic;

  /// Calls `visit` with each occurrence of a variable.
  template <class Visitor>
  void each_variable(const Visitor& visit) const {
    for (const PointsTo& cell : cells) {
      visit(cell.source);
      for (const Var value : cell.values) visit(value);
    }
    for (const Call& call : calls) {
      for (const Var argument : call.arguments) visit(argument);
    }
    for (const auto* pairs : {&equal, &distinct}) {
      for (const VarPair& pair : *pairs) visit(pair.left), visit(pair.right);
    }
    for (const FieldAddress& address : addresses) visit(address.address), visit(address.base);
    for (const Constraint& constraint : arithmetic) {
      for (const Monomial& monomial : constraint.term.monomials) visit(monomial.variable);
    }
  }

  /// Replaces each variable v by renaming[v].
  void rename(std::span<const Var> renaming);
  /// Conjoins `other`, with each of its variables v replaced by renaming[v].
  void append(Atoms other, std::span<const Var> renaming);

  bool operator==(const Atoms&) const = default;
};

/// Variables 1 to `free_count` are free (a rule's parameters), and the later ones are existential.
struct Formula : Atoms {
  std::vector<Variable> variables = {Variable{"nil"}};
  uint32_t free_count = 0;

  Var add_variable(Variable variable) {
    variables.push_back(std::move(variable));
    return count(variables) - 1;
  }
  bool is_existential(Var variable) const { return variable > free_count; }
  bool is_pointer(Var variable) const { return variables[variable].sort == Sort::pointer; }
  std::span<const Variable> free_variables() const { return std::span(variables).subspan(1, free_count); }
  /// The free variable of that name, or kNone.
  Var find_free(std::string_view name) const;
  /// For each variable, how often the atoms mention it.
  std::vector<uint32_t> use_counts() const;

  /// Conjoins `a == b`, for variables of either sort.
  void equate(Var a, Var b);
  /// Conjoins `address == &base->field`, for any field.
  void take_address(const FieldAddress& address);

  /// Makes `free` (distinct variables, not nil) the free ones, in that order, and drops existentials that occur
  /// nowhere.
  void set_free(std::span<const Var> free);

  /// Conjoins `rule` with `arguments` for its parameters and new variables for its existentials.
  /// Returns what each variable of the rule became.
  std::vector<Var> instantiate(const Formula& rule, std::span<const Var> arguments);
};

}  // namespace cairn
