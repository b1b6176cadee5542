// A faulty run once more, on the concrete interpreter, with a still of each line that it passes.
#pragma once

#include "analysis/safety/result.hpp"
#include "analysis/staging/memory_view.hpp"
#include "analysis/staging/staged_program.hpp"

namespace cairn::analysis {

/// The state before a line runs. The last still of a run that breaks a property shows the state after the fault.
struct Still {
  uint64_t number = 0;  ///< in the whole run, from 0; against a temporal formula, the moment
  program::Position position;
  std::string function;
  uint32_t thread = 0;
  uint32_t depth = 0;               ///< of calls
  std::vector<std::string> events;  ///< what the line then does: inputs, calls, allocations
  bool begins_cycle = false;        ///< of an endless run
  MemoryPicture memory;             ///< on request
};

/// Of a long run, the stills of its middle are left out.
std::vector<Still> play_back(const StagedProgram& staged, const Failure& failure, bool with_memory);

}  // namespace cairn::analysis
