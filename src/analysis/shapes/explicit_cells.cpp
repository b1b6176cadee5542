#include "analysis/shapes/explicit_cells.hpp"

#include "analysis/shapes/arrays.hpp"
#include "analysis/shapes/cell_codes.hpp"
#include "analysis/state/reach.hpp"

namespace cairn::analysis {

namespace {

/// Whether an inequality ties an integer variable to the block's size.
bool is_indexed(const State& state, const Object& block) {
  const auto shares = [](const Linear& a, const Linear& b) {
    return std::ranges::any_of(a.monomials,
                               [&](const Linear::Monomial& monomial) { return b.coefficient(monomial.symbol) != 0; });
  };
  return std::ranges::any_of(state.numbers.inequalities(), [&](const Linear& fact) {
    return shares(state.numbers.linear(block.extent), fact) &&
           std::ranges::any_of(state.registers, [&](const Value& value) {
             return value.is_symbol() && shares(state.numbers.linear(value.term), fact);
           });
  });
}

}  // namespace

std::vector<bool> explicit_cells(const State& state, const Links& links, const Precision& precision) {
  std::vector<bool> kept(state.objects.size());
  std::vector<uint32_t> pending;
  const auto keep = [&](uint32_t number) {
    if (kept[number] || state.objects[number].form != Form::cell) return;
    kept[number] = true;
    pending.push_back(number);
  };
  const auto is_handle = [&](uint32_t number) {
    return !precision.plain && !links.is_recursive(state.objects[number]);
  };
  const auto is_buffer = [&](const Value& value) {
    return value.is_pointer() && state.objects[value.id].form == Form::cell && !is_regular(state.objects[value.id]);
  };
  const auto is_in_use = [&](const Object& cell) {
    return std::ranges::any_of(cell.fields, [&](const Field& field) {
      if (!is_buffer(field.value)) return false;
      const Object& buffer = state.objects[field.value.id];
      const auto points_there = [&](const Value& value) { return value.is_pointer() && value.id == field.value.id; };
      return Arrays::is_measured(state, buffer) || is_indexed(state, buffer) ||
             std::ranges::any_of(state.registers, points_there);
    });
  };
  for (uint32_t number = 0; number < count(kept); ++number) {
    if (state.objects[number].storage < Storage::heap) keep(number);
  }
  for (const uint32_t root : roots_of(state)) {
    const Object& cell = state.objects[root];
    if (precision.pinned || cell.storage == Storage::environment || is_handle(root) || !is_regular(cell) ||
        (std::ranges::any_of(cell.fields, is_buffer, &Field::value) && is_in_use(cell)))
      keep(root);
  }
  // A loop that compares neighbours has learned something of the cell that comes next.
  for (const uint32_t number :
       precision.gauge&& precision.gauge->kind == GaugeChoice::Kind::order && precision.splits_all
           ? pending
           : std::vector<uint32_t>())
    Object::for_targets(state.objects[number], keep);
  while (!pending.empty()) {
    const Object& cell = state.objects[pending.back()];
    pending.pop_back();
    for (const Field& field : cell.fields) {
      if (field.value.is_pointer() &&
          (is_handle(field.value.id) || state.objects[field.value.id].storage == Storage::environment))
        keep(field.value.id);
    }
    for (const Segment& segment : cell.segments) {
      if (is_buffer(segment.value) && segment.value.was_read &&
          state.objects[segment.value.id].storage == Storage::environment &&
          Arrays::is_measured(state, state.objects[segment.value.id]))
        keep(segment.value.id);
    }
  }
  return kept;
}

}  // namespace cairn::analysis
