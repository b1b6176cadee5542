// Names for the predicates of structures, as the program would give them: `slist` for the lists of `_SListEntry`, if
// its functions are `slist_append` and so on.
#pragma once

#include <map>

#include "infer/places/division.hpp"

namespace cairn::infer {

/// `principals` has the predicate for the structures whose root is of each record.
void name_structures(const Corpus& corpus, const Divisions& divisions,
                     const std::map<RecordId, PredicateId>& principals, const std::vector<PredicateId>& predicates,
                     Definitions& definitions);

}  // namespace cairn::infer
