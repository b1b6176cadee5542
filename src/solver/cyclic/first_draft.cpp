// The first draft of a lemma: all that a goal knows about a part of itself.
#include <array>
#include <map>
#include <utility>

#include "solver/cyclic/conjecture.hpp"

namespace cairn::solver::cyclic {

namespace {
constexpr int64_t kWidestGap = 3;
constexpr size_t kMostIntegersCompared = 14;
}  // namespace

/// Works with one table of variables for both sides. Each occurrence of an integer gets a variable of its own.
class Draft::Builder {
 public:
  Builder(const Theory& theory, const Sequent& goal, const Part& part, bool open_lengths)
      : theory_(theory), goal_(goal), part_(part), open_lengths_(open_lengths), draft_(theory) {
    for (const auto& [atoms, positions] : {std::pair(&goal.left, &part.left), std::pair(&goal.right, &part.right)}) {
      for (const uint32_t position : *positions) measured_ &= goal.is_measured((*atoms)[position]);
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

}  // namespace cairn::solver::cyclic
