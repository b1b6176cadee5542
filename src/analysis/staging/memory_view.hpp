// The memory and the variables of a concrete run, as a heap for people to look at.
#pragma once

#include <map>

#include "logic/heap.hpp"
#include "logic/heap_notes.hpp"
#include "machine/interpreter.hpp"

namespace cairn::analysis {

struct MemoryPicture {
  Heap heap;  ///< Its stack has the variables that point to something.
  HeapNotes notes;
  std::vector<std::string> scalars;  ///< the other variables of the innermost call, as `n = 3`
};

/// Follows one run, and notes in each picture what has changed since the last.
class MemoryView {
 public:
  using NamedWords = std::vector<std::pair<std::string, machine::Word>>;

  MemoryView(const program::Program& program, const machine::Interpreter& machine)
      : program_(program), machine_(machine), memory_(machine.memory()) {}

  /// Heap blocks are `a1`, `a2` and so on, in the order of their allocation.
  std::string name_of(uint32_t block);

  /// `ghosts` are shown as pointer variables.
  MemoryPicture picture(const std::vector<uint32_t>& faulty_blocks, const NamedWords& ghosts);

 private:
  using Field = program::Record::Field;
  using Contents = std::map<std::pair<uint32_t, uint32_t>, std::pair<uint32_t, int64_t>>;

  std::vector<Field> fields_of(uint32_t block) const;
  std::string state_of(uint32_t block) const;
  uint32_t location_of(uint32_t block);
  cairn::Value value_of(machine::Word word, bool pointer, HeapNotes::Spot spot);
  void fill(uint32_t location, Contents& contents);
  void add_variable(const std::string& name, machine::Word word, bool pointer, bool innermost);
  void add_variables();

  const program::Program& program_;
  const machine::Interpreter& machine_;
  const machine::Memory& memory_;
  Contents earlier_;  ///< by block and offset
  uint64_t earlier_blocks_ = kNone;

  // Of the picture that is being made.
  MemoryPicture picture_;
  std::map<uint32_t, uint32_t> locations_;
  std::vector<uint32_t> blocks_;  ///< by location
};

}  // namespace cairn::analysis
