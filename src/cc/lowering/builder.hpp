// The function that is being written, and the registers in which it holds LLVM's values.
#pragma once

#include <unordered_map>

#include "cc/lowering/symbols.hpp"
#include "program/writer.hpp"

namespace cairn::cc {

class Builder : public program::Writer {
 public:
  using Operand = program::Operand;

  /// An operand plus a number, which an access adds for nothing.
  struct Sum {
    Operand base;
    int64_t offset = 0;
  };

  Builder(Symbols& shared, const llvm::DataLayout& own_layout) : symbols(shared), layout(own_layout) {}

  uint8_t word() const { return symbols.program.pointer_bits; }
  const program::Semantics& semantics() const { return symbols.program.semantics; }
  std::vector<Part> parts_of(llvm::Type* type) const { return cc::parts_of(type, layout); }
  /// Of a scalar; up to 128.
  uint8_t bits_of(const llvm::Value& value) const;
  Operand size_of(llvm::Type* type) const {
    return Operand::integer(static_cast<int64_t>(layout.getTypeAllocSize(type).getFixedValue()));
  }

  /// The first of the registers that hold an instruction's value.
  Operand register_of(const llvm::Value& value);
  bool has_register(const llvm::Value& value) const { return sums_.contains(&value); }
  void forget(const llvm::Value& value) { sums_.erase(&value); }
  Sum sum_of(const llvm::Value& value);
  Operand operand(const llvm::Value& value);
  /// One for each part.
  std::vector<Operand> operands(const llvm::Value& value);

  /// Lets the value stand for the sum, unless an earlier block has already used its register.
  void define_as_sum(const llvm::Value& value, Sum sum);
  void define(const llvm::Value& value, const std::vector<Operand>& parts);
  /// Emits an instruction whose results are the value's parts.
  program::Instruction& produce(const llvm::Value& value, program::Op op, std::vector<Operand> operands,
                                uint8_t bits = 0);
  /// A call of a function of the library that only the compiler calls.
  Operand call_model(llvm::StringRef name, std::vector<Operand> arguments, uint8_t result_bits = 0);
  Operand add_local(Operand size, int64_t alignment);

  Symbols& symbols;
  const llvm::DataLayout& layout;
  /// Of a variadic function that looks at them: the parameter that points to the further arguments.
  std::optional<Operand> further_arguments;
  /// Of a function that calls `setjmp`: a local that stands for its frame.
  std::optional<Operand> anchor;

  /// An access that C does not order against some others of its expression, and that must not overlap them.
  struct Unsequenced {
    std::vector<int64_t> rivals;
    Operand address;              ///< a register, which is 0 until the access is made
    std::optional<Operand> size;  ///< once the access has been lowered
  };
  std::unordered_map<int64_t, Unsequenced> unsequenced;  ///< by the numbers of their marks

 private:
  std::unordered_map<const llvm::Value*, Sum> sums_;
};

program::Function lower_function(Symbols& symbols, const llvm::Function& source);

}  // namespace cairn::cc
