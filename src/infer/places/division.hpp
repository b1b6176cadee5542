// Divides the snapshots of a run into structures, each with the root that it has wherever the variables point.
//
// A structure is a connected part of the heap. Its root is the cell to which only back pointers lead. A *cursor*, such
// as an iterator, points into structures and is no part of them.
#pragma once

#include "infer/corpus.hpp"

namespace cairn::infer {

/// The fields, as `type.field`, that lead to cells in some heaps and to other data in others, as a `void *` of a
/// container.
std::vector<std::string> payload_fields(const std::vector<Sample>& samples);

struct Structure {
  uint32_t root = 0;
  std::vector<uint32_t> cells;
};

struct Division {
  std::vector<uint32_t> cells;  ///< all but the payloads
  /// Otherwise it is halfway through an update, or has parts that share cells, and the rest means nothing.
  bool is_regular = false;
  std::vector<Structure> structures;
  std::vector<uint32_t> cursors;
};

struct Divisions {
  std::vector<bool> is_back;  ///< by role
  IdVector<RecordId, uint8_t> is_recursive;
  std::vector<std::vector<bool>> is_payload;  ///< for each variable of each group
  std::vector<Division> snapshots;
};

Divisions divide(const Corpus& corpus, const std::vector<Sample>& samples, Budget& budget);

}  // namespace cairn::infer
