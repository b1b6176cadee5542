// What can be computed from a result of `strcmp` or its kin without relying on more than its sign.
#pragma once

#include <optional>

#include "machine/word.hpp"
#include "program/program.hpp"

namespace cairn::machine {

inline bool is_zero(const Word& word) { return word.is_integer() && word.number == 0; }

/// Whether the comparison comes out the same for all numbers that the words may stand for.
bool signs_settle(program::Op op, Word a, Word b);

/// The result, if it is 0 or again any number of a known sign.
std::optional<Word> arithmetic_of_signs(program::Op op, Word a, Word b);

}  // namespace cairn::machine
