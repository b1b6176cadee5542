#include "search/solving/path_solver.hpp"

#include <absl/container/flat_hash_set.h>

namespace cairn::search {

using Kind = Shadow::Turn::Kind;

namespace {

/// A goal is tried on so many paths, with ever more effort.
constexpr unsigned kMostAttempts = 12;
constexpr unsigned kLeastEffort = 150000;
/// The newest facts are the likeliest to stand in the way of a goal.
constexpr size_t kMostFacts = 400;
constexpr size_t kMostFactsLookedAt = 4000;

}  // namespace

bool PathSolver::is_open(const Shadow::Turn& turn) const {
  const auto tried = attempts_.find(goal_of(turn));
  const unsigned attempts = tried != attempts_.end() ? tried->second : 0;
  // A branch of the library, or one that some run has taken, may still lead elsewhere from here.
  const bool is_new = turn.kind >= Kind::fault || !trials_.has_taken(turn.place, turn.kind == Kind::taken);
  return attempts < (is_new ? kMostAttempts : 1);
}

void PathSolver::study(const Script& script, uint64_t steps) {
  inputs_.clear();
  layout_ = script.layout;
  machine::Interpreter machine(trials_.executable, recording(following(script), inputs_), layout_);
  Shadow shadow(trials_.executable.program, machine, inputs_);
  shadow.follow(steps, trials_.budget);
  formulas_ = shadow.formulas();
  facts_ = shadow.facts();
  inputs_in_.clear();
  // Of the turns that a loop offers again and again, the first is the easiest, and the last has come furthest.
  std::map<Goal, std::pair<const Shadow::Turn*, const Shadow::Turn*>> ends;
  for (const Shadow::Turn& turn : shadow.turns())
    ends.try_emplace(goal_of(turn), &turn, &turn).first->second.second = &turn;
  questions_.clear();
  for (const auto& [goal, pair] : ends) {
    questions_.push_back(*pair.second);
    if (pair.first != pair.second) questions_.push_back(*pair.first);
  }
  std::ranges::stable_sort(questions_, {}, [&](const Shadow::Turn& turn) {
    return turn.kind == Kind::fault                                  ? 1
           : turn.kind == Kind::overflow                             ? 2
           : trials_.has_taken(turn.place, turn.kind == Kind::taken) ? 3
                                                                     : 0;
  });
}

const std::vector<int64_t>& PathSolver::inputs_in(Formula formula) {
  const auto [entry, added] = inputs_in_.try_emplace(formula);
  absl::flat_hash_set<Formula> seen;
  for (std::vector<Formula> pending{formula}; added && !pending.empty();) {
    const Formula next = pending.back();
    pending.pop_back();
    if (next == kNone || !seen.insert(next).second) continue;
    const smt::BitTerm& term = formulas_.terms()[next];
    if (term.op == smt::BitOp::variable) entry->second.push_back(term.number);
    pending.insert(pending.end(), {term.a, term.b});
  }
  trials_.budget.tick(1 + seen.size());
  return entry->second;
}

std::vector<Formula> PathSolver::related_facts(const Shadow::Turn& turn) {
  std::vector<Formula> related{turn.condition};
  const std::vector<int64_t>& own = inputs_in(turn.condition);
  absl::flat_hash_set<int64_t> inputs(own.begin(), own.end());
  std::vector<Formula> others(facts_.rend() - static_cast<ptrdiff_t>(turn.facts), facts_.rend());
  others.resize(std::min(others.size(), kMostFactsLookedAt));
  const auto take_if_related = [&](Formula fact) {
    const std::vector<int64_t>& named = inputs_in(fact);
    if (related.size() > kMostFacts ||
        std::ranges::none_of(named, [&](int64_t input) { return inputs.contains(input); }))
      return false;
    related.push_back(fact);
    inputs.insert(named.begin(), named.end());
    return true;
  };
  while (std::erase_if(others, take_if_related) > 0) continue;
  return related;
}

std::optional<Script> PathSolver::solve_next() {
  const Shadow::Turn turn = questions_.front();
  questions_.pop_front();
  if (!is_open(turn)) return std::nullopt;
  const unsigned attempt = attempts_[goal_of(turn)]++;
  const auto values =
      z3_.satisfy(formulas_.terms(), related_facts(turn), kLeastEffort << (attempt / 3), trials_.budget);
  if (!values) return std::nullopt;
  // An overflow is no end in itself: one is enough to show what follows from it.
  if (turn.kind == Kind::overflow) attempts_[goal_of(turn)] += kMostAttempts / 2;
  Script script = script_of(inputs_, layout_);
  for (const auto& [input, bits] : *values) script.cues[input].value = Formulas::value_of(bits, inputs_[input].request);
  return script;
}

}  // namespace cairn::search
