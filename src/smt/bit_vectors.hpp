// Terms over machine integers, and values that make some of them true, found by Z3.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "support/budget.hpp"
#include "support/ids.hpp"

namespace cairn::smt {

/// A truth value has one bit.
enum class BitOp : uint8_t {
  constant,
  variable,
  add,
  subtract,
  multiply,
  divide,
  divide_unsigned,
  remainder,
  remainder_unsigned,
  shift_left,
  shift_right,
  shift_right_unsigned,
  bit_and,
  bit_or,
  bit_xor,
  equal,
  unequal,
  less,
  at_most,
  less_unsigned,
  at_most_unsigned,
  sign_extend,
  zero_extend,
  extract,      ///< from the bit `number` on
  concatenate,  ///< with `a` as the high part
};

struct BitTerm {
  BitOp op;
  uint8_t bits;
  uint32_t a = kNone;  ///< The operands come earlier in the list of terms.
  uint32_t b = kNone;
  int64_t number = 0;  ///< the constant, or the name of the variable
};

/// Opens Z3 at the first question, and gives up (GiveUp) if it is not installed.
class BitVectors {
 public:
  /// By the names of the variables, and without sign.
  using Values = std::map<int64_t, uint64_t>;

  BitVectors();
  ~BitVectors();

  /// Nothing if there are none, or if Z3 finds none with so many of its own steps, or fewer for a large question.
  /// The budget pays for those.
  std::optional<Values> satisfy(const std::vector<BitTerm>& terms, std::span<const uint32_t> facts, unsigned effort,
                                Budget& budget);

 private:
  class Context;
  std::unique_ptr<Context> context_;
};

}  // namespace cairn::smt
