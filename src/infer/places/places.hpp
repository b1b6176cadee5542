// Describes the snapshots of a run with one predicate for each structure, which all places share.
//
// The structures are cut out of the snapshots (division.hpp), and those with the same kind of root are learned
// together. A place then only says which structures its variables have, and which variables point into one. The
// snapshots that cannot be divided are learned as they are.
#pragma once

#include "infer/places/division.hpp"
#include "infer/presentation.hpp"

namespace cairn::infer {

/// The corpus ignores the fields that are `ignored`. The result is confirmed on each sample.
Presentation describe_places(const Corpus& corpus, const std::vector<Sample>& samples,
                             const std::vector<std::string>& ignored, Scope scope, Budget& budget);

}  // namespace cairn::infer
