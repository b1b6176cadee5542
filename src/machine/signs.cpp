#include "machine/signs.hpp"

#include <utility>

#include "program/arithmetic.hpp"

namespace cairn::machine {

using program::Op;

namespace {

std::pair<int64_t, int64_t> extremes_of(Word word) {
  if (word.block != Word::kSign) return {word.number, word.number};
  return word.number > 0 ? std::pair(1, INT32_MAX) : std::pair(-INT32_MAX, -1);
}

}  // namespace

bool signs_settle(Op op, Word a, Word b) {
  if (a.block != Word::kSign ? !a.is_integer() : b.block != Word::kSign && !b.is_integer()) return false;
  const auto [least_a, most_a] = extremes_of(a);
  const auto [least_b, most_b] = extremes_of(b);
  if (op <= Op::unequal) return most_a < least_b || most_b < least_a;
  return program::compare(op, least_a, most_b) == program::compare(op, most_a, least_b);
}

std::optional<Word> arithmetic_of_signs(Op op, Word a, Word b) {
  if (op == Op::subtract && is_zero(a)) return Word{-b.number, Word::kSign};
  if (a.block != Word::kSign && op != Op::subtract) std::swap(a, b);
  if (is_zero(b) && (op == Op::add || op == Op::subtract || op == Op::bit_or)) return a;
  if (is_zero(b) && op == Op::multiply) return b;
  if (op == Op::multiply && b.is_integer() && (b.number == 1 || b.number == -1))
    return Word{a.number * b.number, Word::kSign};
  if (op == Op::bit_or && b.block == Word::kSign) return Word{a.number | b.number, Word::kSign};
  return std::nullopt;
}

}  // namespace cairn::machine
