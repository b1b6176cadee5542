// `analyze --infer-pre`: a precondition that is learned from the heaps with which the function was called.
#pragma once

#include "analysis/staging/input_builder.hpp"

namespace cairn::cli {

/// Adds the predicates and the cases to `input`, and returns them as a `.sl` file. Of a recorded directory, only the
/// snapshots at the function's entry count. Throws InputError or GiveUp.
std::string infer_precondition(const std::vector<std::string>& paths, const std::string& function,
                               analysis::Precondition& input, Budget& budget);

}  // namespace cairn::cli
