#include "solver/cyclic/conjecture.hpp"

#include <array>
#include <bit>
#include <map>
#include <numeric>
#include <utility>

namespace cairn::solver::cyclic {

namespace {

constexpr int64_t kWidestGap = 3;
constexpr size_t kMostIntegersCompared = 14;
constexpr size_t kMostOccurrencesCombined = 5;
constexpr size_t kMostArgumentsPermuted = 4;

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

/// Works with one table of variables for both sides. Each occurrence of an integer gets a variable of its own.
class Draft::Builder {
 public:
  Builder(const Theory& theory, const Sequent& goal, const Part& part, bool open_lengths)
      : theory_(theory), goal_(goal), part_(part), open_lengths_(open_lengths), draft_(theory) {
    for (const auto& [atoms, positions] : {std::pair(&goal.left, &part.left), std::pair(&goal.right, &part.right)}) {
      for (const uint32_t position : *positions) {
        const Atom& atom = (*atoms)[position];
        measured_ &= atom.is_cell() ? atom.field == kNone : theory.shapes[atom.predicate].measured;
      }
    }
  }

  std::optional<Draft> build() {
    for (const uint32_t position : part_.left) copy(goal_.left[position], left_);
    for (const uint32_t position : part_.right) copy(goal_.right[position], right_);
    const bool has_open_length =
        std::ranges::any_of(slots_, [](const Slot& slot) { return slot.is_length && slot.existential; });
    if (has_open_length != open_lengths_ || !copy_demands()) return std::nullopt;
    copy_pointer_conditions();
    if (theory_.has_integers && measured_ && !open_lengths_) add_counting();
    draft_.fixed_constraints_ = left_.arithmetic.size();
    if (theory_.has_integers) add_comparisons();

    Vars renaming(slots_.size());
    Formula table;
    for (const bool existential : {false, true}) {
      for (Var variable = 1; variable < slots_.size(); ++variable) {
        if (slots_[variable].existential == existential)
          renaming[variable] = table.add_variable({"", slots_[variable].sort});
      }
      if (!existential)
        draft_.statement_.left = {left_, table.variables, table.free_count = count(table.variables) - 1};
    }
    draft_.statement_.right = {right_, table.variables, table.free_count};
    draft_.statement_.left.rename(renaming);
    draft_.statement_.right.rename(renaming);
    for (Vars* list : {&draft_.statement_.outside, &draft_.lengths_}) {
      for (Var& variable : *list) variable = renaming[variable];
    }
    return std::move(draft_);
  }

 private:
  struct Slot {
    Var original = kNil;
    Sort sort = Sort::pointer;
    bool existential = false;
    bool is_length = false;
  };

  Var add(Slot slot) {
    slots_.push_back(slot);
    first_copy_.try_emplace(slot.original, count(slots_) - 1);
    return count(slots_) - 1;
  }

  bool is_fixed(Var variable) const {
    return std::ranges::any_of(goal_.demands.arithmetic, [&](const Constraint& demand) {
      return demand.relation == Relation::equal && demand.term.coefficient(variable) != 0;
    });
  }

  bool used_by_rest(Var variable) const {
    for (uint32_t position = 0; position < goal_.right.size(); ++position) {
      if (std::ranges::count(part_.right, position) == 0 &&
          std::ranges::count(goal_.right[position].arguments, variable) > 0)
        return true;
    }
    return false;
  }

  void copy(Atom atom, Atoms& side) {
    for (size_t place = 0; place < atom.arguments.size(); ++place) {
      Var& variable = atom.arguments[place];
      const bool integer = goal_.is_integer(variable);
      const bool is_length = measured_ && !atom.is_cell() && theory_.shapes[atom.predicate].is_measure[place];
      const bool existential =
          goal_.is_existential(variable) &&
          (!integer || ((open_lengths_ || !is_length) && !is_fixed(variable) && !used_by_rest(variable)));
      const auto known = first_copy_.find(variable);
      if (known != first_copy_.end() && (!integer || existential)) {
        variable = known->second;
        continue;
      }
      variable = add({variable, integer ? Sort::integer : Sort::pointer, existential, is_length});
      if (is_length && !existential && &side == &right_) draft_.lengths_.push_back(variable);
    }
    append(side, atom);
  }

  bool is_hidden(Var original) const {
    return first_copy_.contains(original) && slots_[first_copy_.at(original)].existential;
  }

  /// What the goal demands of the lemma's existentials, the lemma has to promise.
  bool copy_demands() {
    if (std::ranges::any_of(slots_, [&](const Slot& slot) { return slot.existential && used_by_rest(slot.original); }))
      return false;
    // The last copy is the one on the right, if there is one there.
    const auto copy_of = [&](Var original) -> Var {
      return slots_.rend() - std::ranges::find(slots_.rbegin(), slots_.rend(), original, &Slot::original) - 1;
    };
    const auto copied = [&](Var original) { return first_copy_.contains(original); };
    for (const auto& [a, b] : goal_.demands.distinct) {
      if ((is_hidden(a) || is_hidden(b)) && copied(a) && copied(b)) right_.distinct.push_back({copy_of(a), copy_of(b)});
    }
    for (const auto& [term, relation] : goal_.demands.arithmetic) {
      if (std::ranges::any_of(term.monomials, [&](Monomial m) { return is_hidden(m.variable); }) &&
          std::ranges::all_of(term.monomials, copied, &Monomial::variable))
        right_.arithmetic.push_back({term.renamed(copy_of), relation});
    }
    return true;
  }

  /// Those that the cells imply are left out.
  void copy_pointer_conditions() {
    Vars allocated;
    for (const uint32_t position : part_.left)
      std::ranges::copy(goal_.allocated_by(goal_.left[position]), std::back_inserter(allocated));
    Vars& outside = draft_.statement_.outside;
    for (const Var variable : goal_.outside) {
      const auto mentions = [&](uint32_t position) {
        return std::ranges::count(goal_.right[position].arguments, variable) > 0;
      };
      if (std::ranges::any_of(part_.right, mentions) && std::ranges::count(outside, first_copy_[variable]) == 0)
        outside.push_back(first_copy_[variable]);
    }
    const auto implied = [&](Var a, Var b) {
      return std::ranges::count(allocated, a) > 0 &&
             (b == kNil || std::ranges::count(outside, first_copy_[b]) > 0 || separate_atoms(a, b));
    };
    for (const auto& [a, b] : goal_.distinct) {
      if (!first_copy_.contains(a) || !first_copy_.contains(b) || implied(a, b) || implied(b, a)) continue;
      const VarPair pair{first_copy_[a], first_copy_[b]};
      if (std::ranges::count(left_.distinct, pair) == 0) left_.distinct.push_back(pair);
    }
  }

  /// Whether one of the part's left atoms allocates `b` but not `a`.
  bool separate_atoms(Var a, Var b) const {
    return std::ranges::any_of(part_.left, [&](uint32_t position) {
      const Vars sources = goal_.allocated_by(goal_.left[position]);
      return std::ranges::count(sources, b) > 0 && std::ranges::count(sources, a) == 0;
    });
  }

  /// Both sides have as many cells, and the right side's lengths are possible ones.
  void add_counting() {
    LinearTerm surplus = LinearTerm::number(std::ssize(left_.cells) - std::ssize(right_.cells));
    for (const auto& [side, sign] : {std::pair(&left_, 1), std::pair(&right_, -1)}) {
      for (const Call& call : side->calls) {
        smt::Conjunction facts = instance(theory_.invariants[call.predicate], call.arguments, kNone);
        std::erase_if(facts, [&](const Constraint& fact) {
          return std::ranges::any_of(fact.term.monomials,
                                     [&](Monomial m) { return m.variable != kNone && !slots_[m.variable].is_length; });
        });
        const auto definition = std::ranges::find_if(facts, [](const Constraint& fact) {
          return fact.relation == Relation::equal && std::abs(fact.term.coefficient(kNone)) == 1;
        });
        const bool defined = definition != facts.end();
        const LinearTerm size = defined ? definition->term.scaled(-definition->term.coefficient(kNone)).add(kNone, 1)
                                        : LinearTerm::of(add({kNone, Sort::integer}));
        surplus.add(size, sign);
        for (auto& [term, relation] : facts) {
          const int64_t factor = term.coefficient(kNone);
          term.add(kNone, -factor).add(size, factor);
          if (!term.is_constant() && (sign < 0 || !defined)) left_.arithmetic.push_back({term, relation});
        }
      }
    }
    left_.arithmetic.push_back({surplus, Relation::equal});
  }

  /// They are listed in the order in which they should go: about lengths before data, and bounds before equations.
  void add_comparisons() {
    Facts known = goal_.facts;
    known.add_all(goal_.demands.arithmetic);
    Vars integers;
    for (Var variable = 1; variable < slots_.size(); ++variable) {
      const Slot& slot = slots_[variable];
      if (slot.sort == Sort::integer && !slot.existential && slot.original != kNone) integers.push_back(variable);
    }
    std::array<smt::Conjunction, 3> ranked;
    const auto implied = [&](const Constraint& claim) {
      theory_.budget.tick(40);
      return known.implies(
          {claim.term.renamed([&](Var variable) { return slots_[variable].original; }), claim.relation});
    };
    const auto compare = [&](const LinearTerm& gap, bool of_lengths, int64_t widest) {
      Constraint bound{gap, Relation::at_most};
      if (!implied(bound)) return;
      for (; bound.term.constant < widest && implied(Constraint::less(bound.term, {})); ++bound.term.constant) {
      }
      ranked[of_lengths ? 0 : 1].push_back(bound);
    };
    for (const Var a : integers) {
      if (slots_[a].is_length ? open_lengths_ : integers.size() <= 2)
        compare(LinearTerm::of(a).scaled(-1), true, 4 * kWidestGap);
      for (const Var b : integers) {
        const LinearTerm gap = LinearTerm::of(a).add(b, -1);
        if (a == b || (slots_[a].is_length && slots_[b].is_length)) continue;
        if (implied({gap, Relation::equal})) {
          if (a < b) ranked[slots_[a].is_length || slots_[b].is_length ? 0 : 2].push_back({gap, Relation::equal});
        } else if (!slots_[a].is_length && !slots_[b].is_length && integers.size() <= kMostIntegersCompared) {
          compare(gap, false, kWidestGap);
        }
      }
    }
    for (const smt::Conjunction& group : ranked)
      left_.arithmetic.insert(left_.arithmetic.end(), group.begin(), group.end());
  }

  const Theory& theory_;
  const Sequent& goal_;
  const Part& part_;
  bool open_lengths_;
  bool measured_ = true;
  Draft draft_;
  Atoms left_;
  Atoms right_;
  std::vector<Slot> slots_{Slot()};
  std::map<Var, Var> first_copy_{{kNil, kNil}};
};

std::optional<Draft> Draft::of(const Theory& theory, const Sequent& goal, const Part& part, bool open_lengths) {
  return Builder(theory, goal, part, open_lengths).build();
}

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
             const size_t place = std::ranges::find(call.arguments, variable) - call.arguments.begin();
             return place < call.arguments.size() && theory_->shapes[call.predicate].is_root[place];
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

/// Gives the argument a variable of its own, together with the fewest other occurrences that keep the draft true.
void Draft::separate_argument(uint32_t call, uint32_t position) {
  const Var shared = statement_.left.calls[call].arguments[position];
  proof::Statement only_left{statement_.left};
  if (shared != kNil && occurrences(only_left, shared).size() < 2) return;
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
  const Call& induction = statement_.left.calls[call];
  for (size_t position = 0; position < induction.arguments.size(); ++position) {
    const Var variable = induction.arguments[position];
    if (!theory_->shapes[induction.predicate].changes[position]) continue;
    std::erase_if(general.left.distinct, [&](VarPair pair) { return pair.left == variable || pair.right == variable; });
  }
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
  drop_comparisons();
  drop_pointer_conditions(call);
  const PredicateId predicate = statement_.left.calls[call].predicate;
  for (uint32_t position = 0; position < statement_.left.calls[call].arguments.size(); ++position) {
    const bool is_pointer = statement_.left.is_pointer(statement_.left.calls[call].arguments[position]);
    if (is_pointer && theory_->shapes[predicate].changes[position]) separate_argument(call, position);
  }
}

Words key_of(const proof::Statement& statement) {
  Words key(statement.outside.begin(), statement.outside.end());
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
