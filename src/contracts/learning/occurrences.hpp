// The cells of one struct in all samples.
#pragma once

#include "contracts/sampling/evidence.hpp"

namespace cairn::contracts {

struct Occurrence {
  const Snapshot* snapshot;
  uint32_t number;

  const Cell& cell() const { return snapshot->cells[number]; }
  const Content& operator[](size_t member) const { return cell().members[member]; }
  /// What the member points to, which is a cell.
  const Cell& target(size_t member) const { return snapshot->cells[(*this)[member].index]; }
};

using Occurrences = std::vector<Occurrence>;

template <class Test>
Occurrences those_of(const Occurrences& all, const Test& test) {
  Occurrences chosen;
  std::ranges::copy_if(all, std::back_inserter(chosen), test);
  return chosen;
}

}  // namespace cairn::contracts
