#include "infer/generalisation.hpp"

#include <algorithm>
#include <optional>

#include "infer/covering.hpp"
#include "infer/moves.hpp"

namespace cairn::infer {

namespace {

constexpr uint64_t kStepsPerDescent = 30'000'000;
/// Smaller gains are rounding errors.
constexpr double kLeastGain = 1e-6;

class Descent {
 public:
  Descent(Hypothesis& current, Budget& budget) : current_(current), budget_(budget) {}

  void run() {
    Grammar plain = current_.grammar;
    for (const PredicateId id : plain.ids()) remove_covered(plain, id, budget_);
    current_.bits = description_length(plain, budget_);
    current_.grammar = std::move(plain);
    // An empty case for the sake of a variable that is nil comes last, because it would keep a root from merging.
    for (const bool with_tops : {false, true}) {
      while (add_empty_cases(with_tops) || merge()) {
      }
    }
  }

 private:
  /// The living nonterminals, those of intact snapshots and of many cells first.
  std::vector<PredicateId> by_frequency() const {
    std::vector<std::tuple<bool, int64_t, PredicateId>> ranked;
    for (const PredicateId id : current_.grammar.ids()) {
      int64_t cells = 0;
      for (const Clause& clause : current_.grammar[id].clauses) cells += static_cast<int64_t>(clause.times());
      if (cells > 0) ranked.emplace_back(!current_.grammar[id].intact, -cells, id);
    }
    std::ranges::sort(ranked);
    std::vector<PredicateId> ids;
    ids.reserve(ranked.size());
    for (const auto& entry : ranked) ids.push_back(std::get<PredicateId>(entry));
    return ids;
  }

  /// Makes the best of the moves that `list` proposes, if it is a gain.
  bool improve(const std::function<void(const Proposals&)>& list) {
    std::optional<Hypothesis> best;
    list([&](Grammar grammar) {
      const double bits = description_length(grammar, budget_);
      if (bits < (best ? best->bits : current_.bits) - kLeastGain) best = {std::move(grammar), bits};
    });
    if (best) current_ = std::move(*best);
    return best.has_value();
  }

  bool add_empty_cases(bool with_tops) {
    bool changed = false;
    for (const PredicateId id : by_frequency()) {
      if (current_.grammar[id].is_top() && !with_tops) continue;
      while (improve([&](const Proposals& propose) { propose_empty_cases(current_.grammar, id, propose, budget_); }))
        changed = true;
    }
    return changed;
  }

  bool merge() {
    bool changed = false;
    std::vector<PredicateId> settled;
    for (const PredicateId id : by_frequency()) {
      const Grammar& grammar = current_.grammar;
      changed |= improve([&](const Proposals& propose) {
        for (const PredicateId other : settled) {
          const bool is_wider = grammar[id].parameters.size() > grammar[other].parameters.size();
          propose_merges(grammar, is_wider ? other : id, is_wider ? id : other, propose, budget_);
        }
      });
      settled.push_back(id);
      std::erase_if(settled, [&](PredicateId other) { return grammar[other].clauses.empty(); });
    }
    return changed;
  }

  Hypothesis& current_;
  Budget& budget_;
};

}  // namespace

Hypothesis generalise(Grammar grammar, Budget& budget) {
  const double bits = description_length(grammar, budget);
  Hypothesis hypothesis{std::move(grammar), bits};
  budget.attempt(kStepsPerDescent, [&] { Descent(hypothesis, budget).run(); });
  return hypothesis;
}

}  // namespace cairn::infer
