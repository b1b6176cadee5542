#include "cc/lowering/builder.hpp"

#include <llvm/IR/Constants.h>

namespace cairn::cc {

using program::Op;
using program::Operand;

uint8_t Builder::bits_of(const llvm::Value& value) const {
  uint8_t bits = 0;
  for (const Part& part : parts_of(value.getType())) bits += part.bits;
  return bits;
}

Operand Builder::register_of(const llvm::Value& value) {
  if (const auto known = sums_.find(&value); known != sums_.end()) return known->second.base;
  const Operand first = Operand::reg(count(function.registers));
  for (const Part& part : parts_of(value.getType())) add_register(part.bits, part.pointer);
  sums_[&value] = {first};
  return first;
}

Builder::Sum Builder::sum_of(const llvm::Value& value) {
  if (const auto* constant = llvm::dyn_cast<llvm::Constant>(&value)) return {symbols.constant(*constant, layout)};
  register_of(value);
  return sums_.at(&value);
}

Operand Builder::operand(const llvm::Value& value) {
  const Sum sum = sum_of(value);
  return sum.offset == 0 ? sum.base : compute(Op::add, {sum.base, Operand::integer(sum.offset)}, word());
}

std::vector<Operand> Builder::operands(const llvm::Value& value) {
  if (const auto* constant = llvm::dyn_cast<llvm::Constant>(&value)) return symbols.constant_parts(*constant, layout);
  std::vector<Operand> all(parts_of(value.getType()).size());
  for (uint32_t i = 0; i < count(all); ++i)
    all[i] = i == 0 ? operand(value) : Operand::reg(register_of(value).index + i);
  return all;
}

void Builder::define_as_sum(const llvm::Value& value, Sum sum) {
  if (!sums_.try_emplace(&value, sum).second)
    assign(register_of(value), Op::add, {sum.base, Operand::integer(sum.offset)}, bits_of(value));
}

void Builder::define(const llvm::Value& value, const std::vector<Operand>& parts) {
  if (parts.size() == 1) return define_as_sum(value, {parts[0]});
  for (uint32_t i = 0; i < count(parts); ++i) assign(Operand::reg(register_of(value).index + i), Op::copy, {parts[i]});
}

program::Instruction& Builder::produce(const llvm::Value& value, Op op, std::vector<Operand> operands, uint8_t bits) {
  program::Instruction& instruction = assign(register_of(value), op, std::move(operands), bits);
  instruction.results = count(parts_of(value.getType()));
  return instruction;
}

Operand Builder::call_model(llvm::StringRef name, std::vector<Operand> arguments, uint8_t result_bits) {
  arguments.insert(arguments.begin(), symbols.address_of(symbols.library.function(name)));
  if (result_bits == 0) {
    emit(Op::call, std::move(arguments));
    return {};
  }
  const Operand result = add_register(result_bits, true);
  assign(result, Op::call, std::move(arguments));
  return result;
}

Operand Builder::add_local(Operand size, int64_t alignment) {
  const Operand block = add_register(word(), true);
  assign(block, Op::local, {size}).offset = alignment;
  return block;
}

}  // namespace cairn::cc
