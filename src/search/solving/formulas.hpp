// Terms over the inputs of a run. As in a register, a term stands for its value with the sign extended, except that one
// bit is 0 or 1.
#pragma once

#include "machine/choices.hpp"
#include "smt/bit_vectors.hpp"

namespace cairn::search {

/// The number of a term, or kNone for a value that depends on no input.
using Formula = uint32_t;

class Formulas {
 public:
  const std::vector<smt::BitTerm>& terms() const { return terms_; }

  Formula constant(int64_t number, unsigned bits = 64);
  /// The input of this number, with as few bits as its range needs.
  Formula variable(size_t number, const machine::Request& request);
  /// The value that such a variable stands for.
  static int64_t value_of(uint64_t bits, const machine::Request& request);

  /// Arithmetic or a comparison of the IR. A constant operand may have any width.
  Formula apply(program::Op op, unsigned bits, Formula a, Formula b);
  /// Whether the exact result of signed arithmetic does not fit.
  Formula overflows(program::Op op, unsigned bits, Formula a, Formula b);
  Formula negation(Formula truth) { return apply(program::Op::bit_xor, 1, truth, constant(1, 1)); }
  /// The low bits of the value.
  Formula fitted(Formula value, unsigned bits);
  Formula without_sign(Formula value, unsigned bits);
  Formula byte_of(Formula value, unsigned index);
  Formula joined(Formula high, Formula low);

 private:
  Formula add(smt::BitTerm term);

  std::vector<smt::BitTerm> terms_;
};

}  // namespace cairn::search
