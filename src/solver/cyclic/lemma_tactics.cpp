// The tactics of the cyclic prover that use lemmas or make them.
#include "solver/cyclic/prover.hpp"
#include "solver/formulas.hpp"

namespace cairn::solver::cyclic {

namespace {

constexpr size_t kMostPairs = 6;
constexpr size_t kMostInductions = 3;

/// Whether the atoms that are not at `used` have a cell for certain.
bool rest_is_nonempty(const Sequent& goal, const AtomList& atoms, const Positions& used) {
  for (uint32_t position = 0; position < atoms.size(); ++position) {
    if (std::ranges::count(used, position) == 0 && goal.is_nonempty(atoms[position])) return true;
  }
  return false;
}

Positions cells_then_calls(const AtomList& atoms) {
  Positions positions = consecutive(0, atoms.size());
  std::ranges::sort(positions, {}, [&](uint32_t position) {
    return std::tuple(!atoms[position].is_cell(), atoms[position].predicate, position);
  });
  return positions;
}

/// Pairs of a left call and a right one that names no other universal pointer, those with the fewest existentials
/// first. Then the whole goal.
std::vector<Part> parts_of(const Sequent& goal) {
  std::multimap<ptrdiff_t, Part> pairs;
  for (uint32_t r = 0; r < goal.right.size() && goal.right.size() > 1; ++r) {
    for (uint32_t l = 0; l < goal.left.size(); ++l) {
      if (goal.left[l].is_cell() || goal.right[r].is_cell()) continue;
      const auto foreign = std::ranges::count_if(goal.right[r].arguments, [&](Var variable) {
        return variable != kNil && !goal.is_integer(variable) && !goal.is_existential(variable) &&
               std::ranges::count(goal.left[l].arguments, variable) == 0;
      });
      if (foreign == 0)
        pairs.emplace(std::ranges::count_if(goal.right[r].arguments, [&](Var v) { return goal.is_existential(v); }),
                      Part{{l}, {r}});
    }
  }
  std::vector<Part> parts;
  for (auto pair = pairs.begin(); pair != pairs.end() && parts.size() < kMostPairs; ++pair)
    parts.push_back(pair->second);
  parts.push_back({cells_then_calls(goal.left), cells_then_calls(goal.right)});
  return parts;
}

/// The recursive calls of the left side. First come those that unfold where the right side does, then those that start
/// at a pointer of the right side.
Vars induction_candidates(const Theory& theory, const proof::Statement& statement) {
  const auto roots_of = [&](const Call& call) {
    Vars roots;
    for (size_t place = 0; place < call.arguments.size(); ++place) {
      if (theory.shapes[call.predicate].is_root[place]) roots.push_back(call.arguments[place]);
    }
    return roots;
  };
  std::vector<int> rank(statement.left.variables.size(), 2);
  const auto raise = [&](Var variable, int level) {
    if (variable != kNil && !statement.right.is_existential(variable)) rank[variable] = std::min(rank[variable], level);
  };
  statement.right.each_variable([&](Var variable) { raise(variable, 1); });
  for (const PointsTo& cell : statement.right.cells) raise(cell.source, 0);
  for (const Call& call : statement.right.calls) {
    for (const Var root : roots_of(call)) raise(root, 0);
  }
  Vars calls;
  for (uint32_t call = 0; call < statement.left.calls.size(); ++call) {
    if (theory.shapes[statement.left.calls[call].predicate].recursive) calls.push_back(call);
  }
  std::ranges::sort(calls, {}, [&](uint32_t call) {
    int best = 3;
    for (const Var root : roots_of(statement.left.calls[call])) best = std::min(best, rank[root]);
    return std::pair(best, call);
  });
  calls.resize(std::min(calls.size(), kMostInductions));
  return calls;
}

}  // namespace

/// Whether the heap at hand is smaller than that of the open lemma at `level`.
bool Prover::is_smaller_than(uint32_t level, bool smaller_here) const {
  return smaller_here || std::ranges::any_of(std::span(stack_).subspan(level + 1), &OpenLemma::on_smaller_heap);
}

Prover::Outcome Prover::cancel_by_lemma(Node& node) {
  const Sequent& goal = node.goal;
  std::vector<std::pair<uint32_t, uint32_t>> usable;  // lemmas, with their places on the stack
  for (uint32_t level = count(stack_); level-- > 0;) usable.emplace_back(stack_[level].number, level);
  for (const uint32_t number : established_) usable.emplace_back(number, kNone);
  for (const auto& [number, level] : usable) {
    for (const Instance& instance : find_instances(goal, lemmas_[number].statement, true, theory_.budget)) {
      if (level != kNone &&
          !is_smaller_than(level, goal.framed || rest_is_nonempty(goal, goal.right, instance.part.right)))
        continue;
      Move move{goal};
      if (!move.goal.cancel(lemmas_[number].statement, number, instance.part.left, instance.part.right, move.steps))
        continue;
      if (const Outcome outcome = follow(node, std::move(move)); outcome != Outcome::open) return outcome;
    }
  }
  return Outcome::open;
}

Prover::Outcome Prover::rewrite_left(Node& node) {
  for (uint32_t level = count(stack_); level-- > 0;) {
    for (const Instance& instance :
         find_instances(node.goal, lemmas_[stack_[level].number].statement, false, theory_.budget)) {
      if (const Outcome outcome = rewrite_left_by(node, level, instance); outcome != Outcome::open) return outcome;
    }
  }
  return Outcome::open;
}

Prover::Outcome Prover::rewrite_left_by(Node& node, uint32_t level, const Instance& instance) {
  const Sequent& goal = node.goal;
  const uint32_t number = stack_[level].number;
  const Lemma& lemma = lemmas_[number];
  const Positions& atoms = instance.part.left;
  const bool innermost = level + 1 == stack_.size();
  const Atom& induction = goal.left[atoms[lemma.induction]];
  const bool descends = innermost && induction.ancestor == lemma.induction && induction.depth > 0;
  if ((!descends && !is_smaller_than(level, goal.framed || rest_is_nonempty(goal, goal.left, atoms))) ||
      std::ranges::any_of(atoms, [&](uint32_t position) { return goal.left[position].rewritten == number; })) {
    return Outcome::open;
  }
  // In its own proof, a lemma's variables have their own numbers. What its left atoms do not fix stays as it is.
  std::vector<VarPair> values;
  for (Var variable = 1; variable < instance.values.size(); ++variable) {
    if (instance.values[variable] != kNone || !lemma.statement.left.is_pointer(variable)) continue;
    if (!innermost) return Outcome::open;
    values.push_back({variable, goal.current(variable)});
  }
  // So do all lengths but one.
  const size_t choices = innermost ? std::max<size_t>(lemma.lengths.size(), 1) : 1;
  for (size_t loose = 0; loose < choices; ++loose) {
    std::vector<VarPair> pinned;
    for (size_t i = 0; i < lemma.lengths.size() && innermost; ++i) {
      if (i != loose) pinned.push_back({lemma.lengths[i], lemma.lengths[i]});
    }
    Move move{.goal = goal, .cost = innermost ? 0 : 1, .shrinks = false};
    if (!move.goal.rewrite_left(lemma.statement, number, atoms, values, pinned, move.steps)) continue;
    if (const Outcome outcome = follow(node, std::move(move)); outcome != Outcome::open) return outcome;
  }
  return Outcome::open;
}

/// An induction is simplest when both sides use the same predicate, and so unfold from the same end.
Prover::Outcome Prover::convert_left(Node& node) {
  if (theory_.is_hasty()) return Outcome::open;
  const Sequent& goal = node.goal;
  for (uint32_t position = 0; position < goal.left.size() && goal.left.size() > 1; ++position) {
    const Atom& call = goal.left[position];
    if (call.is_cell() || call.rewritten != kNone ||
        std::ranges::count(goal.right, call.predicate, &Atom::predicate) > 0)
      continue;
    for (const Atom& wanted : goal.right) {
      if (wanted.is_cell() || !theory_.shapes[wanted.predicate].recursive) continue;
      const auto [known, is_new] = conversions_.try_emplace({call.predicate, wanted.predicate});
      if (is_new) known->second = Draft::conversion(theory_, call.predicate, wanted.predicate);
      if (!known->second) continue;
      Move move{.goal = goal, .shrinks = false};
      bool tested = false;
      if (!move.goal.rewrite_left(known->second->statement(), 0, {position}, {}, {}, move.steps) ||
          !is_promising(node, move, tested))
        continue;
      move.steps[0].number =
          establish(*known->second, 0, node.fuel, goal.framed || rest_is_nonempty(goal, goal.left, {position}));
      if (move.steps[0].number != kNone) return take(node, std::move(move), tested);
    }
  }
  return Outcome::open;
}

Prover::Outcome Prover::conjecture(Node& node) {
  if (node.goal.right.empty() || std::ranges::all_of(node.goal.left, &Atom::is_cell)) return Outcome::open;
  for (const Part& part : parts_of(node.goal)) {
    for (const bool open_lengths : {false, true}) {
      if (open_lengths && !theory_.has_integers) continue;
      if (const Outcome outcome = conjecture_for(node, part, open_lengths); outcome != Outcome::open) return outcome;
    }
  }
  return Outcome::open;
}

Prover::Outcome Prover::conjecture_for(Node& node, const Part& part, bool open_lengths) {
  const Sequent& goal = node.goal;
  const auto calls =
      std::ranges::count_if(part.left, [&](uint32_t position) { return !goal.left[position].is_cell(); });
  const bool simpler = stack_.empty() || calls < std::ssize(lemmas_[stack_.back().number].statement.left.calls);
  const int fuel = node.fuel - (simpler ? 0 : 1);
  std::optional<Draft> literal = fuel < 0 ? std::nullopt : Draft::of(theory_, goal, part, open_lengths);
  if (!literal) return Outcome::open;
  Words key = key_of(literal->statement());
  const auto [plausible, is_new] = plausible_.try_emplace(key);
  if (is_new && (theory_.is_hasty() || literal->confirm())) plausible->second = std::move(literal);
  const std::optional<Draft>& draft = plausible->second;
  if (!draft) return Outcome::open;

  key.push_back(0);
  for (const uint32_t call : induction_candidates(theory_, draft->statement())) {
    key.back() = call;
    if (!generalised_.contains(key)) {
      Draft general = *draft;
      general.generalise(call);
      generalised_.emplace(key, std::move(general));
    }
    const Draft& general = generalised_.at(key);
    Move move{goal};
    bool tested = false;
    if (!move.goal.cancel(general.statement(), 0, part.left, part.right, move.steps) ||
        !is_promising(node, move, tested))
      continue;
    move.steps[0].number =
        establish(general, call, fuel, goal.framed || rest_is_nonempty(goal, goal.right, part.right));
    if (move.steps[0].number != kNone) return take(node, std::move(move), tested);
  }
  return Outcome::open;
}

/// Proves the statement by induction on one call. Returns the lemma's number, or kNone.
uint32_t Prover::establish(const Draft& draft, uint32_t call, int fuel, bool on_smaller_heap) {
  const proof::Statement& statement = draft.statement();
  Words key = key_of(statement);
  const auto same = [&](uint32_t number) { return key_of(lemmas_[number].statement) == key; };
  if (const auto* known = std::ranges::find_if(established_, same); known != established_.end()) return *known;
  if (std::ranges::any_of(stack_, same, &OpenLemma::number)) return kNone;
  key.push_back(call);
  if (const auto failure = failed_with_.find(key); failure != failed_with_.end() && failure->second >= fuel)
    return kNone;

  const uint32_t number = count(lemmas_);
  const uint32_t level = count(stack_);
  Lemma& lemma = lemmas_.emplace_back(Lemma{{statement}, draft.lengths(), count(statement.left.cells) + call, level});
  stack_.push_back({number, on_smaller_heap});
  const auto start = std::ssize(steps_);
  const bool proved = prove_cases(Sequent(theory_, statement), lemma.induction, fuel, true);
  stack_.pop_back();
  if (!proved) {
    failed_with_[key] = fuel;
    return kNone;
  }
  lemma.steps.assign(steps_.begin() + start, steps_.end());
  steps_.resize(start);
  for (const proof::Step& step : lemma.steps) {
    if (step.uses_lemma()) lemma.needs = std::min(lemma.needs, lemmas_[step.number].needs);
  }
  if (lemma.needs >= level) {
    lemma.needs = kNone;
    established_.push_back(number);
  }
  return number;
}

}  // namespace cairn::solver::cyclic
