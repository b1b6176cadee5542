// Writes functions of the IR, and changes them.
#pragma once

#include <functional>
#include <optional>

#include "program/program.hpp"

namespace cairn::program {

class Writer {
 public:
  explicit Writer(std::string name = "") { function.name = std::move(name); }

  Operand add_register(uint8_t bits, bool pointer = false, std::string name = "");
  Instruction& emit(Op op, std::vector<Operand> operands = {}, uint8_t bits = 0);
  Instruction& assign(Operand result, Op op, std::vector<Operand> operands, uint8_t bits = 0);
  /// An input that takes part in choosing the heap on which the program starts.
  Operand heap_choice(uint8_t bits, int64_t low, int64_t high) { return input(bits, low, high, "", Choice::heap); }
  /// Emits an instruction into a new register.
  Operand compute(Op op, std::vector<Operand> operands, uint8_t bits);
  Operand input(uint8_t bits, int64_t low, int64_t high, std::string source, Choice choice = Choice::value);

  /// Emits `then()` so that it runs if the condition is not 0.
  template <class Then>
  void when(Operand condition, const Then& then) {
    const uint32_t branch = next_pc();
    emit(Op::branch, {condition}).target = branch + 1;
    function.code[branch].otherwise = branch + 1;
    then();
    function.code[branch].otherwise = next_pc();
  }

  uint32_t next_pc() const { return count(function.code); }

  Function function;
  Position position;
};

/// Puts an instruction before each one for which `before` gives one. Jumps lead to the new instruction.
void insert_instructions(Function& function, const std::function<std::optional<Instruction>(uint32_t pc)>& before);

/// Takes out the instructions that are marked. Jumps to one lead to the next that stays.
void remove_instructions(Function& function, const std::vector<bool>& marked);

/// For each instruction, whether a jump backwards leads to it.
std::vector<bool> loop_heads(const Function& function);

/// Adds a jump wherever control falls into the target of a jump backwards, so that a loop is always entered by one.
void enter_loops_by_jumps(Function& function);

}  // namespace cairn::program
