#include "logic/formula.hpp"

#include <iterator>
#include <numeric>

namespace cairn {

Vars consecutive(Var first, size_t size) {
  Vars numbers(size);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

void Atoms::rename(std::span<const Var> renaming) {
  for (PointsTo& cell : cells) {
    cell.source = renaming[cell.source];
    for (Var& value : cell.values) value = renaming[value];
  }
  for (Call& call : calls) {
    for (Var& argument : call.arguments) argument = renaming[argument];
  }
  for (auto* pairs : {&equal, &distinct}) {
    for (VarPair& pair : *pairs) pair = {renaming[pair.left], renaming[pair.right]};
  }
  for (FieldAddress& address : addresses) {
    address.address = renaming[address.address];
    address.base = renaming[address.base];
  }
  for (Constraint& constraint : arithmetic) {
    constraint.term = constraint.term.renamed([&](Var variable) { return renaming[variable]; });
  }
}

void Atoms::append(Atoms other, std::span<const Var> renaming) {
  other.rename(renaming);
  const auto move_all = [](auto& from, auto& to) { std::move(from.begin(), from.end(), std::back_inserter(to)); };
  move_all(other.cells, cells);
  move_all(other.calls, calls);
  move_all(other.equal, equal);
  move_all(other.distinct, distinct);
  move_all(other.addresses, addresses);
  move_all(other.arithmetic, arithmetic);
}

Var Formula::find_free(std::string_view name) const {
  for (Var variable = 1; variable <= free_count; ++variable) {
    if (variables[variable].name == name) return variable;
  }
  return kNone;
}

std::vector<uint32_t> Formula::use_counts() const {
  std::vector<uint32_t> uses(variables.size());
  each_variable([&](Var variable) { ++uses[variable]; });
  return uses;
}

void Formula::equate(Var a, Var b) {
  if (is_pointer(a)) {
    equal.push_back({a, b});
  } else {
    arithmetic.push_back(Constraint::equal(LinearTerm::of(a), LinearTerm::of(b)));
  }
}

void Formula::take_address(const FieldAddress& address) {
  if (address.field > 0) {
    addresses.push_back(address);
  } else {
    equal.push_back({address.address, address.base});
    distinct.push_back({address.base, kNil});
  }
}

void Formula::set_free(std::span<const Var> free) {
  absl::InlinedVector<Var, 32> renaming(variables.size(), kNone);
  std::vector<Variable> kept;
  kept.reserve(variables.size());
  const auto keep = [&](Var variable) {
    if (renaming[variable] != kNone) return;
    renaming[variable] = count(kept);
    kept.push_back(std::move(variables[variable]));
  };
  keep(kNil);
  for (const Var variable : free) keep(variable);
  each_variable(keep);
  rename(renaming);
  variables = std::move(kept);
  free_count = count(free);
}

std::vector<Var> Formula::instantiate(const Formula& rule, std::span<const Var> arguments) {
  std::vector<Var> renaming{kNil};
  renaming.reserve(rule.variables.size());
  renaming.insert(renaming.end(), arguments.begin(), arguments.end());
  while (renaming.size() < rule.variables.size()) renaming.push_back(add_variable(rule.variables[renaming.size()]));
  append(static_cast<const Atoms&>(rule), renaming);
  return renaming;
}

}  // namespace cairn
