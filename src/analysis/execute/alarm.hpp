// A state that may break the property, or that goes beyond what can be modelled.
#pragma once

#include <string>

#include "analysis/state/state.hpp"

namespace cairn::analysis {

struct Alarm {
  enum class Kind : uint8_t {
    doubt,
    leak,
    endless,
    foreign,     ///< A summarised function needs a part of the heap that was left with its caller.
    unsupported  ///< No precision will help.
  };

  Kind kind = Kind::doubt;
  std::string what;
  program::Place place;  ///< in the program's own code
  uint32_t trace = kNone;
  uint32_t callee = kNone;  ///< the function of the library that is called there
};

Alarm alarm_at(const program::Program& program, const State& state, Alarm::Kind kind, std::string what);

/// With its position.
std::string to_text(const program::Program& program, const Alarm& alarm);

}  // namespace cairn::analysis
