#include "harness/generator.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>
#include <numeric>

namespace cairn::harness {

namespace {

Formula with_parameters(const std::vector<Variable>& parameters) {
  Formula formula;
  for (const Variable& parameter : parameters) formula.add_variable(parameter);
  formula.free_count = count(parameters);
  return formula;
}

Var add_existential(Formula& formula, Sort sort) {
  return formula.add_variable({fmt::format("y{}", formula.variables.size() - formula.free_count), sort});
}

/// Drops unused existentials, as the readers do, and bounds the integers.
Formula finished(Formula formula) {
  Vars free(formula.free_count);
  std::iota(free.begin(), free.end(), 1U);
  formula.set_free(free);
  for (Var variable = 1; variable < formula.variables.size(); ++variable) {
    if (formula.is_pointer(variable)) continue;
    formula.arithmetic.push_back(Constraint::at_most({}, LinearTerm::of(variable)));
    formula.arithmetic.push_back(Constraint::at_most(LinearTerm::of(variable), LinearTerm::number(kLargestInteger)));
  }
  return formula;
}

}  // namespace

uint32_t seed_count(uint32_t usual) {
  const char* factor = std::getenv("CAIRN_SEED_FACTOR");
  return factor == nullptr ? usual : static_cast<uint32_t>(std::ceil(usual * std::stod(factor)));
}

/// SplitMix64. The standard's distributions differ between libraries.
uint32_t Generator::below(size_t bound) {
  uint64_t word = state_ += 0x9E3779B97F4A7C15ULL;
  word = (word ^ word >> 30U) * 0xBF58476D1CE4E5B9ULL;
  word = (word ^ word >> 27U) * 0x94D049BB133111EBULL;
  return (word ^ word >> 31U) % bound;
}

Var Generator::variable(Formula& formula, Sort sort) {
  Vars candidates;
  for (Var candidate = 1; candidate < formula.variables.size(); ++candidate) {
    if (formula.variables[candidate].sort == sort) candidates.push_back(candidate);
  }
  if (sort == Sort::pointer && (candidates.empty() || chance(12))) return kNil;
  return candidates.empty() ? add_existential(formula, sort) : candidates[below(candidates.size())];
}

void Generator::add_cell(const Definitions& definitions, Formula& formula, Var source, bool new_values) {
  PointsTo cell{source, {chance(70) ? 0U : 1U}};
  const std::vector<Variable>& fields = definitions.records[cell.record].fields;
  if (shape_.single_fields && chance(60)) cell.only_field = below(fields.size());
  for (uint32_t i = 0; i < (cell.whole() ? fields.size() : 1); ++i) {
    const Sort sort = fields[cell.field_of(i)].sort;
    cell.values.push_back(new_values && chance(65) ? add_existential(formula, sort) : variable(formula, sort));
  }
  formula.cells.push_back(std::move(cell));
}

void Generator::add_call(const Definitions& definitions, Formula& formula) {
  Call call{{below(definitions.predicates.size())}};
  for (const Variable& parameter : definitions.predicates[call.predicate].parameters) {
    call.arguments.push_back(variable(formula, parameter.sort));
  }
  formula.calls.push_back(std::move(call));
}

void Generator::add_pure_atoms(const Definitions& definitions, Formula& formula) {
  const auto pair = [&] {
    VarPair result{variable(formula, Sort::pointer), variable(formula, Sort::pointer)};
    if (result.left == result.right && chance(90)) result.right = variable(formula, Sort::pointer);
    return result;
  };
  while (chance(shape_.guarded ? 10 : 30)) formula.equal.push_back(pair());
  while (chance(shape_.guarded ? 10 : 30)) formula.distinct.push_back(pair());
  while (shape_.field_addresses && chance(30)) {
    const Var base = variable(formula, Sort::pointer);
    const Var address = chance(40) ? add_existential(formula, Sort::pointer) : variable(formula, Sort::pointer);
    const RecordId record{0};
    formula.take_address({address, base, record, 1 + below(definitions.records[record].fields.size() - 1)});
  }
  while (shape_.integers && chance(35)) {
    LinearTerm term = LinearTerm::number(static_cast<int64_t>(below(4)) - 2);
    term.add(variable(formula, Sort::integer), chance(80) ? 1 : 2);
    if (chance(60)) term.add(variable(formula, Sort::integer), -1);
    formula.arithmetic.push_back({term.scaled(chance(50) ? 1 : -1), static_cast<Relation>(below(3))});
  }
}

void Generator::add_atoms(const Definitions& definitions, Formula& formula, uint32_t calls) {
  for (uint32_t left = below(shape_.existentials + 1); left > 0; --left) {
    add_existential(formula, shape_.integers && chance(30) ? Sort::integer : Sort::pointer);
  }
  add_pure_atoms(definitions, formula);
  const bool needs_cell = shape_.consuming && calls > 0;
  for (uint32_t cell = 0; cell < shape_.cells && ((cell == 0 && needs_cell) || chance(50 / (cell + 1))); ++cell) {
    add_cell(definitions, formula, variable(formula, Sort::pointer), false);
  }
  while (formula.calls.size() < calls) add_call(definitions, formula);
}

void Generator::add_guarded_rules(Definitions& definitions, PredicateId id) {
  Predicate& predicate = definitions.predicates[id];
  Formula base = with_parameters(predicate.parameters);
  Formula step = base;
  const Var other = variable(base, Sort::pointer);
  const VarPair guard{1, other == 1 ? kNil : other};
  base.equal.push_back(guard);
  if (chance(90)) step.distinct.push_back(guard);
  if (chance(20)) add_cell(definitions, base, 1, true);
  add_cell(definitions, step, 1, true);
  if (chance(20)) add_cell(definitions, step, variable(step, Sort::pointer), false);
  add_pure_atoms(definitions, step);
  for (uint32_t left = 1 + below(shape_.calls); left > 0; --left) {
    add_call(definitions, step);
    const Var next = step.cells[0].values[below(step.cells[0].values.size())];
    if (step.is_pointer(next) && chance(80)) step.calls.back().arguments[0] = next;
  }
  predicate.rules = {finished(std::move(base)), finished(std::move(step))};
}

Definitions Generator::definitions() {
  Definitions result;
  if (shape_.single_fields || shape_.field_addresses || shape_.integers) {
    result.records.add({"pair", {{"left"}, {"right"}}});
    result.records.add({"item", {{"next"}, {"data", shape_.integers ? Sort::integer : Sort::pointer}}});
    if (shape_.field_addresses && chance(25)) result.records[{0}].fields.push_back({"up"});
  } else {
    const uint32_t usual_length = 1 + below(2);
    result.tuple(usual_length);
    result.tuple(3 - usual_length);
  }
  for (uint32_t left = 1 + below(shape_.predicates); left > 0; --left) {
    Predicate predicate{fmt::format("p{}", result.predicates.size())};
    const uint32_t arity = !shape_.guarded && chance(5) ? 0 : 1 + below(shape_.parameters);
    for (uint32_t position = 1; position <= arity; ++position) {
      const bool integer = shape_.integers && position > 1 && chance(50);
      predicate.parameters.push_back({fmt::format("x{}", position), integer ? Sort::integer : Sort::pointer});
    }
    result.predicates.add(std::move(predicate));
  }
  for (const PredicateId id : result.predicates.ids()) {
    if (shape_.guarded && chance(90)) {
      add_guarded_rules(result, id);
      continue;
    }
    Predicate& predicate = result.predicates[id];
    for (uint32_t left = chance(80) ? std::max(2U, 1 + below(shape_.rules)) : 1; left > 0; --left) {
      Formula rule = with_parameters(predicate.parameters);
      add_atoms(result, rule, chance(predicate.rules.empty() ? 80 : 15) ? 0 : 1 + below(shape_.calls));
      predicate.rules.push_back(finished(std::move(rule)));
    }
  }
  return result;
}

Formula Generator::formula(const Definitions& definitions, uint32_t free_count) {
  std::vector<Variable> free;
  while (free.size() < free_count) free.push_back({fmt::format("x{}", free.size() + 1)});
  Formula result = with_parameters(free);
  add_atoms(definitions, result, 1 + below(shape_.calls));
  return finished(std::move(result));
}

Value Generator::value(const Heap& heap, Sort sort) {
  if (sort == Sort::integer) return Value::integer(below(kLargestInteger + 1));
  if (heap.location_count() == 0 || chance(25)) return {};
  return Value::location(below(heap.location_count()), shape_.field_addresses && chance(25) ? 1 : 0);
}

Heap Generator::heap(const Definitions& definitions, uint32_t most_cells) {
  Heap result;
  result.types = cell_types(definitions);
  const uint32_t cells = below(most_cells + 1);
  while (result.location_count() <= cells) result.add_location(fmt::format("a{}", result.location_count()));
  for (uint32_t location = 0; location < cells; ++location) {
    const RecordId record{chance(75) ? 0U : 1U};
    result.allocate(location, record.index);
    const std::vector<Variable>& fields = definitions.records[record].fields;
    const uint32_t absent = shape_.single_fields && chance(35) ? below(fields.size()) : kNone;
    for (uint32_t field = 0; field < fields.size(); ++field) {
      if (field != absent) result.fields(location)[field] = value(result, fields[field].sort);
    }
  }
  return result;
}

void Generator::mutate(const Definitions& definitions, Heap& heap) {
  std::vector<uint32_t> cells;
  for (uint32_t location = 0; location < heap.location_count(); ++location) {
    if (heap.allocated(location)) cells.push_back(location);
  }
  if (cells.empty()) return;
  const uint32_t location = cells[below(cells.size())];
  const std::vector<Variable>& fields = definitions.records[{heap.type_of(location)}].fields;
  const uint32_t field = below(fields.size());
  heap.fields(location)[field] = value(heap, fields[field].sort);
}

}  // namespace cairn::harness
