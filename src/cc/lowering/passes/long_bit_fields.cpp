#include "cc/lowering/passes/long_bit_fields.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace cairn::cc {

using program::Op;
using program::Operand;

namespace {

constexpr int64_t kLimbBits = 64;

bool is_long_integer(const llvm::Value* value) {
  return value->getType()->isIntegerTy() && value->getType()->getIntegerBitWidth() > 2 * kLimbBits;
}

/// An integer as an endless row of bits: zeros below it, and zeros or its sign above.
class Limbs {
 public:
  Limbs(Builder& out, const llvm::Value& value, bool is_signed) : out_(out), limbs_(out.operands(value)) {
    const uint8_t top_bits = out.parts_of(value.getType()).back().bits;
    if (is_signed) {
      above_ = out.compute(Op::shift_right, {limbs_.back(), Operand::integer(kLimbBits - 1)}, kLimbBits);
    } else if (top_bits < kLimbBits) {
      const Operand top = std::exchange(limbs_.back(), out.add_register(kLimbBits));
      out.assign(limbs_.back(), Op::zero_extend, {top}, top_bits);
    }
  }

  /// The 64 bits from this one on.
  Operand from(int64_t bit) const {
    const int64_t within = bit & (kLimbBits - 1);
    const int64_t limb = (bit - within) / kLimbBits;
    if (within == 0) return at(limb);
    const Operand low = out_.compute(Op::shift_right_unsigned, {at(limb), Operand::integer(within)}, kLimbBits);
    const Operand high = out_.compute(Op::shift_left, {at(limb + 1), Operand::integer(kLimbBits - within)}, kLimbBits);
    return out_.compute(Op::bit_or, {low, high}, kLimbBits);
  }

 private:
  Operand at(int64_t limb) const {
    return limb < 0 ? Operand::integer(0) : limb < std::ssize(limbs_) ? limbs_[limb] : above_;
  }

  Builder& out_;
  std::vector<Operand> limbs_;
  Operand above_ = Operand::integer(0);
};

}  // namespace

bool lower_long_bit_fields(Builder& out, const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) ||
      (!is_long_integer(&instruction) && llvm::none_of(instruction.operand_values(), is_long_integer)))
    return false;
  const unsigned opcode = instruction.getOpcode();
  const bool masks = opcode == llvm::Instruction::And || opcode == llvm::Instruction::Or;
  const auto* shift = instruction.isShift() ? llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1)) : nullptr;
  if (!masks && shift == nullptr && !llvm::isa<llvm::TruncInst, llvm::ZExtInst, llvm::SExtInst>(instruction))
    throw Unsupported{"arithmetic on more than 128 bits"};
  if (shift != nullptr && shift->getValue().uge(shift->getBitWidth())) throw Unsupported{"a shift beyond the width"};
  const int64_t distance = shift != nullptr ? shift->getSExtValue() : 0;
  const Limbs source(out, *instruction.getOperand(0),
                     opcode == llvm::Instruction::AShr || opcode == llvm::Instruction::SExt);
  const std::vector<Operand> mask = masks ? out.operands(*instruction.getOperand(1)) : std::vector<Operand>();
  std::vector<Operand> results;
  for (const Part& part : out.parts_of(instruction.getType())) {
    Operand limb =
        source.from(std::ssize(results) * kLimbBits + (opcode == llvm::Instruction::Shl ? -distance : distance));
    if (masks)
      limb = out.compute(opcode == llvm::Instruction::And ? Op::bit_and : Op::bit_or, {limb, mask[results.size()]},
                         kLimbBits);
    results.push_back(out.compute(part.bits < kLimbBits ? Op::truncate : Op::copy, {limb}, part.bits));
  }
  out.define(instruction, results);
  return true;
}

}  // namespace cairn::cc
