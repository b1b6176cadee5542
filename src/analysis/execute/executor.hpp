// Carries out instructions on a symbolic state. Cells are unfolded when they are touched.
#pragma once

#include "analysis/execute/accesses.hpp"
#include "analysis/execute/integers.hpp"

namespace cairn::analysis {

/// Why the executor hands a state back.
enum class Stop : uint8_t {
  none,
  replaced,  ///< by its cases, of which there may be none
  loop_entry,
  loop_head,  ///< reached by a jump backwards
  join,
  moment,
  call,      ///< of a function that is to be summarised
  returned,  ///< from the function that is being summarised
  ended      ///< at an instruction that ends the run
};

class Executor {
 public:
  /// Other cases of the state go to `forks`.
  Executor(const Setting& setting, Monitor& monitor, State& state, std::vector<State>& forks)
      : setting_(setting),
        program_(setting.subject.program),
        monitor_(monitor),
        state_(state),
        cases_(setting, state, forks),
        integers_(cases_),
        memory_(cases_, monitor) {}

  /// Carries out one instruction at least. Throws Alarm.
  Stop run();

  /// For a state at a call: the function, and the first values of its registers.
  uint32_t callee();
  std::vector<Value> arguments(uint32_t function);
  /// Ends the call at which the state stands.
  void deliver(std::vector<Value> results);

 private:
  const program::Instruction& current() const { return instruction_at(program_, state_.place()); }
  Value& register_at(uint32_t reg) { return state_.registers[state_.frames.back().first_register + reg]; }
  Value value(const program::Operand& operand);
  Value operand(size_t index) { return value(current().operands[index]); }
  /// Of an operand that steers the run. An address is any integer.
  Term integer(size_t index);
  Linear linear(size_t index) { return cases_.linear(integer(index)); }
  /// Of an operand that counts bytes or elements. With 64 bits, one that is too large for any block stays negative.
  Linear amount(size_t index);
  /// A size or a distance, as a register holds it.
  Value as_word(const Linear& amount);
  void assign(uint32_t reg, const Value& result);
  Stop finish(const Value& result);

  Stop step(const program::Instruction& instruction);
  /// Whether the instruction's operands are ready. If not, the state was replaced by cases in which they are nearer.
  bool prepare_operands(const program::Instruction& instruction);
  void take_out(Value& owned, const std::function<Value&(State&)>& place);
  bool exposed(const Value& address);
  Value evaluate(const program::Instruction& instruction);
  void perform(const program::Instruction& instruction);

  // executor_control.cpp
  Stop go_to(uint32_t target);
  Stop branch(const program::Instruction& instruction);
  Stop call();
  Stop leave_function();
  void leave_frame();
  Stop unwind();
  Value allocate(const program::Instruction& instruction);
  void release(const program::Instruction& instruction);
  void free(const program::Instruction& instruction);

  // executor_addresses.cpp
  Value calculate(const program::Instruction& instruction);
  std::optional<Value> calculate_address(const program::Instruction& instruction, Value a, Value b);
  Value displaced(Value address, const Linear& distance);
  Value element(const program::Instruction& instruction);
  Value confined(Value address, const Linear& size);
  Stop compare(const program::Instruction& instruction);
  Stop compare_quickly(program::Op op, const Linear& a, const Linear& b);
  void require_disjoint(const Value& a, const Value& b, const Linear& size_a, const Linear& size_b);
  /// Blocks lie a page from both ends of the address space, so such an address is not null and has not wrapped.
  bool is_near_block(const Value& address);
  /// Nothing if the outcome depends on where blocks lie.
  std::optional<bool> are_equal(const Value& a, const Value& b);

  const Setting& setting_;
  const program::Program& program_;
  Monitor& monitor_;
  State& state_;
  Cases cases_;
  Integers integers_;
  Accesses memory_;
};

}  // namespace cairn::analysis
