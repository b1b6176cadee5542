// Finds the parts of the heap that one pointer has to itself. Such a pointer and its part can become one value.
#pragma once

#include "analysis/state/shapes.hpp"
#include "analysis/state/subject.hpp"

namespace cairn::analysis {

/// For each object, how many pointers and ports of other parts name it.
std::vector<uint32_t> count_referrers(const State& state);

/// The member that stands for the pointer and its part, if nothing else names the part and it names nothing else.
std::optional<Member> as_owner(const State& state, const Value& pointer, const std::vector<uint32_t>& referrers,
                               const Shapes& shapes);

/// Turns the pointers in variables and explicit cells that are null or have a part to themselves into owned values, if
/// there are several. States that differ in which of their lists are empty can then be joined.
void own_variables(State& state, const Subject& subject, Shapes& shapes);

}  // namespace cairn::analysis
