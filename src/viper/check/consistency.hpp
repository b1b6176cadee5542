// The rules of Viper that a well-typed program can still break.
#pragma once

#include "viper/check/dependencies.hpp"

namespace cairn::viper {

std::vector<Diagnostic> check_consistency(const Program& program, const Dependencies& dependencies);

}  // namespace cairn::viper
