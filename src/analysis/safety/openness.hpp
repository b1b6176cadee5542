// What can be said of a program on which there is no verdict.
#pragma once

#include "analysis/safety/result.hpp"
#include "search/search.hpp"

namespace cairn::analysis {

/// Adds each construct without a model, the lines that no run has reached, and what the user may try.
void explain_openness(const search::Search& search, Openness& open);

}  // namespace cairn::analysis
