#include "analysis/temporal/terms.hpp"

#include "analysis/state/fields.hpp"

namespace cairn::analysis {

namespace {

constexpr Value kUnknownValue{.kind = Value::Kind::fixed, .id = kNone};

Value stored(const Reading& reading) { return reading.defined == Truth::maybe ? kUnknownValue : reading.value; }

Reading recalled(const Value& value) {
  if (value == kUnknownValue) return {Truth::maybe};
  return {truth_of(value.kind != Value::Kind::undefined), value};
}

/// An integer is held with its sign extended, whatever its type.
Reading declared_value(const State& state, const Value& value, program::IntegerType type) {
  if (type.is_other) return {Truth::maybe};
  if (!type.is_unsigned || !value.is_integer() || state.range_of(value).low >= 0) return recalled(value);
  if (value.is_symbol()) return {Truth::maybe};
  return {Truth::yes, Value::of(static_cast<int64_t>(program::as_unsigned(value.number(), type.bits)))};
}

}  // namespace

Reading Terms::field_of(const Reading& base,
                        const std::function<const program::Record::Field*(const program::Record&)>& pick) const {
  if (base.defined != Truth::yes) return base;
  if (!base.value.is_pointer()) return {base.value.is_number() ? Truth::no : Truth::maybe};
  const Object& cell = state_.objects[base.value.id];
  if (cell.form == Form::part || cell.form == Form::inner) throw Folded{base.value.id};
  if (cell.form == Form::foreign) return {Truth::maybe};
  if (cell.form != Form::cell || cell.size() == 0) return {Truth::no};
  if (cell.record == kNone || !base.value.term.is_constant()) return {Truth::maybe};
  const program::Record& record = staged_.program.records[cell.record];
  const program::Record::Field* field = pick(record);
  if (field == nullptr) return {cell.size() > record.size ? Truth::maybe : Truth::no};
  const std::optional<Value> value =
      field->size <= 8 ? value_at(cell.fields, field->offset, field->size) : std::nullopt;
  return value ? declared_value(state_, *value, field->type) : Reading{Truth::maybe};
}

Reading Terms::locate(const Origin& origin) const {
  if (origin.kind == Origin::Kind::global && state_.globals[origin.global].is_pointer())
    return {Truth::yes, state_.globals[origin.global]};
  if (const Frame* frame = origin.frame_among(state_.frames)) {
    const std::vector<program::Register>& declared = staged_.program.functions[frame->place.function].registers;
    Reading reading{Truth::no};
    for (const uint32_t reg : origin.registers) {
      const Value& value = state_.registers[frame->first_register + reg];
      if (value.kind != Value::Kind::undefined) reading = declared_value(state_, value, declared[reg].type);
    }
    return reading;
  }
  if (!outer_values(state_).empty()) return recalled(outer_values(state_)[2 * origin.slot]);
  // A recursion of the driver began before the formula did, and knows nothing of its callers.
  const bool may_be_outside = state_.summary.valid() && !origin.is_of(staged_.entry) && origin.function != kNone;
  return {origin.kind == Origin::Kind::global || may_be_outside ? Truth::maybe : Truth::no};
}

Reading Terms::read(const Origin& origin) const {
  if (origin.kind == Origin::Kind::number) return {Truth::yes, Value::of(origin.number)};
  const Reading reading = locate(origin);
  if (!origin.in_memory || reading.defined != Truth::yes) return reading;
  const Object& cell = state_.objects[reading.value.id];
  if (cell.form == Form::foreign) return recalled(outer_values(state_)[2 * origin.slot + 1]);
  if (cell.form == Form::cell && cell.record != kNone && !is_scalar(staged_.program.records[cell.record]))
    return reading;
  return field_of(reading, [](const program::Record& record) { return record.fields.data(); });
}

Reading Terms::read(const ltl::Term& term) const {
  const Origin& origin = staged_.origin_of(term);
  Reading reading = read(origin.kind == Origin::Kind::old ? staged_.marked : origin);
  for (const std::string& name : term.fields) {
    const bool old = origin.kind == Origin::Kind::old && &name == term.fields.data();
    const int64_t offset = reading.value.number();
    reading = old ? read(staged_.original(name))
                  : field_of(reading, [&](const program::Record& record) { return field_named(record, offset, name); });
  }
  return reading;
}

Truth Terms::same(const Reading& a, const Reading& b) const {
  if (a.defined != Truth::yes || b.defined != Truth::yes) return both(a.defined, b.defined);
  if (a.value == b.value) return Truth::yes;
  if (a.value.kind == b.value.kind && a.value.id == b.value.id) {
    const Linear distance = state_.numbers.linear(a.value.term) - state_.numbers.linear(b.value.term);
    return state_.numbers.is_zero(distance)       ? Truth::yes
           : state_.numbers.may_be_zero(distance) ? Truth::maybe
                                                  : Truth::no;
  }
  // Strings of the environment may be copies of one.
  const auto is_given = [&](const Value& value) {
    return value.is_pointer() && state_.objects[value.id].storage == Storage::environment;
  };
  if (is_given(a.value) && is_given(b.value)) return Truth::maybe;
  return a.value.is_symbol() || b.value.is_symbol() ? Truth::maybe : Truth::no;
}

std::vector<Reading> Terms::pointer_variables() const {
  std::vector<Reading> readings;
  for (const Frame& frame : state_.frames) {
    for (const uint32_t reg : staged_.variables[frame.place.function])
      readings.push_back(recalled(state_.registers[frame.first_register + reg]));
  }
  for (uint32_t number = 0; number < count(state_.objects); ++number) {
    const Object& cell = state_.objects[number];
    if (cell.form != Form::cell || cell.storage == Storage::heap || !staged_.is_pointer_variable(cell.record)) continue;
    readings.push_back(recalled(value_at(cell.fields, 0, cell.size()).value_or(Value())));
  }
  return readings;
}

// A variable in memory has its value noted too, for the case that its address stays with the caller.
std::vector<Value> Terms::seen_by(uint32_t function) const {
  std::vector<Value> values;
  for (const Origin& origin : staged_.slots) {
    const bool hidden = origin.is_of(function);
    values.push_back(hidden ? Value() : stored(locate(origin)));
    values.push_back(hidden || !origin.in_memory ? Value() : stored(read(origin)));
  }
  return values;
}

}  // namespace cairn::analysis
