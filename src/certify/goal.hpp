// What is still to be proved at one place of a proof: for all values of the universal variables and every heap that
// satisfy the left side, some values of the existential variables satisfy the right side.
#pragma once

#include <map>

#include "proof/proof.hpp"
#include "smt/arithmetic.hpp"

namespace cairn::certify {

/// A points-to atom or a call.
struct Atom {
  PredicateId predicate;  ///< invalid for a points-to atom
  RecordId record;
  uint32_t field = kNone;
  Vars arguments;  ///< of a points-to atom: the source, then the values
  // These count on the left only.
  Vars allocated;             ///< where it is known to own whole cells
  uint32_t part = kNone;      ///< of the heap, which has those cells
  uint32_t ancestor = kNone;  ///< the call of the lemma's statement that it is, or stems from
  bool unfolded = false;      ///< whether it stems from the ancestor by unfolding

  bool same_kind(const Atom& other) const {
    return predicate == other.predicate && record == other.record && field == other.field;
  }
};

/// The points-to atoms, then the calls.
std::vector<Atom> spatial_atoms(const Atoms& atoms);

/// What the first variables of a rule stand for in a call with these arguments.
Vars nil_and(const Vars& arguments);

class Goal {
 public:
  Goal(const proof::Statement& statement, const proof::Invariants& invariants, Budget& budget);

  /// A renaming of the formula: `known` for its first variables, and new variables for the rest.
  Vars extend(Vars known, const Formula& formula, bool existential);
  /// These conjoin the formula, renamed, and number its spatial atoms.
  void add_left(const Formula& formula, const Vars& renaming, uint32_t ancestor = kNone);
  void add_right(const Formula& formula, const Vars& renaming);
  /// The atom must be separate from the left ones and from what is outside.
  void put_left(uint32_t number, Atom atom);
  /// These remove an atom. They refuse a number that names none.
  Atom take_left(uint32_t number);
  Atom take_right(uint32_t number);

  void assume_equal(Var a, Var b);
  void assume_distinct(Var a, Var b);
  void assume(const Constraint& constraint) { facts_.push_back(constraint); }
  /// Adds an equation, between pointers or integers, to the right side.
  void demand_equal(Var a, Var b);
  /// Binds existential pointers by the equations among the demands.
  void solve_demands();
  /// The rest of the proof is about the heap without this atom's part.
  void frame(const Atom& atom);

  Var find(Var variable) const;
  bool is_variable(Var variable) const { return variable < variables_.size(); }
  bool is_integer(Var variable) const { return !is_variable(variable) || variables_[variable].integer; }
  /// For a pointer: whether no equation ties it to a universal one.
  bool is_existential(Var variable) const { return is_variable(variable) && variables_[find(variable)].existential; }
  /// Only variables that exist count: a fact about a later one would constrain it.
  bool is_universal_integer(Var variable) const {
    if (is_variable(variable)) return is_integer(variable) && !is_existential(variable);
    return variable >= proof::size_variable(0) && variable < proof::size_variable(next_atom_);
  }
  bool known_distinct(Var a, Var b) const;
  /// Whether it is nil, or allocated by a left atom or outside the heap: then no atom taken from the left owns it.
  bool known_elsewhere(Var variable) const;
  bool known_outside(Var variable) const;
  bool is_nonempty(const Atom& atom) const;
  bool pointers_contradict() const;
  /// Whether the pure part of the right side follows, with the existential pointers as far apart as they can be.
  bool pure_part_follows(smt::Arithmetic& arithmetic);

  const smt::Conjunction& facts() const { return facts_; }
  /// All pairs that are known to differ, to show the goal.
  std::vector<VarPair> distinct() const;
  const std::vector<FieldAddress>& addresses() const { return addresses_; }

  std::map<uint32_t, Atom> left;
  std::map<uint32_t, Atom> right;
  Atoms demands;        ///< the pure part of the right side
  bool framed = false;  ///< whether the heap is smaller than that of the lemma's statement

 private:
  struct Slot {
    Var parent;
    bool integer;
    bool existential;
    // These count for the variable that stands for a class.
    Vars unequal;
    Vars parts;  ///< that have a cell at it
  };

  uint32_t add_part(const Vars& cells);
  bool are_disjoint(uint32_t a, uint32_t b) const { return a != b && std::max(a, b) < ends_[std::min(a, b)]; }

  const proof::Invariants* invariants_;
  Budget* budget_;
  std::vector<Slot> variables_;
  uint32_t next_atom_ = 0;
  /// Parts of the heap are numbered as they come, and each is disjoint from those that have not ended by then. That of
  /// an atom ends when the atom is taken. Part 0 has nil and the statement's outside variables, and never ends.
  std::vector<uint32_t> ends_;  ///< of each part: the number of the first one after its end, or kNone
  Vars outside_;
  std::vector<FieldAddress> addresses_;
  smt::Conjunction facts_;
};

}  // namespace cairn::certify
