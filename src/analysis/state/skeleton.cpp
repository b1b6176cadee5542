#include "analysis/state/skeleton.hpp"

#include <ranges>

#include "analysis/state/arrays/glimpses.hpp"
#include "analysis/state/fields.hpp"

namespace cairn::analysis {

namespace {

/// A pointer that walks over a constant of at most this size is followed step by step.
constexpr uint32_t kShortConstant = 48;
constexpr int64_t kLongestHeader = 64;
constexpr int64_t kFarOffset = 1 << 16;

VariableName name_of(uint32_t kind, uint32_t owner, uint32_t place) {
  return ((owner * 0x9E3779B1U + place) * 0x85EBCA6BU + kind) >> 1U;
}

VariableName name_of_field(const Object& cell, uint32_t offset) {
  return cell.storage == Storage::heap
             ? name_of(1, cell.record, offset)
             : name_of(2 + static_cast<uint32_t>(cell.storage), cell.site * 31 + cell.record, offset);
}

/// Calls `visit(value, register, name)` for each register. That is null for what a summarised function returns.
template <class Self, class Visit>
void for_registers(Self& state, const program::Program& program, const Visit& visit) {
  for (const Frame& frame : state.frames) {
    const std::vector<program::Register>& declared = program.functions[frame.place.function].registers;
    for (uint32_t reg = 0; reg < count(declared); ++reg) {
      if (auto& value = state.registers[frame.first_register + reg]; !value.is_undefined())
        visit(value, &declared[reg], name_of(0, frame.place.function, reg));
    }
  }
  for (uint32_t i = 0; state.frames.empty() && i < count(state.registers); ++i)
    visit(state.registers[i], nullptr, name_of(0, kNone, i));
}

uint32_t unit_of(const Object& cell) { return std::max(cell.stride, 1U); }

class Skeleton {
 public:
  Skeleton(const State& state, const Subject& subject, const Shapes& shapes, const Precision& precision, Detail detail,
           Words& key)
      : state_(state),
        subject_(subject),
        program_(subject.program),
        shapes_(shapes),
        precision_(precision),
        detail_(detail),
        key_(key) {}

  void write() {
    key_.insert(key_.end(),
                {state_.summary.index, count(state_.frames), count(state_.shared), count(state_.locals),
                 count(state_.ghosts), count(state_.registers), count(state_.notes), count(state_.entry_values)});
    key_.insert(key_.end(), state_.notes.begin(), state_.notes.end());
    for (const Frame& frame : state_.frames)
      key_.insert(key_.end(), {frame.place.function, frame.place.pc, frame.first_local});
    for_registers(state_, program_, [&](const Value& value, const program::Register* declared, VariableName name) {
      key_.push_back(static_cast<uint32_t>(&value - state_.registers.data()));
      write(value, name, declared == nullptr || declared->pointer);
      if (precision_.tabulated > 0 && value.is_integer()) write(is_index(value) ? value.number() : INT64_MIN);
    });
    key_.push_back(kNone);
    for (const std::vector<Value>* values : {&state_.globals, &state_.shared, &state_.locals}) {
      for (const Value& value : *values) write(value, kNone, precision_.plain);
    }
    for (const Value& ghost : state_.ghosts)
      write(ghost, precision_.plain ? kNone : name_of(0, kNone, kNone), precision_.plain);
    for (const Object& object : state_.objects) write(object);
    for (const Glimpse& glimpse : state_.glimpses) key_.push_back(glimpse.address.id);
    if (detail_ != Detail::all) return;
    key_.push_back(kNone);
    for (const Glimpse& glimpse : state_.glimpses) {
      write(glimpse.address.term);
      write(glimpse.value.term);
    }
    for (const Term& term : state_.member_ends) write(term);
    state_.numbers.append_to(key_);
  }

 private:
  void write(int64_t number) {
    key_.insert(key_.end(), {static_cast<uint32_t>(number), static_cast<uint32_t>(number >> 32U)});
  }
  void write(const Term& term) {
    write(term.constant);
    key_.insert(key_.end(), {static_cast<uint32_t>(term.scale), term.symbol.index});
  }

  bool is_index(const Value& value) const {
    return value.is_number() && value.number() >= -1 && value.number() <= precision_.tabulated;
  }
  bool has_pointers(const Object& cell) const {
    return std::ranges::any_of(cell.fields, [](const Field& field) { return !field.value.is_integer(); });
  }
  bool is_struct(const Object& cell) const {
    return cell.size() != Object::kVariableSize && cell.segments.empty() &&
           (is_typed(cell, program_) || (cell.stride == 0 && has_pointers(cell)));
  }

  /// Pointers to different members are kept apart, and those into one array are joined.
  bool keeps_offset(const Value& address, VariableName name) const {
    if (!address.term.is_constant() || magnitude(address.number()) > kFarOffset) return false;
    if (name != kNone && precision_.splits(name) && magnitude(address.number()) <= 8 * precision_.counters) return true;
    if (address.is_pointer()) {
      const Object& target = state_.objects[address.id];
      if (target.form != Form::cell) return true;
      // A text or an array may be known by where it begins behind its header, whose form the offset then tells.
      const auto ends_header = [&](const Field& field) {
        return std::cmp_equal(field.end(), address.number()) && field.value != Value::of(0);
      };
      if (target.storage == Storage::heap && address.number() <= kLongestHeader &&
          std::ranges::any_of(target.fields, ends_header))
        return true;
      const bool is_small = target.stride == 0 && target.size() <= 8 * precision_.enumerated;
      return is_struct(target) && (has_pointers(target) || is_small) &&
             magnitude(address.number()) <= 2 * Wide{target.size()} + 256;
    }
    const uint32_t global = address.id - count(program_.functions);
    return global >= program_.globals.size() ||
           (program_.globals[global].size <= kShortConstant && magnitude(address.number()) <= kShortConstant) ||
           address.number() == 0;
  }

  void write_class(const Value& integer, VariableName name, bool is_pointer) {
    const bool splits = name != kNone && precision_.splits(name);
    const int64_t number = integer.number();
    if (integer.is_number() && ((splits && (magnitude(number) <= precision_.counters || subject_.is_literal(number))) ||
                                (is_pointer && number == 0))) {
      key_.push_back(kNone - 1);
      write(number);
    } else if (splits) {
      const Range range = state_.range_of(integer);
      key_.push_back((range.low < 0 ? 1U : 0U) | (range.contains(0) ? 2U : 0U) | (range.high > 0 ? 4U : 0U));
    } else {
      key_.push_back(0);
    }
  }

  void write(const Value& value, VariableName name, bool is_pointer) {
    key_.push_back((value.is_address() ? value.id << 4U : 0) | (value.member != 0 ? 8U : 0U) |
                   static_cast<uint32_t>(value.kind));
    if (value.is_undefined()) return;
    if (detail_ == Detail::all) {
      key_.push_back(value.id);
      write(value.term);
    } else if (value.is_integer()) {
      write_class(value, name, is_pointer);
    } else if (value.is_address()) {
      write(keeps_offset(value, name) ? value.number() : INT64_MIN);
    }
  }

  void write(const Object& object) {
    const uint32_t part = object.form == Form::part && detail_ != Detail::all && detail_ != Detail::open
                              ? shapes_.class_of(object.part)
                              : object.part;
    key_.insert(
        key_.end(),
        {static_cast<uint32_t>(object.form) | static_cast<uint32_t>(object.storage) << 4U | object.mark << 8U |
             (object.reusable ? 1U << 16U : 0) | (object.read_only ? 1U << 17U : 0),
         object.form == Form::cell && is_struct(object) ? object.size() : kNone, object.record, object.site, part});
    key_.insert(key_.end(), object.ports.begin(), object.ports.end());
    if (detail_ == Detail::all) write(object.extent);
    if (!object.marks.empty()) write_marks(object);
    if (object.form != Form::cell) return;
    const bool lists_all =
        detail_ > Detail::shape || !object.segments.empty() || is_table(object, precision_.tabulated);
    for (const Field& field : object.fields) {
      const VariableName name = name_of_field(object, field.offset);
      if (field.value.is_integer() && !lists_all && (object.record != kNone || !precision_.splits(name))) continue;
      key_.insert(key_.end(), {field.offset, field.size});
      write(field.value, name, false);
      // A narrow length without sign is stored as a negative number from its half on, and is then related in another
      // way.
      if (field.size <= 2 && field.value.is_integer() && object.storage == Storage::heap && !object.segments.empty())
        key_.push_back(state_.numbers.rough_bounds(state_.numbers.linear(field.value.term)).high < 0 ? 1 : 0);
    }
    key_.push_back(kNone);
    if (object.record != kNone && detail_ != Detail::all) write_declared(object);
    for (const Segment& segment : object.segments) {
      key_.insert(key_.end(),
                  {segment.fields_before,
                   segment.is_single() ? static_cast<uint32_t>(segment.to.constant - segment.from.constant) : 0});
      if (segment.is_single()) write(segment.value, kNone, true);
      if (segment.is_run()) shapes_.elements.append_class(segment.element, key_);
      if (detail_ != Detail::all) continue;
      write(segment.from);
      write(segment.to);
      write(segment.least);
      key_.push_back(segment.element.index);
    }
    key_.push_back(kNone);
  }

  void write_marks(const Object& part) {
    if (detail_ != Detail::all) return;
    key_.push_back(part.facts);
    for (const Marks& marks : part.marks) {
      for (const Term& mark : marks) write(mark);
    }
  }

  /// Which pointers are null, and the integers on which states are split. Either may lie in a longer field of zeros.
  void write_declared(const Object& cell) {
    for (const program::Record::Field& declared : program_.records[cell.record].fields) {
      const VariableName name = name_of_field(cell, declared.offset);
      if (declared.size > 8 || (!declared.pointer && !precision_.splits(name))) continue;
      const std::optional<Value> value = value_at(cell.fields, declared.offset, declared.size);
      if (value && value->is_integer()) {
        write_class(*value, name, declared.pointer);
      } else {
        key_.push_back(0);
      }
    }
  }

  const State& state_;
  const Subject& subject_;
  const program::Program& program_;
  const Shapes& shapes_;
  const Precision& precision_;
  Detail detail_;
  Words& key_;
};

/// A field whose symbol may be anything, and occurs nowhere else, says as little as no field.
void drop_unknown_fields(State& state) {
  std::vector<uint32_t> uses(state.numbers.symbol_count());
  state.for_terms([&](const Term& term) {
    if (term.is_constant()) return;
    for (const Linear::Monomial& monomial : state.numbers.linear(term).monomials) ++uses[monomial.symbol.index];
  });
  for (Object& object : state.objects) {
    if (!object.segments.empty()) continue;
    const auto unknown = std::ranges::remove_if(object.fields, [&](const Field& field) {
      const Term& term = field.value.term;
      return field.value.is_symbol() && uses[term.symbol.index] == 1 && term.scale == 1 &&
             !state.numbers.is_related(Linear::of(term.symbol)) &&
             state.range_of(field.value).covers(Range::all(8 * field.size));
    });
    object.fields.erase(unknown.begin(), unknown.end());
  }
}

}  // namespace

std::vector<Slot> slots_of(State& state, const Subject& subject) {
  std::vector<Slot> slots;
  const Range word = subject.offsets();
  const Range natural{0, word.high};
  const auto add = [&](Value& value, unsigned bits, VariableName name) {
    if (value.is_undefined()) return;
    const int64_t unit = value.is_pointer() ? unit_of(state.objects[value.id]) : value.is_address() ? 1 : 0;
    slots.push_back({&value.term, value.is_integer() ? Range::all(bits) : word, unit, name});
  };
  // Java's registers have 64 bits whatever they hold, and a loose call may pass or return more bits than it declares.
  for_registers(state, subject.program, [&](Value& value, const program::Register* declared, VariableName name) {
    const unsigned bits = declared != nullptr && declared->bits > 0 ? declared->bits : 64;
    const Interval found = value.is_symbol() ? state.numbers.rough_bounds(state.numbers.linear(value.term))
                                             : Interval{value.number(), value.number()};
    const bool fits = (found.low >= program::lowest(bits) && found.high <= program::highest(bits)) ||
                      (value.is_symbol() && Range::all(bits).covers(state.range_of(value)));
    add(value, fits ? bits : 64, name);
  });
  for (Object& object : state.objects) {
    if (object.form > Form::part) continue;
    for (Field& field : object.fields)
      add(field.value, 8 * std::min(field.size, 8U), name_of_field(object, field.offset));
  }
  for (Object& object : state.objects) {
    if (object.form > Form::part) continue;
    const int64_t unit = object.form == Form::cell ? unit_of(object) : 0;
    slots.push_back({&object.extent, natural, unit});
    for (Marks& marks : object.marks) {
      for (Term& mark : marks) slots.push_back({&mark, Range::all(64)});
    }
    for (Segment& segment : object.segments) {
      slots.insert(slots.end(),
                   {{&segment.from, natural, unit}, {&segment.to, natural, unit}, {&segment.least, natural, unit}});
      add(segment.value, 8 * std::clamp<int64_t>(segment.to.constant - segment.from.constant, 1, 8), kNone);
    }
  }
  for (Glimpse& glimpse : state.glimpses) {
    add(glimpse.address, 0, kNone);
    add(glimpse.value, 8 * glimpse.size, kNone);
  }
  for (Value& value : state.ghosts) add(value, 64, kNone);
  for (Term& term : state.member_ends) slots.push_back({&term, word, 1});
  for (Term& term : state.entry_values) slots.push_back({&term, Range::all(64)});
  return slots;
}

void simplify(State& state) {
  select_glimpses(state);
  std::vector<Term> ends;
  for (Value& value : state.registers) {
    if (value.member == 0) continue;
    ends.push_back(state.member_ends[value.member - 1]);
    value.member = count(ends);
  }
  state.member_ends = std::move(ends);
  state.for_terms([&](Term& term) {
    if (term.is_constant()) return;
    if (const Linear expression = state.numbers.linear(term); expression.is_constant())
      term = state.numbers.term(expression);
  });
  for (Object& object : state.objects) {
    object.touched = false;
    for (Segment& segment : object.segments) {
      if (segment.is_single()) segment.least = {};
    }
    if (object.segments.empty()) join_zeros(object.fields);
  }
}

void project(State& state, const Subject& subject, bool whole) {
  if (state.numbers.symbol_count() == 0) return;
  const std::vector<Slot> slots = slots_of(state, subject);
  std::vector<Term*> terms;
  terms.reserve(slots.size());
  for (const Slot& slot : slots) terms.push_back(slot.term);
  state.numbers.keep(terms);
  for (const Slot& slot : std::views::reverse(slots)) {
    if (slot.term->is_constant() || slot.name == kNone) continue;
    for (const Linear::Monomial& monomial : state.numbers.linear(*slot.term).monomials)
      state.numbers.provenance(monomial.symbol).variable = slot.name;
  }
  if (!whole && !subject.program.semantics.checks_initialisation) drop_unknown_fields(state);
}

void append_skeleton(const State& state, const Subject& subject, const Shapes& shapes, const Precision& precision,
                     Detail detail, Words& key) {
  Skeleton(state, subject, shapes, precision, detail, key).write();
}

}  // namespace cairn::analysis
