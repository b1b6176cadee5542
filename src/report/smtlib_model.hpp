// Models as SMT-LIB's `get-model` and `get-value` give them.
#pragma once

#include <string>

#include "formats/smtlib_terms.hpp"
#include "logic/heap.hpp"

namespace cairn::report {

/// The value of each constant, then `(heap (sep (pto ...) ...))`.
std::string smtlib_model(const smtlib::Scope& scope, const Heap& heap);

/// Locations are abstract values: `(as @a1 Loc)`.
std::string smtlib_value(const Heap& heap, Value value, std::string_view sort);

}  // namespace cairn::report
