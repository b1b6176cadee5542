// A compiler or a linker may keep one literal in the bytes of another, as "end" in those of "the end".
#pragma once

#include "program/program.hpp"

namespace cairn::program {

/// Whether `second` may start `shift` bytes behind the start of `first`, so that they share some bytes.
bool may_share_bytes(const Global& first, const Global& second, int64_t shift);

}  // namespace cairn::program
