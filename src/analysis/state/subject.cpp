#include "analysis/state/subject.hpp"

#include <numeric>

#include "analysis/state/arrays/strides.hpp"

namespace cairn::analysis {

using program::Op;
using program::Operand;

namespace {

/// A function is summarised if following all its calls would pass so many loops, or instructions.
constexpr uint64_t kMostLoopsFollowed = 24;
constexpr uint64_t kMostInstructionsFollowed = 30000;
/// A buffer that doubles ends at a multiple of such a limit.
constexpr int64_t kLargeLiteral = 64;

void sort_uniquely(std::vector<int64_t>& numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

bool sets_limit(Op op) {
  return is_comparison(op) || op == Op::within || op == Op::remainder || op == Op::remainder_unsigned ||
         op == Op::bit_and;
}

void add_thresholds(const program::Instruction& instruction, std::vector<int64_t>& numbers) {
  for (const Operand& operand : instruction.operands) {
    if (!sets_limit(instruction.op) || operand.kind != Operand::Kind::integer ||
        magnitude(operand.number) > INT64_MAX / 64)
      continue;
    numbers.insert(numbers.end(), {operand.number - 1, operand.number, operand.number + 1});
    if (operand.number >= kLargeLiteral && is_comparison(instruction.op))
      numbers.insert(numbers.end(), {4 * operand.number + 64, 32 * operand.number});
  }
}

Value fixed_address(const program::Program& program, const Operand& operand) {
  if (operand.kind == Operand::Kind::integer) return Value::of(operand.number);
  return Value::fixed((operand.kind == Operand::Kind::global ? count(program.functions) : 0) + operand.index,
                      operand.number);
}

}  // namespace

Subject::Subject(const program::Program& source, GivenShapes* given)
    : program(source), flow(source), shapes(given), compared_below_(source.functions.size()) {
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
  for (const program::Function& function : program.functions)
    std::ranges::copy(strides_in(function), std::back_inserter(strides_));
  collect_literals();
  find_variables();
  weigh_calls();
}

void Subject::collect_literals() {
  for (const program::Function& function : program.functions) {
    std::vector<int64_t>& compared = compared_.emplace_back();
    if (function.is_library()) continue;
    for (const program::Instruction& instruction : function.code) {
      const Op op = instruction.op;
      if (op == Op::call && instruction.operands[0].kind == Operand::Kind::function) {
        const program::Function& callee = program.functions[instruction.operands[0].index];
        has_wide_text_ = has_wide_text_ ||
                         (callee.is_library() && (callee.name.starts_with("wcs") || callee.name.starts_with("wmem") ||
                                                  callee.name.ends_with("wprintf")));
      }
      const bool counts =
          sets_limit(op) || op == Op::copy || op == Op::store || op == Op::call || op == Op::ret || op == Op::bit_or;
      for (const Operand& operand : instruction.operands) {
        if (counts && operand.kind == Operand::Kind::integer) literals_.push_back(operand.number);
      }
      add_thresholds(instruction, compared);
    }
    sort_uniquely(compared);
  }
  sort_uniquely(literals_);
  for (const unsigned bits : {8, 16, 32, 64})
    bounds_.insert(bounds_.end(), {program::lowest(bits), program::highest(bits) - 1, program::highest(bits)});
  for (const int64_t literal : literals_)
    bounds_.insert(bounds_.end(),
                   {std::max(literal, INT64_MIN + 1) - 1, literal, std::min(literal, INT64_MAX - 1) + 1});
  sort_uniquely(bounds_);
}

void Subject::find_variables() {
  // A temporal formula may name any global.
  variables_.assign(program.globals.size(), program.semantics.marks_statements || program.garbage_collected);
  const auto note = [&](const Operand& operand) {
    if (operand.kind == Operand::Kind::global) variables_[operand.index] = true;
  };
  for (const program::Function& function : program.functions) {
    for (const program::Instruction& instruction : function.code) {
      if (instruction.op != Op::load) std::ranges::for_each(instruction.operands, note);
    }
  }
  for (const program::Global& global : program.globals) {
    for (const program::Initializer& item : global.content) note(item.value);
  }
  for (uint32_t global = 0; global < count(variables_); ++global) {
    const auto& content = program.globals[global].content;
    const bool names_globals = std::ranges::any_of(
        content, [](const program::Initializer& item) { return item.value.kind == Operand::Kind::global; });
    variables_[global] =
        (variables_[global] || names_globals) && !program.globals[global].constant && !program.globals[global].external;
  }
}

void Subject::weigh_calls() {
  struct Weight {
    uint64_t loops = 0;
    uint64_t instructions = 0;
    uint64_t calls = 0;  ///< if all were followed
  };
  constexpr uint64_t kVeryMany = uint64_t{1} << 24U;
  std::vector<Weight> weights(program.functions.size());
  for (const program::Loop& loop : flow.loops()) ++weights[loop.head.function].loops;
  const std::vector<uint32_t> order = flow.callees_first();
  const auto for_callees = [&](uint32_t function, const auto& visit) {
    for (uint32_t pc = 0; pc < count(program.functions[function].code); ++pc) {
      const program::Instruction& call = program.functions[function].code[pc];
      if (call.op == Op::call && call.operands[0].kind == Operand::Kind::function && flow.is_proved({function, pc}) &&
          !program.functions[call.operands[0].index].is_library() && !flow.recursive(call.operands[0].index))
        visit(weights[call.operands[0].index]);
    }
  };
  for (const uint32_t function : order) {
    Weight& own = weights[function];
    own.instructions = program.functions[function].code.size();
    for_callees(function, [&](const Weight& callee) {
      own.loops = std::min(own.loops + callee.loops, kVeryMany);
      own.instructions = std::min(own.instructions + callee.instructions, kVeryMany);
    });
  }
  for (auto function = order.rbegin(); function != order.rend(); ++function)
    for_callees(*function, [&](Weight& callee) {
      callee.calls = std::min(callee.calls + std::max<uint64_t>(weights[*function].calls, 1), kVeryMany);
    });
  // In a large program, a summary also keeps the structures that a function does not touch out of its states.
  const bool is_large = weights[program.start].loops > 4 * kMostLoopsFollowed;
  for (const Weight& weight : weights) {
    const uint64_t repeats = std::max<uint64_t>(weight.calls, 1) - 1;
    worth_a_summary_.push_back(repeats * weight.loops > kMostLoopsFollowed ||
                               repeats * weight.instructions > kMostInstructionsFollowed ||
                               (is_large && weight.loops > 0 && weight.loops < weights[program.start].loops));
  }
}

const std::vector<int64_t>& Subject::compared_below(uint32_t function) const {
  std::optional<std::vector<int64_t>>& known = compared_below_[function];
  if (known) return *known;
  known.emplace();
  const std::vector<bool> called = flow.callees(function);
  for (uint32_t callee = 0; callee < count(called); ++callee) {
    if (called[callee]) known->insert(known->end(), compared_[callee].begin(), compared_[callee].end());
  }
  sort_uniquely(*known);
  return *known;
}

std::vector<int64_t> Subject::thresholds(const State& state) const {
  if (state.frames.empty()) return {};
  const program::Function& function = program.functions[state.place().function];
  if (const uint32_t loop = flow.loop_at(state.place()); loop != kNone && !function.is_library()) {
    std::vector<int64_t> own;
    for (size_t pc = 0; pc < function.code.size(); ++pc) {
      const program::Instruction& instruction = function.code[pc];
      if (!flow.loops()[loop].body[pc]) continue;
      add_thresholds(instruction, own);
      if (instruction.op == Op::call && instruction.operands[0].kind == Operand::Kind::function)
        std::ranges::copy(compared_below(instruction.operands[0].index), std::back_inserter(own));
    }
    sort_uniquely(own);
    return own;
  }
  std::vector<int64_t> numbers = compared_below(state.place().function);
  for (const Frame& frame : state.frames)
    numbers.insert(numbers.end(), compared_[frame.place.function].begin(), compared_[frame.place.function].end());
  sort_uniquely(numbers);
  return numbers;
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
  if (value.kind != Value::Kind::fixed || value.id - count(program.functions) >= state.globals.size()) return value;
  const Value& block = state.globals[value.id - program.functions.size()];
  return block.is_pointer() ? Value{.kind = Value::Kind::pointer, .id = block.id, .term = value.term} : value;
}

Value Subject::frozen(const Value& value, const State& state) const {
  if (!value.is_pointer() || !value.term.is_constant()) return value;
  const Object& target = state.objects[value.id];
  if (target.storage != Storage::global || target.form != Form::cell || target.record == kNone ||
      std::ranges::any_of(program.records[target.record].fields, &program::Record::Field::pointer))
    return value;
  return Value::fixed(count(program.functions) + target.site, value.number());
}

State Subject::initial_state() const {
  State state;
  state.frames.push_back({{program.start, 0}});
  state.registers.resize(program.functions[program.start].registers.size());
  state.globals.resize(program.globals.size());
  for (uint32_t number = 0; number < count(program.globals); ++number) {
    const program::Global& global = program.globals[number];
    if (!variables_[number]) continue;
    state.globals[number] = Value::pointer(state.add({.storage = Storage::global,
                                                      .extent = {global.size},
                                                      .record = global.record,
                                                      .site = number,
                                                      .fields = contents_[number]}));
  }
  State::for_values(state, [&](Value& value) { value = resolved(value, state); });
  return state;
}

}  // namespace cairn::analysis
