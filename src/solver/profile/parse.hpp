// One way to read a part of a heap as pieces of derivations of the right side.
//
// Each piece is a tree of productions over the part's cells. It derives its head once its holes are derived from other
// cells. Terms are variables of the left side's rule at hand, or locals of the parse: unknowns that the rest of the
// derivation may choose, and locations that no variable names any more.
#pragma once

#include <functional>

#include "automata/aliasing.hpp"
#include "proof/fixed_point.hpp"
#include "solver/profile/grammar.hpp"

namespace cairn::solver::profile {

/// The left side's rule at hand, partly processed.
struct Frontier {
  automata::Aliasing& aliases;
  bool has_disequalities;  ///< whether the right side has any
  uint32_t live_count = 0;
  std::vector<bool> live;        ///< for each class: whether a parameter or an atom still to come names it
  std::vector<bool> allocated;   ///< for each class: by the atoms so far
  std::vector<bool> negotiable;  ///< for each class: whether a caller may yet make it equal to another such
};

/// A cell or call of the rule, and the position of a head or hole in the parse chosen for it.
using Origin = std::pair<uint32_t, uint32_t>;

/// How a parse came about.
struct History {
  std::vector<uint32_t> choices;                   ///< the production of each cell, then the parse of each call
  bool ends_empty = false;                         ///< whether a last choice names a way to hold on the empty heap
  std::vector<std::pair<Origin, Origin>> links;    ///< holes, with the heads that fill them
  std::vector<std::pair<Origin, bool>> remaining;  ///< the heads (true) and holes of the result, in order
};

class Parse {
 public:
  Parse() = default;
  /// The production read at a cell of the left side, if it fits. The cell's variables must be roots of their classes.
  static std::optional<Parse> of(const Production& production, const PointsTo& cell, Frontier& frontier);
  /// Reads what encode() wrote, with `variables[v]` in place of each variable v, if its conditions can hold.
  static std::optional<Parse> decode(WordSpan words, const Vars& variables, Frontier& frontier);
  /// Equal parses mostly give equal words.
  Words encode(const Vars& variables, History* history = nullptr) const;
  /// What encode() wrote for a predicate, as a certificate states it.
  static proof::Reading reading_of(WordSpan words, uint32_t arity,
                                   const std::function<proof::Item(const Item&)>& translate);

  /// Notes that the parse is choice number `choice` for a cell or call. Parses that are made from it remember that.
  void start_history(uint32_t factor, uint32_t choice);
  /// The same for a production without a cell, after the calls have been read as `empty`.
  void end_history(const Parse& empty, uint32_t factor, uint32_t choice);

  /// Visits each way to fill holes of one parse with heads of the other that may still be completed.
  static void combine(const Parse& a, const Parse& b, const Grammar& grammar, Frontier& frontier, Budget& budget,
                      const std::function<void(Parse)>& visit);

  /// Ties a head of the start symbol, if there is one, to the free variables.
  bool anchor(uint32_t start, const Vars& free_variables, Frontier& frontier);
  /// Whether it reads no cell.
  bool is_empty() const { return pieces_.empty(); }
  /// Whether it derives the start symbol and needs nothing more.
  bool is_complete(uint32_t start, Frontier& frontier);

 private:
  using Term = uint32_t;
  static constexpr Term kLocal = 1U << 31U;

  struct Piece : Item {
    uint32_t tree = 0;
    bool is_head = false;
    bool is_foreign = false;  ///< while combining: whether it comes from the second parse
    Origin origin;
  };
  struct Local {
    bool hidden = false;  ///< a location, and no unknown
    bool allocated = false;
    Vars apart;  ///< the variables that it is known to differ from
  };
  class Combiner;

  /// Leaves the conditions unapplied.
  static Parse decode(WordSpan words, const Vars& variables);
  /// Whether a piece mentions the term. A variable of the rule always counts as mentioned.
  bool occurs(Term term) const;

  bool is_unknown(Term term) const { return term >= kLocal && !locals_[term - kLocal].hidden; }
  bool is_hidden(Term term) const { return term >= kLocal && locals_[term - kLocal].hidden; }
  template <class Visitor>
  void each_term(const Visitor& visit);
  void replace(Term from, Term to);
  Term representative(Term term) const;
  bool unify(Term a, Term b, Frontier& frontier);
  bool unify_all(Vars a, Vars b, Frontier& frontier);
  bool known_apart(Term a, Term b, Frontier& frontier) const;
  bool can_stay_open(const Piece& hole, const Grammar& grammar, const Frontier& frontier) const;
  void hide_dead_variables(Frontier& frontier);
  bool simplify_disequalities(Frontier& frontier);
  bool is_viable(const Grammar& grammar, const Frontier& frontier) const;

  std::vector<Piece> pieces_;
  std::vector<Local> locals_;
  std::vector<VarPair> equal_;  ///< conditions: the right variable has been replaced by the left one
  std::vector<VarPair> distinct_;
  History history_;
  Vars pending_;  ///< terms of a unification in progress
};

}  // namespace cairn::solver::profile
