// Tests drafts and makes them more general. The first draft is made in first_draft.cpp.
#include "solver/cyclic/conjecture.hpp"

#include <bit>
#include <numeric>
#include <utility>

namespace cairn::solver::cyclic {

namespace {

constexpr size_t kMostOccurrencesCombined = 5;
constexpr size_t kMostArgumentsPermuted = 4;
constexpr size_t kUsualKeyWords = 48;

/// Adds a free variable, which comes before the right side's existentials.
Var add_parameter(proof::Statement& statement, Sort sort) {
  const Var added = statement.left.add_variable({"", sort});
  Vars renaming(statement.right.variables.size());
  for (Var variable = 0; variable < renaming.size(); ++variable)
    renaming[variable] = variable < added ? variable : variable + 1;
  statement.right.rename(renaming);
  statement.right.variables.insert(statement.right.variables.begin() + added, {"", sort});
  return statement.left.free_count = statement.right.free_count = added;
}

std::vector<Var*> occurrences(proof::Statement& statement, Var variable) {
  std::vector<Var*> found;
  const auto look = [&](Var& place) {
    if (place == variable) found.push_back(&place);
  };
  for (Formula* side : {&statement.right, &statement.left}) {
    for (Call& call : side->calls) std::ranges::for_each(call.arguments, look);
    for (PointsTo& cell : side->cells) {
      look(cell.source);
      std::ranges::for_each(cell.values, look);
    }
  }
  return found;
}

smt::Conjunction invariants_of(const Theory& theory, const Formula& formula) {
  smt::Conjunction known;
  for (uint32_t i = 0; i < formula.calls.size(); ++i) {
    const auto& [predicate, arguments] = formula.calls[i];
    std::ranges::move(instance(theory.invariants[predicate], arguments, proof::size_variable(i)),
                      std::back_inserter(known));
  }
  return known;
}

}  // namespace

std::optional<Draft> Draft::conversion(const Theory& theory, PredicateId from, PredicateId to) {
  Draft draft(theory);
  auto& [left, right, outside] = draft.statement_;
  right = left = theory.definitions.call_of(from);
  right.calls[0].predicate = to;
  Vars& arguments = right.calls[0].arguments;
  const std::vector<Variable>& parameters = theory.definitions.predicates[to].parameters;
  do {
    const bool well_sorted = std::ranges::equal(
        arguments, parameters, {}, [&](Var v) { return draft.statement_.left.variables[v].sort; }, &Variable::sort);
    if (well_sorted && !theory.test(draft.statement_).refuted) return draft;
  } while (arguments.size() <= kMostArgumentsPermuted && std::next_permutation(arguments.begin(), arguments.end()));
  return std::nullopt;
}

bool Draft::confirm() {
  if (theory_->test(statement_).refuted) return false;
  Vars candidates;
  Atoms{.cells = statement_.left.cells, .calls = statement_.left.calls}.each_variable([&](Var variable) {
    if (std::ranges::count(candidates, variable) == 0) candidates.push_back(variable);
  });
  // Of the pointers, only one that says where a structure starts, and nothing else, is worth the tests.
  const auto is_loose_root = [&](Var variable) {
    return occurrences(statement_, variable).size() == 1 &&
           std::ranges::any_of(statement_.right.calls, [&](const Call& call) {
             return theory_->is_root(call.predicate, call.arguments, variable);
           });
  };
  // Later existentials go first, so that the earlier ones keep their numbers.
  for (Var hidden = count(statement_.right.variables) - 1; statement_.right.is_existential(hidden); --hidden) {
    if (statement_.right.is_pointer(hidden) && !is_loose_root(hidden)) continue;
    for (size_t i = 0; i < candidates.size(); ++i) {
      if (statement_.left.is_pointer(candidates[i]) != statement_.right.is_pointer(hidden)) continue;
      proof::Statement pinned = statement_;
      Vars renaming(pinned.right.variables.size());
      std::iota(renaming.begin(), renaming.end(), 0U);
      std::iota(renaming.begin() + hidden, renaming.end(), hidden - 1);
      renaming[hidden] = candidates[i];
      pinned.right.rename(renaming);
      pinned.right.variables.erase(pinned.right.variables.begin() + hidden);
      std::erase_if(pinned.right.arithmetic, [&](const Constraint& promise) {
        return std::ranges::none_of(promise.term.monomials,
                                    [&](Monomial m) { return pinned.right.is_existential(m.variable); });
      });
      if (theory_->test(pinned).refuted) continue;
      statement_ = std::move(pinned);
      break;
    }
  }
  return true;
}

/// Whether it is nil, or occurs twice in the left side's cells and calls.
bool Draft::is_shared(Var variable) const {
  ptrdiff_t uses = 0;
  for (const Call& call : statement_.left.calls) uses += std::ranges::count(call.arguments, variable);
  for (const PointsTo& cell : statement_.left.cells)
    uses += std::ranges::count(cell.values, variable) + (cell.source == variable ? 1 : 0);
  return variable == kNil || uses > 1;
}

/// A guess that needs no tests: the right side unfolds in step with the call, so their arguments change together.
void Draft::separate_with_right_side(uint32_t call, uint32_t position) {
  const Var fresh = add_parameter(statement_, Sort::pointer);
  const Var shared = std::exchange(statement_.left.calls[call].arguments[position], fresh);
  for (auto& [predicate, arguments] : statement_.right.calls) {
    for (size_t place = 0; place < arguments.size(); ++place) {
      if (arguments[place] == shared && theory_->shapes[predicate].changes[place]) arguments[place] = fresh;
    }
  }
}

/// Gives the argument a variable of its own, together with the fewest other occurrences that keep the draft true.
void Draft::separate_argument(uint32_t call, uint32_t position) {
  const Var shared = statement_.left.calls[call].arguments[position];
  proof::Statement general = statement_;
  const Var fresh = general.left.calls[call].arguments[position] = add_parameter(general, Sort::pointer);
  const std::vector<Var*> others = occurrences(general, shared);
  std::vector<uint64_t> subsets{0};
  for (size_t i = 0; i < std::min<size_t>(others.size(), 16); ++i) {
    const size_t known = others.size() <= kMostOccurrencesCombined ? subsets.size() : 1;
    for (size_t j = 0; j < known; ++j) subsets.push_back(subsets[j] | uint64_t{1} << i);
  }
  std::ranges::sort(subsets, {}, [](uint64_t subset) { return std::pair(std::popcount(subset), subset); });
  for (const uint64_t subset : subsets) {
    // Renaming every occurrence of a variable would gain nothing.
    if (shared != kNil && std::cmp_equal(std::popcount(subset), others.size())) continue;
    for (size_t i = 0; i < others.size(); ++i) *others[i] = i < 16 && (subset >> i & 1U) != 0 ? fresh : shared;
    const Theory::Trial trial = theory_->test(general);
    if (trial.refuted || trial.accepted == 0) continue;
    statement_ = std::move(general);
    return;
  }
}

void Draft::drop_changing_disequalities(proof::Statement& statement, uint32_t call) const {
  const Call& induction = statement.left.calls[call];
  for (size_t position = 0; position < induction.arguments.size(); ++position) {
    const Var variable = induction.arguments[position];
    if (!theory_->shapes[induction.predicate].changes[position]) continue;
    std::erase_if(statement.left.distinct,
                  [&](VarPair pair) { return pair.left == variable || pair.right == variable; });
  }
}

void Draft::drop_pointer_conditions(uint32_t call) {
  const auto adopt_if_true = [&](const proof::Statement& general) {
    const bool differs = general.left.distinct != statement_.left.distinct || general.outside != statement_.outside;
    if (differs && !theory_->test(general).refuted) statement_ = general;
  };
  proof::Statement general = statement_;
  general.left.distinct.clear();
  general.outside.clear();
  adopt_if_true(general);
  general.outside = statement_.outside;
  adopt_if_true(general);
  general = statement_;
  drop_changing_disequalities(general, call);
  adopt_if_true(general);
}

void Draft::drop_comparisons() {
  smt::Conjunction& constraints = statement_.left.arithmetic;
  const smt::Conjunction invariants = invariants_of(*theory_, statement_.left);
  // Whether the draft stays true on the models that come in when the comparison gives way to `newcomers`.
  const auto survives = [&](size_t index, const Constraint& newcomers) {
    proof::Statement trial = statement_;
    trial.left.arithmetic[index] = newcomers;
    Facts facts(invariants);
    facts.add_all(trial.left.arithmetic);
    theory_->budget.tick(20 * constraints.size());
    return facts.contradictory() || !theory_->test(trial).refuted;
  };
  for (size_t index = fixed_constraints_; index < constraints.size();) {
    Constraint& comparison = constraints[index];
    const bool is_bound = comparison.relation == Relation::at_most;
    if (survives(index, Constraint::less({}, comparison.term)) &&
        (is_bound || survives(index, Constraint::less(comparison.term, {})))) {
      constraints.erase(constraints.begin() + static_cast<ptrdiff_t>(index));
      continue;
    }
    while (is_bound && comparison.term.constant > 0 &&
           survives(index, Constraint::equal(comparison.term, LinearTerm::number(1))))
      --comparison.term.constant;
    ++index;
  }
}

void Draft::generalise(uint32_t call) {
  if (theory_->is_hasty()) {
    drop_changing_disequalities(statement_, call);
  } else {
    drop_comparisons();
    drop_pointer_conditions(call);
  }
  const auto separate = theory_->is_hasty() ? &Draft::separate_with_right_side : &Draft::separate_argument;
  const PredicateId predicate = statement_.left.calls[call].predicate;
  for (uint32_t position = 0; position < statement_.left.calls[call].arguments.size(); ++position) {
    const Var argument = statement_.left.calls[call].arguments[position];
    if (statement_.left.is_pointer(argument) && theory_->shapes[predicate].changes[position] && is_shared(argument))
      (this->*separate)(call, position);
  }
}

Words key_of(const proof::Statement& statement) {
  Words key;
  key.reserve(kUsualKeyWords);
  key.assign(statement.outside.begin(), statement.outside.end());
  for (const Formula* side : {&statement.left, &statement.right}) {
    key.insert(key.end(), {kNone, side->free_count, count(side->cells), count(side->calls), count(side->distinct)});
    for (const PointsTo& cell : side->cells) key.insert(key.end(), {cell.record.index, cell.only_field});
    for (const Call& call : side->calls) key.push_back(call.predicate.index);
    side->each_variable([&](Var variable) { key.push_back(variable); });
    for (const auto& [term, relation] : side->arithmetic) {
      key.insert(key.end(),
                 {static_cast<uint32_t>(relation), static_cast<uint32_t>(term.constant), count(term.monomials)});
      for (const Monomial& monomial : term.monomials) key.push_back(static_cast<uint32_t>(monomial.coefficient));
    }
  }
  return key;
}

}  // namespace cairn::solver::cyclic
