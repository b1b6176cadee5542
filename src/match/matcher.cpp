#include "match/matcher.hpp"

#include <fmt/core.h>

#include "logic/notation.hpp"

namespace cairn::match {

namespace {
constexpr uint32_t kFirstIdleBound = 4;
constexpr uint32_t kLastIdleBound = 1U << 16U;
constexpr uint64_t kStepsPerDeeperSearch = 20'000'000;
}  // namespace

Matcher::Matcher(const Definitions& definitions, const Formula& formula, Budget& budget, Algorithm algorithm)
    : definitions_(definitions),
      formula_(formula),
      traits_(definitions, formula, algorithm, budget),
      empty_cases_(definitions) {}

Result Matcher::match(const HeapView& heap, std::span<const Value> free_values, Extent extent, Budget& budget,
                      const Filter& filter) {
  std::optional<Result> result;
  uint32_t bound = kFirstIdleBound;
  const auto search = [&] {
    result =
        Search(definitions_, formula_, traits_, empty_cases_, heap, extent, budget).run(free_values, bound, filter);
  };
  search();
  while (!result) {
    bound *= 2;
    if (bound > kLastIdleBound || !budget.attempt(kStepsPerDeeperSearch, search)) {
      throw GiveUp(
          fmt::format("the definitions compute with integers while they recurse without consuming a cell, and no "
                      "match was found within {} such calls in a row",
                      bound / 2));
    }
  }
  return std::move(*result);
}

Result Matcher::match(const Heap& heap, Extent extent, Budget& budget) {
  absl::InlinedVector<Value, 8> values;
  for (const Variable& variable : formula_.free_variables()) {
    // Models list their variables in this order.
    const bool in_place = values.size() < heap.stack.size() && heap.stack[values.size()].name == variable.name;
    const bool fits =
        in_place && (variable.sort == Sort::pointer || heap.stack[values.size()].value.kind == Value::Kind::integer);
    values.push_back(fits ? heap.stack[values.size()].value : stack_value(heap, variable));
  }
  return match(StoredHeapView(heap), values, extent, budget);
}

Value stack_value(const Heap& heap, const Variable& variable) {
  const Value* value = heap.find_variable(variable.name);
  if (value == nullptr) {
    std::vector<std::string> names;
    names.reserve(heap.stack.size());
    for (const StackVariable& known : heap.stack) names.push_back(known.name);
    throw InputError(kTypeError, fmt::format("the formula has the variable '{}', but the heap's stack has {}",
                                             variable.name, names.empty() ? "none" : "only " + join(names, ", ")));
  }
  if (variable.sort == Sort::integer && value->kind != Value::Kind::integer) {
    throw InputError(kTypeError,
                     fmt::format("'{}' is an integer in the formula, but not on the heap's stack", variable.name));
  }
  return *value;
}

}  // namespace cairn::match
