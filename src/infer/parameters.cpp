#include "infer/parameters.hpp"

#include <algorithm>
#include <utility>

namespace cairn::infer {

namespace {

/// The claim that a parameter equals an earlier one, or nil.
struct Redundancy {
  PredicateId id;
  uint32_t dropped;
  uint32_t kept;  ///< kNone for nil

  Var kept_term(const Vars& terms) const { return kept == kNone ? kNil : terms[kept]; }
  bool holds(const Vars& terms) const { return terms[dropped] == kept_term(terms); }

  /// `terms` are the clause's head, or the arguments of one of its calls.
  void impose(Clause& clause, const Vars& terms) const {
    const Var low = std::min(terms[dropped], kept_term(terms));
    const Var high = std::max(terms[dropped], kept_term(terms));
    clause.rename([&](Var variable) { return variable == high ? low : variable; });
  }
  void impose_on_calls(Clause& clause) const {
    for (const Call& call : clause.calls) {
      if (call.predicate == id) impose(clause, call.arguments);
    }
  }

  /// By induction from the callers down.
  bool holds_in_calls(const Grammar& grammar) const {
    for (const PredicateId caller : grammar.ids()) {
      for (const Clause& original : grammar[caller].clauses) {
        if (std::ranges::count(original.calls, id, &Call::predicate) == 0) continue;
        Clause clause = original;
        if (caller == id) impose(clause, clause.head);
        for (const Call& call : clause.calls) {
          if (call.predicate == id && !holds(call.arguments)) return false;
        }
      }
    }
    return true;
  }

  /// By induction from the leaves up.
  bool holds_in_heads(const Grammar& grammar) const {
    return std::ranges::all_of(grammar[id].clauses, [&](Clause clause) {
      impose_on_calls(clause);
      return holds(clause.head);
    });
  }

  void apply(Grammar& grammar) const {
    for (const PredicateId owner : grammar.ids()) {
      for (Clause& clause : grammar[owner].clauses) {
        if (owner == id) impose(clause, clause.head);
        impose_on_calls(clause);
        if (owner == id) clause.head.erase(clause.head.begin() + dropped);
        for (Call& call : clause.calls) {
          if (call.predicate == id) call.arguments.erase(call.arguments.begin() + dropped);
        }
      }
    }
    grammar[id].parameters.erase(grammar[id].parameters.begin() + dropped);
  }
};

bool drop_one_parameter(Grammar& grammar, PredicateId id) {
  for (uint32_t dropped = 1; dropped < grammar[id].parameters.size(); ++dropped) {
    for (uint32_t kept = 0; kept <= dropped; ++kept) {
      const Redundancy redundancy{id, dropped, kept == dropped ? kNone : kept};
      if (!redundancy.holds_in_heads(grammar) && !redundancy.holds_in_calls(grammar)) continue;
      redundancy.apply(grammar);
      return true;
    }
  }
  return false;
}

}  // namespace

void drop_redundant_parameters(Grammar& grammar) {
  for (Nonterminal& nonterminal : grammar) {
    std::ranges::reverse(nonterminal.clauses);
    if (const std::optional<Vars> head = std::exchange(nonterminal.empty_case, std::nullopt)) {
      const Clause empty{.head = *head, .variable_count = *std::ranges::max_element(*head) + 1};
      nonterminal.clauses.insert(nonterminal.clauses.begin(), empty);
    }
    for (Clause& clause : nonterminal.clauses) clause.uses.clear();
  }
  for (bool changed = true; std::exchange(changed, false);) {
    for (const PredicateId id : grammar.ids()) {
      if (!grammar[id].is_top() && !grammar[id].clauses.empty()) changed |= drop_one_parameter(grammar, id);
    }
  }
}

}  // namespace cairn::infer
