// A program made ready for many runs.
#pragma once

#include "machine/word.hpp"
#include "program/flow.hpp"

namespace cairn::machine {

/// An instruction in the form that the interpreter's quick loop reads. An operand is the number of a register or, if it
/// is negative, counts back from the end of the constants.
struct Quick {
  program::Op op;
  uint8_t bits;
  bool is_signed;
  bool plain;  ///< If not, only the general way carries it out.
  uint32_t result;
  int32_t a;
  int32_t b;
  int64_t offset;
  uint32_t target;
  uint32_t otherwise;
};

class Executable {
 public:
  /// Both must outlive it.
  Executable(const program::Program& source, const program::Flow& paths);

  /// Instructions have numbers in the whole program.
  uint32_t number_of(program::Place place) const { return starts_[place.function] + place.pc; }
  size_t size() const { return code_.size(); }
  const Quick* code_of(uint32_t function) const { return &code_[starts_[function]]; }
  const Word* end_of_constants() const { return constants_.data() + constants_.size(); }

  const program::Program& program;
  const program::Flow& flow;

 private:
  int32_t encoded(const program::Operand& operand);

  std::vector<uint32_t> starts_;
  std::vector<Quick> code_;
  std::vector<Word> constants_;
};

}  // namespace cairn::machine
