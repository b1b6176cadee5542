// Programs as text for people.
#pragma once

#include <string>

#include "program/program.hpp"

namespace cairn::program {

std::string to_text(const Program& program);

/// `file:line`.
std::string to_text(const Program& program, Position position);

}  // namespace cairn::program
