#include "analysis/execute/accesses.hpp"

#include "analysis/state/fields.hpp"
#include "analysis/state/reach.hpp"
#include "analysis/state/skeleton.hpp"

namespace cairn::analysis {

using program::Instruction;
using program::Op;
using program::Role;

namespace {

constexpr const char* kOutOfBounds = "an access may be out of bounds";
/// A constant table of addresses is read entry by entry up to this size, and one of integers up to the next.
constexpr Wide kMostAddressesEnumerated = 512;
constexpr Wide kMostIntegersEnumerated = 12;
constexpr size_t kMostGlimpses = 8;

}  // namespace

Accesses::Spot Accesses::enter(const Value& address, bool writing) {
  if (!address.is_address())
    cases_.raise(Alarm::Kind::doubt, "a pointer that is followed may be null, dangling or uninitialised");
  Spot spot{.offset = cases_.linear(address)};
  if (address.is_pointer()) {
    Object& cell = state_.objects[spot.object = address.id];
    if (cell.form != Form::cell) cases_.raise(Alarm::Kind::doubt, "a pointer that is followed may be dangling");
    if (writing && cell.read_only)
      cases_.raise(Alarm::Kind::doubt,
                   "an argument of the program, or other memory that a proof keeps read-only, may be written to");
    monitor_.on_access(state_, cell, writing);
  } else {
    spot.global = address.id - count(program_.functions);
    if (spot.global >= program_.globals.size()) cases_.raise(Alarm::Kind::doubt, kOutOfBounds);
    if (subject_.is_variable(spot.global))
      cases_.raise(Alarm::Kind::foreign, "a summarised function reaches a global that it does not name");
    if (writing && !program_.globals[spot.global].external)
      cases_.raise(Alarm::Kind::doubt, "a constant may be written to");
  }
  // The strings of the environment are copies, of which two may be the same.
  if (writing && spot.object != kNone)
    std::erase_if(state_.glimpses, [&](const Glimpse& glimpse) {
      return glimpse.address.id == spot.object || state_.objects[spot.object].storage == Storage::environment;
    });
  return spot;
}

Linear Accesses::size_of(const Spot& spot) const {
  return spot.object != kNone ? cases_.linear(state_.objects[spot.object].extent)
                              : Linear(program_.globals[spot.global].size);
}

Accesses::Spot Accesses::locate(const Value& address, int64_t offset, const Linear& size, bool writing) {
  if (!address.term.is_constant() || !size.is_constant() ||
      (address.is_pointer() && !state_.objects[address.id].extent.is_constant()))
    cases_.prepare();
  Spot spot = enter(address, writing);
  spot.offset.constant += offset;
  cases_.require(spot.offset, kOutOfBounds);
  cases_.require(size, kOutOfBounds);
  cases_.require(size_of(spot) - spot.offset - size, kOutOfBounds);
  if (!spot.offset.is_constant()) spot.offset = cases_.linear(cases_.term(spot.offset));
  return spot;
}

Contents Accesses::contents_of(const Spot& spot) {
  if (spot.object != kNone) return {cases_, state_.objects[spot.object]};
  Object constant{.extent = {program_.globals[spot.global].size}, .fields = subject_.content_of(spot.global)};
  for (Field& field : constant.fields) field.value = subject_.resolved(field.value, state_);
  return {cases_, constant};
}

void Accesses::save(Contents& contents, const Spot& spot) {
  if (spot.object == kNone) return;
  contents.save(spot.object);
  const auto& segments = state_.objects[spot.object].segments;
  if (cases_.setting.precision.plain && std::ranges::any_of(segments, &Value::is_address, &Segment::value))
    cases_.raise(Alarm::Kind::unsupported, "a temporal formula about a large array of pointers is not supported");
}

bool Accesses::enumerate(Spot& spot, uint32_t size, const Value& stored) {
  const Precision& precision = cases_.setting.precision;
  const bool has_addresses = std::ranges::any_of(fields_of(spot), &Value::is_address, &Field::value);
  Wide most = has_addresses ? kMostAddressesEnumerated : kMostIntegersEnumerated;
  if (spot.object != kNone) {
    const Object& cell = state_.objects[spot.object];
    const bool may_hold_pointers = has_addresses || stored.is_address() ||
                                   (cell.record != kNone && std::ranges::any_of(program_.records[cell.record].fields,
                                                                                &program::Record::Field::pointer));
    const bool is_small = cell.size() <= 2 * precision.enumerated * (program_.pointer_bits / 8U) &&
                          (is_typed(cell, program_) || precision.enumerated > Precision().enumerated);
    // A few links in an array, in a struct that is large for other reasons.
    const auto has_few_links = [&] {
      const std::vector<program::Record::Field>& declared = program_.records[cell.record].fields;
      const auto is_it = [&](const program::Record::Field& field) {
        return field.pointer && field.size == size && spot.offset == field.offset;
      };
      return std::ranges::any_of(declared, is_it) &&
             std::ranges::count(declared, true, &program::Record::Field::pointer) <= precision.enumerated;
    };
    if (cell.record != kNone && cell.size() >= program_.records[cell.record].size &&
        cell.size() < 2 * program_.records[cell.record].size && has_few_links())
      return true;
    const bool has_few_pointers = is_small && may_hold_pointers && (size > 1 || precision.plain) &&
                                  (cell.segments.empty() || size == program_.pointer_bits / 8U);
    if (!has_few_pointers && !is_table(cell, precision.tabulated)) return false;
    most = 4 * Wide{precision.enumerated};
  }
  if (spot.offset.is_constant()) return true;
  const Interval bounds = state_.numbers.bounds(spot.offset);
  const int64_t step = spot.offset.content();
  const Wide first = bounds.low + residue(spot.offset.constant - bounds.low, step);
  if ((bounds.high - first) / step >= most) return false;
  const Wide offset = first + step * static_cast<Wide>(cases_.choose(static_cast<size_t>(
                                         std::max<Wide>(floor_quotient(bounds.high - first, step) + 1, 0))));
  cases_.setting.traces.test(state_, spot.offset);
  cases_.assume_zero(spot.offset - offset);
  spot.offset = offset;
  return true;
}

Contents::Access Accesses::access_at(const Spot& spot, const Instruction& instruction) const {
  const uint32_t size = instruction.bits / 8;
  uint32_t stride = subject_.stride_at(state_.place());
  if (instruction.offset < 0 && stride <= size && spot.offset.is_constant()) stride = 0;
  if (stride == 0 && !spot.offset.is_constant())
    stride = spot.object != kNone ? std::max(state_.objects[spot.object].stride, size) : size;
  if (stride == 0) return {spot.offset, size};
  const uint32_t phase = stride > size ? residue(instruction.offset, stride) : 0;
  return phase + size <= stride ? Contents::Access{spot.offset, size, stride, phase}
                                : Contents::Access{spot.offset, size, size};
}

Value Accesses::unknown(uint32_t size, bool was_written) {
  if (was_written) return state_.integer(Range::all(8 * size));
  return program_.semantics.checks_initialisation ? Value()
                                                  : cases_.chosen(Range::all(8 * size), program::Choice::garbage);
}

Value Accesses::load(const Instruction& instruction, const Value& address) {
  const uint32_t size = instruction.bits / 8;
  Spot spot = locate(address, instruction.offset, size, false);
  if (!spot.offset.is_constant()) enumerate(spot, size, {});
  const bool is_external = spot.object == kNone && program_.globals[spot.global].external;
  if (is_external) return unknown(size, true);
  if (is_plain(spot)) {
    const auto offset = static_cast<uint32_t>(spot.offset.constant);
    if (const std::optional<Value> value = value_at(fields_of(spot), offset, size))
      return subject_.resolved(*value, state_);
    if (!is_blank(fields_of(spot), offset, size) || spot.object == kNone) {
      const bool is_whole =
          !program_.semantics.checks_initialisation || std::ranges::any_of(fields_of(spot), [&](const Field& field) {
            return field.offset <= offset && field.end() >= offset + size;
          });
      return unknown(size, is_whole);
    }
    if (subject_.stride_at(state_.place()) == 0) {
      const Value garbage = unknown(size, false);
      if (!garbage.is_undefined()) overwrite(state_.objects[spot.object].fields, offset, size, {{0, size, garbage}});
      return garbage;
    }
  }
  cases_.prepare();
  const Value place{.kind = address.kind, .id = address.id, .term = cases_.term(spot.offset)};
  for (const Glimpse& glimpse : state_.glimpses) {
    if (glimpse.size == size && glimpse.address.kind == place.kind && glimpse.address.id == place.id &&
        cases_.linear(glimpse.address) == spot.offset)
      return glimpse.value;
  }
  Contents contents = contents_of(spot);
  Value value = contents.load(access_at(spot, instruction));
  save(contents, spot);
  if (value.is_undefined()) value = unknown(size, false);
  const Precision& precision = cases_.setting.precision;
  if (value.is_integer())
    note({place, size, value, precision.glimpses && !precision.fine_arrays && size == 1 && place.is_pointer()});
  return subject_.resolved(value, state_);
}

void Accesses::note(const Glimpse& glimpse) {
  if (state_.glimpses.size() == kMostGlimpses) state_.glimpses.erase(state_.glimpses.begin());
  state_.glimpses.push_back(glimpse);
}

void Accesses::overwrite_fields(const Spot& spot, uint32_t size, const Fields& content) {
  // What is written to an external variable is dropped, and so counts as lost.
  if (spot.object == kNone) return;
  const auto offset = static_cast<uint32_t>(spot.offset.constant);
  for (const Field& field : state_.objects[spot.object].fields) {
    if (field.value.is_owned() && field.offset < uint64_t{offset} + size && offset < field.end() &&
        owns_blocks(field.value, cases_.setting.shapes))
      state_.may_have_lost = true;
  }
  overwrite(state_.objects[spot.object].fields, offset, size, content);
}

void Accesses::store(const Instruction& instruction, const Value& address, Value value) {
  const uint32_t size = instruction.bits / 8;
  Spot spot = locate(address, instruction.offset, size, true);
  if (spot.object == kNone) return;
  value.member = 0;
  value.was_read = false;
  Contents::Access access = access_at(spot, instruction);
  if (access.stride != 0 && enumerate(spot, size, value)) access = {spot.offset, size};
  if (is_plain(spot) && access.stride == 0)
    return overwrite_fields(spot, size, value.is_undefined() ? Fields() : Fields{{0, size, value}});
  Contents contents = contents_of(spot);
  if (value.is_undefined()) {
    contents.replace(spot.offset, spot.offset + size, {{{0}, {size}}});
  } else {
    contents.store(access, value);
  }
  save(contents, spot);
  Object& cell = state_.objects[spot.object];
  if (cell.stride <= 1) cell.stride = std::max(access.stride, cell.stride);
  if (value.is_integer())
    note({{.kind = address.kind, .id = address.id, .term = cases_.term(spot.offset)}, size, value});
}

bool Accesses::has_room(const Value& address, int64_t size) const {
  if (!address.is_pointer()) return false;
  const Object& cell = state_.objects[address.id];
  return cell.form == Form::cell && !cell.read_only && state_.numbers.holds(cases_.linear(address)) &&
         state_.numbers.holds(cases_.linear(cell.extent) - cases_.linear(address) - size);
}

void Accesses::fill(const Value& address, const Linear& count, unsigned bits, const Range& range) {
  const uint32_t unit = bits / 8;
  const Linear size = count * unit;
  // Few counts can be 0, and a case for that would double the states.
  if (size == 0 || (!has_room(address, 1) && cases_.decide_zero(count))) return;
  const Spot spot = locate(address, 0, size, true);
  if (spot.object == kNone) return;
  const bool says_nothing = range == Range::all(bits) && !program_.semantics.checks_initialisation;
  if (is_plain(spot) && size.is_constant() && size.constant <= INT32_MAX && (says_nothing || range == Range::of(0))) {
    const auto length = static_cast<uint32_t>(size.constant);
    return overwrite_fields(spot, length, says_nothing ? Fields() : Fields{{0, length, Value::of(0)}});
  }
  Contents contents = contents_of(spot);
  const ElementId element = says_nothing ? ElementId() : cases_.setting.shapes.elements.of_integers(unit, range);
  contents.replace(
      spot.offset, spot.offset + size,
      {{{}, cases_.term(size), {}, element, 0, 0, element == Elements::kZero && size.is_constant() ? 0 : unit}});
  save(contents, spot);
}

void Accesses::move(const Value& to, const Value& from, const Linear& size, bool apart) {
  if (cases_.decide_zero(size)) return;
  const Spot source = locate(from, 0, size, false);
  const Spot target = locate(to, 0, size, true);
  if (apart && to.kind == from.kind && to.id == from.id) {
    const Linear distance = target.offset - source.offset;
    if (!cases_.decide_zero(distance) && !cases_.decide(distance - size))
      cases_.require(-distance - size, "the source and the destination may overlap");
  }
  if (target.object == kNone) return;
  const bool is_text =
      source.object == kNone &&
      std::ranges::all_of(fields_of(source),
                          [](const Field& field) { return field.size == 1 || field.value == Value::of(0); }) &&
      std::ranges::any_of(fields_of(source), &Value::number, &Field::value);
  const bool has_owners = std::ranges::any_of(fields_of(source), &Value::is_owned, &Field::value);
  if (is_plain(source) && is_plain(target) && size.is_constant() && size.constant <= INT32_MAX && !is_text &&
      !has_owners) {
    const auto length = static_cast<uint32_t>(size.constant);
    Fields content = slice(fields_of(source), static_cast<uint32_t>(source.offset.constant), length);
    for (Field& field : content) field.value = subject_.resolved(field.value, state_);
    return overwrite_fields(target, length, content);
  }
  Contents original = contents_of(source);
  Pieces content = original.copy(source.offset, source.offset + size);
  save(original, source);
  for (Segment& piece : content) {
    if (is_text) piece.stride = 1;
  }
  Contents contents = contents_of(target);
  contents.replace(target.offset, target.offset + size, content);
  save(contents, target);
}

void Accesses::move_block(const Value& to, const Value& from) {
  const Linear old_size = cases_.linear(heap_cell(from, false).extent);
  const Linear new_size = cases_.linear(state_.objects[to.id].extent);
  const bool grows = cases_.decide(new_size - old_size);
  Object& target = state_.objects[to.id];
  Object& source = state_.objects[from.id];
  target.stride = source.stride;
  if (!grows) return move(to, from, new_size, false);
  target.fields = std::exchange(source.fields, {});
  target.segments = std::exchange(source.segments, {});
}

void Accesses::require_member(const Value& address, const Linear& size, const char* doubt) {
  if (address.member == 0) return;
  const Linear room = cases_.linear(state_.member_ends[address.member - 1]) - cases_.linear(address);
  if (cases_.decide(room)) cases_.require(room - size, doubt);
}

std::optional<int64_t> Accesses::known_unit(const Value& address, int64_t offset, uint32_t size) const {
  if (!address.is_address() || !address.term.is_constant() || address.number() < 0 ||
      address.number() > INT32_MAX - offset)
    return std::nullopt;
  const uint32_t global = address.id - count(program_.functions);
  if (!address.is_pointer() && (global >= program_.globals.size() || subject_.is_variable(global))) return std::nullopt;
  const auto at = static_cast<uint32_t>(address.number() + offset);
  const Fields& fields = address.is_pointer() ? state_.objects[address.id].fields : subject_.content_of(global);
  // A literal has a field for each of its first bytes.
  std::optional<Value> value =
      at / size < fields.size() && fields[at / size].offset == at && fields[at / size].size == size
          ? fields[at / size].value
          : value_at(fields, at, size);
  for (size_t i = 0; !value && address.is_pointer() && i < state_.objects[address.id].segments.size(); ++i) {
    const Segment& segment = state_.objects[address.id].segments[i];
    if (!segment.from.is_constant() || !segment.to.is_constant() || segment.from.constant > at ||
        segment.to.constant < at + size)
      continue;
    if (segment.is_single() && segment.to.constant - segment.from.constant == size) value = segment.value;
    if (segment.is_run() && segment.element == Elements::kZero) value = Value::of(0);
  }
  return value && value->is_number() ? std::optional(value->number()) : std::nullopt;
}

void Accesses::probe(Role role, const Value& address, const Linear& size) {
  if (size == 0 || (!has_room(address, 0) && cases_.decide_zero(size))) return;
  std::vector<Glimpse> glimpses = state_.glimpses;
  const Spot spot = locate(address, 0, size, role == Role::writing || role == Role::text);
  state_.glimpses = std::move(glimpses);
  if (role == Role::text) require_member(address, size, "a write may pass the end of a member array or row");
  for (int64_t i = 0; role == Role::literal && (!size.is_constant() || i < size.constant); ++i) {
    if (!size.is_constant() || !known_unit(address, i, 1))
      cases_.raise(Alarm::Kind::doubt, "the format may be any text");
  }
  if (role != Role::output || !program_.semantics.checks_initialisation || cases_.decide_zero(size)) return;
  Contents contents = contents_of(spot);
  for (const Segment& piece : contents.copy(spot.offset, spot.offset + size)) {
    if (piece.is_blank() || has_gaps(piece, cases_.setting.shapes.elements))
      cases_.require(cases_.linear(piece.from) - cases_.linear(piece.to),
                     "the output may depend on uninitialised memory");
  }
}

/// Nothing for a count so large that no block has so many.
std::optional<Linear> Accesses::limit_of(const Linear& count) {
  return cases_.decide(count) ? std::optional(count) : std::nullopt;
}

Linear Accesses::find(const Value& address, const Contents::Search& search, bool within_member) {
  const Spot spot = locate(address, 0, search.unit, false);
  if (spot.object == kNone && program_.globals[spot.global].external)
    cases_.raise(Alarm::Kind::doubt, "a string outside the program may have no end");
  Contents contents = contents_of(spot);
  const std::optional<Linear> found = contents.find(search);
  if (!found) cases_.raise(Alarm::Kind::doubt, "a string may have no end");
  save(contents, spot);
  const bool is_at_limit = search.end && state_.numbers.is_zero(*found - *search.end);
  if (within_member)
    require_member(address, *found - search.start + (is_at_limit ? 0 : search.unit),
                   "a string may have no end within its member array or row");
  return cases_.linear(cases_.term(*found - search.start));
}

Linear Accesses::scan(const Instruction& instruction, const Value& address, const Linear& count, const Linear& wanted) {
  const uint32_t unit = instruction.bits / 8;
  if (cases_.decide_zero(count)) return 0;
  const std::optional<Linear> limit = limit_of(count);
  const bool is_text = instruction.role == Role::text;
  for (int64_t passed = 0; wanted.is_constant() && (!limit || limit->is_constant()); ++passed) {
    const bool is_at_limit = limit && passed == limit->constant;
    const std::optional<int64_t> found = is_at_limit ? std::nullopt : known_unit(address, passed * unit, unit);
    if (!found && !is_at_limit) break;
    if (!is_at_limit && *found != wanted.constant) continue;
    const int64_t size = (passed + (is_at_limit ? 0 : 1)) * unit;
    cases_.setting.budget.tick(passed / 4);
    locate(address, 0, size, false);
    if (is_text) require_member(address, size, "a string may have no end within its member array or row");
    return passed;
  }
  const Linear start = cases_.linear(address);
  Linear distance =
      find(address, {start, limit ? std::optional(start + *limit * unit) : std::nullopt, wanted, unit}, is_text);
  if (distance.content() % unit != 0) cases_.raise(Alarm::Kind::doubt, "a wide string may lie across other data");
  distance.divide(unit);
  return distance;
}

Value Accesses::compare(const Instruction& instruction, const Value& a, const Value& b, const Linear& count) {
  if (cases_.decide_zero(count)) return Value::of(0);
  const bool is_text = instruction.role == Role::text;
  const std::optional<Linear> limit = is_text ? limit_of(count) : count;
  std::optional<int64_t> result;
  int64_t read = 0;
  while (!result && (!limit || limit->is_constant())) {
    const std::optional<int64_t> x = known_unit(a, read, 1);
    const std::optional<int64_t> y = known_unit(b, read, 1);
    if (!x || !y) break;
    ++read;
    if (*x != *y || (is_text && *x == 0) || (limit && read == limit->constant))
      result = (*x & UINT8_MAX) - (*y & UINT8_MAX);
  }
  for (const Value& address : {a, b}) {
    if (!is_text) {
      probe(Role::output, address, count);
    } else if (result) {
      locate(address, 0, read, false);
      require_member(address, read, "a string may have no end within its member array or row");
    } else {
      const Linear start = cases_.linear(address);
      find(address, {start, limit ? std::optional(start + *limit) : std::nullopt, 0, 1, true}, true);
    }
  }
  if (result == 0) return Value::of(0);
  // Only the sign is promised.
  return state_.integer({result && *result > 0 ? 1 : -INT32_MAX, result && *result < 0 ? -1 : INT32_MAX});
}

Value Accesses::inspect(const Instruction& instruction, const Value& address) {
  Object* cell = address.is_pointer() ? &state_.objects[address.id] : nullptr;
  if (instruction.op == Op::heap_block && program_.is_library_record(instruction.record)) {
    if (address.is_symbol())
      cases_.raise(Alarm::Kind::doubt, "a pointer that is followed may be null, dangling or uninitialised");
    return cell != nullptr && cell->form == Form::cell && cell->record == instruction.record
               ? Value::pointer(address.id)
               : Value::of(0);
  }
  if (cell == nullptr || cell->form != Form::cell || cell->size() == 0) return Value::of(0);
  const program::Record* record = cell->record != kNone ? &program_.records[cell->record] : nullptr;
  const auto declared = [&](const Field& field) {
    const auto is_it = [&](const program::Record::Field& known) {
      return known.pointer && known.offset == field.offset;
    };
    return !field.value.is_pointer() || (record != nullptr && std::ranges::any_of(record->fields, is_it));
  };
  if (!std::ranges::all_of(cell->fields, declared))
    cases_.raise(Alarm::Kind::unsupported, "marking a cell among blocks whose types are not known is not supported");
  if (instruction.op == Op::heap_block) {
    const bool fits =
        instruction.record == kNone ? !program_.is_library_record(cell->record) : instruction.record == cell->record;
    return cell->storage == Storage::heap && fits ? Value::pointer(address.id) : Value::of(0);
  }
  const program::Record::Field* field = record != nullptr ? record->pointer_field(instruction.offset) : nullptr;
  if (field == nullptr || !cases_.decide(cases_.linear(cell->extent) - (field->offset + field->size)))
    return Value::of(0);
  return load({.op = Op::load, .bits = program_.pointer_bits, .offset = field->offset}, Value::pointer(address.id));
}

Object& Accesses::heap_cell(const Value& address, bool may_be_the_librarys) {
  Object* cell = address.is_pointer() ? &state_.objects[address.id] : nullptr;
  if (cell == nullptr || cell->form != Form::cell || cell->storage < Storage::heap ||
      !cases_.decide_zero(cases_.linear(address)))
    cases_.raise(Alarm::Kind::doubt, "what is freed may be no allocated block");
  if (!may_be_the_librarys && program_.is_library_record(cell->record))
    cases_.raise(Alarm::Kind::doubt, "what is freed may belong to the library");
  return *cell;
}

void Accesses::end(uint32_t object) {
  Object& cell = state_.objects[object];
  if (owns_blocks(state_, cell, cases_.setting.shapes)) state_.may_have_lost = true;
  const Object freed{Form::freed, std::min(cell.storage, Storage::heap)};
  cell = freed;
}

}  // namespace cairn::analysis
