// A goal of the cyclic prover, and the proof rules as operations on it.
//
// Atoms and variables are numbered as docs/certificates.md lays down. Equal pointers are replaced at once, so that
// atoms compare by their arguments.
#pragma once

#include <algorithm>

#include "solver/cyclic/theory.hpp"

namespace cairn::solver::cyclic {

struct Atom {
  PredicateId predicate;  ///< invalid for a points-to atom
  RecordId record;
  uint32_t field = kNone;
  Vars arguments;  ///< of a points-to atom: the source, then the values
  uint32_t number = 0;
  uint32_t depth = 0;          ///< how many unfoldings made it
  uint32_t ancestor = kNone;   ///< the call of the lemma's statement that it stems from
  uint32_t rewritten = kNone;  ///< the lemma whose right side it stems from

  bool is_cell() const { return !predicate.valid(); }
  bool same_kind(const Atom& other) const {
    return predicate == other.predicate && record == other.record && field == other.field;
  }
};

/// The search copies a goal at every move, so what is usually short needs no allocation.
using AtomList = absl::InlinedVector<Atom, 4>;
using Pairs = absl::InlinedVector<VarPair, 8>;

/// The points-to atoms, then the calls.
AtomList spatial_atoms(const Atoms& atoms);
void append(Atoms& atoms, const Atom& atom);

using Steps = std::vector<proof::Step>;
/// Positions in a sequent's left or right atoms.
using Positions = Vars;

class Sequent {
 public:
  Sequent(const Theory& theory, const proof::Statement& statement);

  // The rules. Those that take `steps` record themselves, and return false if they do not apply or leave a goal
  // that is plainly false.
  Sequent unfolded_left(uint32_t position, const Formula& rule) const;
  bool unfold_right(uint32_t position, uint32_t rule, Steps& steps);
  bool match(uint32_t left_position, uint32_t right_position, Steps& steps);
  /// `values` are for the lemma's pointers that its left atoms lack. Each of `pinned` gives one of its integers.
  bool rewrite_left(const proof::Statement& lemma, uint32_t number, const Positions& atoms,
                    const std::vector<VarPair>& values, const std::vector<VarPair>& pinned, Steps& steps);
  /// Cancels an instance of the lemma's left side on the left against one of its right side on the right.
  bool cancel(const proof::Statement& lemma, uint32_t number, const Positions& left_atoms, const Positions& right_atoms,
              Steps& steps);
  void assume_equal(Var a, Var b);
  void assume_distinct(Var a, Var b);
  void assume(const Constraint& constraint);

  bool is_integer(Var variable) const { return variable >= sorts_.size() || sorts_[variable] == Sort::integer; }
  bool is_existential(Var variable) const { return variable < sorts_.size() && existential_[variable]; }
  /// Whether a step may name the variable now.
  bool knows(Var variable) const {
    return variable < sorts_.size() ||
           (variable >= proof::size_variable(0) && variable < proof::size_variable(next_atom_));
  }
  bool known_distinct(Var a, Var b) const {
    return std::ranges::count(distinct, VarPair{std::min(a, b), std::max(a, b)}) > 0;
  }
  /// The variable that has taken the place of a universal pointer.
  Var current(Var variable) const;
  bool is_outside(Var variable) const { return variable == kNil || std::ranges::count(outside, variable) > 0; }
  bool is_nonempty(const Atom& atom) const { return atom.is_cell() || theory_->invariants[atom.predicate].nonempty; }
  /// Whether its integers tell how many whole cells it has.
  bool is_measured(const Atom& atom) const {
    return atom.is_cell() ? atom.field == kNone : theory_->shapes[atom.predicate].measured;
  }
  Vars allocated_by(const Atom& atom) const;

  bool contradictory() const { return pointers_contradict_ || facts.contradictory(); }
  /// Whether the pointers alone show that the goal is false, if its left side is satisfiable.
  bool hopeless() const;
  /// What the arithmetic on the left lacks for that on the right, and for both sides to have as many cells.
  /// Nothing if it excludes that.
  std::optional<smt::Conjunction> missing_arithmetic() const;
  /// A disequality on the right, between universal pointers, that is not known.
  std::optional<VarPair> missing_disequality() const;
  bool is_axiom() const;

  /// The goal as a statement, for testing.
  proof::Statement statement() const;

  AtomList left;
  AtomList right;
  Pairs distinct;
  Vars outside;
  smt::Conjunction assumptions;  ///< what `facts` was made from
  Facts facts;
  Atoms demands;        ///< the pure part of the right side
  bool framed = false;  ///< whether the heap is smaller than that of the lemma's statement

 private:
  Vars extend(Vars known, const Formula& formula, bool existential);
  /// The new atoms lie one deeper than `origin`, whose depth is kNone if they stem from no unfolding.
  /// The formula's equalities are left pending.
  void add_left(const Formula& formula, const Vars& renaming, const Atom& origin);
  void add_right(const Formula& formula, const Vars& renaming, uint32_t depth);
  void replace(Var from, Var to);
  void apply_pending_equalities();
  void demand_equal(Var a, Var b);
  void solve_demands();
  bool rewrite_right(const proof::Statement& lemma, const Positions& atoms);
  bool discharge(const Vars& gone, const Atoms& promised);

  const Theory* theory_;
  absl::InlinedVector<Sort, 32> sorts_;
  absl::InlinedVector<bool, 32> existential_;
  uint32_t next_atom_ = 0;
  Pairs pending_equalities_;
  Pairs replacements_;
  std::vector<FieldAddress> addresses_;
  bool pointers_contradict_ = false;
};

}  // namespace cairn::solver::cyclic
