#include "infer/grammar.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "support/interner.hpp"

namespace cairn::infer {

namespace {

constexpr double kBitsPerNonterminal = 8;
constexpr double kBitsPerClause = 8;
constexpr double kBitsPerCall = 4;
constexpr double kBitsPerTerm = 2;
constexpr double kBitsPerDisequality = 8;

double model_bits(const Nonterminal& nonterminal) {
  if (nonterminal.clauses.empty()) return 0;
  const double head = kBitsPerTerm * static_cast<double>(nonterminal.parameters.size());
  double bits = kBitsPerNonterminal + head + (nonterminal.empty_case ? head : 0);
  for (const Clause& clause : nonterminal.clauses) {
    bits += kBitsPerClause + head + kBitsPerTerm * static_cast<double>(clause.cell.size());
    for (const Call& call : clause.calls)
      bits += kBitsPerCall + kBitsPerTerm * static_cast<double>(call.arguments.size());
  }
  return bits;
}

/// For each nonterminal, the probability that a call of it is empty.
std::vector<double> emptiness(const Grammar& grammar) {
  std::vector<double> empty(grammar.size());
  std::vector<double> all(grammar.size());
  for (const Nonterminal& nonterminal : grammar) {
    for (const Clause& clause : nonterminal.clauses) {
      for (const Use& use : clause.uses) {
        for (size_t i = 0; i < clause.calls.size(); ++i) {
          all[clause.calls[i].predicate.index] += static_cast<double>(use.times);
          empty[clause.calls[i].predicate.index] += static_cast<double>(use.times * (use.empty_calls >> i & 1U));
        }
      }
    }
  }
  for (const PredicateId id : grammar.ids())
    empty[id.index] = grammar[id].empty_case ? (empty[id.index] + 0.5) / (all[id.index] + 1) : 0;
  return empty;
}

uint64_t ever_empty_calls(const Clause& clause) {
  uint64_t calls = 0;
  for (const Use& use : clause.uses) calls |= use.empty_calls;
  return calls;
}

/// A bit for each call that is never empty, though its field is nil in another clause, which is the one for that case.
uint64_t calls_with_rival(const Grammar& grammar, const Nonterminal& owner, const Clause& clause) {
  uint64_t calls = 0;
  for (size_t i = 0; i < clause.calls.size() && clause.record.valid(); ++i) {
    const size_t slot = clause.slot_of(clause.calls[i]);
    const auto is_rival = [&](const Clause& other) {
      return other.record == clause.record && other.cell[slot] == kNil;
    };
    if (grammar[clause.calls[i].predicate].empty_case && std::ranges::any_of(owner.clauses, is_rival))
      calls |= uint64_t{1} << i;
  }
  return calls & ~ever_empty_calls(clause);
}

/// A bit for each call that is never empty, if saying so takes fewer bits than it saves.
uint64_t nonempty_calls(const Clause& clause, const std::vector<double>& empty) {
  const uint64_t ever_empty = ever_empty_calls(clause);
  uint64_t calls = 0;
  for (size_t i = 0; i < clause.calls.size(); ++i) {
    if ((ever_empty >> i & 1U) != 0) continue;
    const double saved = -static_cast<double>(clause.times()) * std::log2(1 - empty[clause.calls[i].predicate.index]);
    if (saved > kBitsPerDisequality) calls |= uint64_t{1} << i;
  }
  return calls;
}

}  // namespace

uint64_t Clause::times() const {
  uint64_t sum = 0;
  for (const Use& use : uses) sum += use.times;
  return sum;
}

size_t Clause::slot_of(const Call& call) const { return std::ranges::find(cell, call.arguments[0]) - cell.begin(); }

size_t clause_count(const Grammar& grammar) {
  size_t sum = 0;
  for (const Nonterminal& nonterminal : grammar) sum += nonterminal.clauses.size();
  return sum;
}

void gather(std::vector<Use>& uses) {
  const auto key = [](const Use& use) { return std::pair(use.origin, use.empty_calls); };
  std::ranges::sort(uses, {}, key);
  size_t kept = 0;
  for (size_t i = 0; i < uses.size(); ++i) {
    if (kept > 0 && key(uses[kept - 1]) == key(uses[i])) {
      uses[kept - 1].times += uses[i].times;
    } else {
      uses[kept++] = uses[i];
    }
  }
  uses.resize(kept);
}

double description_length(const Grammar& grammar, Budget& budget) {
  const std::vector<double> empty = emptiness(grammar);
  std::vector<double> shown(grammar.size());  // for each origin: the probability of what it shows
  std::vector<double> cells(grammar.size());
  double bits = 0;
  for (const Nonterminal& nonterminal : grammar) {
    budget.tick();
    bits += model_bits(nonterminal);
    double total = 0;
    for (const Clause& clause : nonterminal.clauses) total += static_cast<double>(clause.times());
    for (const Clause& clause : nonterminal.clauses) {
      budget.tick(4 + clause.uses.size() * (1 + clause.calls.size() / 4));
      const double frequency = static_cast<double>(clause.times()) / total;
      const uint64_t nonempty = nonempty_calls(clause, empty);
      bits += kBitsPerDisequality * std::popcount(nonempty);
      for (const Use& use : clause.uses) {
        double probability = frequency;
        for (size_t i = 0; i < clause.calls.size(); ++i) {
          const double of_empty = (nonempty >> i & 1U) != 0 ? 0 : empty[clause.calls[i].predicate.index];
          probability *= (use.empty_calls >> i & 1U) != 0 ? of_empty : 1 - of_empty;
        }
        shown[use.origin] += probability;
        cells[use.origin] += static_cast<double>(use.times);
      }
    }
  }
  for (size_t origin = 0; origin < shown.size(); ++origin) {
    if (cells[origin] > 0) bits -= cells[origin] * std::log2(shown[origin]);
  }
  return bits;
}

void forbid_unseen_empty_calls(Grammar& grammar) {
  const std::vector<double> empty = emptiness(grammar);
  for (Nonterminal& nonterminal : grammar) {
    for (Clause& clause : nonterminal.clauses) {
      uint64_t calls = nonempty_calls(clause, empty) | calls_with_rival(grammar, nonterminal, clause);
      for (; calls != 0; calls &= calls - 1) {
        const Call& call = clause.calls[std::countr_zero(calls)];
        const Nonterminal& callee = grammar[call.predicate];
        const Vars& head = *callee.empty_case;
        Var end = kNil;
        for (size_t i = 0; i < head.size() && head[0] != kNil; ++i) {
          if (head[i] == head[0] && !callee.parameters[i].inward) end = call.arguments[i];
        }
        clause.distinct.push_back({call.arguments[0], end});
      }
    }
  }
}

void encode(PredicateId owner, const Clause& clause, Words& words) {
  words.assign({owner.index, clause.record.index});
  words.insert(words.end(), clause.head.begin(), clause.head.end());
  words.insert(words.end(), clause.cell.begin(), clause.cell.end());
  for (const Call& call : clause.calls) {
    words.push_back(call.predicate.index);
    words.insert(words.end(), call.arguments.begin(), call.arguments.end());
  }
}

Grammar quotient(const Grammar& first, Distinction distinction, Budget& budget) {
  Grammar result(first.size());
  Interner classes;
  std::vector<PredicateId> leaders;
  IdVector<PredicateId, PredicateId> leader_of;
  Words words;
  for (const PredicateId id : first.ids()) {
    const Nonterminal& nonterminal = first[id];
    const Context& context = nonterminal.context;
    words.assign({nonterminal.group, nonterminal.intact, distinction >= Distinction::role ? context.role : 0,
                  distinction >= Distinction::turn ? context.turn : 0,
                  distinction >= Distinction::parity && context.odd});
    for (const Parameter& parameter : nonterminal.parameters)
      words.insert(words.end(), {parameter.role, parameter.inward});
    // Variables of one name may have different types at different places.
    if (distinction == Distinction::parameters || context.is_root) {
      std::set<uint32_t> records;
      for (const Clause& clause : nonterminal.clauses) records.insert(clause.record.index);
      words.push_back(kNone);
      words.insert(words.end(), records.begin(), records.end());
    }
    const uint32_t number = classes.intern(words);
    if (number == leaders.size()) {
      leaders.push_back(id);
      result[id] = {nonterminal.parameters, {}, {}, nonterminal.group, nonterminal.intact};
    }
    leader_of.add(leaders[number]);
  }
  Interner clauses;
  std::vector<uint32_t> index_of;
  for (const PredicateId id : first.ids()) {
    std::vector<Clause>& kept = result[leader_of[id]].clauses;
    for (Clause clause : first[id].clauses) {
      budget.tick(8);
      for (Call& call : clause.calls) call.predicate = leader_of[call.predicate];
      encode(leader_of[id], clause, words);
      const uint32_t number = clauses.intern(words);
      if (number == index_of.size()) {
        index_of.push_back(count(kept));
        kept.push_back(std::move(clause));
      } else {
        kept[index_of[number]].uses.push_back(clause.uses[0]);
      }
    }
  }
  for (Nonterminal& nonterminal : result) {
    for (Clause& clause : nonterminal.clauses) gather(clause.uses);
  }
  return result;
}

}  // namespace cairn::infer
