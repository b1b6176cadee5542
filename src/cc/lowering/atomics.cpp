// Of the weaker memory orders, those of a spin lock can be proved: an acquiring exchange that writes 1, and a releasing
// store of 0 by the thread that has turned the word from 0 into 1. If no other atomic operation meets the word, it is a
// mutex with an attempt to lock. A program without races is then sequentially consistent, provided that such an attempt
// may fail for no reason (Boehm and Adve, PLDI 2008). Runs check these rules as they go. Proofs use a lock in place of
// the word, and fall back on the weak operation, at which they give up.
#include "cc/lowering/atomics.hpp"

#include <llvm/IR/Instructions.h>

#include "cc/lowering/threads.hpp"

namespace cairn::cc {

using program::Op;
using program::Operand;
using program::Sync;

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

Operand equals(Builder& out, Operand value, int64_t number, uint8_t bits) {
  return out.compute(Op::equal, {value, Operand::integer(number)}, bits);
}

/// Emits `then()` for proofs only, and there only if the value is that number.
template <class Then>
void when_proving(Builder& out, Operand value, int64_t number, uint8_t bits, const Then& then) {
  out.when(Operand::integer(1), [&] {
    out.function.code.back().role = program::Role::proving;
    out.when(equals(out, value, number, bits), then);
  });
}

Operand lower_seizing(Builder& out, Operand address, Operand given, uint8_t bits) {
  const Operand size = Operand::integer(bits / 8);
  const Operand found = out.compute(Op::copy, {Operand::integer(-1)}, 32);
  when_proving(out, given, 1, bits,
               [&] { out.assign(found, Op::copy, {out.call_model("__cairn_lock_word", {address, size}, 32)}); });
  const Operand old = out.compute(Op::copy, {Operand::integer(1)}, bits);
  out.when(equals(out, found, 0, 32), [&] { out.assign(old, Op::copy, {Operand::integer(0)}); });
  out.when(equals(out, found, -1, 32), [&] {
    emit_sync(out, Sync::begin);
    out.emit(Op::probe, {address, size}).role = program::Role::writing;
    const Operand fails = out.add_register(1);
    out.assign(fails, Op::thread, {address, given}, bits).offset = static_cast<int64_t>(Sync::seize);
    out.when(equals(out, fails, 0, 1), [&] {
      out.assign(old, Op::load, {address}, bits);
      out.emit(Op::store, {address, given}, bits);
    });
    emit_sync(out, Sync::finish);
  });
  return old;
}

void lower_conceding(Builder& out, Operand address, Operand given, uint8_t bits) {
  const Operand is_done = out.compute(Op::copy, {Operand::integer(0)}, 1);
  when_proving(out, given, 0, bits,
               [&] { out.assign(is_done, Op::copy, {out.call_model("__cairn_unlock_word", {address}, 1)}); });
  out.when(equals(out, is_done, 0, 1), [&] {
    emit_sync(out, Sync::begin);
    emit_sync(out, Sync::concede, {address, given});
    out.emit(Op::store, {address, given}, bits);
    emit_sync(out, Sync::finish);
  });
}

}  // namespace

bool lower_locking(Builder& out, const llvm::Instruction& instruction) {
  using llvm::AtomicOrdering;
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  const bool seizes =
      update != nullptr && update->getOperation() == llvm::AtomicRMWInst::Xchg &&
      llvm::is_contained({AtomicOrdering::Acquire, AtomicOrdering::AcquireRelease}, update->getOrdering());
  if (!seizes && (store == nullptr || store->getOrdering() != AtomicOrdering::Release)) return false;
  const llvm::Value& word = *instruction.getOperand(seizes ? 0 : 1);
  const llvm::Value& given = *instruction.getOperand(seizes ? 1 : 0);
  // A local that nothing else can reach has become a register, and has no address.
  const bool is_in_memory = !llvm::isa<llvm::AllocaInst>(word) || out.has_register(word);
  if (!given.getType()->isIntegerTy() || out.bits_of(given) > 64 || !is_in_memory) return false;
  if (seizes) {
    out.define(instruction, {lower_seizing(out, out.operand(word), out.operand(given), out.bits_of(given))});
  } else {
    lower_conceding(out, out.operand(word), out.operand(given), out.bits_of(given));
  }
  return true;
}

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
