#include "analysis/subject.hpp"

#include "analysis/fields.hpp"

namespace cairn::analysis {

using program::Op;
using program::Operand;

namespace {

void sort_uniquely(std::vector<int64_t>& numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

Value fixed_address(const program::Program& program, const Operand& operand) {
  if (operand.kind == Operand::Kind::integer) return Value::of(operand.number);
  const uint32_t first = operand.kind == Operand::Kind::global ? count(program.functions) : 0;
  return {Value::Kind::fixed, first + operand.index, operand.number};
}

}  // namespace

Subject::Subject(const program::Program& source, GivenShapes* given) : program(source), flow(source), shapes(given) {
  for (const program::Global& global : program.globals) {
    Fields& fields = contents_.emplace_back();
    uint32_t end = 0;
    const auto zeros_until = [&](uint32_t offset) {
      if (end < offset && !global.external) fields.push_back({end, offset - end, Value::of(0)});
    };
    for (const program::Initializer& item : global.content) {
      zeros_until(item.offset);
      fields.push_back({item.offset, item.bits / 8U, fixed_address(program, item.value)});
      end = fields.back().end();
    }
    zeros_until(global.size);
  }
  collect_literals();
  find_indices();
}

void Subject::collect_literals() {
  for (const program::Function& function : program.functions) {
    if (function.is_library()) continue;
    for (const program::Instruction& instruction : function.code) {
      const Op op = instruction.op;
      const bool counts =
          is_comparison(op) || op == Op::copy || op == Op::store || op == Op::call || op == Op::ret || op == Op::bit_or;
      for (const Operand& operand : instruction.operands) {
        if (counts && operand.kind == Operand::Kind::integer) literals_.push_back(operand.number);
      }
    }
  }
  for (const program::Global& global : program.globals) {
    for (const program::Initializer& item : global.content) {
      if (item.value.kind == Operand::Kind::integer && item.bits > 8) literals_.push_back(item.value.number);
    }
  }
  sort_uniquely(literals_);
  for (const unsigned bits : {8, 16, 32, 64})
    bounds_.insert(bounds_.end(), {program::lowest(bits), program::highest(bits) - 1, program::highest(bits)});
  for (const int64_t literal : literals_)
    bounds_.insert(bounds_.end(),
                   {std::max(literal, INT64_MIN + 1) - 1, literal, std::min(literal, INT64_MAX - 1) + 1});
  sort_uniquely(bounds_);
}

void Subject::find_indices() {
  for (const program::Function& function : program.functions) indices_.emplace_back(function.registers.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t number = 0; number < count(program.functions); ++number) {
      std::vector<bool>& feeds = indices_[number];
      const auto mark = [&](const Operand& operand) {
        if (operand.is_register() && !feeds[operand.index]) changed = feeds[operand.index] = true;
      };
      for (const program::Instruction& instruction : program.functions[number].code) {
        const auto& operands = instruction.operands;
        const Op op = instruction.op;
        const bool passes_on = op <= Op::multiply || op == Op::truncate || op == Op::zero_extend;
        if (passes_on && (feeds[instruction.result])) std::ranges::for_each(operands, mark);
        if (op == Op::index) mark(operands[1]);
        if (op != Op::call || operands[0].kind != Operand::Kind::function) continue;
        for (size_t i = 1; i < operands.size() && i <= program.functions[operands[0].index].parameters; ++i) {
          if (indices_[operands[0].index][i - 1]) mark(operands[i]);
        }
      }
    }
  }
}

Range Subject::rounded(Range range) const {
  Range result{*std::prev(std::ranges::upper_bound(bounds_, range.low)),
               *std::ranges::lower_bound(bounds_, range.high)};
  if (range.hole && is_literal(*range.hole)) result.hole = range.hole;
  return result;
}

Value Subject::address_of(const Operand& operand, const State& state) const {
  return resolved(fixed_address(program, operand), state);
}

Value Subject::resolved(Value value, const State& state) const {
  if (value.kind != Value::Kind::fixed || value.id < program.functions.size()) return value;
  const Value& block = state.globals[value.id - program.functions.size()];
  return block.is_pointer() ? Value::pointer(block.id, value.number) : value;
}

State Subject::initial_state() const {
  State state;
  state.frames.push_back({{program.start, 0}});
  state.registers.resize(program.functions[program.start].registers.size());
  state.globals.resize(program.globals.size());
  for (uint32_t number = 0; number < count(program.globals); ++number) {
    const program::Global& global = program.globals[number];
    if (global.constant || global.external) continue;
    state.globals[number] = Value::pointer(state.add(
        {.storage = Storage::global, .size = global.size, .record = global.record, .fields = contents_[number]}));
  }
  State::for_values(state, [&](Value& value) { value = resolved(value, state); });
  return state;
}

}  // namespace cairn::analysis
