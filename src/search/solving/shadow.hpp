// Follows a run step by step, and knows each value that depends on inputs as a term over them: concolic execution
// (Godefroid, Klarlund and Sen, PLDI 2005). What it cannot express, such as a real or the length of a string, it takes
// as the run has it. So the inputs that it leads to are only candidates, which have to be run.
#pragma once

#include <map>

#include "search/script.hpp"
#include "search/solving/formulas.hpp"

namespace cairn::search {

class Shadow {
 public:
  /// A way in which the run could have gone otherwise.
  struct Turn {
    enum class Kind : uint8_t { not_taken, taken, fault, overflow };

    Kind kind;  ///< The first two are what a branch would do.
    program::Place place;
    program::Place site;  ///< in the program's own code
    Formula condition;
    size_t facts;  ///< So many came before it.
  };

  /// `inputs` is where the machine's chooser records them. The machine has not yet made a step.
  Shadow(const program::Program& program, machine::Interpreter& machine, const std::vector<Input>& inputs)
      : program_(program), machine_(machine), inputs_(inputs) {}

  /// Lets the machine run until it ends, has made so many steps, or the terms get too many.
  void follow(uint64_t steps, Budget& budget);

  const Formulas& formulas() const { return formulas_; }
  /// What is true of the inputs, since the run went as it did.
  const std::vector<Formula>& facts() const { return facts_; }
  const std::vector<Turn>& turns() const { return turns_; }

 private:
  /// Of a pointer, the term is that of the offset.
  struct Value {
    machine::Word word;
    Formula formula = kNone;
  };
  struct Byte {
    Formula whole;
    uint8_t index;
  };
  using Address = std::pair<uint32_t, int64_t>;

  void step();
  Formula& register_at(uint32_t reg);
  Formula term_of(const Value& value);
  void add_turn(Turn::Kind kind, Formula condition);
  /// The run shows that the condition of a fault is false.
  void avoid(Formula fault);

  Formula evaluate(const program::Instruction& instruction);
  Formula arithmetic(const program::Instruction& instruction);
  void branch(const program::Instruction& instruction);
  Formula input(size_t number);
  Formula system_call(const program::Instruction& instruction, int64_t result, size_t first_input);

  /// Tells whether the bytes lie in a living block.
  bool access(const Value& address, int64_t offset, const Value& length);
  Formula load(machine::Word address, unsigned bits);
  void forget(machine::Word address, uint64_t length);
  void copy(machine::Word to, machine::Word from, uint64_t length);
  void touch_memory(const program::Instruction& instruction);
  void scan(const program::Instruction& instruction);
  void compare(const program::Instruction& instruction);

  const program::Program& program_;
  machine::Interpreter& machine_;
  const std::vector<Input>& inputs_;
  Formulas formulas_;
  std::vector<Formula> facts_;
  std::vector<Turn> turns_;

  std::vector<Value> operands_;  ///< of the instruction that is under way
  std::vector<Formula> registers_;
  std::map<Address, Byte> bytes_;
  std::map<uint32_t, Formula> sizes_;
  std::vector<Formula> text_;  ///< the buffer of the operating system
  size_t popped_ = 0;
  std::map<int64_t, std::vector<Formula>> unread_;  ///< by descriptor
};

}  // namespace cairn::search
