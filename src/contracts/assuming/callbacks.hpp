// Which of a program's functions it may give to a library as callbacks. The library may call those at any time, so they
// must be safe and change nothing, whatever they are called with and whatever the globals hold.
#pragma once

#include "analysis/state/subject.hpp"
#include "contracts/language/shape.hpp"
#include "support/budget.hpp"

namespace cairn::contracts {

/// Of the functions whose address is taken. With `item`, they get two such blocks, or one twice, and may read them.
std::vector<uint32_t> harmless_functions(const analysis::Subject& subject, const std::optional<Field>& item,
                                         Budget& budget);

/// The same for functions that get one item, which they may change and must free.
std::vector<uint32_t> destructors_for(const analysis::Subject& subject, const Field& item, Budget& budget);

}  // namespace cairn::contracts
