#include "solver/small_models.hpp"

#include <algorithm>

#include "harness/naive_unfolding.hpp"

namespace cairn::harness {

namespace {

constexpr uint32_t kMostRules = 5;
constexpr size_t kMostCells = 4;
constexpr size_t kMostUnfoldings = 40;
constexpr uint32_t kMostValuesTried = 1500;
constexpr uint32_t kMostModelsPerUnfolding = 60;
constexpr uint64_t kStepsPerMatch = 20'000;
constexpr int64_t kIntegers[] = {0, 1, 2, 3, -1, 4};

class Enumerator {
 public:
  Enumerator(const Definitions& definitions, const Formula& unfolding, const std::function<bool(const Heap&)>& wanted)
      : definitions_(definitions), formula_(unfolding), wanted_(wanted) {
    for (const FieldAddress& address : unfolding.addresses) last_offset_ = std::max(last_offset_, address.field);
  }

  /// Gives the next variable each value in turn: a new location, a known one, or nil.
  std::optional<Heap> extend(uint32_t locations) {
    if (values_.size() == formula_.variables.size()) {
      ++models_;
      Heap model = heap(locations);
      return wanted_(model) ? std::optional(std::move(model)) : std::nullopt;
    }
    std::vector<Value> candidates;
    if (formula_.is_pointer(count(values_))) {
      for (uint32_t location = locations + 1; location-- > 0;) {
        for (uint32_t offset = 0; offset <= last_offset_; ++offset)
          candidates.push_back(Value::location(location, offset));
      }
      candidates.insert(candidates.begin() + 1, Value());
    } else {
      for (const int64_t number : kIntegers) candidates.push_back(Value::integer(number));
    }
    for (const Value value : candidates) {
      if (++tried_ > kMostValuesTried || models_ >= kMostModelsPerUnfolding) break;
      values_.push_back(value);
      std::optional<Heap> found;
      if (is_consistent()) found = extend(locations + (value.is_location() && value.number == locations ? 1 : 0));
      values_.pop_back();
      if (found) return found;
    }
    return std::nullopt;
  }

 private:
  bool known(Var a, Var b) const { return a < values_.size() && b < values_.size(); }

  bool holds(const Constraint& constraint) const {
    int64_t sum = constraint.term.constant;
    for (const auto& [variable, coefficient] : constraint.term.monomials) {
      if (variable >= values_.size()) return true;
      sum += coefficient * values_[variable].number;
    }
    return constraint.holds_at(sum);
  }

  /// Whether the atoms hold as far as their variables have values.
  bool is_consistent() const {
    for (const auto& [a, b] : formula_.equal) {
      if (known(a, b) && values_[a] != values_[b]) return false;
    }
    for (const auto& [a, b] : formula_.distinct) {
      if (known(a, b) && values_[a] == values_[b]) return false;
    }
    for (const auto& [address, base, record, field] : formula_.addresses) {
      if (known(address, base) &&
          (!values_[base].is_record_start() || values_[address] != Value::location(values_[base].number, field))) {
        return false;
      }
    }
    for (const PointsTo& cell : formula_.cells) {
      if (known(cell.source, kNil) && !values_[cell.source].is_record_start()) return false;
      for (const PointsTo* other = formula_.cells.data(); other != &cell; ++other) {
        const bool overlap =
            cell.whole() || other->whole() || cell.record != other->record || cell.only_field == other->only_field;
        if (overlap && known(cell.source, other->source) && values_[cell.source] == values_[other->source])
          return false;
      }
    }
    return std::ranges::all_of(formula_.arithmetic, [&](const Constraint& constraint) { return holds(constraint); });
  }

  Heap heap(uint32_t locations) const {
    Heap result;
    result.types = cell_types(definitions_);
    while (result.location_count() < locations) result.add_location("a" + std::to_string(result.location_count()));
    for (const PointsTo& cell : formula_.cells) {
      const auto location = static_cast<uint32_t>(values_[cell.source].number);
      if (!result.allocated(location)) result.allocate(location, cell.record.index);
      for (uint32_t i = 0; i < cell.values.size(); ++i)
        result.fields(location)[cell.field_of(i)] = values_[cell.values[i]];
    }
    for (Var variable = 1; variable <= formula_.free_count; ++variable)
      result.stack.push_back({formula_.variables[variable].name, values_[variable]});
    return result;
  }

  const Definitions& definitions_;
  const Formula& formula_;
  const std::function<bool(const Heap&)>& wanted_;
  std::vector<Value> values_{Value()};
  uint32_t last_offset_ = 0;
  uint32_t tried_ = 0;
  uint32_t models_ = 0;
};

}  // namespace

std::optional<Heap> find_small_model(const Definitions& definitions, const Formula& formula,
                                     const std::function<bool(const Heap&)>& wanted) {
  std::vector<NaiveUnfolding> unfoldings = all_unfoldings(definitions, formula, kMostRules);
  std::ranges::sort(unfoldings, {}, [](const NaiveUnfolding& one) { return std::pair(one.rules.size(), one.rules); });
  size_t tried = 0;
  for (const NaiveUnfolding& unfolding : unfoldings) {
    if (unfolding.formula.cells.size() > formula.cells.size() + kMostCells) continue;
    if (++tried > kMostUnfoldings) break;
    if (std::optional<Heap> heap = Enumerator(definitions, unfolding.formula, wanted).extend(0)) return heap;
  }
  return std::nullopt;
}

std::optional<Heap> find_small_countermodel(const Problem& problem, match::Extent extent) {
  Budget budget;
  match::Matcher matcher(problem.definitions, problem.right, budget);
  return find_small_model(problem.definitions, problem.left, [&](const Heap& heap) {
    bool rejected = false;
    try {
      budget.attempt(kStepsPerMatch, [&] { rejected = !matcher.match(heap, extent, budget).holds; });
    } catch (const GiveUp&) {
      return false;
    }
    return rejected;
  });
}

bool is_countermodel(const Problem& problem, const Heap& heap, match::Extent extent) {
  Budget budget;
  return match::Matcher(problem.definitions, problem.left, budget).match(heap, match::Extent::whole, budget).holds &&
         !match::Matcher(problem.definitions, problem.right, budget).match(heap, extent, budget).holds;
}

}  // namespace cairn::harness
