// The engines keep tables for all the predicates that they are given, so each of many questions about a long file gets
// only those that it can reach.
#pragma once

#include "logic/definitions.hpp"

namespace cairn {

struct Slice {
  Definitions definitions;  ///< with all records, and the predicates in their old order
  Query query;
};

/// Nothing if the predicates are few, or the query reaches most of them.
std::optional<Slice> slice_for(const Definitions& definitions, const Query& query);

}  // namespace cairn
