#include "tree/flat_models.hpp"

#include <algorithm>

namespace cairn::tree {

namespace {

bool is_integer_address(Type type, Value value) { return type == kInt && value.kind != Value::Kind::integer; }

}  // namespace

TermList stack_conditions(Problem& problem, TermSpan free, const Heap& heap) {
  Terms& terms = problem.terms;
  TermList conditions;
  std::map<Value, Term> addresses;
  if (const Space* integers = problem.space_of(kInt)) addresses[Value()] = integers->nil;
  for (size_t i = 0; i < free.size(); ++i) {
    const Type type = terms[free[i]].type;
    const Value value = heap.stack[i].value;
    if (!is_integer_address(type, value)) {
      conditions.push_back(terms.equal(free[i], constant_for(terms, value, type)));
      continue;
    }
    for (const auto& [other, term] : addresses)
      conditions.push_back(terms.literal(terms.equal(free[i], term), other == value));
    addresses.try_emplace(value, free[i]);
  }
  return conditions;
}

Cells cells_of(Problem& problem, TermSpan free, const Heap& heap, const Substitution& values, Budget& budget) {
  Terms& terms = problem.terms;
  Valuation value_of(problem, values, false, budget);
  std::map<Value, Term> addresses;
  if (const Space* integers = problem.space_of(kInt)) addresses[Value()] = value_of(integers->nil);
  for (size_t i = 0; i < free.size(); ++i) {
    if (is_integer_address(terms[free[i]].type, heap.stack[i].value))
      addresses[heap.stack[i].value] = value_of(free[i]);
  }
  TermSet taken;
  for (const auto& entry : addresses) taken.insert(entry.second);
  int64_t last_address = 0;
  const auto constant = [&](Value value, Type type) {
    if (!is_integer_address(type, value)) return constant_for(terms, value, type);
    Term& address = addresses[value];
    while (!address.valid())
      address = taken.contains(terms.integer(++last_address)) ? Term() : terms.integer(last_address);
    return address;
  };
  Cells cells;
  for (uint32_t location = 0; location < heap.location_count(); ++location) {
    if (!heap.allocated(location)) continue;
    const RecordId record{heap.type_of(location)};
    const auto space = std::ranges::find_if(
        problem.spaces, [&](const Space& one) { return std::ranges::count(one.records, record) > 0; });
    TermList arguments{constant(Value::location(location), space->type)};
    const std::span<const Value> fields = heap.fields(location);
    budget.tick(16 * (1 + fields.size()));
    for (uint32_t field = 0; field < fields.size(); ++field) {
      if (fields[field] == Value::absent()) continue;
      arguments.push_back(constant(fields[field], problem.field_types[record][field]));
      if (problem.by_field)
        cells.push_back(terms.at(Op::points_to, {record, field}, std::array{arguments[0], arguments.back()}));
    }
    if (!problem.by_field || fields.empty()) cells.push_back(terms.at(Op::points_to, {record}, arguments));
  }
  return cells;
}

}  // namespace cairn::tree
