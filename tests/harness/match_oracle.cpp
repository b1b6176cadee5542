#include "harness/match_oracle.hpp"

#include <algorithm>

#include "harness/naive_unfolding.hpp"

namespace cairn::harness {

Heap interesting_heap(Generator& random, const Definitions& definitions, const Formula& formula) {
  constexpr uint32_t kMostCells = 4;
  std::vector<NaiveUnfolding> unfoldings = all_unfoldings(definitions, formula, 5);
  std::erase_if(unfoldings, [](const NaiveUnfolding& unfolding) {
    return unfolding.formula.cells.size() > kMostCells || !Facts(unfolding.formula).satisfiable();
  });
  if (unfoldings.empty() || random.chance(25)) {
    Heap heap = random.heap(definitions, kMostCells - 1);
    for (const Variable& free : formula.free_variables())
      heap.stack.push_back({free.name, random.value(heap, free.sort)});
    return heap;
  }
  Heap heap = Facts(unfoldings[random.below(unfoldings.size())].formula).model(definitions);
  while (random.chance(40)) random.mutate(definitions, heap);
  return heap;
}

namespace {

std::vector<uint32_t> key_of(PredicateId predicate, std::span<const Value> arguments) {
  std::vector<uint32_t> key{predicate.index};
  for (const Value& value : arguments) {
    key.push_back(static_cast<uint32_t>(value.number) << 16U | value.offset << 8U | static_cast<uint32_t>(value.kind));
  }
  return key;
}

/// Whether the pure atoms hold whose variables all have values.
bool pure_atoms_hold(const Formula& body, const std::vector<Value>& values) {
  const auto known = [&](Var a, Var b) { return a < values.size() && b < values.size(); };
  for (const auto& [left, right] : body.equal) {
    if (known(left, right) && values[left] != values[right]) return false;
  }
  for (const auto& [left, right] : body.distinct) {
    if (known(left, right) && values[left] == values[right]) return false;
  }
  for (const auto& [address, base, record, field] : body.addresses) {
    if (!known(address, base)) continue;
    if (!values[base].is_record_start() || values[address] != Value::location(values[base].number, field)) return false;
  }
  return values.size() < body.variables.size() || std::ranges::all_of(
                                                      body.arithmetic,
                                                      [&](const Constraint& atom) {
                                                        int64_t sum = atom.term.constant;
                                                        for (const auto& [variable, coefficient] : atom.term.monomials)
                                                          sum += coefficient * values[variable].number;
                                                        return atom.holds_at(sum);
                                                      });
}

}  // namespace

MatchOracle::MatchOracle(const Definitions& definitions, const Formula& formula, const Heap& heap) : heap_(heap) {
  uint32_t bit = 0;
  for (uint32_t location = 0; location < heap.location_count(); ++location) {
    first_bit_.push_back(bit);
    if (!heap.allocated(location)) continue;
    for (const Value value : heap.fields(location)) whole_ |= SubHeap{value != Value::absent()} << bit++;
  }
  std::vector<PredicateId> heads{{}};
  std::vector<const Formula*> bodies{&formula};
  for (const PredicateId id : definitions.reachable_from(formula)) {
    for (const Formula& rule : definitions.predicates[id].rules) {
      heads.push_back(id);
      bodies.push_back(&rule);
    }
  }
  choose_values(bodies);
  for (size_t i = 0; i < bodies.size(); ++i) {
    std::vector<Value> values{Value()};
    instantiate(heads[i], *bodies[i], values);
  }
  saturate();
}

void MatchOracle::choose_values(const std::vector<const Formula*>& bodies) {
  ptrdiff_t fresh = 0;
  uint32_t last_offset = 0;
  for (const Formula* body : bodies) {
    fresh = std::max(fresh, std::ranges::count(body->variables, Sort::pointer, &Variable::sort) - 1);
    for (const FieldAddress& address : body->addresses) last_offset = std::max(last_offset, address.field);
  }
  std::set<Value> pointers{Value()};
  for (uint32_t location = 0; location < heap_.location_count() + fresh; ++location) {
    for (uint32_t offset = 0; offset <= last_offset; ++offset) pointers.insert(Value::location(location, offset));
    if (location >= heap_.location_count() || !heap_.allocated(location)) continue;
    for (const Value value : heap_.fields(location)) {
      if (value.is_location()) pointers.insert(value);
    }
  }
  for (const StackVariable& variable : heap_.stack) {
    if (variable.value.is_location()) pointers.insert(variable.value);
  }
  pointers_.assign(pointers.begin(), pointers.end());
  for (int64_t number = 0; number <= kLargestInteger; ++number) integers_.push_back(Value::integer(number));
}

uint32_t MatchOracle::number_of(PredicateId predicate, std::span<const Value> arguments) {
  return numbers_.try_emplace(key_of(predicate, arguments), count(numbers_)).first->second;
}

/// Whether the atoms hold as far as their variables have values. Adds what the cells describe.
bool MatchOracle::is_possible(const Formula& body, const std::vector<Value>& values, SubHeap& cells) const {
  for (const PointsTo& cell : body.cells) {
    if (cell.source >= values.size()) continue;
    const Value source = values[cell.source];
    if (!source.is_record_start() || source.number >= heap_.location_count()) return false;
    if (heap_.type_of(source.number) != cell.record.index) return false;
    for (uint32_t i = 0; i < cell.values.size(); ++i) {
      const SubHeap bit = SubHeap{1} << (first_bit_[source.number] + cell.field_of(i));
      const Value found = heap_.fields(source.number)[cell.field_of(i)];
      if ((cells & bit) != 0 || (cell.values[i] < values.size() && values[cell.values[i]] != found)) return false;
      cells |= bit;
    }
  }
  return pure_atoms_hold(body, values);
}

void MatchOracle::instantiate(PredicateId predicate, const Formula& body, std::vector<Value>& values) {
  SubHeap cells = 0;
  if (!is_possible(body, values, cells)) return;
  if (values.size() < body.variables.size()) {
    for (const Value value : body.is_pointer(count(values)) ? pointers_ : integers_) {
      values.push_back(value);
      instantiate(predicate, body, values);
      values.pop_back();
    }
    return;
  }
  Instance instance{number_of(predicate, std::span(values).subspan(1, body.free_count)), cells};
  for (const Call& call : body.calls) {
    std::vector<Value> arguments;
    for (const Var argument : call.arguments) arguments.push_back(values[argument]);
    instance.calls.push_back(number_of(call.predicate, arguments));
  }
  instances_.insert(std::move(instance));
}

void MatchOracle::saturate() {
  models_.resize(numbers_.size());
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Instance& instance : instances_) {
      if (std::ranges::any_of(instance.calls, [&](uint32_t call) { return models_[call].empty(); })) continue;
      SubHeaps joined{instance.cells};
      for (const uint32_t call : instance.calls) {
        for (const SubHeap so_far : std::exchange(joined, {})) {
          for (const SubHeap part : models_[call]) {
            if ((so_far & part) == 0) joined.insert(so_far | part);
          }
        }
      }
      for (const SubHeap model : joined) changed |= models_[instance.head].insert(model).second;
    }
  }
}

MatchOracle::SubHeaps MatchOracle::sub_heaps(std::span<const Value> free_values) const {
  const auto found = numbers_.find(key_of({}, free_values));
  return found == numbers_.end() ? SubHeaps() : models_[found->second];
}

}  // namespace cairn::harness
