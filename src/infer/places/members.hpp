// From a predicate, the one that says in addition that some given cells are among its own.
#pragma once

#include <map>

#include "logic/definitions.hpp"

namespace cairn::infer {

class Members {
 public:
  explicit Members(Definitions& definitions) : definitions_(definitions) {}

  /// It has a further parameter for a cell of each of the records. Two of them may be the same cell.
  PredicateId with(PredicateId id, const std::vector<RecordId>& records);

 private:
  bool may_hold(const Call& call, RecordId record) const;
  /// Adds a copy of the rule for each way to place the members from `homes.size()` on. A home is the number of a cell
  /// or, counting on from there, of a call.
  void place(const Formula& rule, const std::vector<RecordId>& records, Vars homes, std::vector<Formula>& rules);

  Definitions& definitions_;
  std::map<std::pair<PredicateId, std::vector<RecordId>>, PredicateId> made_;
};

}  // namespace cairn::infer
