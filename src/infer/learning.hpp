// Learns a predicate for each group of a corpus: first the shapes, then what holds of the integers.
#pragma once

#include "infer/presentation.hpp"

namespace cairn::infer {

/// The result is confirmed on each sample. Gives up (GiveUp) if the heaps have no description with few parameters.
Presentation learn(const Corpus& corpus, const std::vector<Sample>& samples, Budget& budget);

/// For each cell, the predicate that describes it. Nothing unless each sample satisfies its group's predicate; those
/// that `is_partial` marks need to do so with a part only.
std::optional<std::vector<PredicateId>> confirm(const Corpus& corpus, const std::vector<Sample>& samples,
                                                const Presentation& presentation, Budget& budget,
                                                const std::vector<bool>& is_partial = {});

[[noreturn]] void refuse_unconfirmed();

}  // namespace cairn::infer
