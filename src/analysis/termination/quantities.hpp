// The integers of a state from which measures are made: variables, offsets of pointers, and what lies in memory where a
// variable points.
#pragma once

#include <string>

#include "analysis/state/subject.hpp"

namespace cairn::analysis {

struct Quantity {
  enum class Root : uint8_t { reg, local, global };

  Root root = Root::reg;
  uint32_t number = 0;  ///< of the register or global; of a local, its instruction
  /// The offsets and sizes of the fields that are read, one after the other.
  std::vector<std::pair<uint32_t, uint32_t>> path;
  bool is_offset = false;
  std::string name;

  bool operator==(const Quantity& other) const {
    return root == other.root && number == other.number && path == other.path && is_offset == other.is_offset;
  }
};

/// Those of the last frames of these states, and of the globals, up to a small number.
std::vector<Quantity> quantities_in(const std::vector<State>& states, const Subject& subject);

/// Undefined if the state does not have it.
Value value_of(const Quantity& quantity, const State& state);
/// Gives the quantity a symbol if it lies in memory of which nothing is known.
void name_if_unknown(const Quantity& quantity, State& state);

}  // namespace cairn::analysis
