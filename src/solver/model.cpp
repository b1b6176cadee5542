#include "solver/model.hpp"

#include <algorithm>
#include <map>

#include "match/derivation_check.hpp"
#include "match/matcher.hpp"
#include "solver/facts.hpp"
#include "solver/formulas.hpp"

namespace cairn::solver {

namespace {

constexpr uint64_t kMostRulesWrittenOut = 100'000;
constexpr uint64_t kStepsToMatch = 300'000;
constexpr uint64_t kStepsToMatchPerRule = 100;
constexpr uint64_t kTinyHeap = 32;
constexpr size_t kFewConstraints = 200;

/// Addresses of the same field are equal exactly if their records are.
void close_under_addresses(const Formula& formula, Partition& classes) {
  for (bool changed = !formula.addresses.empty(); std::exchange(changed, false);) {
    std::map<std::pair<Var, uint32_t>, Var> address_of;
    std::map<Var, Var> base_of;
    for (const auto& [address, base, record, field] : formula.addresses) {
      changed |= classes.merge(address, address_of.try_emplace({classes.find(base), field}, address).first->second);
      changed |= classes.merge(base, base_of.try_emplace(classes.find(address), base).first->second);
    }
  }
}

class ModelBuilder {
 public:
  ModelBuilder(const Formula& formula, const smt::Assignment& integers)
      : formula_(formula),
        integers_(integers),
        classes_(equality_classes(formula)),
        values_(formula.variables.size(), Value::absent()) {
    close_under_addresses(formula, classes_);
    values_[kNil] = {};
    for (const auto& [variable, number] : integers)
      unused_integer_ = std::max(unused_integer_, std::min(number, INT64_MAX / 2) + 1);
  }

  std::optional<Heap> build(const Definitions& definitions) {
    if (std::ranges::any_of(formula_.distinct,
                            [&](VarPair pair) { return classes_.find(pair.left) == classes_.find(pair.right); }))
      return std::nullopt;
    heap_.types = cell_types(definitions);
    for (const auto& [address, base, record, field] : formula_.addresses) {
      const Value start = value(base);
      Value& inside = values_[classes_.find(address)];
      const Value wanted = Value::location(start.number, field);
      if (!start.is_record_start() || (inside != Value::absent() && inside != wanted)) return std::nullopt;
      inside = wanted;
    }
    heap_.stack.reserve(formula_.free_count);
    for (Var variable = 1; variable <= formula_.free_count; ++variable)
      heap_.stack.push_back({formula_.variables[variable].name, value(variable)});
    if (!std::ranges::all_of(formula_.cells, [&](const PointsTo& cell) { return allocate(cell); })) return std::nullopt;
    return std::move(heap_);
  }

 private:
  Value value(Var variable) {
    Value& known = values_[classes_.find(variable)];
    if (known != Value::absent()) return known;
    if (formula_.is_pointer(variable)) return known = Value::location(add_numbered_location(heap_));
    const auto given = integers_.find(variable);
    return known = Value::integer(given == integers_.end() ? unused_integer_++ : given->second);
  }

  bool allocate(const PointsTo& cell) {
    const Value source = value(cell.source);
    if (!source.is_record_start()) return false;
    if (!heap_.allocated(source.number)) {
      heap_.allocate(source.number, cell.record.index);
    } else if (cell.whole() || heap_.type_of(source.number) != cell.record.index) {
      return false;
    }
    for (uint32_t i = 0; i < cell.values.size(); ++i) {
      const Value content = value(cell.values[i]);
      if (std::exchange(heap_.fields(source.number)[cell.field_of(i)], content) != Value::absent()) return false;
    }
    return true;
  }

  const Formula& formula_;
  const smt::Assignment& integers_;
  Partition classes_;
  std::vector<Value> values_;
  int64_t unused_integer_ = 0;
  Heap heap_;
};

/// A solution can be checked, so Z3 is needed only when the quick way finds none.
std::optional<smt::Assignment> solve_integers(const Formula& unfolding, Budget& budget) {
  if (unfolding.arithmetic.empty()) return smt::Assignment();
  Random random(1);
  std::optional<smt::Assignment> quick;
  if (unfolding.arithmetic.size() <= kFewConstraints)
    quick = Facts(unfolding.arithmetic).sample(integer_variables(unfolding), 0, random);
  return quick ? quick : smt::Arithmetic(budget).solve(unfolding.arithmetic);
}

/// The stack of a model in which the free variables are equal just as `classes` says.
Heap stack_only(const Definitions& definitions, const Formula& formula, const Vars& classes) {
  Formula equalities{{}, formula.variables, formula.free_count};
  for (Var variable = 1; variable <= formula.free_count; ++variable)
    equalities.equal.push_back({variable, classes[variable - 1]});
  return *general_model(definitions, equalities, {});
}

}  // namespace

uint32_t add_numbered_location(Heap& heap) {
  return heap.add_location("a" + std::to_string(heap.location_count() + 1));
}

absl::InlinedVector<Value, 8> stack_values(const Heap& heap, size_t size) {
  absl::InlinedVector<Value, 8> values;
  values.reserve(size);
  for (size_t i = 0; i < size; ++i) values.push_back(heap.stack[i].value);
  return values;
}

std::optional<Heap> general_model(const Definitions& definitions, const Formula& formula,
                                  const smt::Assignment& integers) {
  return ModelBuilder(formula, integers).build(definitions);
}

Witness make_witness(const Definitions& definitions, const Formula& formula, Derivation derivation,
                     std::optional<smt::Assignment> integers, Budget& budget) {
  Witness witness{std::move(derivation)};
  witness.size = witness.derivation.size(definitions, formula);
  if (integers || witness.size.rules <= kMostRulesWrittenOut) {
    witness.unfolding = unfold(definitions, formula, witness.derivation);
    if (!integers) integers = solve_integers(witness.unfolding->formula, budget);
    if (integers) witness.heap = general_model(definitions, witness.unfolding->formula, *integers);
    if (!witness.heap) return witness;
    const bool must_match = Features::of(definitions, formula).any();
    const uint64_t steps = must_match ? UINT64_MAX : kStepsToMatch + kStepsToMatchPerRule * witness.size.cells;
    witness.check = Witness::Check::matched;
    if (budget.attempt(steps, [&] { require_model(definitions, formula, *witness.heap, budget); })) return witness;
  }
  const std::optional<Vars> classes = match::check_derivation(definitions, formula, witness.derivation, budget);
  if (!classes && witness.heap) throw GiveUp("internal error: a derivation failed its check");
  witness.check = classes ? Witness::Check::rule_by_rule : Witness::Check::contradictory;
  if (classes && !witness.heap) witness.heap = stack_only(definitions, formula, *classes);
  return witness;
}

void require_model(const Definitions& definitions, const Formula& formula, const Heap& heap, Budget& budget) {
  const auto algorithm = heap.cell_count() <= kTinyHeap ? match::Algorithm::general : match::Algorithm::best;
  if (!match::Matcher(definitions, formula, budget, algorithm).match(heap, match::Extent::whole, budget).holds) {
    throw GiveUp("internal error: a model failed its check");
  }
}

}  // namespace cairn::solver
