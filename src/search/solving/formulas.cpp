#include "search/solving/formulas.hpp"

#include "program/arithmetic.hpp"

namespace cairn::search {

using program::Op;
using smt::BitOp;

namespace {

unsigned bits_for(const machine::Request& request) {
  unsigned bits = 2;
  while (request.lowest < program::lowest(bits) || request.highest > program::highest(bits)) ++bits;
  return bits;
}

}  // namespace

Formula Formulas::add(smt::BitTerm term) {
  terms_.push_back(term);
  return count(terms_) - 1;
}

Formula Formulas::constant(int64_t number, unsigned bits) {
  return add(
      {BitOp::constant, static_cast<uint8_t>(bits), kNone, kNone, program::wrapped(number, std::min(bits, 64U))});
}

Formula Formulas::variable(size_t number, const machine::Request& request) {
  return add({BitOp::variable, static_cast<uint8_t>(bits_for(request)), kNone, kNone, static_cast<int64_t>(number)});
}

int64_t Formulas::value_of(uint64_t bits, const machine::Request& request) {
  return program::wrapped(bits, bits_for(request));
}

Formula Formulas::fitted(Formula value, unsigned bits) {
  const smt::BitTerm term = terms_[value];
  if (term.bits == bits) return value;
  if (term.op == BitOp::constant) return constant(term.number, bits);
  if (term.op == BitOp::sign_extend) return fitted(term.a, bits);
  return add({bits < term.bits ? BitOp::extract
              : term.bits == 1 ? BitOp::zero_extend
                               : BitOp::sign_extend,
              static_cast<uint8_t>(bits), value});
}

Formula Formulas::without_sign(Formula value, unsigned bits) {
  value = fitted(value, bits);
  return bits >= 64 ? value : add({BitOp::zero_extend, static_cast<uint8_t>(bits + 1), value});
}

Formula Formulas::byte_of(Formula value, unsigned index) {
  if (index == 0) return fitted(value, 8);
  return add(
      {BitOp::extract, 8, fitted(value, std::max<unsigned>(terms_[value].bits, 8 * index + 8)), kNone, 8 * index});
}

Formula Formulas::joined(Formula high, Formula low) {
  return add({BitOp::concatenate, static_cast<uint8_t>(terms_[high].bits + terms_[low].bits), high, low});
}

Formula Formulas::apply(Op op, unsigned bits, Formula a, Formula b) {
  static_assert(static_cast<int>(Op::at_most_unsigned) - static_cast<int>(Op::add) ==
                static_cast<int>(BitOp::at_most_unsigned) - static_cast<int>(BitOp::add));
  const auto same = static_cast<BitOp>(static_cast<int>(op) - static_cast<int>(Op::add) + static_cast<int>(BitOp::add));
  a = fitted(a, bits);
  b = fitted(b, bits);
  return add({same, static_cast<uint8_t>(is_comparison(op) ? 1 : bits), a, b});
}

Formula Formulas::overflows(Op op, unsigned bits, Formula a, Formula b) {
  const unsigned wide = op == Op::add || op == Op::subtract ? bits + 1 : 2 * bits;
  a = fitted(a, bits);
  b = fitted(b, bits);
  const Formula exact = apply(op, wide, a, b);
  return apply(Op::unequal, wide, exact, apply(op, bits, a, b));
}

}  // namespace cairn::search
