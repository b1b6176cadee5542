#include "solver/frames/subtraction.hpp"

#include <algorithm>

#include "solver/cyclic/theory.hpp"
#include "solver/formulas.hpp"

namespace cairn::solver {

namespace {

constexpr size_t kMostGuesses = 400;
constexpr size_t kMostContinuations = 48;
constexpr uint32_t kMostIdleUnfoldings = 3;
constexpr uint32_t kDeepestSubtraction = 400;
constexpr uint64_t kStepsForGuesses = 5'000'000;

class Subtractor {
 public:
  Subtractor(const Definitions& definitions, const Formula& left, const Formula& right, Samples& samples,
             Budget& budget)
      : definitions_(definitions), theory_(definitions, left, right, samples, budget), budget_(budget) {
    State start{.table = {{}, {left.variables.begin(), left.variables.begin() + left.free_count + 1}, left.free_count}};
    start.is_choice.resize(start.table.variables.size());
    give(start, left, first_variables(left.free_count));
    if (want(start, right, first_variables(left.free_count)))
      budget.attempt(kStepsForGuesses, [&] { subtract(std::move(start)); });
  }

  std::vector<Formula> guesses() {
    std::ranges::stable_sort(guesses_, {}, &Guess::liberties);
    std::vector<Formula> formulas;
    for (Guess& guess : guesses_) {
      const auto is_same = [&](const Atoms& other) { return other == static_cast<const Atoms&>(guess.formula); };
      if (std::ranges::none_of(formulas, is_same)) formulas.push_back(std::move(guess.formula));
    }
    return formulas;
  }

 private:
  /// All atoms are over the variables of `table`, whose own atoms are what is missing so far.
  struct State {
    Formula table;
    std::vector<bool> is_choice;  ///< whether a variable is an existential of the right side
    Atoms given;
    Atoms wanted;
    uint32_t liberties = 0;  ///< a measure of how special the guess is
    uint32_t idle = 0;
    uint32_t depth = 0;
  };
  struct Guess {
    Formula formula;
    uint32_t liberties;
  };

  static Vars add_variables(State& state, const Formula& formula, const Vars& arguments, bool are_choices) {
    Vars renaming{kNil};
    renaming.insert(renaming.end(), arguments.begin(), arguments.end());
    while (renaming.size() < formula.variables.size())
      renaming.push_back(state.table.add_variable(formula.variables[renaming.size()]));
    state.is_choice.resize(state.table.variables.size(), are_choices);
    return renaming;
  }

  static void replace(State& state, Var from, Var to) {
    Vars renaming = consecutive(0, state.table.variables.size());
    renaming[from] = to;
    state.given.rename(renaming);
    state.wanted.rename(renaming);
    const auto assumed = std::exchange(state.table.equal, {});
    state.table.rename(renaming);
    state.table.equal = assumed;
  }

  static void give(State& state, const Formula& formula, const Vars& arguments) {
    state.given.append(formula, add_variables(state, formula, arguments, false));
    while (!state.given.equal.empty()) {
      const auto [a, b] = state.given.equal.back();
      state.given.equal.pop_back();
      replace(state, std::max(a, b), std::min(a, b));
    }
  }

  /// False if that is plainly impossible.
  static bool want(State& state, const Formula& formula, const Vars& arguments) {
    state.wanted.append(formula, add_variables(state, formula, arguments, true));
    return settle(state);
  }

  static bool settle(State& state) {
    while (!state.wanted.equal.empty()) {
      auto [a, b] = state.wanted.equal.back();
      state.wanted.equal.pop_back();
      if (a == b) continue;
      if (state.is_choice[a] || (!state.is_choice[b] && a > b)) std::swap(a, b);
      if (!state.is_choice[b]) {
        state.table.equate(a, b);
        state.liberties += state.table.is_pointer(b) ? 2 : 1;
      }
      if (state.is_choice[b] || state.table.is_pointer(b)) replace(state, b, a);
    }
    const auto is_false = [](VarPair pair) { return pair.left == pair.right; };
    return std::ranges::none_of(state.wanted.distinct, is_false) &&
           std::ranges::none_of(state.given.distinct, is_false);
  }

  void equate_and_subtract(State state, const Vars& a, const Vars& b) {
    for (size_t i = 0; i < a.size(); ++i) state.wanted.equal.push_back({a[i], b[i]});
    state.idle = 0;
    if (settle(state)) subtract(std::move(state));
  }

  bool starts_at(const Call& call, Var variable) const {
    return variable != kNil && theory_.is_root(call.predicate, call.arguments, variable);
  }

  bool is_given_at(const State& state, Var variable) const {
    return std::ranges::count(state.given.cells, variable, &PointsTo::source) > 0 ||
           std::ranges::any_of(state.given.calls, [&](const Call& call) { return starts_at(call, variable); });
  }

  /// Atoms that meet the left side go first, since they fix existentials.
  void subtract(State state) {
    budget_.tick(64 + 4 * state.table.variables.size());
    if (guesses_.size() >= kMostGuesses || ++state.depth > kDeepestSubtraction) return;
    Atoms& wanted = state.wanted;
    const auto cell =
        std::ranges::find_if(wanted.cells, [&](const PointsTo& one) { return is_given_at(state, one.source); });
    const auto call = std::ranges::find_if(wanted.calls, [&](const Call& one) {
      return !theory_.shapes[one.predicate].recursive || std::ranges::count(state.given.calls, one) > 0 ||
             std::ranges::any_of(
                 one.arguments, [&](Var variable) { return starts_at(one, variable) && is_given_at(state, variable); });
    });
    if (cell != wanted.cells.end()) {
      const PointsTo goal = std::move(*cell);
      wanted.cells.erase(cell);
      subtract_cell(state, goal);
    } else if (call != wanted.calls.end()) {
      const Call goal = std::move(*call);
      wanted.calls.erase(call);
      subtract_call(state, goal);
    } else {
      conclude(std::move(state));
    }
  }

  void subtract_cell(const State& state, const PointsTo& goal) {
    for (size_t i = 0; i < state.given.cells.size(); ++i) {
      const PointsTo& cell = state.given.cells[i];
      if (cell.source != goal.source || cell.record != goal.record || cell.only_field != goal.only_field) continue;
      State next = state;
      next.given.cells.erase(next.given.cells.begin() + static_cast<ptrdiff_t>(i));
      return equate_and_subtract(std::move(next), cell.values, goal.values);
    }
    for (size_t i = 0; i < state.given.calls.size() && state.idle < kMostIdleUnfoldings; ++i) {
      const Call& call = state.given.calls[i];
      if (!starts_at(call, goal.source)) continue;
      for (const Formula& rule : definitions_.predicates[call.predicate].rules) {
        if (rule.cells.empty()) continue;
        State next = state;
        next.given.calls.erase(next.given.calls.begin() + static_cast<ptrdiff_t>(i));
        give(next, rule, call.arguments);
        // What tells the call to take this rule is missing. Too much of it does no harm, since it is thinned out later.
        next.table.distinct.push_back({goal.source, kNil});
        for (const Var argument : call.arguments) {
          if (argument != goal.source && argument != kNil && next.table.is_pointer(argument))
            next.table.distinct.push_back({goal.source, argument});
        }
        next.wanted.cells.push_back(goal);
        ++next.idle;
        subtract(std::move(next));
      }
    }
    State next = state;
    next.table.cells.push_back(goal);
    next.liberties += goal.whole() ? 4 : 0;
    subtract(std::move(next));
  }

  void subtract_call(const State& state, const Call& goal) {
    for (size_t i = 0; i < state.given.calls.size(); ++i) {
      const Call& call = state.given.calls[i];
      const bool meets = call == goal || std::ranges::any_of(goal.arguments, [&](Var variable) {
                           return starts_at(goal, variable) && starts_at(call, variable);
                         });
      if (!meets) continue;
      State next = state;
      next.given.calls.erase(next.given.calls.begin() + static_cast<ptrdiff_t>(i));
      if (call.predicate == goal.predicate) equate_and_subtract(next, call.arguments, goal.arguments);
      if (call == goal) return;
      subtract(next);
      continue_after(next, call, goal);
    }
    const bool has_cell =
        std::ranges::any_of(state.given.cells, [&](const PointsTo& cell) { return starts_at(goal, cell.source); });
    const bool is_recursive = theory_.shapes[goal.predicate].recursive;
    for (const Formula& rule : definitions_.predicates[goal.predicate].rules) {
      if ((is_recursive && !has_cell) ||
          state.idle >= kMostIdleUnfoldings + (is_recursive ? 0 : definitions_.predicates.size()))
        break;
      State next = state;
      ++next.idle;
      if (want(next, rule, goal.arguments)) subtract(std::move(next));
    }
    State next = state;
    next.table.calls.push_back(goal);
    next.liberties += is_recursive ? 4 : 1;
    subtract(std::move(next));
  }

  /// The rest of `goal` after `call` is a call like it, in which the arguments that recursion changes come from `call`.
  void continue_after(const State& state, const Call& call, const Call& goal) {
    std::vector<std::pair<State, Call>> options{{state, {goal.predicate}}};
    for (size_t place = 0; place < goal.arguments.size(); ++place) {
      const Var own = goal.arguments[place];
      for (const auto& [before, shorter] : std::exchange(options, {})) {
        const auto offer = [&](Var argument) -> State& {
          budget_.tick(64);
          auto& [next, longer] = options.emplace_back(before, shorter);
          longer.arguments.push_back(argument);
          return next;
        };
        if (!starts_at(goal, own) || !theory_.shapes[goal.predicate].is_root[place]) offer(own);
        for (const Var other : theory_.shapes[goal.predicate].changes[place] ? call.arguments : Vars()) {
          if (options.size() >= kMostContinuations || other == own ||
              state.table.is_pointer(other) != state.table.is_pointer(own))
            continue;
          offer(other);
          if (state.table.is_pointer(own)) continue;
          const Var difference = count(before.table.variables);
          State& next = offer(difference);
          next.table.add_variable({"", Sort::integer});
          next.is_choice.push_back(true);
          next.wanted.arithmetic.push_back(
              Constraint::equal(LinearTerm::of(difference).add(other, 1), LinearTerm::of(own)));
        }
      }
    }
    for (auto& [next, rest] : options) {
      next.wanted.calls.push_back(std::move(rest));
      subtract(std::move(next));
    }
  }

  /// The left side's existentials cannot be named. Its equations may say what its integers are.
  void conclude(State state) {
    Formula& missing = state.table;
    missing.append(state.wanted, consecutive(0, missing.variables.size()));
    const auto is_hidden = [&](Var variable) { return missing.is_existential(variable) && !state.is_choice[variable]; };
    for (auto* pairs : {&missing.equal, &missing.distinct}) {
      std::erase_if(*pairs, [&](VarPair pair) { return is_hidden(pair.left) || is_hidden(pair.right); });
      std::ranges::sort(*pairs);
      pairs->erase(std::unique(pairs->begin(), pairs->end()), pairs->end());
    }
    std::ranges::copy_if(state.given.arithmetic, std::back_inserter(missing.arithmetic),
                         [&](const Constraint& constraint) {
                           return constraint.relation == Relation::equal &&
                                  std::ranges::any_of(constraint.term.monomials, is_hidden, &Monomial::variable);
                         });
    eliminate_integers(missing);
    missing.set_free(first_variables(missing.free_count));
    guesses_.push_back({std::move(missing), state.liberties});
  }

  const Definitions& definitions_;
  cyclic::Theory theory_;
  Budget& budget_;
  std::vector<Guess> guesses_;
};

}  // namespace

std::vector<Formula> guess_missing_parts(const Definitions& definitions, const Formula& left, const Formula& right,
                                         Samples& samples, Budget& budget) {
  return Subtractor(definitions, left, right, samples, budget).guesses();
}

}  // namespace cairn::solver
