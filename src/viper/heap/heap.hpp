// The symbolic heap.
//
// A resource is kept in one of two forms. Usually it is a list of chunks, each an amount and a value at one location.
// In a member that quantifies over it, it is mapped (Müller, Schwerhoff and Summers, CAV 2016). This version departs
// from the paper in two ways, both to ask the prover less. The amount at a location is a signed sum of shares, so
// giving a region away and getting it back cancels without a question. And one map holds the values of all shares, so
// a read needs no summary of the chunks.
#pragma once

#include "viper/theory/theory.hpp"

namespace cairn::viper {

struct Chunk {
  TermList location;
  Term amount;            ///< never negative
  Term value;             ///< meaningless where the amount is zero
  bool doubtful = false;  ///< something was taken, and nothing may be left
};

/// `times * size` at each location where `guard` and `region` hold. There, `size` is positive.
struct Share {
  Term guard;
  Term region;
  Term size;
  smt::Rational times;

  bool operator==(const Share&) const = default;
};

struct Holding {
  std::vector<Chunk> chunks;
  std::vector<Share> shares;
  Term values;  ///< the map
  /// Whether something may be known of `values` where no permission is held. If not, those values can serve for
  /// permissions that are gained.
  bool stale = false;
};

/// By the numbers of the resources.
using Heap = std::map<uint32_t, Holding>;

}  // namespace cairn::viper
