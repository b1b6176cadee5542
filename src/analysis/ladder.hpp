// The abstractions that an analysis tries, in order, and the domain of each.
#pragma once

#include <memory>

#include "analysis/domain.hpp"
#include "analysis/given_shapes.hpp"
#include "analysis/links.hpp"
#include "analysis/subject.hpp"

namespace cairn::analysis {

/// From the coarsest to the finest.
std::vector<Precision> forest_precisions(const Subject& subject);

/// Those, with the grammar's among them if there are definitions. There is always one.
std::vector<Precision> precisions(const Subject& subject);

/// `links` must outlive it. Gives up (GiveUp) if a grammar is wanted and the definitions give none.
std::unique_ptr<Domain> make_domain(const Subject& subject, Links& links, const Precision& precision,
                                    const Views& views, Budget& budget);

}  // namespace cairn::analysis
