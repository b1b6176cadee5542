// Runs a heap automaton on all unfoldings of a formula at once.
//
// The engine computes, bottom-up, the pairs of a predicate and a state that some unfolding reaches (Jansen,
// Katelaan, Matheja, Noll and Zuleger, ESOP 2017). It settles them in order of their smallest unfolding (Knuth's
// generalisation of Dijkstra's algorithm), so it can stop early and its witnesses are smallest ones. A settled pair is
// joined with the earlier ones in each rule that calls its predicate. The join is a backtracking search over the calls,
// best-connected first, that drops a combination at its first conflict.
#pragma once

#include <functional>
#include <optional>
#include <queue>
#include <vector>

#include "automata/automaton.hpp"
#include "logic/derivation.hpp"
#include "support/budget.hpp"

namespace cairn::automata {

/// A set of unfoldings. Arithmetic is ignored: an unfolding counts as satisfiable if its other atoms are.
struct Language {
  /// Decides for the satisfiable unfoldings. Without one, all of them belong.
  Automaton* automaton = nullptr;
  bool has_contradictory = false;
};

class Engine {
 public:
  /// A predicate with a state, and the smallest unfolding that is known to reach it.
  struct Entry {
    UnfoldingSize size;
    size_t first_child = 0;
    Aliasing::Nullity nullity;
    uint32_t rule = 0;
    bool settled = false;
    bool accepted = false;  ///< set for the subject of saturate() only
  };
  struct Transition {
    RuleRef rule;
    Vars children;  ///< entries
    uint32_t result;
  };
  /// Thrown when a predicate that the caller offered to inline gets many states.
  struct Crowded : std::exception {
    explicit Crowded(PredicateId id) : predicate(id) {}
    PredicateId predicate;
  };

  Engine(const Definitions& definitions, const Formula& goal, Language language, Budget& budget);

  void offer_inlining(std::function<bool(PredicateId)> can_inline) { can_inline_ = std::move(can_inline); }

  /// An unfolding of the goal in the language, if there is one.
  std::optional<Derivation> find(bool smallest);
  /// All transitions of the predicates that the goal reaches. The language judges the entries of `subject`.
  std::vector<Transition> saturate(PredicateId subject);

  uint32_t entry_count() const { return count(entries_); }
  const Entry& entry(uint32_t number) const { return entries_[number]; }
  PredicateId predicate_of(uint32_t entry) const { return {keys_[entry][0]}; }
  State state_of(uint32_t entry) const { return keys_[entry][1]; }
  /// As Aliasing::describe() gives them.
  WordSpan facts_of(uint32_t entry) const { return keys_[entry].subspan(2); }

 private:
  /// A rule, ready to be joined.
  struct Plan {
    RuleRef rule;
    const Formula* body;
    std::vector<Vars> orders;  ///< for each call: the order to take the calls in when that one has a new entry
  };
  struct Use {
    uint32_t plan;
    uint32_t call;
  };
  struct Table {
    std::vector<uint32_t> entries;  ///< the settled ones, smallest first
    std::vector<Use> uses;
    uint32_t known = 0;  ///< entries, settled or not
    bool feeds_goal = false;
  };
  struct Queued {
    UnfoldingSize size;
    uint32_t entry;
    auto operator<=>(const Queued&) const = default;
  };

  bool joining_goal() const { return plan_ == &goal_; }
  void start();
  void settle_next();
  void join(Plan& plan, uint32_t new_call);
  void extend(uint32_t depth, UnfoldingSize size, bool consistent);
  std::span<const uint32_t> candidates(uint32_t call) const;
  void choose_tightest_call(uint32_t depth);
  bool repeats_sibling(size_t first_sibling, uint32_t entry, const Aliasing::Mark& mark);
  bool can_improve(uint32_t depth, UnfoldingSize size) const;
  void finish(UnfoldingSize size, bool consistent);
  Derivation derivation() const;

  const Definitions& definitions_;
  Language language_;
  Budget& budget_;
  std::function<bool(PredicateId)> can_inline_;
  Plan goal_;
  std::vector<Plan> plans_;
  IdVector<PredicateId, Table> tables_;

  Interner keys_;  ///< of each entry: the predicate, the state, and the aliasing facts
  std::vector<Entry> entries_;
  std::vector<uint32_t> children_;
  std::vector<uint32_t> settled_;  ///< in order
  std::priority_queue<Queued, std::vector<Queued>, std::greater<>> queue_;

  // The join in progress.
  Plan* plan_ = nullptr;
  uint32_t new_call_ = kNone;
  Vars order_;
  Vars chosen_;
  Aliasing aliases_;
  std::vector<State> child_states_;
  std::vector<uint64_t> sibling_effects_;
  Words key_;

  bool smallest_ = false;
  bool goal_stale_ = true;
  std::optional<UnfoldingSize> best_size_;
  Vars best_children_;
  PredicateId subject_;  ///< valid while saturating
  std::vector<Transition> transitions_;
};

}  // namespace cairn::automata
