#include "solver/shrinking.hpp"

#include <algorithm>

#include "solver/model.hpp"

namespace cairn::solver {

namespace {

constexpr uint64_t kSteps = 30'000;

/// Locations are named anew, in the order in which the stack and then the cells mention them.
Heap without(const Heap& heap, uint32_t removed, Value replacement) {
  Heap result;
  result.types = heap.types;
  std::vector<uint32_t> numbers(heap.location_count(), kNone);
  const auto moved = [&](Value value) {
    if (value == Value::location(removed)) value = replacement;
    if (!value.is_location()) return value;
    uint32_t& number = numbers[value.number];
    if (number == kNone) number = add_numbered_location(result);
    return Value::location(number, value.offset);
  };
  result.stack.reserve(heap.stack.size());
  for (const auto& [name, value] : heap.stack) result.stack.push_back({name, moved(value)});
  for (uint32_t location = 0; location < heap.location_count(); ++location) {
    if (location == removed || !heap.allocated(location)) continue;
    const auto place = static_cast<uint32_t>(moved(Value::location(location)).number);
    result.allocate(place, heap.type_of(location));
    for (size_t field = 0; field < heap.fields(location).size(); ++field)
      result.fields(place)[field] = moved(heap.fields(location)[field]);
  }
  return result;
}

}  // namespace

Heap shrink_countermodel(const Definitions& definitions, const Formula& left, const Formula& right,
                         match::Extent extent, Heap heap, Budget& budget) {
  if (heap.cell_count() < 2 ||
      (heap.cell_count() == left.cells.size() && std::ranges::all_of(left.cells, &PointsTo::whole)))
    return heap;
  match::Matcher given(definitions, left, budget, match::Algorithm::general);
  match::Matcher wanted(definitions, right, budget, match::Algorithm::general);
  const auto cut_out = [&](uint32_t location) {
    absl::InlinedVector<Value, 4> replacements;
    for (const Value value : heap.fields(location)) {
      if (value.is_location() || value.kind == Value::Kind::nil) replacements.push_back(value);
    }
    replacements.push_back(Value::location(location));
    for (const Value replacement : replacements) {
      budget.tick(2 * heap.location_count());
      Heap smaller = without(heap, location, replacement);
      if (!given.match(smaller, match::Extent::whole, budget).holds || wanted.match(smaller, extent, budget).holds)
        continue;
      heap = std::move(smaller);
      return true;
    }
    return false;
  };
  try {
    budget.attempt(kSteps, [&] {
      for (uint32_t location = heap.location_count(); location-- > 0;) {
        if (heap.allocated(location) && cut_out(location)) location = std::min(location + 1, heap.location_count());
      }
    });
  } catch (const GiveUp&) {
    return heap;  // It is a countermodel all the same.
  }
  return heap;
}

}  // namespace cairn::solver
