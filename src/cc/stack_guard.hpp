// Clang recurses over expressions and statements with no limit of its own.
#pragma once

#include <string>

namespace cairn::cc {

/// Gives the stack a fixed size. If it overflows, the process prints `last_words` and exits with `status`. For the main
/// thread: on any other, malloc is slower by a twentieth of a usual compilation.
void guard_stack(std::string last_words, int status);

}  // namespace cairn::cc
