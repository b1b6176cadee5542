// The search itself. The tactics that use or make lemmas are in lemma_tactics.cpp.
#include "solver/cyclic/prover.hpp"

#include <array>

namespace cairn::solver::cyclic {

using proof::Rule;

namespace {

constexpr uint32_t kFirstSamplesPerTest = 8;
constexpr uint32_t kDeepestUnfolding = 12;
constexpr int kMostForcedBranchings = 1;
/// The search recurses, so this bounds its use of the stack.
constexpr uint32_t kDeepestSearch = 600;

}  // namespace

Prover::Prover(const Definitions& definitions, const Formula& left, const Formula& right, Samples& samples,
               Budget& budget)
    : theory_(definitions, left, right, samples, budget), lemmas_(1) {
  lemmas_[0].statement = {left, right};
}

std::optional<proof::Proof> Prover::search(int round) {
  if (theory_.is_hasty()) {
    lemmas_.resize(1);
    established_.clear();
  }
  theory_.samples_per_test = kFirstSamplesPerTest * (1 + round);
  commits_ = round % 3 != 2;
  return prove_problem(2 + round);
}

std::optional<proof::Proof> Prover::search_hastily() { return prove_problem(0); }

std::optional<proof::Proof> Prover::prove_problem(int fuel) {
  stack_.clear();
  steps_.clear();
  depth_ = 0;
  plausible_.clear();
  conversions_.clear();
  generalised_.clear();
  failed_with_.clear();
  Sequent goal(theory_, lemmas_[0].statement);
  const bool tested = !theory_.has_integers || theory_.test(lemmas_[0].statement).accepted > 0;
  if (!prove(std::move(goal), fuel, tested)) return std::nullopt;
  lemmas_[0].steps = std::move(steps_);
  return collect();
}

/// The steps that lose nothing: cells at the same address match, and a call with one rule is that rule.
bool Prover::settle(Sequent& goal, Steps& steps) const {
  for (uint32_t r = 0; r < goal.right.size();) {
    const Atom& wanted = goal.right[r];
    const auto given = std::ranges::find_if(goal.left, [&](const Atom& atom) {
      return atom.same_kind(wanted) && (!atom.is_cell() || atom.arguments[0] == wanted.arguments[0]);
    });
    if (wanted.is_cell() && given != goal.left.end()) {
      // The values may become equal only in the cases of the left side, so the equations may wait.
      goal.match(given - goal.left.begin(), r, steps);
    } else if (!wanted.is_cell() && given == goal.left.end() && !theory_.shapes[wanted.predicate].recursive &&
               theory_.definitions.predicates[wanted.predicate].rules.size() == 1) {
      goal.unfold_right(r, 0, steps);
    } else {
      ++r;
      continue;
    }
    theory_.budget.tick(8);
    r = 0;
  }
  return !goal.hopeless();
}

/// A left call that is best unfolded at once, or kNone.
uint32_t Prover::forced_unfolding(const Sequent& goal) const {
  const auto branches = [&](const Atom& atom) {
    return !atom.is_cell() && !theory_.shapes[atom.predicate].recursive &&
           theory_.definitions.predicates[atom.predicate].rules.size() > 1;
  };
  const bool few_cases = std::ranges::count_if(goal.left, branches) <= kMostForcedBranchings;
  for (uint32_t position = 0; position < goal.left.size(); ++position) {
    const Atom& call = goal.left[position];
    if (call.is_cell() || (branches(call) && !few_cases)) continue;
    const auto wanted = [&](const Atom& atom) { return atom.same_kind(call); };
    if (!theory_.shapes[call.predicate].recursive && std::ranges::none_of(goal.right, wanted)) return position;
    const auto opens = [&](const Atom& atom) {
      return atom.is_cell() && atom.depth == 0 && theory_.is_root(call.predicate, call.arguments, atom.arguments[0]);
    };
    if (call.depth < kDeepestUnfolding && std::ranges::any_of(goal.right, opens)) return position;
    // Of two calls that start at one place, at least one is empty.
    const auto collides = [&](const Atom& other) {
      return &other != &call && !other.is_cell() && std::ranges::any_of(call.arguments, [&](Var variable) {
        return theory_.is_root(call.predicate, call.arguments, variable) &&
               theory_.is_root(other.predicate, other.arguments, variable);
      });
    };
    if (call.depth == 0 && std::ranges::any_of(goal.left, collides)) return position;
    const auto ends_or_fails = [&](const Formula& rule) {
      return rule.calls.empty() || goal.unfolded_left(position, rule).contradictory();
    };
    if (std::ranges::none_of(goal.right,
                             [&](const Atom& atom) { return wanted(atom) && atom.arguments == call.arguments; }) &&
        std::ranges::all_of(theory_.definitions.predicates[call.predicate].rules, ends_or_fails)) {
      return position;
    }
  }
  return kNone;
}

bool Prover::prove_cases(const Sequent& goal, uint32_t position, int fuel, bool tested) {
  const size_t start = steps_.size();
  steps_.push_back({Rule::unfold_left, {goal.left[position].number}});
  for (const Formula& rule : theory_.definitions.predicates[goal.left[position].predicate].rules) {
    if (prove(goal.unfolded_left(position, rule), fuel, tested)) continue;
    steps_.resize(start);
    return false;
  }
  return true;
}

bool Prover::prove(Sequent&& goal, int fuel, bool tested) {
  theory_.budget.tick(32);
  if (goal.contradictory()) {
    steps_.push_back({Rule::contradiction});
    return true;
  }
  if (depth_ >= kDeepestSearch) return false;
  const size_t start = steps_.size();
  // A hopeless goal still holds if its left side turns out contradictory.
  const bool hopeful = settle(goal, steps_);
  if (goal.is_axiom()) {
    steps_.push_back({Rule::axiom});
    return true;
  }
  ++depth_;
  Outcome outcome = Outcome::open;
  if (const uint32_t position = forced_unfolding(goal); position != kNone) {
    outcome = prove_cases(goal, position, fuel, tested) ? Outcome::proved : Outcome::abandoned;
  }
  Node node{goal, fuel, tested};
  // Without small models the search is blind, and a general lemma has them.
  if (outcome == Outcome::open && !tested && hopeful) outcome = conjecture(node);
  constexpr std::array<Tactic, 9> kTactics = {&Prover::cancel_by_lemma, &Prover::match_atoms,    &Prover::unfold_right,
                                              &Prover::split_integers,  &Prover::rewrite_left,   &Prover::convert_left,
                                              &Prover::conjecture,      &Prover::split_pointers, &Prover::unfold_left};
  for (const Tactic tactic : kTactics) {
    if (outcome == Outcome::open && (hopeful || tactic == &Prover::unfold_left)) outcome = (this->*tactic)(node);
  }
  --depth_;
  if (outcome != Outcome::proved) steps_.resize(start);
  return outcome == Outcome::proved;
}

/// Whether the goal after the move seems true. If it would seem so in one case of a split, the split is noted.
bool Prover::is_promising(Node& node, Move& move, bool& tested) const {
  if (!settle(move.goal, move.steps)) return false;
  const std::optional<smt::Conjunction> missing = move.goal.missing_arithmetic();
  if (!missing) return false;
  if (!missing->empty()) {
    const Constraint& split = missing->front();
    const auto is_old = [&](Monomial monomial) { return node.goal.knows(monomial.variable); };
    if (!std::ranges::all_of(split.term.monomials, is_old) || std::ranges::count(node.integer_splits, split) > 0)
      return false;
    for (const Constraint& constraint : *missing) {
      if (std::ranges::any_of(constraint.term.monomials,
                              [](Monomial m) { return m.variable >= Facts::kFirstAuxiliary; }))
        return false;
      move.goal.assume(constraint);
    }
    if (move.shrinks && !theory_.test(move.goal.statement()).refuted) node.integer_splits.push_back(split);
    return false;
  }
  if (move.goal.is_axiom()) return true;
  if (theory_.is_hasty()) return tested = true;
  const Theory::Trial trial = theory_.test(move.goal.statement());
  tested = trial.accepted > 0;
  if (!trial.refuted) return true;
  if (const std::optional<VarPair> pair = move.goal.missing_disequality();
      pair && move.shrinks && node.pointer_splits.empty()) {
    move.goal.assume_distinct(pair->left, pair->right);
    if (!theory_.test(move.goal.statement()).refuted) node.pointer_splits.push_back(*pair);
  }
  return false;
}

Prover::Outcome Prover::follow(Node& node, Move&& move) {
  bool tested = false;
  if (move.cost > node.fuel || !is_promising(node, move, tested)) return Outcome::open;
  return take(node, std::move(move), tested);
}

Prover::Outcome Prover::take(Node& node, Move&& move, bool tested) {
  const size_t start = steps_.size();
  std::ranges::move(move.steps, std::back_inserter(steps_));
  if (prove(std::move(move.goal), node.fuel - move.cost, tested)) return Outcome::proved;
  steps_.resize(start);
  return commits_ && tested && move.shrinks ? Outcome::abandoned : Outcome::open;
}

Prover::Outcome Prover::match_atoms(Node& node) {
  const Sequent& goal = node.goal;
  // The fewer existentials a match binds, the less of a guess it is.
  std::vector<std::array<uint32_t, 3>> candidates;
  for (uint32_t r = 0; r < goal.right.size(); ++r) {
    for (uint32_t l = 0; l < goal.left.size(); ++l) {
      if (!goal.left[l].same_kind(goal.right[r])) continue;
      uint32_t guesses = 0;
      for (size_t place = 0; place < goal.left[l].arguments.size() && guesses != kNone; ++place) {
        const Var wanted = goal.right[r].arguments[place];
        if (!goal.is_integer(wanted) && wanted != goal.left[l].arguments[place])
          guesses = goal.is_existential(wanted) ? guesses + 1 : kNone;
      }
      if (guesses != kNone) candidates.push_back({guesses, l, r});
    }
  }
  std::ranges::sort(candidates);
  for (const auto& [guesses, l, r] : candidates) {
    Move move{goal};
    if (!move.goal.match(l, r, move.steps)) continue;
    if (const Outcome outcome = follow(node, std::move(move)); outcome != Outcome::open) return outcome;
  }
  return Outcome::open;
}

Prover::Outcome Prover::unfold_right(Node& node) {
  for (uint32_t position = 0; position < node.goal.right.size(); ++position) {
    const Atom& call = node.goal.right[position];
    for (uint32_t rule = 0; !call.is_cell() && rule < theory_.definitions.predicates[call.predicate].rules.size();
         ++rule) {
      if (const Outcome outcome = unfold_right_by(node, position, rule); outcome != Outcome::open) return outcome;
    }
  }
  return Outcome::open;
}

/// A rule with cells is taken only if one of them matches a cell on the left.
Prover::Outcome Prover::unfold_right_by(Node& node, uint32_t position, uint32_t rule) {
  const Sequent& goal = node.goal;
  const PredicateId predicate = goal.right[position].predicate;
  const Formula& body = theory_.definitions.rule({predicate, rule});
  if (!body.cells.empty() && std::ranges::none_of(goal.left, &Atom::is_cell)) return Outcome::open;
  Move move{goal};
  theory_.budget.tick(16 + goal.distinct.size() / 8);
  if (!move.goal.unfold_right(position, rule, move.steps)) return Outcome::open;
  if (body.cells.empty()) {
    move.shrinks = body.calls.empty();
    move.cost = !move.shrinks && theory_.shapes[predicate].recursive ? 1 : 0;
    return follow(node, std::move(move));
  }
  const uint32_t first_cell = count(goal.right) - 1;
  for (const bool guess : {false, true}) {
    for (uint32_t r = first_cell; r < first_cell + body.cells.size(); ++r) {
      const Atom& wanted = move.goal.right[r];
      for (uint32_t l = 0; l < goal.left.size(); ++l) {
        const Atom& given = goal.left[l];
        if (!given.same_kind(wanted) ||
            !(guess ? move.goal.is_existential(wanted.arguments[0]) : wanted.arguments[0] == given.arguments[0]))
          continue;
        Move matched = move;
        const Outcome outcome =
            matched.goal.match(l, r, matched.steps) ? follow(node, std::move(matched)) : Outcome::open;
        if (outcome != Outcome::open || !guess) return outcome;
      }
    }
  }
  return Outcome::open;
}

Prover::Outcome Prover::split_integers(Node& node) {
  // If the goal lacks arithmetic whatever is done, only unfolding the left side helps.
  if (node.integer_splits.empty() || node.goal.missing_arithmetic() != smt::Conjunction()) return Outcome::open;
  // Outside an induction, a split is more often a detour than not.
  if (const Outcome outcome = stack_.empty() ? conjecture(node) : Outcome::open; outcome != Outcome::open)
    return outcome;
  const Constraint split = node.integer_splits.front();
  const size_t start = steps_.size();
  steps_.push_back({.rule = Rule::split_integers, .constraints = {split}});
  for (const Constraint& constraint : {split, split.negated()}) {
    Sequent goal = node.goal;
    goal.assume(constraint);
    if (prove(std::move(goal), node.fuel, node.tested)) continue;
    steps_.resize(start);
    return commits_ && node.tested ? Outcome::abandoned : Outcome::open;
  }
  return Outcome::proved;
}

Prover::Outcome Prover::split_pointers(Node& node) {
  if (node.pointer_splits.empty() || node.fuel == 0) return Outcome::open;
  const auto [a, b] = node.pointer_splits.front();
  const size_t start = steps_.size();
  steps_.push_back({.rule = Rule::split_pointers, .pairs = {{a, b}}});
  Sequent equal = node.goal;
  Sequent distinct = node.goal;
  equal.assume_equal(a, b);
  distinct.assume_distinct(a, b);
  if (prove(std::move(equal), node.fuel - 1, node.tested) && prove(std::move(distinct), node.fuel - 1, node.tested))
    return Outcome::proved;
  steps_.resize(start);
  return Outcome::open;
}

Prover::Outcome Prover::unfold_left(Node& node) {
  const Sequent& goal = node.goal;
  for (uint32_t position = 0; position < goal.left.size(); ++position) {
    const Atom& call = goal.left[position];
    if (call.is_cell() || call.depth >= kDeepestUnfolding) continue;
    const int cost = theory_.shapes[call.predicate].recursive ? 1 : 0;
    if (cost <= node.fuel && prove_cases(goal, position, node.fuel - cost, node.tested)) return Outcome::proved;
  }
  return Outcome::open;
}

/// Keeps the lemmas that the proof uses, and numbers them anew.
proof::Proof Prover::collect() {
  proof::Proof result{theory_.invariants, {}};
  result.lemmas.emplace_back().steps = std::move(lemmas_[0].steps);
  std::map<uint32_t, uint32_t> numbers;
  for (size_t next = 0; next < result.lemmas.size(); ++next) {
    Steps steps = std::move(result.lemmas[next].steps);
    for (proof::Step& step : steps) {
      if (!step.uses_lemma()) continue;
      const auto [place, is_new] = numbers.try_emplace(step.number, count(result.lemmas));
      if (is_new) result.lemmas.push_back(static_cast<const proof::Lemma&>(lemmas_[step.number]));
      step.number = place->second;
    }
    result.lemmas[next].steps = std::move(steps);
  }
  return result;
}

}  // namespace cairn::solver::cyclic
