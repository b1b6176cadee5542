#include "contracts/assuming/valuation.hpp"

#include <algorithm>

namespace cairn::contracts {

uint32_t Interpretation::original_of(uint32_t function) const {
  for (const uint32_t original : stand_ins()) {
    if (original < function && function <= original + kCopies) return original;
  }
  return function;
}

std::vector<uint32_t> Interpretation::functions_for(const BlockAtom& atom) const {
  if (atom.provider == Provider::module) return {own_function};
  std::vector<uint32_t> functions = atom.is_destructor ? destructors : atom.is_item ? item_callbacks : callbacks;
  if (atom.provider == Provider::either) functions.push_back(own_function);
  return functions;
}

Value Interpretation::address_of(uint32_t function, const BlockAtom& atom, const Clause& clause) const {
  constexpr int64_t kMostFields = 1024;
  Value address = Value::fixed(function);
  if (original_of(function) != own_function) return address;
  for (const PointsTo& cell : clause.formula.cells) {
    if (const auto field = std::ranges::find(cell.values, atom.at); field != cell.values.end())
      address.term.constant = 1 + kMostFields * cell.record.index + (field - cell.values.begin());
  }
  return address;
}

void Valuation::begin(const Clause& clause, std::vector<Binding> free) {
  bindings = std::move(free);
  bindings.resize(clause.formula.free_count + 1);
  bindings.resize(clause.formula.variables.size());
  bindings[kNil] = {Value::of(0)};
  uses_ = clause.formula.use_counts();
  const auto use = [&](std::initializer_list<Var> variables) {
    for (const Var variable : variables) {
      if (variable != kNone) ++uses_[variable];
    }
  };
  for (Var variable = 0; variable <= clause.formula.free_count; ++variable) use({variable});
  for (const BlockAtom& atom : clause.blocks) use({atom.at, atom.bytes, atom.zero_at});
  for (const SpineAtom& atom : clause.spines)
    use({atom.root, atom.back, atom.last, atom.stop, atom.length, atom.member});
}

program::IntegerType Valuation::type_of(const Field& field) {
  return {static_cast<uint8_t>(8 * std::min(field.size, 8U)), field.type.is_unsigned};
}

std::optional<Linear> Valuation::number(const Binding& binding) {
  if (binding.number || !binding.value.is_integer()) return binding.number;
  return unfolder.number(binding.value, binding.type);
}

std::optional<Linear> Valuation::sum(const LinearTerm& term) {
  Linear total = term.constant;
  for (const auto& [variable, coefficient] : term.monomials) {
    const std::optional<Linear> own = number(bindings[variable]);
    if (!own) return std::nullopt;
    total = total + *own * coefficient;
  }
  return total;
}

bool Valuation::solve(const Constraint& constraint) {
  const auto is_open = [&](const Monomial& monomial) { return !bindings[monomial.variable].is_bound(); };
  if (constraint.relation != Relation::equal || std::ranges::count_if(constraint.term.monomials, is_open) != 1)
    return false;
  const Monomial open = *std::ranges::find_if(constraint.term.monomials, is_open);
  std::optional<Linear> rest = sum(LinearTerm(constraint.term).add(open.variable, -open.coefficient));
  const int64_t factor = std::abs(open.coefficient);
  if (!rest || rest->content() % factor != 0 || rest->constant % factor != 0) return false;
  if (factor > 1) rest->divide(factor);
  bindings[open.variable].number = open.coefficient > 0 ? -*rest : *rest;
  return true;
}

}  // namespace cairn::contracts
