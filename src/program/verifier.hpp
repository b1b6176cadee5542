// Checks that a program is well formed, so that the machines that run it need not.
#pragma once

#include <optional>
#include <string>

#include "program/program.hpp"

namespace cairn::program {

/// The first flaw, or nothing.
std::optional<std::string> find_flaw(const Program& program);

}  // namespace cairn::program
