// A program made ready for many runs.
#pragma once

#include "machine/word.hpp"
#include "program/flow.hpp"

namespace cairn::machine {

/// An instruction in the form that the interpreter's quick loop reads. An operand is the number of a register or, if it
/// is negative, counts back from the end of the constants.
///
/// Unoptimised code is full of copies and jumps, so an instruction also does the work of those that follow it.
struct alignas(64) Quick {
  /// No instruction stands for more steps, with those of a branch that it decides.
  static constexpr uint32_t kMostSteps = 20;

  /// Where the run goes on, and after how many steps.
  struct Edge {
    const Quick* to = nullptr;
    uint64_t steps = 0;
  };

  program::Op op;
  uint8_t bits;
  bool is_signed;
  bool plain;          ///< If not, only the general way carries it out.
  bool decides;        ///< It is a comparison, and a branch on its result comes next.
  uint16_t count = 0;  ///< of a call's arguments, of results that are returned, or of `undefine`s in a row
  uint32_t result;
  uint32_t copy;  ///< also gets the result
  int32_t a = 0;
  int32_t b = 0;  ///< of a call, where its arguments begin in a list of their own
  int64_t offset;
  Edge next;
  Edge otherwise;  ///< of a branch
};

/// What a call needs to know of a function.
struct Callee {
  uint32_t start;
  uint32_t parameters;
  uint32_t registers;
  bool is_library;
};

class Executable {
 public:
  /// Both must outlive it.
  Executable(const program::Program& source, const program::Flow& paths);
  Executable(const Executable&) = delete;

  /// Instructions have numbers in the whole program.
  uint32_t number_of(program::Place place) const { return callees_[place.function].start + place.pc; }
  size_t size() const { return code_.size(); }
  const Quick* code_of(uint32_t function) const { return &code_[callees_[function].start]; }
  const std::vector<Callee>& callees() const { return callees_; }
  const int32_t* arguments_of(const Quick& call) const { return arguments_.data() + call.b; }
  const Word* end_of_constants() const { return constants_.data() + constants_.size(); }

  const program::Program& program;
  const program::Flow& flow;

 private:
  Quick encoded(const program::Instruction& instruction);
  void link(uint32_t function, uint32_t pc);
  int32_t encoded(const program::Operand& operand);

  std::vector<Callee> callees_;
  std::vector<int32_t> arguments_;
  std::vector<Quick> code_;
  std::vector<Word> constants_;
};

}  // namespace cairn::machine
