// Inputs that are written down, from which a run can be made again.
#pragma once

#include <memory>
#include <vector>

#include "machine/interpreter.hpp"

namespace cairn::search {

using machine::Chooser;
using machine::Input;
using machine::Request;

struct Cue {
  uint64_t channel = 0;  ///< see Request::channel()
  int64_t value = 0;
  program::Choice choice = program::Choice::value;

  bool operator==(const Cue&) const = default;
};

/// Each request takes the next cue of its channel.
struct Script {
  std::vector<Cue> cues;
  machine::Layout layout = machine::Layout::spaced;
};

Script script_of(const std::vector<Input>& inputs, machine::Layout layout = machine::Layout::spaced);

/// Follows the script. Where a channel has no more cues, it asks `otherwise` or, without one, does what is usual.
Chooser following(const Script& script, Chooser otherwise = {});

/// Hands out the values in order, and then the usual ones. A copy goes on by itself.
Chooser scripted(std::vector<int64_t> values);
Chooser repeating(std::span<const Input> inputs);

/// Adds each of the chooser's values to `inputs`, which must outlive it.
Chooser recording(Chooser chooser, std::vector<Input>& inputs);

/// Whether the input makes an allocation fail.
inline bool is_failed_allocation(const Input& input) {
  return input.request.choice == program::Choice::allocation && input.value == 0;
}

}  // namespace cairn::search
