// Checks a faulty run with code that did not find it.
//
// The referee is a second interpreter, as slow and plain as can be. It shares no memory model with the first: its
// pointers are addresses, which only remember the block that they were made from. It takes the inputs, the addresses
// and the answers of the operating system from the first one's testimony, and works out all the rest again. Of a
// very long run it repeats the end, from a state that the testimony gives.
#pragma once

#include "machine/testimony.hpp"
#include "program/flow.hpp"
#include "support/budget.hpp"

namespace cairn::machine {

/// What the last step of a run does.
enum class Finding : uint8_t {
  nothing,  ///< It is made without a fault.
  anything,
  bad_access,
  bad_free,
  bad_call,
  uninitialised_use,
  overflow,
  error_call,
  race,
  deadlock,
  lost_block,      ///< After it, no pointer leads to some block.
  remaining_block  ///< It ends the program, with a block allocated.
};

/// Whether the run makes so many more steps, of which the last is at that place and does what is claimed.
bool referee_confirms(const program::Program& program, const program::Flow& flow, Testimony testimony, uint64_t steps,
                      program::Place last, Finding claim, Budget& budget);

}  // namespace cairn::machine
