#include "analysis/threads/instrumentation.hpp"

#include <set>

#include "program/threads.hpp"
#include "program/writer.hpp"

namespace cairn::analysis {

using program::Op;
using program::Operand;

namespace {

bool needs_moment(const program::Program& program, const program::Flow& flow, program::Place place) {
  const program::Function& function = program.functions[place.function];
  const program::Instruction& instruction = function.code[place.pc];
  const Operand first = instruction.operands.empty() ? Operand() : instruction.operands[0];
  switch (instruction.op) {
    case Op::load: return first.kind != Operand::Kind::global || !program.globals[first.index].constant;
    case Op::store:
    case Op::release:
    case Op::free:
    case Op::protect:
    case Op::size:
    case Op::move_block:
    case Op::fill:
    case Op::scramble:
    case Op::move:
    case Op::probe:
    case Op::scan:
    case Op::compare:
    case Op::heap_block:
    case Op::thread:
    case Op::unwind: return true;
    case Op::call: return first.kind != Operand::Kind::function || flow.recursive(first.index);
    case Op::ret:
      return std::ranges::count(function.code, Op::local, &program::Instruction::op) > 0 ||
             (!function.is_library() && first.is_register() && function.registers[first.index].pointer);
    case Op::jump: return instruction.target <= place.pc;
    default: return ends_run(instruction.op);
  }
}

program::Function scheduler_of(const program::Program& program) {
  program::Writer out("<scheduler>");
  out.emit(Op::observe);
  const Operand result = out.add_register(1);
  std::set<int64_t> numbers;
  for (const program::Function& function : program.functions) {
    for (const program::Instruction& instruction : function.code) {
      const Op op = instruction.op;
      if (function.is_library() || !(is_comparison(op) || op == Op::within || is_division(op))) continue;
      for (const Operand& operand : instruction.operands) {
        if (operand.kind == Operand::Kind::integer && numbers.insert(operand.number).second)
          out.assign(result, Op::less, {operand, operand}, 64);
      }
    }
  }
  out.emit(Op::cut);
  return std::move(out.function);
}

}  // namespace

Instrumented::Instrumented(const program::Program& source, const program::Flow& flow)
    : program(source),
      scheduler(count(source.functions)),
      handle_record(count(source.records)),
      untyped_record(handle_record + 1),
      origins_(source.functions.size()) {
  for (uint32_t number = 0; number < count(source.functions); ++number) {
    insert_instructions(program.functions[number], [&](uint32_t pc) -> std::optional<program::Instruction> {
      const program::Instruction& instruction = source.functions[number].code[pc];
      joins = joins || is_sync(instruction, program::Sync::join);
      has_sections = has_sections || is_sync(instruction, program::Sync::finish);
      const bool is_needed = needs_moment(source, flow, {number, pc});
      origins_[number].insert(origins_[number].end(), is_needed ? 2 : 1, pc);
      if (!is_needed) return std::nullopt;
      return program::Instruction{.op = Op::observe, .position = instruction.position};
    });
  }
  program.functions.push_back(scheduler_of(source));
  program.records.push_back({"pthread", 1});
  program.records.push_back({"block"});
}

program::Place Instrumented::origin_of(program::Place place) const {
  if (place.function >= origins_.size() || place.pc >= origins_[place.function].size()) return {};
  return {place.function, origins_[place.function][place.pc]};
}

}  // namespace cairn::analysis
