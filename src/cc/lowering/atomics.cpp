#include "cc/lowering/atomics.hpp"

#include <llvm/IR/Instructions.h>

namespace cairn::cc {

using program::Op;
using program::Operand;

namespace {

Op operation_of(llvm::AtomicRMWInst::BinOp operation) {
  switch (operation) {
    case llvm::AtomicRMWInst::Xchg: return Op::copy;
    case llvm::AtomicRMWInst::Add: return Op::add;
    case llvm::AtomicRMWInst::Sub: return Op::subtract;
    case llvm::AtomicRMWInst::And: return Op::bit_and;
    case llvm::AtomicRMWInst::Or: return Op::bit_or;
    case llvm::AtomicRMWInst::Xor: return Op::bit_xor;
    default: throw Unsupported{"this atomic operation"};
  }
}

/// The model counts its failures for proofs of termination, in a variable that threads would share.
Operand fails_for_no_reason(Builder& out) {
  if (!out.symbols.with_threads) return out.call_model("__cairn_exchange_fails", {}, 1);
  const Operand fails = out.compute(Op::liberty, {}, 1);
  out.function.code.back().role = program::Role::fleeting;
  return fails;
}

}  // namespace

bool lower_atomic(Builder& out, const llvm::Instruction& instruction) {
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  const auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction);
  if (update == nullptr && exchange == nullptr) return llvm::isa<llvm::FenceInst>(instruction);
  const uint8_t bits = out.bits_of(*instruction.getOperand(1));
  if (bits > 64) throw Unsupported{"an atomic operation on more than 64 bits"};
  const Operand address = out.operand(*instruction.getOperand(0));
  const Operand given = out.operand(*instruction.getOperand(1));
  out.emit(Op::probe, {address, Operand::integer(bits / 8)}).role = program::Role::writing;
  const Operand old = out.compute(Op::load, {address}, bits);
  if (update != nullptr) {
    const Op op = operation_of(update->getOperation());
    out.emit(Op::store, {address, op == Op::copy ? given : out.compute(op, {old, given}, bits)}, bits);
    out.define(instruction, {old});
  } else {
    const Operand wanted = out.operand(*exchange->getNewValOperand());
    const Operand same = out.compute(Op::equal, {old, given}, bits);
    if (exchange->isWeak()) {
      out.when(same, [&] { out.assign(same, Op::equal, {fails_for_no_reason(out), Operand::integer(0)}, 1); });
    }
    out.when(same, [&] { out.emit(Op::store, {address, wanted}, bits); });
    out.define(instruction, {old, same});
  }
  return true;
}

}  // namespace cairn::cc
