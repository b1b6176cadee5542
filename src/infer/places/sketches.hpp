// What a regular snapshot looks like from its variables, before the predicates of its structures are known.
#pragma once

#include <optional>

#include "infer/places/division.hpp"

namespace cairn::infer {

struct Sketch {
  /// A structure, or nil where one can be.
  struct Owned {
    RecordId record;
    Var root = kNil;
    Vars members;
    std::vector<RecordId> records_of_members;
    const Structure* structure = nullptr;
  };

  Formula formula;  ///< It lacks the calls. Its free variables are those of the group.
  std::vector<Owned> structures;
};

/// One for each snapshot, but none for one that is not regular or has too many pointers into one structure.
std::vector<std::optional<Sketch>> sketch_snapshots(const Corpus& corpus, const Divisions& divisions);

}  // namespace cairn::infer
