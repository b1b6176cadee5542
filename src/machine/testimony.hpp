// All that a run got from outside its own instructions, in order, so that the referee can repeat it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "program/program.hpp"

namespace cairn::machine {

struct Testimony {
  struct Datum {
    int64_t bits = 0;
    uint32_t origin = kNone;  ///< the object that it was made from
    bool unset = false;       ///< Some of it may be uninitialised.
    uint64_t member_end = 0;
  };

  struct Cell {
    uint32_t origin = kNone;
    uint8_t value = 0;
    bool unset = false;
    bool written = false;
  };

  struct Object {
    enum class Kind : uint8_t { constant, variable, heap, library };

    Kind kind;
    uint64_t address;
    uint64_t size;
    uint64_t born;  ///< how many were made before it
    uint32_t record = kNone;
    bool dynamic = false;
    bool alive = true;
    bool is_protected = false;
    uint64_t zeros = 0;  ///< So many bytes are 0 until they are written.
    std::vector<Cell> cells;
  };

  struct Activation {
    program::Place place;
    std::vector<std::optional<Datum>> registers;
    std::vector<uint32_t> locals;
  };

  /// A moment of a run, in the referee's terms. The objects are in the order in which they were made.
  struct State {
    std::vector<Object> objects;
    std::vector<Activation> stack;
    std::set<uint32_t> hidden;  ///< objects whose address is kept as a plain number
    uint64_t made = 0;
  };

  /// Where the testimony begins. It is empty for the start of the program.
  State start;
  std::vector<uint64_t> addresses;     ///< of the blocks that are made from then on
  std::vector<int64_t> answers;        ///< of inputs, calls of the system and attempts to resize
  std::vector<int64_t> registers;      ///< what was in those that were read before they were assigned
  std::map<uint64_t, uint32_t> turns;  ///< the steps that are decisions, with the thread that runs next
  /// What was in memory that was read before it was written, by when the block was born and the offset.
  std::map<std::pair<uint64_t, uint64_t>, uint8_t> garbage;
};

}  // namespace cairn::machine
