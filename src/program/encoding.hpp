// Programs as bytes, for the pipe from a front end's process. Both ends are of one build, so it is no stored format.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "program/interface.hpp"

namespace cairn::program {

std::string encode(const Program& program);
std::string encode(const Module& module);

/// Nothing if the bytes are cut short, or too many.
std::optional<Program> decode(std::string_view bytes);
std::optional<Module> decode_module(std::string_view bytes);

}  // namespace cairn::program
