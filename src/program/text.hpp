// Programs as text for people.
#pragma once

#include <string>

#include "program/program.hpp"

namespace cairn::program {

std::string to_text(const Program& program);

/// `file:line`.
std::string to_text(const Program& program, Position position);

/// A problem at a place of the program's own code, which may be a call of `callee` in the library.
std::string describe_problem(const Program& program, Place place, uint32_t callee, std::string_view problem);

}  // namespace cairn::program
