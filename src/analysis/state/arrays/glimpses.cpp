#include "analysis/state/arrays/glimpses.hpp"

#include <algorithm>

namespace cairn::analysis {

namespace {

bool has_cursor(const State& state, const Value& address) {
  const Linear offset = state.numbers.linear(address.term);
  const auto is_cursor = [&](const Value& value) {
    return (value.is_pointer() ? value.id == address.id : value.is_integer()) &&
           state.numbers.linear(value.term) == offset;
  };
  return std::ranges::any_of(state.registers, is_cursor) || std::ranges::any_of(state.objects, [&](const Object& cell) {
           return cell.record != kNone && std::ranges::any_of(cell.fields, is_cursor, &Field::value);
         });
}

}  // namespace

void select_glimpses(State& state) {
  std::vector<Glimpse> kept;
  const auto cell_of = [](const Glimpse& glimpse) { return glimpse.address.id; };
  for (const Glimpse& glimpse : state.glimpses) {
    if (glimpse.lasts && state.objects[cell_of(glimpse)].form == Form::cell &&
        std::ranges::count(kept, cell_of(glimpse), cell_of) == 0 &&
        !state.numbers.may_be_zero(state.numbers.linear(glimpse.value.term)) && has_cursor(state, glimpse.address))
      kept.push_back(glimpse);
  }
  std::ranges::sort(kept, {}, cell_of);
  state.glimpses = std::move(kept);
}

}  // namespace cairn::analysis
