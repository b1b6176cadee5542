#include <algorithm>
#include <map>
#include <set>

#include "infer/backbone.hpp"
#include "infer/covering.hpp"
#include "infer/moves.hpp"

namespace cairn::infer {

namespace {

constexpr size_t kMostGeneralClauses = 8;
constexpr size_t kMostSpecialClauses = 24;

using EmptyCases = std::map<PredicateId, std::optional<Vars>>;

/// The head that makes the call empty. An inward parameter must get a value: nil, or that of an outward one.
std::optional<Vars> empty_head(const Nonterminal& callee, const Call& call, const Vars& values) {
  const auto value_of = [&](Var variable) {
    return values[variable] == kNone ? kUnobserved - variable : values[variable];
  };
  Vars head;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Var value = value_of(call.arguments[i]);
    bool determined = value == kNil;
    uint32_t first = kNone;
    for (uint32_t other = 0; other < call.arguments.size(); ++other) {
      if (value_of(call.arguments[other]) != value) continue;
      first = std::min(first, other);
      determined |= !callee.parameters[other].inward;
    }
    if (!determined) return std::nullopt;
    head.push_back(value == kNil ? kNil : first + 1);
  }
  return head;
}

/// Adds the empty cases with which `general` covers `special`, and tells whether there are such.
bool find_empty_cases(const Grammar& grammar, const Nonterminal& owner, const Clause& general, const Clause& special,
                      EmptyCases& cases, Budget& budget) {
  if (find_covering(grammar, general, special, EmptyCalls::as_defined, budget)) return true;
  const std::optional<Covering> covering = find_covering(grammar, general, special, EmptyCalls::any, budget);
  for (size_t i = 0; covering && i < general.calls.size(); ++i) {
    if (covering->partner[i] != kNone) continue;
    const Nonterminal& callee = grammar[general.calls[i].predicate];
    const std::optional<Vars> head = empty_head(callee, general.calls[i], covering->values);
    if (!head) return false;
    if (callee.empty_case && is_instance(*callee.empty_case, *head)) continue;
    if (callee.intact && !owner.intact) return false;
    if (!admit_empty_case(cases.emplace(general.calls[i].predicate, callee.empty_case).first->second, *head))
      return false;
  }
  return covering.has_value();
}

/// `base`, with the subtrees of `other` in the fields where it has none. Nothing if that adds none.
std::optional<Clause> overlay(const Clause& base, const Clause& other) {
  if (!base.record.valid() || base.record != other.record) return std::nullopt;
  Clause result{base.head, base.record, base.cell, base.calls, base.variable_count};
  Vars renaming(other.variable_count, kNone);
  renaming[kNil] = kNil;
  const auto identify = [&](const Vars& theirs, const Vars& ours) {
    for (size_t i = 0; i < theirs.size(); ++i) {
      if (renaming[theirs[i]] == kNone) renaming[theirs[i]] = ours[i];
    }
  };
  identify(other.head, base.head);
  std::vector<std::pair<size_t, Call>> added;
  for (const Call& call : other.calls) {
    const size_t slot = other.slot_of(call);
    const auto same = std::ranges::find(base.calls, base.cell[slot], [](const Call& any) { return any.arguments[0]; });
    if (same == base.calls.end()) {
      added.emplace_back(slot, call);
      renaming[call.arguments[0]] = result.variable_count++;
    } else if (same->predicate == call.predicate) {
      identify(call.arguments, same->arguments);
    } else {
      return std::nullopt;
    }
  }
  if (added.empty() || base.calls.size() + added.size() > kMostCalls) return std::nullopt;
  identify(other.cell, base.cell);
  for (auto& [slot, call] : added) {
    for (Var& argument : call.arguments) {
      if (renaming[argument] == kNone) renaming[argument] = result.variable_count++;
      argument = renaming[argument];
    }
    result.cell[slot] = call.arguments[0];
    result.calls.push_back(std::move(call));
  }
  return result;
}

Grammar with_empty_cases(Grammar grammar, PredicateId id, const EmptyCases& cases, const std::optional<Clause>& added,
                         Budget& budget) {
  for (const auto& [callee, head] : cases) grammar[callee].empty_case = head;
  if (added) grammar[id].clauses.push_back(*added);
  const auto calls_changed = [&](const Clause& clause) {
    return std::ranges::any_of(clause.calls, [&](const Call& call) { return cases.contains(call.predicate); });
  };
  for (const PredicateId caller : grammar.ids()) {
    if (caller == id || std::ranges::any_of(grammar[caller].clauses, calls_changed))
      remove_covered(grammar, caller, budget);
  }
  return grammar;
}

}  // namespace

void propose_empty_cases(const Grammar& grammar, PredicateId id, const Proposals& propose, Budget& budget) {
  const Nonterminal& owner = grammar[id];
  std::set<EmptyCases> tried;
  for (size_t first = 0; first < std::min(owner.clauses.size(), kMostGeneralClauses); ++first) {
    for (size_t second = first + 1; second < std::min(owner.clauses.size(), kMostSpecialClauses); ++second) {
      const Clause& general = owner.clauses[first];
      const Clause& special = owner.clauses[second];
      const std::optional<Clause> both = overlay(general, special);
      EmptyCases cases;
      if (!find_empty_cases(grammar, owner, both ? *both : general, special, cases, budget)) continue;
      if (both ? find_empty_cases(grammar, owner, *both, general, cases, budget) : tried.insert(cases).second) {
        Grammar result = with_empty_cases(grammar, id, cases, both, budget);
        if (result[id].clauses.size() < owner.clauses.size()) propose(std::move(result));
      }
    }
  }
}

}  // namespace cairn::infer
