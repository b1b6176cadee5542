#include "certify/goal.hpp"

#include <algorithm>
#include <utility>

#include "certify/flaw.hpp"

namespace cairn::certify {

namespace {
constexpr size_t kUsualGrowth = 12;
}  // namespace

std::vector<Atom> spatial_atoms(const Atoms& atoms) {
  std::vector<Atom> result;
  result.reserve(atoms.cells.size() + atoms.calls.size());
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
  variables_.reserve(statement.left.variables.size() + kUsualGrowth);
  ends_.reserve(kUsualGrowth);
  Vars renaming = extend({}, statement.left, false);
  add_part(nil_and(outside_));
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
  if (a == b) return;
  Slot& kept = variables_[std::min(a, b)];
  Slot& gone = variables_[std::max(a, b)];
  gone.parent = kept.parent;
  std::ranges::copy(std::exchange(gone.unequal, {}), std::back_inserter(kept.unequal));
  std::ranges::copy(std::exchange(gone.parts, {}), std::back_inserter(kept.parts));
}

void Goal::assume_distinct(Var a, Var b) {
  variables_[find(a)].unequal.push_back(b);
  variables_[find(b)].unequal.push_back(a);
}

/// Two cells of one part may be the same.
uint32_t Goal::add_part(const Vars& cells) {
  for (const Var cell : cells) variables_[find(cell)].parts.push_back(count(ends_));
  ends_.push_back(kNone);
  return count(ends_) - 1;
}

void Goal::add_left(const Formula& formula, const Vars& renaming, uint32_t ancestor) {
  Atoms atoms = formula;
  atoms.rename(renaming);
  for (const auto& [a, b] : atoms.equal) assume_equal(a, b);
  for (const auto& [a, b] : atoms.distinct) assume_distinct(a, b);
  facts_.insert(facts_.end(), atoms.arithmetic.begin(), atoms.arithmetic.end());
  addresses_.insert(addresses_.end(), atoms.addresses.begin(), atoms.addresses.end());
  for (Atom& atom : spatial_atoms(atoms)) {
    const uint32_t number = next_atom_++;
    if (atom.predicate.valid()) {
      const proof::Invariant& invariant = (*invariants_)[atom.predicate];
      std::ranges::move(instance(invariant, atom.arguments, proof::size_variable(number)), std::back_inserter(facts_));
      for (const Var parameter : invariant.allocated) atom.allocated.push_back(atom.arguments[parameter - 1]);
      atom.ancestor = ancestor;
      atom.unfolded = ancestor != kNone;
    } else if (atom.field == kNone) {
      atom.allocated.push_back(atom.arguments[0]);
    } else {
      assume_distinct(atom.arguments[0], kNil);
    }
    put_left(number, std::move(atom));
  }
}

void Goal::put_left(uint32_t number, Atom atom) {
  budget_->tick();
  atom.part = add_part(atom.allocated);
  left[number] = std::move(atom);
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
  Atom atom = std::move(left.extract(number).mapped());
  ends_[atom.part] = count(ends_);
  return atom;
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
  add_part(atom.allocated);
  framed |= is_nonempty(atom);
}

bool Goal::known_distinct(Var a, Var b) const {
  a = find(a);
  b = find(b);
  for (const uint32_t part : variables_[a].parts) {
    if (std::ranges::any_of(variables_[b].parts, [&](uint32_t other) { return are_disjoint(part, other); }))
      return true;
  }
  if (variables_[a].unequal.size() > variables_[b].unequal.size()) std::swap(a, b);
  return std::ranges::any_of(variables_[a].unequal, [&](Var other) { return find(other) == b; });
}

std::vector<VarPair> Goal::distinct() const {
  Vars classes;
  std::vector<VarPair> pairs;
  for (Var a = 0; a < variables_.size(); ++a) {
    if (variables_[a].parts.empty() && variables_[a].unequal.empty()) continue;
    classes.push_back(a);
    for (const Var b : classes) {
      if (known_distinct(a, b)) pairs.push_back({a, b});
    }
  }
  return pairs;
}

bool Goal::known_outside(Var variable) const {
  return find(variable) == kNil ||
         std::ranges::any_of(outside_, [&](Var other) { return find(other) == find(variable); });
}

bool Goal::known_elsewhere(Var variable) const {
  return std::ranges::any_of(variables_[find(variable)].parts, [&](uint32_t part) { return ends_[part] == kNone; });
}

bool Goal::pointers_contradict() const {
  for (Var variable = 0; variable < variables_.size(); ++variable) {
    if (variables_[variable].parent == variable && known_distinct(variable, variable)) return true;
  }
  return false;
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
