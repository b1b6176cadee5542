// Whether the comparisons in the graph contradict each other, by Fourier and Motzkin's elimination. Rows over the
// integers are rounded as in Pugh's Omega test (Supercomputing 1991), without its search. Only the rows that are
// connected with new facts take part, and only so many that the answer comes quickly.
#pragma once

#include "viper/prover/egraph.hpp"

namespace cairn::viper {

/// `news` are comparisons and numbers. Adds the work to `steps`.
std::optional<Reasons> arithmetic_conflict(const EGraph& graph, std::span<const uint32_t> news, uint64_t& steps);

}  // namespace cairn::viper
