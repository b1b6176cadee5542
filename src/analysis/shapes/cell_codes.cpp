#include "analysis/shapes/cell_codes.hpp"

#include "analysis/state/fields.hpp"
#include "analysis/state/skeleton.hpp"

namespace cairn::analysis {

using forest::kData;

namespace {

/// A cell that points to more cells than this, such as a table, stays explicit.
constexpr size_t kMaxTargets = 8;
/// Stands in a blueprint where the box has the field.
constexpr Value kInBox{.kind = Value::Kind::fixed, .id = kNone};

}  // namespace

bool is_regular(const Object& cell) {
  return cell.size() != Object::kVariableSize && cell.segments.empty() &&
         std::ranges::none_of(cell.fields, [](const Field& field) {
           return field.value.is_owned() || (field.value.kind == Value::Kind::fixed && !field.value.term.is_constant());
         });
}

CellCodes::CellCodes(const Subject& subject, Shapes& shapes, const Links& links, const Precision& precision,
                     Budget& budget)
    : subject_(subject), links_(links), precision_(precision), blueprints_(subject, shapes, precision, budget) {
  Range non_null = Range::all(subject.program.pointer_bits);
  non_null.hole = 0;
  number_of({{}, Range::of(0)});
  number_of({{}, non_null});
}

uint32_t CellCodes::number_of(const Datum& datum) {
  Words words{static_cast<uint32_t>(datum.address.kind), datum.address.id};
  for (const int64_t number :
       {datum.address.number(), datum.range.low, datum.range.high, datum.range.hole.value_or(datum.range.low)})
    words.insert(words.end(), {static_cast<uint32_t>(number), static_cast<uint32_t>(number >> 32U)});
  const uint32_t number = datum_numbers_.intern(words);
  if (number == data_.size()) data_.push_back(datum);
  return number;
}

/// Keeps the addresses, and the zeros that the cell's record says are null pointers.
void CellCodes::forget_data(Object& cell) const {
  if (!is_typed(cell, subject_.program) || subject_.program.semantics.checks_initialisation) return;
  for (const program::Record::Field& declared : subject_.program.records[cell.record].fields) {
    const Fields content = slice(cell.fields, declared.offset, declared.size);
    if (!declared.pointer && !content.empty() && std::ranges::all_of(content, &Value::is_integer, &Field::value))
      overwrite(cell.fields, declared.offset, declared.size, {});
  }
}

std::optional<uint32_t> CellCodes::datum_for(const State& state, const Field& field) {
  if (!field.value.is_integer()) return number_of({Value::fixed(field.value.id, field.value.number())});
  Range range = state.range_of(field.value);
  if (!range.single() || !(subject_.is_literal(range.low) || (range.low >= 0 && range.low <= precision_.counters))) {
    const Range all = Range::all(8 * field.size);
    range = meet(subject_.rounded(range), all).value_or(all);
    if (range.high == all.high - 1) range.high = all.high;
    if (range == all && !subject_.program.semantics.checks_initialisation) return std::nullopt;
  }
  return number_of({{}, range});
}

uint32_t CellCodes::draw_up(State& state, uint32_t object, const Ports& buffers,
                            const std::vector<forest::Slot>& slots) {
  std::vector<Object> objects{state.objects[object]};
  for (Field& field : objects[0].fields) {
    if (std::ranges::count(slots, field.offset, &forest::Slot::offset) > 0) {
      field.value = kInBox;
    } else if (field.value.is_pointer()) {
      field.value.id = field.value.id == object ? 0 : 1 + std::ranges::find(buffers, field.value.id) - buffers.begin();
    }
  }
  for (const uint32_t buffer : buffers) objects.push_back(std::exchange(state.objects[buffer], {Form::gone}));
  for (Object& one : objects) one.read_only = one.read_only || one.storage == Storage::environment;
  return blueprints_.add(std::move(objects), state.numbers);
}

std::optional<CellCodes::Code> CellCodes::encode(State& state, uint32_t object, const Ports& buffers) {
  Object& cell = state.objects[object];
  if (cell.size() == 0 && subject_.program.garbage_collected) return std::nullopt;
  const bool is_plain = is_regular(cell) && buffers.empty();
  const uint32_t word = subject_.program.pointer_bits / 8;
  const auto is_link = [&](uint32_t offset) {
    return cell.record != kNone &&
           std::ranges::any_of(subject_.program.records[cell.record].fields,
                               [&](const auto& declared) { return declared.pointer && declared.offset == offset; });
  };
  for (Field& field : cell.fields) {
    if (field.value.is_symbol() && state.range_of(field.value).single())
      field.value = Value::of(state.range_of(field.value).low);
  }
  if (is_plain && !precision_.data) forget_data(cell);
  if (is_plain) join_zeros(cell.fields);
  Code code{.names = {object}};
  for (const Field& field : cell.fields) {
    const Value& value = field.value;
    if (value.is_pointer() && std::ranges::count(buffers, value.id) == 0 && (is_plain || value.id != object)) {
      const auto name = static_cast<forest::Variable>(std::ranges::find(code.names, value.id) - code.names.begin());
      if (name == code.names.size()) code.names.push_back(value.id);
      if (name > kMaxTargets || !value.term.is_constant() || value.number() != static_cast<int32_t>(value.number()))
        return std::nullopt;
      code.slots.push_back(
          {field.offset, field.size, name, links_.points_back(cell, field), static_cast<uint32_t>(value.number())});
    } else if (is_plain || (value == Value::of(0) && field.size == word && is_link(field.offset))) {
      if (const std::optional<uint32_t> datum = datum_for(state, field))
        code.slots.push_back({field.offset, field.size, kData, false, *datum});
    }
  }
  const bool is_environment = cell.storage == Storage::environment;
  Kind kind{is_plain ? cell.size() : 1,
            cell.record,
            cell.site,
            kNone,
            cell.mark,
            cell.storage,
            cell.read_only || is_environment,
            precision_.lengths && links_.is_recursive(cell)};
  least_size_ = std::min(least_size_, is_plain || is_typed(cell, subject_.program) ? std::max(cell.size(), 1U) : 1);
  if (!is_plain) kind.blueprint = draw_up(state, object, buffers, code.slots);
  const auto [known, added] = kind_numbers_.try_emplace(kind, count(kinds_));
  if (added) kinds_.push_back(kind);
  code.kind = known->second;
  return code;
}

void CellCodes::decode(const forest::Box& box, const Ports& names, State& state) {
  const Kind& kind = kinds_[box.kind];
  if (kind.blueprint != kNone) {
    blueprints_.build(kind.blueprint, state, names[0]);
  } else {
    state.objects[names[0]] = {.storage = kind.storage,
                               .mark = kind.mark,
                               .read_only = kind.read_only,
                               .extent = {kind.size},
                               .record = kind.record,
                               .site = kind.site};
  }
  Fields& fields = state.objects[names[0]].fields;
  for (const forest::Slot& slot : box.slots) {
    Value value;
    if (slot.target != kData) {
      value = Value::pointer(names[slot.target], static_cast<int32_t>(slot.value));
    } else {
      const Datum& datum = data_[slot.value];
      value = datum.address.is_address() ? datum.address : state.integer(datum.range);
    }
    if (kind.blueprint == kNone) {
      fields.push_back({slot.offset, slot.size, value});
    } else {
      overwrite(fields, slot.offset, slot.size, {{0, slot.size, value}});
    }
  }
}

}  // namespace cairn::analysis
