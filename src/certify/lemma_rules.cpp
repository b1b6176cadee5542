#include "certify/lemma_rules.hpp"

#include <algorithm>
#include <set>

#include "certify/flaw.hpp"

namespace cairn::certify {

namespace {

/// The measure that is the size of the heap. The others are numbered as their calls are.
constexpr uint32_t kHeapSize = kNone;

bool any_nonempty(const Goal& goal, const std::map<uint32_t, Atom>& atoms) {
  return std::ranges::any_of(atoms, [&](const auto& entry) { return goal.is_nonempty(entry.second); });
}

/// The right side loses the variables `gone`. What it demands of them must follow from `promised`.
void discharge(Goal& goal, const std::set<Var>& gone, const Atoms& promised, smt::Arithmetic& arithmetic) {
  const auto is_gone = [&](Var variable) { return gone.contains(goal.find(variable)); };
  std::erase_if(goal.demands.distinct, [&](VarPair pair) {
    return (is_gone(pair.left) || is_gone(pair.right)) && std::ranges::any_of(promised.distinct, [&](VarPair other) {
             return std::minmax({goal.find(pair.left), goal.find(pair.right)}) ==
                    std::minmax({goal.find(other.left), goal.find(other.right)});
           });
  });
  smt::Conjunction owed;
  std::erase_if(goal.demands.arithmetic, [&](const Constraint& constraint) {
    const bool affected = std::ranges::any_of(constraint.term.monomials, is_gone, &Monomial::variable);
    if (affected) owed.push_back(constraint);
    return affected;
  });
  smt::Conjunction known = promised.arithmetic;
  known.insert(known.end(), goal.demands.arithmetic.begin(), goal.demands.arithmetic.end());
  require(arithmetic.implies(known, {}, owed), "the lemma does not promise what the goal demands of its existentials");
  const auto require_kept = [&](Var variable) {
    require(!is_gone(variable), "an existential of the lemma is used elsewhere in the goal");
  };
  goal.demands.each_variable(require_kept);
  for (const auto& [number, atom] : goal.right) std::ranges::for_each(atom.arguments, require_kept);
}

}  // namespace

Use::Descents apply_left(Goal& goal, const proof::Statement& lemma, const proof::Step& step,
                         smt::Arithmetic& arithmetic) {
  const std::vector<Atom> patterns = spatial_atoms(lemma.left);
  require(step.atoms.size() == patterns.size(), "the atoms do not fit the lemma");
  // Each integer of the lemma becomes a new variable, and each pointer stands for one of the goal.
  Vars renaming = goal.extend({kNil}, lemma.left, false);
  Vars chosen;
  for (Var variable = 1; variable < renaming.size(); ++variable) {
    if (!lemma.left.is_pointer(variable)) chosen.push_back(renaming[variable]);
  }
  std::vector<bool> given(renaming.size());
  given[kNil] = true;
  smt::Conjunction conditions = step.constraints;
  const auto identify = [&](Var variable, Var value) {
    if (!lemma.left.is_pointer(variable)) {
      conditions.push_back(Constraint::equal(LinearTerm::of(renaming[variable]), LinearTerm::of(value)));
    } else if (!given[variable]) {
      renaming[variable] = value;
      given[variable] = true;
    } else {
      require(goal.find(renaming[variable]) == goal.find(value), "the atoms do not fit the lemma");
    }
  };
  Use::Descents descents;
  for (uint32_t i = 0; i < patterns.size(); ++i) {
    const Atom atom = goal.take_left(step.atoms[i]);
    require(atom.same_kind(patterns[i]), "the atoms do not fit the lemma");
    for (size_t place = 0; place < atom.arguments.size(); ++place)
      identify(patterns[i].arguments[place], atom.arguments[place]);
    if (atom.ancestor != kNone) descents[{atom.ancestor, i}] = atom.unfolded;
  }
  descents[{kHeapSize, kHeapSize}] = goal.framed || any_nonempty(goal, goal.left);
  for (const auto& [variable, value] : step.pairs) {
    require(variable < renaming.size() && lemma.left.is_pointer(variable) && !goal.is_integer(value) &&
                !goal.is_existential(value),
            "a variable of the lemma gets no universal pointer");
    identify(variable, value);
  }

  for (Var variable = 1; variable < renaming.size(); ++variable) {
    require(given[variable] || !lemma.left.is_pointer(variable), "a variable of the lemma gets no universal pointer");
  }

  Atoms premise = lemma.left;
  premise.rename(renaming);
  require(
      std::ranges::all_of(premise.equal, [&](VarPair pair) { return goal.find(pair.left) == goal.find(pair.right); }) &&
          std::ranges::all_of(premise.distinct,
                              [&](VarPair pair) { return goal.known_distinct(pair.left, pair.right); }) &&
          std::ranges::all_of(lemma.outside, [&](Var variable) { return goal.known_elsewhere(renaming[variable]); }),
      "the goal does not meet the lemma's conditions on pointers");
  conditions.insert(conditions.end(), premise.arithmetic.begin(), premise.arithmetic.end());
  for (const Constraint& hint : step.constraints) {
    require(std::ranges::all_of(
                hint.term.monomials, [&](Var v) { return goal.is_universal_integer(v); }, &Monomial::variable),
            "a hint is not about universal integers");
  }
  require(arithmetic.implies(goal.facts(), chosen, conditions),
          "the goal does not meet the lemma's conditions on integers");
  for (const Constraint& condition : conditions) goal.assume(condition);
  renaming.resize(lemma.left.free_count + 1);
  goal.add_left(lemma.right, goal.extend(renaming, lemma.right, false));
  return descents;
}

Use::Descents apply_right(Goal& goal, const proof::Statement& lemma, const proof::Step& step,
                          smt::Arithmetic& arithmetic) {
  const std::vector<Atom> patterns = spatial_atoms(lemma.right);
  require(step.atoms.size() == patterns.size() && lemma.right.equal.empty(), "the atoms do not fit the lemma");
  goal.solve_demands();
  const Vars instance = goal.extend({kNil}, lemma.left, true);
  Vars renaming(instance.begin(), instance.begin() + lemma.left.free_count + 1);
  renaming.resize(lemma.right.variables.size(), kNone);
  std::set<Var> gone;
  for (size_t i = 0; i < patterns.size(); ++i) {
    const Atom atom = goal.take_right(step.atoms[i]);
    require(atom.same_kind(patterns[i]), "the atoms do not fit the lemma");
    for (size_t place = 0; place < atom.arguments.size(); ++place) {
      const Var variable = patterns[i].arguments[place];
      const Var value = goal.find(atom.arguments[place]);
      if (!lemma.right.is_existential(variable)) {
        goal.demand_equal(value, renaming[variable]);
      } else if (renaming[variable] != value) {
        require(renaming[variable] == kNone && goal.is_existential(value) && gone.insert(value).second,
                "an existential of the lemma does not stand for one of the goal");
        renaming[variable] = value;
      }
    }
  }
  require(std::ranges::count(renaming, kNone) == 0,
          "an existential of the lemma occurs in none of its cells and calls");
  Atoms promised = lemma.right;
  promised.rename(renaming);
  // The demands are solved only afterwards: until then, the new equations show where the goal uses a variable.
  discharge(goal, gone, promised, arithmetic);
  goal.solve_demands();
  for (const Var variable : lemma.outside) {
    const auto owns = [&](const auto& entry) {
      const Atom& atom = entry.second;
      return !atom.predicate.valid() && atom.field == kNone &&
             goal.find(atom.arguments[0]) == goal.find(instance[variable]);
    };
    require(goal.known_outside(instance[variable]) || std::ranges::any_of(goal.right, owns),
            "the goal does not meet the lemma's conditions on pointers");
  }
  const bool smaller = goal.framed || any_nonempty(goal, goal.right);
  goal.add_right(lemma.left, instance);
  return {{{kHeapSize, kHeapSize}, smaller}};
}

}  // namespace cairn::certify
