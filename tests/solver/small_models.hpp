// The oracle for the solver: try every value for every variable of the small unfoldings of a formula.
//
// It shares nothing with the solver but `match`, which has an oracle of its own.
#pragma once

#include <functional>
#include <optional>

#include "match/matcher.hpp"
#include "solver/problems.hpp"

namespace cairn::harness {

/// The first model, up to the names of locations, that is `wanted`. Its stack has the free variables, in order.
/// The search is bounded in the size of unfoldings, in the integers, and in the models tried of each unfolding.
std::optional<Heap> find_small_model(const Definitions& definitions, const Formula& formula,
                                     const std::function<bool(const Heap&)>& wanted);

/// A small model of the left side that the right side rejects.
std::optional<Heap> find_small_countermodel(const Problem& problem, match::Extent extent = match::Extent::whole);

/// Whether the left side accepts the heap and the right side rejects it.
bool is_countermodel(const Problem& problem, const Heap& heap, match::Extent extent = match::Extent::whole);

}  // namespace cairn::harness
