#include "analysis/termination/quantities.hpp"

#include <bit>

#include "analysis/state/fields.hpp"
#include "analysis/state/skeleton.hpp"

namespace cairn::analysis {
namespace {

constexpr size_t kMostQuantities = 16;
constexpr size_t kLongestPath = 2;

/// With those integers of which nothing is known, as far as the type or the size shows them.
Fields fields_of(const Object& cell, const program::Program& program) {
  Fields fields = cell.fields;
  const auto add = [&](uint32_t offset, uint32_t size) {
    if (cell.segments.empty() && size <= 8 && is_blank(cell.fields, offset, size)) fields.push_back({offset, size});
  };
  if (is_typed(cell, program)) {
    for (const program::Record::Field& declared : program.records[cell.record].fields)
      add(declared.offset, declared.size);
  } else if (std::has_single_bit(cell.size())) {
    add(0, cell.size());
  }
  return fields;
}

/// What the first steps of the path lead to.
Value follow(const Quantity& quantity, size_t steps, const State& state) {
  const Frame& frame = state.frames.back();
  Value value;
  if (quantity.root == Quantity::Root::global) value = state.globals[quantity.number];
  if (quantity.root == Quantity::Root::reg && frame.first_register + quantity.number < state.registers.size())
    value = state.registers[frame.first_register + quantity.number];
  for (const Value& local : std::span(state.locals).subspan(frame.first_local)) {
    if (quantity.root == Quantity::Root::local && state.objects[local.id].site == quantity.number) value = local;
  }
  for (const auto& [offset, size] : std::span(quantity.path).first(steps))
    value =
        value.points_to_start() ? value_at(state.objects[value.id].fields, offset, size).value_or(Value()) : Value();
  return value;
}

std::string name_of_field(const std::string& base, bool is_variable, const Object& cell, uint32_t offset,
                          const program::Program& program) {
  if (cell.record != kNone) {
    const std::vector<program::Record::Field>& fields = program.records[cell.record].fields;
    const auto found = std::ranges::find(fields, offset, &program::Record::Field::offset);
    if (found != fields.end() && !found->name.empty()) return base + (is_variable ? "." : "->") + found->name;
  }
  return is_variable ? base : "*" + base;
}

}  // namespace

std::vector<Quantity> quantities_in(const std::vector<State>& states, const Subject& subject) {
  const program::Program& program = subject.program;
  std::vector<Quantity> found;
  // Short paths come first.
  for (size_t length = 0; length <= kLongestPath; ++length) {
    for (const State& state : states) {
      const std::function<void(const Quantity&, const Value&)> visit = [&](const Quantity& quantity,
                                                                           const Value& value) {
        const bool is_variable = quantity.root != Quantity::Root::reg && quantity.path.empty();
        if (quantity.path.size() == length) {
          Quantity last = quantity;
          last.is_offset = value.is_address();
          const bool varies =
              value.is_undefined()
                  ? !quantity.path.empty()
                  : !value.term.is_constant() || (value.is_integer() ? value.number() != 0 : value.number() > 0);
          if (varies && !is_variable && !value.is_owned() && found.size() < kMostQuantities &&
              std::ranges::count(found, last) == 0)
            found.push_back(std::move(last));
          return;
        }
        if (!value.points_to_start()) return;
        const Object& cell = state.objects[value.id];
        for (const Field& field : fields_of(cell, program)) {
          if (field.size > 8) continue;
          Quantity next = quantity;
          next.path.emplace_back(field.offset, field.size);
          next.name = name_of_field(quantity.name, is_variable, cell, field.offset, program);
          visit(next, field.value);
        }
      };
      const Frame& frame = state.frames.back();
      const program::Function& function = program.functions[frame.place.function];
      for (uint32_t reg = 0; reg < count(function.registers); ++reg)
        visit({Quantity::Root::reg, reg, {}, false, function.registers[reg].name},
              state.registers[frame.first_register + reg]);
      for (const Value& local : std::span(state.locals).subspan(frame.first_local)) {
        const uint32_t site = state.objects[local.id].site;
        if (!function.code[site].text.empty())
          visit({Quantity::Root::local, site, {}, false, function.code[site].text}, local);
      }
      for (uint32_t global = 0; global < count(state.globals); ++global)
        visit({Quantity::Root::global, global, {}, false, program.globals[global].name}, state.globals[global]);
    }
  }
  return found;
}

void name_if_unknown(const Quantity& quantity, State& state) {
  const Value address = quantity.path.empty() ? Value() : follow(quantity, quantity.path.size() - 1, state);
  if (!address.points_to_start()) return;
  Object& cell = state.objects[address.id];
  const auto [offset, size] = quantity.path.back();
  if (cell.form == Form::cell && cell.segments.empty() && cell.size() != Object::kVariableSize &&
      offset + size <= cell.size() && is_blank(cell.fields, offset, size))
    overwrite(cell.fields, offset, size, {{0, size, state.integer(Range::all(8 * size))}});
}

Value value_of(const Quantity& quantity, const State& state) {
  const Value value = follow(quantity, quantity.path.size(), state);
  return (quantity.is_offset ? value.is_address() : value.is_integer()) ? Value::of(value.term) : Value();
}

}  // namespace cairn::analysis
