// The functions of the C library that are modelled by C code, and analysed with the program.
#pragma once

#include <string_view>

namespace cairn::cc {

bool is_string_function(std::string_view name);

/// Their definitions. The text ends in a zero byte.
std::string_view string_functions();

}  // namespace cairn::cc
