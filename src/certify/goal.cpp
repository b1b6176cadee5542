#include "certify/goal.hpp"

#include <algorithm>

#include "certify/flaw.hpp"

namespace cairn::certify {

std::vector<Atom> spatial_atoms(const Atoms& atoms) {
  std::vector<Atom> result;
  for (const PointsTo& cell : atoms.cells) {
    Atom& atom = result.emplace_back(Atom{{}, cell.record, cell.only_field, {cell.source}});
    atom.arguments.insert(atom.arguments.end(), cell.values.begin(), cell.values.end());
  }
  for (const Call& call : atoms.calls) result.push_back({call.predicate, {}, kNone, call.arguments});
  return result;
}

Vars nil_and(const Vars& arguments) {
  Vars variables{kNil};
  variables.insert(variables.end(), arguments.begin(), arguments.end());
  return variables;
}

Goal::Goal(const proof::Statement& statement, const proof::Invariants& invariants, Budget& budget)
    : invariants_(&invariants), budget_(&budget), outside_(statement.outside) {
  Vars renaming = extend({}, statement.left, false);
  add_left(statement.left, renaming);
  for (auto& [number, atom] : left) atom.ancestor = atom.predicate.valid() ? number : kNone;
  renaming.resize(statement.left.free_count + 1);
  add_right(statement.right, extend(renaming, statement.right, true));
}

Vars Goal::extend(Vars known, const Formula& formula, bool existential) {
  while (known.size() < formula.variables.size()) {
    variables_.push_back({count(variables_), !formula.is_pointer(count(known)), existential});
    known.push_back(count(variables_) - 1);
  }
  require(variables_.size() < proof::size_variable(0), "too many variables");
  return known;
}

Var Goal::find(Var variable) const {
  while (variables_[variable].parent != variable) variable = variables_[variable].parent;
  return variable;
}

void Goal::assume_equal(Var a, Var b) {
  a = find(a);
  b = find(b);
  variables_[std::max(a, b)].parent = std::min(a, b);
}

void Goal::assume_allocated(Var source) {
  budget_->tick((outside_.size() + left.size()) / 16);
  assume_distinct(source, kNil);
  for (const Var other : outside_) assume_distinct(source, other);
  for (const auto& [number, atom] : left) {
    for (const Var other : atom.allocated) assume_distinct(source, other);
  }
}

void Goal::add_left(const Formula& formula, const Vars& renaming, uint32_t ancestor) {
  Atoms atoms = formula;
  atoms.rename(renaming);
  for (const auto& [a, b] : atoms.equal) assume_equal(a, b);
  distinct_.insert(distinct_.end(), atoms.distinct.begin(), atoms.distinct.end());
  facts_.insert(facts_.end(), atoms.arithmetic.begin(), atoms.arithmetic.end());
  addresses_.insert(addresses_.end(), atoms.addresses.begin(), atoms.addresses.end());
  for (Atom& fresh : spatial_atoms(atoms)) {
    const uint32_t number = next_atom_++;
    Atom& atom = left[number] = std::move(fresh);
    Vars sources;
    if (atom.predicate.valid()) {
      const proof::Invariant& invariant = (*invariants_)[atom.predicate];
      std::ranges::move(instance(invariant, atom.arguments, proof::size_variable(number)), std::back_inserter(facts_));
      for (const Var parameter : invariant.allocated) sources.push_back(atom.arguments[parameter - 1]);
      atom.ancestor = ancestor;
      atom.unfolded = ancestor != kNone;
    } else if (atom.field == kNone) {
      sources.push_back(atom.arguments[0]);
    } else {
      assume_distinct(atom.arguments[0], kNil);
    }
    // Two parameters that a call allocates may be the same cell.
    for (const Var source : sources) assume_allocated(source);
    atom.allocated = sources;
  }
}

void Goal::add_right(const Formula& formula, const Vars& renaming) {
  demands.append(static_cast<const Atoms&>(formula), renaming);
  for (Atom& atom : spatial_atoms(demands)) right[next_atom_++] = std::move(atom);
  demands.cells.clear();
  demands.calls.clear();
  solve_demands();
}

Atom Goal::take_left(uint32_t number) {
  require(left.contains(number), "there is no such atom on the left");
  return std::move(left.extract(number).mapped());
}

Atom Goal::take_right(uint32_t number) {
  require(right.contains(number), "there is no such atom on the right");
  return std::move(right.extract(number).mapped());
}

void Goal::demand_equal(Var a, Var b) {
  if (is_integer(a)) {
    demands.arithmetic.push_back(Constraint::equal(LinearTerm::of(a), LinearTerm::of(b)));
  } else {
    demands.equal.push_back({a, b});
  }
}

void Goal::solve_demands() {
  for (bool changed = true; changed;) {
    std::erase_if(demands.equal, [&](VarPair pair) {
      Var kept = find(pair.left);
      Var bound = find(pair.right);
      if (!is_existential(bound)) std::swap(kept, bound);
      if (is_existential(bound)) variables_[bound].parent = kept;
      return find(bound) == kept;
    });
    // The address of a field follows from one of the same field on the left, with the same record or the same result.
    changed =
        0 < std::erase_if(demands.addresses, [&](const FieldAddress& wanted) {
          const auto known = std::ranges::find_if(addresses_, [&](const FieldAddress& other) {
            return other.field == wanted.field &&
                   (find(other.base) == find(wanted.base) || find(other.address) == find(wanted.address));
          });
          if (known == addresses_.end()) return false;
          demands.equal.insert(demands.equal.end(), {{known->base, wanted.base}, {known->address, wanted.address}});
          return true;
        });
  }
}

bool Goal::is_nonempty(const Atom& atom) const {
  return !atom.predicate.valid() || !atom.allocated.empty() || (*invariants_)[atom.predicate].nonempty;
}

void Goal::frame(const Atom& atom) {
  outside_.insert(outside_.end(), atom.allocated.begin(), atom.allocated.end());
  framed |= is_nonempty(atom);
}

bool Goal::known_distinct(Var a, Var b) const {
  a = find(a);
  b = find(b);
  return std::ranges::any_of(distinct_, [&](VarPair pair) {
    const Var first = find(pair.left);
    return (first == a && find(pair.right) == b) || (first == b && find(pair.right) == a);
  });
}

bool Goal::known_outside(Var variable) const {
  return find(variable) == kNil ||
         std::ranges::any_of(outside_, [&](Var other) { return find(other) == find(variable); });
}

bool Goal::known_elsewhere(Var variable) const {
  return known_outside(variable) || std::ranges::any_of(left, [&](const auto& entry) {
           return std::ranges::any_of(entry.second.allocated,
                                      [&](Var source) { return find(source) == find(variable); });
         });
}

bool Goal::pointers_contradict() const {
  return std::ranges::any_of(distinct_, [&](VarPair pair) { return find(pair.left) == find(pair.right); });
}

bool Goal::pure_part_follows(smt::Arithmetic& arithmetic) {
  solve_demands();
  const auto apart = [&](VarPair pair) {
    return find(pair.left) != find(pair.right) &&
           (is_existential(pair.left) || is_existential(pair.right) || known_distinct(pair.left, pair.right));
  };
  if (!demands.equal.empty() || !demands.addresses.empty() || !std::ranges::all_of(demands.distinct, apart))
    return false;
  Vars witnesses;
  for (Var variable = 0; variable < variables_.size(); ++variable) {
    if (is_integer(variable) && is_existential(variable)) witnesses.push_back(variable);
  }
  return arithmetic.implies(facts_, witnesses, demands.arithmetic);
}

}  // namespace cairn::certify
