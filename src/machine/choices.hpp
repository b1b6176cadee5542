// What the environment decides in a run.
#pragma once

#include <algorithm>
#include <functional>

#include "program/program.hpp"

namespace cairn::machine {

struct Request {
  program::Place place;
  int64_t lowest = 0;
  int64_t highest = 0;
  program::Choice choice = program::Choice::value;
  /// Where the program's own code stands. If that is a call of the library, `callee` is the function that it called.
  program::Place site;
  uint32_t callee = kNone;
  uint32_t call = 0;  ///< how often the program has called that function, with this call

  /// What happens if nothing special does: calls succeed, and input is 0 or at its end.
  int64_t usual() const {
    const bool succeeds = choice == program::Choice::allocation || choice == program::Choice::success;
    return std::clamp<int64_t>(succeeds ? 1 : choice == program::Choice::byte ? -1 : 0, lowest, highest);
  }
  /// Requests of one channel take their values from one queue, so that a script still fits a run that has changed a
  /// little. The bytes of all streams are one channel, since proofs and runs ask for them at different places.
  uint64_t channel() const { return channel_of(place, choice); }
  static uint64_t channel_of(program::Place place, program::Choice choice) {
    if (choice == program::Choice::byte) return UINT64_MAX;
    if (choice == program::Choice::schedule) return UINT64_MAX - 1;
    return uint64_t{place.function} << 33U | uint64_t{place.pc} << 1U | (choice == program::Choice::garbage ? 1 : 0);
  }
  /// Of a channel that has one.
  static program::Place place_of(uint64_t channel) {
    return {static_cast<uint32_t>(channel >> 33U), static_cast<uint32_t>(channel >> 1U)};
  }
};

using Chooser = std::function<int64_t(const Request&)>;

struct Input {
  Request request;
  int64_t value = 0;
};

/// Where blocks lie.
enum class Layout : uint8_t {
  spaced,      ///< with gaps, and no address twice
  ascending,   ///< side by side, and a new block takes the place of the last one of its size that has ended
  descending,  ///< the same, downwards
};

}  // namespace cairn::machine
