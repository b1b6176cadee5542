#include "viper/prover/quick_prover.hpp"

#include <algorithm>
#include <climits>

#include "viper/prover/inequalities.hpp"

namespace cairn::viper {

namespace {

constexpr uint64_t kStepsForScope = 100'000;

constexpr unsigned kMostDecisions = 400;
/// The decisions from this depth on share one bit.
constexpr unsigned kLastBit = 63;

/// Formulas that are split in one turn.
struct Tier {
  bool of_path;     ///< They were there before the goal, and the last comes first.
  bool conditions;  ///< all that have no value: those of choices, which decide what terms are
  int generations;  ///< and the disjunctions up to this generation
};

/// Those that are closest to the program's own text come first.
constexpr auto kTiers = std::to_array<Tier>({{false, true, 0},
                                             {false, false, 2},
                                             {true, true, -1},
                                             {true, false, 0},
                                             {false, true, INT_MAX},
                                             {true, true, INT_MAX}});

}  // namespace

void QuickProver::tell(smt::Term formula) { graph_.assume(instances_.literal_of(formula), 0); }

void QuickProver::push() {
  instances_.saturate(instances_.steps() + kStepsForScope);
  open_scope();
}

void QuickProver::open_scope() { scopes_.push_back({graph_.mark(), instances_.mark(), graph_.news().open.size()}); }

void QuickProver::pop(uint32_t scopes) {
  const Scope& scope = scopes_[scopes_.size() - scopes];
  graph_.undo(scope.graph);
  instances_.undo(scope.instances);
  scopes_.resize(scopes_.size() - scopes);
}

std::optional<Reasons> QuickProver::prove(const smt::Path& path, smt::Term goal, smt::TermSpan assumptions,
                                          Budget& budget, uint64_t most_steps) {
  const uint64_t before = steps();
  follow(path, goal);
  push();
  step_limit_ = steps() + most_steps;
  open_before_goal_ = graph_.news().open.size();
  const Cursor cursor{{}, graph_.news().numeric.size()};
  graph_.assume(!instances_.literal_of(goal), 0);
  for (size_t i = 0; i < assumptions.size(); ++i) graph_.assume(instances_.literal_of(assumptions[i]), Reasons{1} << i);
  const std::optional<Reasons> proof = refute(cursor, count(assumptions));
  pop(1);
  budget.tick(steps() - before);
  return proof;
}

std::optional<Reasons> QuickProver::refute(Cursor cursor, unsigned depth) {
  while (steps() < step_limit_) {
    instances_.saturate(step_limit_ - steps_);
    if (graph_.conflict()) return graph_.conflict();
    const std::span<const uint32_t> numeric = graph_.news().numeric;
    if (const auto conflict =
            arithmetic_conflict(graph_, numeric.subspan(std::exchange(cursor.numeric, numeric.size())), steps_))
      return conflict;
    const std::optional<Literal> decision = next_decision(cursor);
    if (!decision || depth == kMostDecisions) break;
    const Reasons own = Reasons{1} << std::min(depth, kLastBit);
    open_scope();
    graph_.assume(*decision, own);
    const std::optional<Reasons> conflict = refute(cursor, depth + 1);
    pop(1);
    if (!conflict || (*conflict & own) == 0) return conflict;
    graph_.assume(!*decision, depth > kLastBit ? *conflict : *conflict & ~own);
  }
  return {};
}

std::optional<Literal> QuickProver::decision_for(uint32_t formula) const {
  const std::optional<bool> truth = graph_.value(Literal::of(formula));
  if (!truth) return Literal::of(formula);
  if (!*truth || graph_[formula].head.op != smt::Op::disjunction) return {};
  const std::span<const Literal> parts = graph_.arguments(formula);
  if (std::ranges::any_of(parts, [&](Literal part) { return graph_.value(part) == true; })) return {};
  // A false atom brings the fewest consequences, and a true equation the most.
  const auto harm = [&](Literal part) {
    return graph_.value(part) ? 3 : part.negated() ? 0 : graph_[part.node()].head.op == smt::Op::equal ? 2 : 1;
  };
  return std::ranges::min(parts, {}, harm);
}

/// What the axioms alone leave open is never split.
std::optional<Literal> QuickProver::next_decision(Cursor& cursor) {
  const std::vector<uint32_t>& open = graph_.news().open;
  for (size_t turn = 0; turn < kTiers.size(); ++turn) {
    const Tier& tier = kTiers[turn];
    const size_t size = tier.of_path ? open_before_goal_ - scopes_[0].open : open.size() - open_before_goal_;
    for (size_t& seen = cursor.seen[turn]; seen < size; ++seen, ++steps_) {
      const uint32_t formula = open[tier.of_path ? open_before_goal_ - 1 - seen : open_before_goal_ + seen];
      const bool is_due = std::cmp_less_equal(graph_[formula].generation, tier.generations) ||
                          (tier.conditions && !graph_.value(Literal::of(formula)));
      if (const std::optional<Literal> decision = is_due ? decision_for(formula) : std::nullopt) return decision;
    }
  }
  return {};
}

}  // namespace cairn::viper
