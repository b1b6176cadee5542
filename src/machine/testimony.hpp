// All that a run got from outside its own instructions, in order, so that the referee can repeat it.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace cairn::machine {

struct Testimony {
  std::vector<uint64_t> addresses;  ///< of the blocks, in the order in which they were made
  std::vector<int64_t> answers;     ///< of inputs, calls of the system and attempts to resize
  std::vector<int64_t> registers;   ///< what was in those that were read before they were assigned
  /// What was in memory that was read before it was written, by the block's place in `addresses` and the offset.
  std::map<std::pair<uint64_t, uint64_t>, uint8_t> garbage;
};

}  // namespace cairn::machine
