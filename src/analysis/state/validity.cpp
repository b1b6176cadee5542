#include "analysis/state/validity.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace cairn::analysis {

namespace {

void require(bool holds, const char* rule) {
  if (!holds) throw std::logic_error(std::string("a symbolic state breaks the rule that ") + rule);
}

void check_cell(const Object& cell) {
  uint64_t end = 0;
  for (const Field& field : cell.fields) {
    require(field.offset >= std::exchange(end, field.end()) && field.size > 0,
            "fields are in order and do not overlap");
    require(!field.value.is_undefined() && (field.size <= 8 || field.value == Value::of(0)),
            "a field holds one value, or zeros");
  }
  require(!cell.extent.is_constant() || std::cmp_less_equal(end, cell.extent.constant), "fields lie within their cell");
  require(std::ranges::is_sorted(cell.segments, {}, &Segment::fields_before), "segments are in order");
  for (const Segment& segment : cell.segments)
    require(!segment.is_blank() && segment.fields_before <= cell.fields.size(),
            "a segment says something, at a place among the fields");
}

}  // namespace

void check_validity(const State& state) {
  const auto exists = [&](uint32_t number) {
    return number < state.objects.size() && state.objects[number].form != Form::gone;
  };
  State::for_values(state, [&](const Value& value) {
    require(!value.is_pointer() || exists(value.id), "pointers lead to objects");
    require(value.term.is_constant() || value.term.symbol.index < state.numbers.symbol_count(),
            "the numbers know each symbol");
    require(value.member <= state.member_ends.size(), "the end of a member array is known");
  });
  for (uint32_t number = 0; number < count(state.objects); ++number) {
    const Object& object = state.objects[number];
    require(object.ports.empty() == (object.form != Form::part), "parts have ports, and nothing else has");
    require(std::ranges::all_of(object.ports, exists) && (object.ports.empty() || object.ports[0] == number),
            "a part is its own first port");
    require(object.marks.empty() || object.marks.size() == object.ports.size(), "each port has marks, or none has");
    if (object.form == Form::cell) check_cell(object);
  }
}

}  // namespace cairn::analysis
