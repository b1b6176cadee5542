// The executor's operations on memory. Each first makes its cells explicit, and runs again in each case.
#include <algorithm>

#include "analysis/executor.hpp"
#include "analysis/fields.hpp"

namespace cairn::analysis {

using program::Op;

bool Executor::exposed(const Value& address) {
  if (!address.is_pointer()) return true;
  const Form form = state_->objects[address.id].form;
  if (form == Form::foreign)
    raise(Alarm::Kind::foreign, "a recursive function follows a pointer back to its caller's cells");
  if (form != Form::part && form != Form::inner) return true;
  domain_->expose(std::move(*state_), address.id, *forks_);
  return false;
}

// For a formula, counting begins with the observation. A summary may belong to either side, unless it builds the input.
bool Executor::counts_visits() const {
  if (watch_.visits == 0 || watch_.observer == nullptr || state_->automaton != kNone) return watch_.visits > 0;
  return state_->summary != kNone &&
         program_.functions[state_->place().function].author != program::Author::precondition;
}

void Executor::visit(Object& cell, bool writing) {
  if (!counts_visits() || cell.storage != Storage::heap) return;
  if (watch_.visits == kVisitsByWrite) {
    const std::span code(program_.functions[state_->place().function].code);
    const auto bit = 1U << std::ranges::count(code.first(state_->place().pc), Op::store, &program::Instruction::op) % 7;
    if (!writing || (cell.visits & bit) != 0) return;
    cell.visits |= bit;
  } else {
    if (cell.visits >= watch_.visits || std::exchange(cell.visited, true)) return;
    ++cell.visits;
  }
  state_->progress = true;
}

Executor::Access Executor::access(const Value& address, int64_t offset, uint64_t size, bool writing) {
  if (address.is_integer())
    raise(Alarm::Kind::doubt, "a pointer that is followed may be null, dangling or uninitialised");
  const auto start =
      static_cast<uint64_t>(program::wrapped(static_cast<uint64_t>(address.number) + offset, program_.pointer_bits));
  Access result{nullptr, nullptr, static_cast<uint32_t>(start)};
  uint64_t limit = 0;
  if (address.is_pointer()) {
    result.cell = &state_->objects[address.id];
    if (result.cell->form != Form::cell) raise(Alarm::Kind::doubt, "a pointer that is followed may be dangling");
    result.fields = &result.cell->fields;
    limit = result.cell->size;
    visit(*result.cell, writing);
  } else if (address.id >= program_.functions.size()) {
    const uint32_t global = address.id - count(program_.functions);
    if (writing && program_.globals[global].constant) raise(Alarm::Kind::doubt, "a constant may be written to");
    result.fields = &subject_.content_of(global);
    limit = program_.globals[global].size;
  }
  if (start > limit || size > limit - start) raise(Alarm::Kind::doubt, "an access may be out of bounds");
  return result;
}

Value Executor::read(const Access& place, unsigned bits) {
  const uint32_t size = bits / 8;
  std::optional<Value> result = value_at(*place.fields, place.offset, size);
  if (!result && place.cell != nullptr && is_blank(*place.fields, place.offset, size)) {
    result = chosen(Range::all(bits));
    overwrite(place.cell->fields, place.offset, size, {{0, size, *result}});
  }
  return result ? subject_.resolved(*result, *state_) : state_->integer(Range::all(bits));
}

Stop Executor::load(const program::Instruction& instruction) {
  const Value address = operand(0);
  if (!exposed(address)) return Stop::replaced;
  finish(*state_, read(access(address, instruction.offset, instruction.bits / 8, false), instruction.bits));
  return Stop::none;
}

// What is written to an external variable is dropped, and so counts as lost.
Stop Executor::store(const program::Instruction& instruction) {
  const Value address = operand(0);
  if (!exposed(address)) return Stop::replaced;
  const uint32_t size = instruction.bits / 8;
  const Access place = access(address, instruction.offset, size, true);
  Value stored = operand(1);
  stored.member_end = 0;
  if (place.cell != nullptr) overwrite(place.cell->fields, place.offset, size, {{0, size, stored}});
  finish(*state_, {});
  return Stop::none;
}

Stop Executor::allocate(const program::Instruction& instruction) {
  const std::optional<int64_t> size = number(operand(0), "the size of a block");
  if (!size) return Stop::replaced;
  if (*size < 0 || *size > INT32_MAX) raise(Alarm::Kind::doubt, "a block may be larger than 2 GB");
  const bool local = instruction.op == Op::local;
  for (Object& object : state_->objects) {
    if (object.form == Form::freed && local == (object.storage == Storage::local)) object.reusable = true;
  }
  const Value address = Value::pointer(state_->add({.storage = local ? Storage::local : Storage::heap,
                                                    .visits = counts_visits() && !local ? kYoung : uint8_t{0},
                                                    .size = static_cast<uint32_t>(*size),
                                                    .record = instruction.record}));
  for (size_t i = 0; sites_ && !local && i < state_->frames.size(); ++i) {
    uint32_t& site = state_->objects[address.id].site;
    site = (site * 1021 + state_->frames[i].place.function) * 65521 + state_->frames[i].place.pc;
  }
  if (local) {
    state_->locals.push_back(address);
    state_->objects[address.id].site = state_->place().pc;
  }
  finish(*state_, address);
  return Stop::none;
}

Stop Executor::release() {
  const Value address = operand(0);
  std::vector<Value>& locals = state_->locals;
  const auto found = std::find(locals.begin() + state_->frames.back().first_local, locals.end(), address);
  if (found == locals.end()) raise(Alarm::Kind::unsupported, "a scope ends that has not begun");
  locals.erase(found);
  state_->objects[address.id] = {Form::freed, Storage::local};
  finish(*state_, {});
  return Stop::none;
}

Object& Executor::heap_cell(const Value& address) {
  Object* cell = address.is_pointer() ? &state_->objects[address.id] : nullptr;
  if (cell == nullptr || cell->form != Form::cell || cell->storage != Storage::heap || address.number != 0)
    raise(Alarm::Kind::doubt, "what is freed may be no allocated block");
  return *cell;
}

Stop Executor::free() {
  const Value address = operand(0);
  if (!exposed(address)) return Stop::replaced;
  if (!address.is_integer() || state_->range_of(address) != Range::of(0)) {
    Object& cell = heap_cell(address);
    if (program_.is_library_record(cell.record) && current().role != program::Role::closing)
      raise(Alarm::Kind::doubt, "what is freed may belong to the library");
    if (counts_visits() && cell.visits != kYoung) state_->progress = true;
    cell = {.form = Form::freed, .reusable = current().role == program::Role::replaced};
  }
  finish(*state_, {});
  return Stop::none;
}

Stop Executor::transfer(Op op) {
  const Value to = operand(0);
  const Value from = operand(1);
  std::optional<int64_t> size =
      op != Op::move_block ? number(operand(op == Op::scramble ? 1 : 2), "a number of bytes") : std::nullopt;
  if (op != Op::move_block && !size) return Stop::replaced;
  const bool fills = op == Op::fill || op == Op::scramble;
  if (fills && *size >= 0 && *size <= INT32_MAX) *size *= current().bits / 8;
  if (size != 0) {
    if (!exposed(to) || (!fills && !exposed(from))) return Stop::replaced;
    if (op == Op::move_block) size = std::min(heap_cell(to).size, heap_cell(from).size);
    const Access target = access(to, 0, *size, true);
    const auto length = static_cast<uint32_t>(*size);
    Fields content;
    if (current().role == program::Role::apart && to.kind == from.kind && to.id == from.id &&
        to.number != from.number && std::abs(to.number - from.number) < *size)
      raise(Alarm::Kind::doubt, "a source and its destination may overlap");
    if (!fills) {
      const Access source = access(from, 0, length, false);
      content = slice(*source.fields, source.offset, length);
      for (Field& field : content) field.value = subject_.resolved(field.value, *state_);
    } else if (op == Op::fill && from == Value::of(0)) {
      content.push_back({0, length, from});
    } else if (op == Op::fill && current().bits == 8 && from.is_number() && length <= kMaxCases) {
      for (uint32_t i = 0; i < length; ++i) content.push_back({i, 1, Value::of(program::wrapped(from.number, 8))});
    }
    if (target.cell != nullptr) overwrite(target.cell->fields, target.offset, length, content);
  }
  finish(*state_, {});
  return Stop::none;
}

Stop Executor::inspect(const program::Instruction& instruction) {
  const Value address = operand(0);
  if (!exposed(address)) return Stop::replaced;
  Object* cell = address.is_pointer() ? &state_->objects[address.id] : nullptr;
  Value result = Value::of(0);
  if (cell != nullptr && cell->form == Form::cell && cell->size > 0) {
    const program::Record* record = cell->record != kNone ? &program_.records[cell->record] : nullptr;
    const auto declared = [&](const Field& field) {
      const auto is_it = [&](const program::Record::Field& known) {
        return known.pointer && known.offset == field.offset;
      };
      return !field.value.is_pointer() || (record != nullptr && std::ranges::any_of(record->fields, is_it));
    };
    if (!program_.is_library_record(instruction.record) && !std::ranges::all_of(cell->fields, declared))
      raise(Alarm::Kind::unsupported, "marking a cell among blocks whose types are not known is not supported");
    const program::Record::Field* field = record != nullptr ? record->pointer_field(instruction.offset) : nullptr;
    if (instruction.op == Op::heap_block) {
      if (cell->storage == Storage::heap && (instruction.record == kNone || instruction.record == cell->record))
        result = Value::pointer(address.id);
    } else if (field != nullptr && field->offset + field->size <= cell->size) {
      result = read({&cell->fields, cell, field->offset}, program_.pointer_bits);
    }
  }
  finish(*state_, result);
  return Stop::none;
}

Stop Executor::probe(const program::Instruction& instruction) {
  const std::optional<int64_t> size = number(operand(1), "a number of bytes");
  if (!size) return Stop::replaced;
  const Value address = operand(0);
  if (size != 0) {
    if (!exposed(address)) return Stop::replaced;
    const Access place = access(address, 0, *size,
                                instruction.role == program::Role::writing || instruction.role == program::Role::text);
    if (instruction.role == program::Role::text && address.member_end != 0 &&
        address.number + *size > address.member_end)
      raise(Alarm::Kind::doubt, "a write may pass the end of a member array");
    const bool must_know = instruction.role == program::Role::literal ||
                           (instruction.role == program::Role::output && program_.semantics.checks_initialisation);
    for (uint32_t i = 0; must_know && i < *size; ++i) {
      if (!value_at(*place.fields, place.offset + i, 1).value_or(Value()).is_number())
        raise(Alarm::Kind::doubt, "a text may not be known");
    }
  }
  finish(*state_, {});
  return Stop::none;
}

Stop Executor::scan(const program::Instruction& instruction) {
  const std::optional<int64_t> limit = number(operand(1), "a number of bytes");
  const Value address = operand(0);
  if (!limit || !exposed(address)) return Stop::replaced;
  const uint32_t unit = instruction.bits / 8;
  std::optional<int64_t> first;
  int64_t passed = 0;
  for (; passed != *limit; ++passed) {
    budget_.tick();
    const Access place = access(address, passed * unit, unit, false);
    if (instruction.role == program::Role::text && address.member_end != 0 &&
        address.number + (passed + 1) * unit > address.member_end)
      raise(Alarm::Kind::doubt, "a string may have no end within its member array");
    const Value found = value_at(*place.fields, place.offset, unit).value_or(Value());
    if (!found.is_number() && program_.semantics.checks_initialisation)
      raise(Alarm::Kind::doubt, "uninitialised memory may be read");
    if (!found.is_number() || !operand(2).is_number())
      first = first.value_or(passed);
    else if (found.number == program::wrapped(operand(2).number, instruction.bits))
      break;
  }
  finish(*state_, state_->integer({first.value_or(passed), passed}));
  return Stop::none;
}

Stop Executor::compare_bytes(const program::Instruction& instruction) {
  const std::optional<int64_t> limit = number(operand(2), "a number of bytes");
  if (!limit || !exposed(operand(0)) || !exposed(operand(1))) return Stop::replaced;
  const bool is_text = instruction.role == program::Role::text;
  std::optional<Value> result;
  for (int64_t i = 0; i != *limit; ++i) {
    budget_.tick();
    std::array<Value, 2> bytes;
    for (size_t side = 0; side < 2; ++side) {
      const Access place = access(operand(side), i, 1, false);
      if (is_text && operand(side).member_end != 0 && operand(side).number + i >= operand(side).member_end)
        raise(Alarm::Kind::doubt, "a string may have no end within its member array");
      bytes[side] = value_at(*place.fields, place.offset, 1).value_or(Value());
    }
    const bool known = bytes[0].is_number() && bytes[1].is_number();
    if (!known && program_.semantics.checks_initialisation)
      raise(Alarm::Kind::doubt, "uninitialised memory may be read");
    if (!result && (!known || bytes[0] != bytes[1]))
      result = known ? Value::of((bytes[0].number & 255) - (bytes[1].number & 255)) : state_->integer({-255, 255});
    if (is_text && ((known && bytes[0] != bytes[1]) || bytes[0] == Value::of(0) || bytes[1] == Value::of(0))) break;
  }
  finish(*state_, result.value_or(Value::of(0)));
  return Stop::none;
}

}  // namespace cairn::analysis
