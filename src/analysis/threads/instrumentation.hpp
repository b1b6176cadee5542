// The program as a proof about threads sees it: with a moment before each instruction that may concern another thread.
#pragma once

#include "program/flow.hpp"
#include "search/property.hpp"

namespace cairn::analysis {

/// Whether it is the instruction that follows each copy in a program with locks. It has the operands of that copy.
inline bool is_aftermath(const program::Instruction& instruction) {
  return instruction.op == program::Op::sequence && !instruction.operands.empty();
}

struct Instrumented {
  /// `flow` is that of `source`.
  Instrumented(const program::Program& source, const program::Flow& flow, search::Property property);

  /// The place in the source that an instruction, or the moment before it, comes from.
  program::Place origin_of(program::Place place) const;

  program::Program program;
  /// A state in which no thread runs has this function on top.
  uint32_t scheduler;
  /// The handle of a thread points to a block of this record, which lasts until the thread is joined or detached.
  uint32_t handle_record;
  /// For a block that other threads knew before its type was, and that so keeps having none.
  uint32_t untyped_record;
  bool joins = false;
  bool has_sections = false;
  bool has_locks = false;           ///< or their kin, as far as they could be copied
  std::vector<bool> handles_locks;  ///< for each function, whether it is a model that may look into one
  uint32_t word_locker = kNone;     ///< the model that takes a word for a lock

 private:
  std::vector<std::vector<uint32_t>> origins_;
};

}  // namespace cairn::analysis
