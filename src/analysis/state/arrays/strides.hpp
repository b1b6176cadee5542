// Which accesses of a function are to arrays. The first rounds of a loop write at known offsets, and this lets them
// make segments as the later ones do. No verdict depends on it.
#pragma once

#include "program/program.hpp"

namespace cairn::analysis {

/// For each load and store whose address comes from an index or from a pointer that steps, the size of the elements.
std::vector<uint32_t> strides_in(const program::Function& function);

}  // namespace cairn::analysis
