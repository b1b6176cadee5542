// The machine's arithmetic in terms of the mathematical integers. A register holds its bits with the sign extended. A
// linear result that may wrap has a case for each way in which it does, so nothing is assumed away.
#pragma once

#include "analysis/execute/cases.hpp"

namespace cairn::analysis {

class Integers {
 public:
  explicit Integers(Cases& cases)
      : cases_(cases), numbers_(cases.state.numbers), semantics_(cases.setting.subject.program.semantics) {}

  Term calculate(const program::Instruction& instruction, const Term& a, const Term& b);
  Term convert(const program::Instruction& instruction, const Term& a);
  bool compare(program::Op op, const Linear& a, const Linear& b);
  /// The results of `Op::compute`.
  std::array<Term, 2> compute(const program::Instruction& instruction, std::span<const Term> operands,
                              std::span<const program::Register> results);

 private:
  bool is_assumed(const program::Instruction& instruction) const {
    return (semantics_.assumes_defined_arithmetic() &&
            cases_.setting.precision.overflow == Precision::Overflow::is_excluded) ||
           instruction.role == program::Role::exact;
  }
  bool gives_anything() const {
    return semantics_.assumes_defined_arithmetic() &&
           cases_.setting.precision.overflow == Precision::Overflow::gives_anything;
  }
  void exclude(const program::Instruction& instruction, bool happens, const char* doubt);
  /// Whether nothing is known of it that a case for each way of wrapping could keep.
  bool is_wild(const Linear& value, unsigned bits) const;
  /// These give nothing if only the range of the result is known.
  std::optional<Term> fitted(const program::Instruction& instruction, const Linear& exact, bool is_worth_cases);
  /// A result of which only the range is known.
  Term ranged(const program::Instruction& instruction, const Term& a, const Term& b);
  std::optional<Term> multiply(const program::Instruction& instruction, const Term& a, const Term& b);
  std::optional<Term> divide(const program::Instruction& instruction, const Term& a, const Term& b);
  std::optional<Term> divide_by_symbol(const program::Instruction& instruction, const Term& a, const Term& b);
  Linear quotient(const Linear& a, int64_t divisor);
  std::optional<Term> shift(const program::Instruction& instruction, const Term& a, const Term& b);
  std::optional<Term> combine_bits(const program::Instruction& instruction, Term a, Term b);
  /// The exact result, if the values differ only in bits that the mask treats alike, or fall into a few such groups.
  std::optional<Term> apply_mask(const program::Instruction& instruction, const Term& a, int64_t mask);

  Cases& cases_;
  Numbers& numbers_;
  const program::Semantics& semantics_;
};

}  // namespace cairn::analysis
