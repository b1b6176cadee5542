// Adds to a state what a case of a contract describes.
#pragma once

#include "contracts/language/contract.hpp"
#include "contracts/proving/unfolding.hpp"

namespace cairn::contracts {

/// `values` has one for each variable, as a register would hold it. Those that are undefined get one, if the case
/// mentions them. The objects of claims on globals are replaced.
/// Returns the pairs of pointers that differ without the state knowing it.
std::vector<Value> produce(const Contract& contract, const Case& wanted, Heaps& heaps, State& state, Choices& choices,
                           std::vector<Value>& values);

/// Any value of the variable's type.
Value any_value(const Variable& variable, const Heaps& heaps, State& state);

}  // namespace cairn::contracts
