// What is known about the flags of GCC that Clang lacks, ignores, or takes in another way.
#pragma once

#include <string_view>

namespace cairn::cc {

/// The flag only steers optimisation, hardening, profiling or messages, so a program without undefined behaviour does
/// the same without it.
bool has_no_meaning(std::string_view flag);

/// Clang accepts the flag, but what it does to the program is lost on the way to Cairn.
bool is_beyond_clang(std::string_view flag);

}  // namespace cairn::cc
