#include "analysis/shapes/owners.hpp"

#include "analysis/state/fields.hpp"
#include "analysis/state/skeleton.hpp"

namespace cairn::analysis {
namespace {

/// Fewer variables make few cases, and whether they are null often depends on each other.
constexpr size_t kFewestOwners = 4;

}  // namespace

std::vector<uint32_t> count_referrers(const State& state) {
  std::vector<uint32_t> referrers(state.objects.size());
  State::for_values(state, [&](const Value& value) {
    if (value.is_pointer()) ++referrers[value.id];
  });
  for (const Object& object : state.objects) {
    for (size_t port = 1; port < object.ports.size(); ++port) ++referrers[object.ports[port]];
  }
  return referrers;
}

std::optional<Member> as_owner(const State& state, const Value& pointer, const std::vector<uint32_t>& referrers,
                               const Shapes& shapes) {
  if (!pointer.is_pointer() || !pointer.term.is_constant() || referrers[pointer.id] != 1) return std::nullopt;
  const Object& target = state.objects[pointer.id];
  if (target.form != Form::part || target.ports.size() != 1 || !shapes.signature(target.part).connected)
    return std::nullopt;
  return Member{.parts = {{target.part, pointer.number()}}, .is_environment = target.storage == Storage::environment};
}

void own_variables(State& state, const Subject& subject, Shapes& shapes) {
  const program::Program& program = subject.program;
  const uint32_t word = program.pointer_bits / 8;
  const std::vector<uint32_t> referrers = count_referrers(state);
  std::vector<Value*> places;
  const auto consider = [&](Value& value) {
    if (value.is_owned() || value == Value::of(0) ||
        (value.points_to_start() && state.objects[value.id].storage == Storage::heap &&
         as_owner(state, value, referrers, shapes)))
      places.push_back(&value);
  };
  for (const Frame& frame : state.frames) {
    const std::vector<program::Register>& declared = program.functions[frame.place.function].registers;
    for (size_t reg = 0; reg < declared.size(); ++reg) {
      // The arguments of a call that is about to be summarised have been made ready for it.
      const auto is_it = [&](const program::Operand& operand) { return operand.is_register() && operand.index == reg; };
      const program::Instruction& next = instruction_at(program, frame.place);
      const bool is_argument =
          &frame == &state.frames.back() && next.op == program::Op::call && std::ranges::any_of(next.operands, is_it);
      if (declared[reg].pointer && !declared[reg].name.empty() && !is_argument)
        consider(state.registers[frame.first_register + reg]);
    }
  }
  for (Object& cell : state.objects) {
    if (cell.form != Form::cell || !cell.segments.empty() || !is_typed(cell, program)) continue;
    const std::vector<program::Record::Field>& declared = program.records[cell.record].fields;
    for (const program::Record::Field& field : declared) {
      if (field.pointer && value_at(cell.fields, field.offset, word) == Value::of(0))
        overwrite(cell.fields, field.offset, word, {{0, word, Value::of(0)}});
    }
    for (Field& field : cell.fields) {
      const auto is_it = [&](const program::Record::Field& one) { return one.pointer && one.offset == field.offset; };
      if (field.size == word && std::ranges::any_of(declared, is_it)) consider(field.value);
    }
  }
  if (places.size() < kFewestOwners) return;
  for (Value* place : places) {
    if (place->is_owned()) continue;
    Value owned{.kind = Value::Kind::owned, .id = Elements::kZero.index};
    if (std::optional<Member> member = as_owner(state, *place, referrers, shapes)) {
      member->size = word;
      owned.id = shapes.elements.add({word, {*member}}).index;
      owned.term = state.objects[place->id].extent;
      state.objects[place->id] = {Form::gone};
    }
    *place = owned;
  }
}

}  // namespace cairn::analysis
