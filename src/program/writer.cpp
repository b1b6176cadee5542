#include "program/writer.hpp"

namespace cairn::program {

namespace {

void replace_code(Function& function, std::vector<Instruction> code, const std::vector<uint32_t>& moved) {
  for (Instruction& instruction : code) {
    if (instruction.target != kNone) instruction.target = moved[instruction.target];
    if (instruction.otherwise != kNone) instruction.otherwise = moved[instruction.otherwise];
  }
  function.code = std::move(code);
}

}  // namespace

Operand Writer::add_register(uint8_t bits, bool pointer, std::string name) {
  function.registers.push_back({std::move(name), bits, pointer});
  return Operand::reg(count(function.registers) - 1);
}

Instruction& Writer::emit(Op op, std::vector<Operand> operands, uint8_t bits) {
  function.code.push_back({.op = op, .bits = bits, .operands = std::move(operands), .position = position});
  return function.code.back();
}

Instruction& Writer::assign(Operand result, Op op, std::vector<Operand> operands, uint8_t bits) {
  Instruction& instruction = emit(op, std::move(operands), bits);
  instruction.result = result.index;
  instruction.results = 1;
  return instruction;
}

Operand Writer::compute(Op op, std::vector<Operand> operands, uint8_t bits) {
  const Operand result = add_register(is_comparison(op) ? 1 : bits);
  assign(result, op, std::move(operands), bits);
  return result;
}

Operand Writer::input(uint8_t bits, int64_t low, int64_t high, std::string source, Choice choice) {
  const Operand result = compute(Op::input, {Operand::integer(low), Operand::integer(high)}, bits);
  function.code.back().text = std::move(source);
  function.code.back().choice = choice;
  return result;
}

void insert_instructions(Function& function, const std::function<std::optional<Instruction>(uint32_t pc)>& before) {
  std::vector<Instruction> code;
  std::vector<uint32_t> moved;
  for (uint32_t pc = 0; pc < count(function.code); ++pc) {
    moved.push_back(count(code));
    if (std::optional<Instruction> extra = before(pc)) code.push_back(std::move(*extra));
    code.push_back(function.code[pc]);
  }
  replace_code(function, std::move(code), moved);
}

void remove_instructions(Function& function, const std::vector<bool>& marked) {
  std::vector<Instruction> code;
  std::vector<uint32_t> moved;
  for (uint32_t pc = 0; pc < count(function.code); ++pc) {
    moved.push_back(count(code));
    if (!marked[pc]) code.push_back(std::move(function.code[pc]));
  }
  replace_code(function, std::move(code), moved);
}

std::vector<bool> loop_heads(const Function& function) {
  std::vector<bool> heads(function.code.size());
  for (uint32_t pc = 0; pc < count(function.code); ++pc) {
    if (function.code[pc].target <= pc) heads[function.code[pc].target] = true;
  }
  return heads;
}

void enter_loops_by_jumps(Function& function) {
  const std::vector<bool> heads = loop_heads(function);
  insert_instructions(function, [&](uint32_t pc) {
    return heads[pc] ? std::optional(Instruction{.op = Op::jump, .position = function.code[pc].position})
                     : std::nullopt;
  });
  // The new jumps have no target yet. Other jumps pass them by.
  const auto is_new = [&](uint32_t pc) {
    return function.code[pc].op == Op::jump && function.code[pc].target == kNone;
  };
  for (Instruction& instruction : function.code) {
    if (instruction.op == Op::jump && instruction.target != kNone && is_new(instruction.target)) ++instruction.target;
  }
  for (uint32_t pc = 0; pc < count(function.code); ++pc) {
    if (is_new(pc)) function.code[pc].target = pc + 1;
  }
}

}  // namespace cairn::program
