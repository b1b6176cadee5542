#include "harness/naive_unfolding.hpp"

#include <algorithm>
#include <numeric>

namespace cairn::harness {

namespace {

/// The formula's calls are those still open, in preorder.
void expand(const Definitions& definitions, NaiveUnfolding partial, uint32_t most_rules,
            std::vector<NaiveUnfolding>& results) {
  if (partial.formula.calls.empty()) {
    results.push_back(std::move(partial));
    return;
  }
  const std::vector<Call> open = std::exchange(partial.formula.calls, {});
  const std::vector<Formula>& rules = definitions.predicates[open[0].predicate].rules;
  for (uint32_t index = 0; index < rules.size(); ++index) {
    if (partial.rules.size() + open.size() + rules[index].calls.size() > most_rules) continue;
    NaiveUnfolding next = partial;
    next.rules.push_back({open[0].predicate, index});
    next.formula.instantiate(rules[index], open[0].arguments);
    next.formula.calls.insert(next.formula.calls.end(), open.begin() + 1, open.end());
    expand(definitions, std::move(next), most_rules, results);
  }
}

}  // namespace

std::vector<NaiveUnfolding> all_unfoldings(const Definitions& definitions, const Formula& formula,
                                           uint32_t most_rules) {
  std::vector<NaiveUnfolding> results;
  expand(definitions, {formula}, most_rules, results);
  return results;
}

Derivation NaiveUnfolding::derivation(const Definitions& definitions, const Formula& root) const {
  Derivation result;
  std::vector<uint32_t> finished;
  const auto add = [&](RuleRef rule, const Formula& body) {
    const std::vector<uint32_t> children(finished.rbegin(), finished.rbegin() + std::ssize(body.calls));
    finished.resize(finished.size() - children.size());
    finished.push_back(result.add(rule, children));
  };
  for (auto rule = rules.rbegin(); rule != rules.rend(); ++rule) add(*rule, definitions.rule(*rule));
  add({}, root);
  return result;
}

Facts::Facts(Formula unfolding) : formula_(std::move(unfolding)), class_of_(formula_.variables.size()) {
  std::iota(class_of_.begin(), class_of_.end(), 0U);
  for (const auto& [left, right] : formula_.equal) merge(left, right);
  for (bool changed = true; std::exchange(changed, false);) {
    for (const FieldAddress& a : formula_.addresses) {
      for (const FieldAddress& b : formula_.addresses) {
        if (equal(a.address, b.address)) changed |= merge(a.base, b.base);
        if (equal(a.base, b.base) && a.field == b.field) changed |= merge(a.address, b.address);
      }
    }
  }
}

bool Facts::merge(Var a, Var b) {
  const auto [kept, dropped] = std::minmax({class_of_[a], class_of_[b]});
  std::ranges::replace(class_of_, dropped, kept);
  return kept != dropped;
}

const FieldAddress* Facts::address_at(Var variable) const {
  for (const FieldAddress& address : formula_.addresses) {
    if (equal(address.address, variable)) return &address;
  }
  return nullptr;
}

Var Facts::cell_of(Var variable) const {
  const FieldAddress* inside = address_at(variable);
  return class_of_[inside == nullptr ? variable : inside->base];
}

Vars Facts::pointers(Var first, size_t end) const {
  Vars result;
  for (Var variable = first; variable < end; ++variable) {
    if (formula_.is_pointer(variable)) result.push_back(variable);
  }
  return result;
}

bool Facts::satisfiable() const {
  const auto starts_record = [&](Var variable) { return !equal(variable, kNil) && address_at(variable) == nullptr; };
  for (const FieldAddress& a : formula_.addresses) {
    if (!starts_record(a.base) || equal(a.address, kNil) || address_at(a.address)->field != a.field) return false;
  }
  for (const PointsTo& a : formula_.cells) {
    if (!starts_record(a.source)) return false;
    for (const PointsTo& b : formula_.cells) {
      const bool side_by_side = a.record == b.record && !a.whole() && !b.whole() && a.only_field != b.only_field;
      if (&a != &b && equal(a.source, b.source) && !side_by_side) return false;
    }
  }
  return std::ranges::none_of(formula_.distinct, [&](VarPair pair) { return equal(pair.left, pair.right); });
}

bool Facts::distinct(Var a, Var b) const {
  Formula joined = formula_;
  joined.equal.push_back({a, b});
  return !Facts(std::move(joined)).satisfiable();
}

bool Facts::allocated(Var variable) const {
  return std::ranges::any_of(formula_.cells,
                             [&](const PointsTo& cell) { return cell_of(cell.source) == cell_of(variable); });
}

bool Facts::reaches(Var from, Var to) const {
  std::vector<bool> reached(class_of_.size());
  for (bool changed = true; std::exchange(changed, false);) {
    for (const PointsTo& cell : formula_.cells) {
      if (cell_of(cell.source) != cell_of(from) && !reached[cell_of(cell.source)]) continue;
      for (const Var value : cell.values) {
        if (formula_.is_pointer(value) && !reached[cell_of(value)]) changed = reached[cell_of(value)] = true;
      }
    }
  }
  return reached[cell_of(to)];
}

bool Facts::established() const {
  return std::ranges::all_of(pointers(0, class_of_.size()), [&](Var variable) {
    return allocated(variable) || std::ranges::any_of(pointers(0, formula_.free_count + 1),
                                                      [&](Var free) { return cell_of(free) == cell_of(variable); });
  });
}

bool Facts::garbage_free() const {
  return std::ranges::all_of(pointers(0, class_of_.size()), [&](Var variable) {
    return std::ranges::any_of(pointers(0, formula_.free_count + 1),
                               [&](Var free) { return cell_of(free) == cell_of(variable) || reaches(free, variable); });
  });
}

bool Facts::acyclic() const {
  return std::ranges::none_of(formula_.cells, [&](const PointsTo& cell) { return reaches(cell.source, cell.source); });
}

bool Facts::determined() const {
  Vars visible = pointers(0, formula_.free_count + 1);
  for (const PointsTo& cell : formula_.cells) {
    visible.push_back(cell.source);
    std::ranges::copy_if(cell.values, std::back_inserter(visible),
                         [&](Var value) { return formula_.is_pointer(value); });
  }
  return std::ranges::all_of(visible, [&](Var a) {
    return std::ranges::all_of(visible, [&](Var b) { return b >= a || equal(a, b) || distinct(a, b); });
  });
}

Heap Facts::model(const Definitions& definitions) const {
  Heap heap;
  heap.types = cell_types(definitions);
  std::vector<uint32_t> location_of(class_of_.size(), kNone);
  const auto value = [&](Var variable) {
    if (!formula_.is_pointer(variable)) return Value::integer(0);
    if (equal(variable, kNil)) return Value();
    uint32_t& location = location_of[cell_of(variable)];
    if (location == kNone) location = heap.add_location("a" + std::to_string(heap.location_count()));
    return Value::location(location, address_at(variable) == nullptr ? 0 : address_at(variable)->field);
  };
  for (Var free = 1; free <= formula_.free_count; ++free) {
    heap.stack.push_back({formula_.variables[free].name, value(free)});
  }
  for (const PointsTo& cell : formula_.cells) {
    const auto location = static_cast<uint32_t>(value(cell.source).number);
    if (!heap.allocated(location)) heap.allocate(location, cell.record.index);
    for (uint32_t i = 0; i < cell.values.size(); ++i) heap.fields(location)[cell.field_of(i)] = value(cell.values[i]);
  }
  return heap;
}

}  // namespace cairn::harness
