// Cyclic proof search (Brotherston, Gorogiannis and Petersen, APLAS 2012) that conjectures its own lemmas.
//
// The search matches atoms, unfolds calls, and uses lemmas. When it is stuck it makes a lemma of the goal or of a part
// (conjecture.hpp), and proves that by unfolding one call. A lemma whose proof is still open may be used on a smaller
// heap, or on a smaller derivation of that call: those uses are the cycles. Every step that could turn a true goal into
// a false one is tested on small models first, so the search seldom has to go back. Steps that make the goal no
// smaller cost fuel, of which each round has more.
#pragma once

#include <deque>
#include <map>

#include "solver/cyclic/instances.hpp"

namespace cairn::solver::cyclic {

class Prover {
 public:
  Prover(const Definitions& definitions, const Formula& left, const Formula& right, Samples& samples, Budget& budget);

  /// One round of search, from 0 on. It may be interrupted by the budget, and keeps the lemmas that it has proved.
  std::optional<proof::Proof> search(int round);
  /// Takes the first move that fits each time, without the tests, which are most of the cost of an easy proof.
  /// It must come before the rounds, and has no effect on them.
  std::optional<proof::Proof> search_hastily();

 private:
  /// A goal that a tactic leaves `open` goes to the next tactic, and an `abandoned` one does not.
  enum class Outcome { open, proved, abandoned };

  struct Lemma : proof::Lemma {
    Vars lengths;
    uint32_t induction = 0;  ///< the number of the call that its proof unfolds
    /// The place on the stack of the outermost open lemma that it needs; kNone once it stands on its own.
    uint32_t needs = kNone;
  };
  struct OpenLemma {
    uint32_t number;
    bool on_smaller_heap;  ///< than the lemma before it on the stack
  };
  /// A goal, and what the attempts to prove it have turned up.
  struct Node {
    const Sequent& goal;
    int fuel;
    bool tested;  ///< whether small models speak for the goal
    std::vector<Constraint> integer_splits;
    std::vector<VarPair> pointer_splits;
  };
  struct Move {
    Sequent goal;
    Steps steps;
    int cost = 0;
    bool shrinks = true;  ///< If small models confirm such a move, no other is tried.
  };
  using Tactic = Outcome (Prover::*)(Node&);

  std::optional<proof::Proof> prove_problem(int fuel);
  bool prove(Sequent&& goal, int fuel, bool tested);
  bool prove_cases(const Sequent& goal, uint32_t position, int fuel, bool tested);
  bool settle(Sequent& goal, Steps& steps) const;
  uint32_t forced_unfolding(const Sequent& goal) const;
  bool is_promising(Node& node, Move& move, bool& tested) const;
  Outcome follow(Node& node, Move&& move);
  Outcome take(Node& node, Move&& move, bool tested);

  Outcome cancel_by_lemma(Node& node);
  Outcome match_atoms(Node& node);
  Outcome unfold_right(Node& node);
  Outcome unfold_right_by(Node& node, uint32_t position, uint32_t rule);
  Outcome split_integers(Node& node);
  Outcome rewrite_left(Node& node);
  Outcome rewrite_left_by(Node& node, uint32_t level, const Instance& instance);
  Outcome convert_left(Node& node);
  Outcome conjecture(Node& node);
  Outcome conjecture_for(Node& node, const Part& part, bool open_lengths);
  Outcome unfold_left(Node& node);
  Outcome split_pointers(Node& node);

  bool is_smaller_than(uint32_t level, bool smaller_here) const;
  uint32_t establish(const Draft& draft, uint32_t call, int fuel, bool on_smaller_heap);
  proof::Proof collect();

  Theory theory_;
  std::deque<Lemma> lemmas_;
  std::vector<OpenLemma> stack_;
  Vars established_;
  Steps steps_;
  bool commits_ = true;  ///< whether a confirmed move that shrinks the goal is the last one tried, in this round
  uint32_t depth_ = 0;
  // What is known of conjectures, by their keys.
  std::map<Words, std::optional<Draft>> plausible_;
  std::map<std::pair<PredicateId, PredicateId>, std::optional<Draft>> conversions_;
  std::map<Words, Draft> generalised_;
  std::map<Words, int> failed_with_;  ///< the fuel that was not enough
};

}  // namespace cairn::solver::cyclic
