#include "cc/builder.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/FileSystem.h>

#include "program/arithmetic.hpp"

namespace cairn::cc {

using program::Operand;

Symbols::Symbols(const llvm::Module& module, const Settings& chosen)
    : layout(module.getDataLayout()), settings(chosen), records(module, program.records) {
  program.pointer_bits = layout.getPointerSizeInBits();
}

uint8_t Symbols::bits_of(const llvm::Type* type) const {
  if (type->isPointerTy()) return program.pointer_bits;
  const uint64_t bits = type->getPrimitiveSizeInBits().getKnownMinValue();
  if (bits == 0 || bits > 64) throw Unsupported{"a value of more than 64 bits"};
  return bits;
}

Operand Symbols::constant(const llvm::Constant& value) {
  const auto number = [&](const llvm::APInt& bits) {
    return Operand::integer(program::wrapped(bits.getLimitedValue(), bits_of(value.getType())));
  };
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&value)) return number(integer->getValue());
  if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&value)) return number(real->getValueAPF().bitcastToAPInt());
  if (value.isNullValue()) return Operand::integer(0);
  if (const auto* alias = llvm::dyn_cast<llvm::GlobalAlias>(&value)) return constant(*alias->getAliasee());
  if (const auto* symbol = llvm::dyn_cast<llvm::GlobalValue>(&value);
      symbol != nullptr && symbol->hasExternalWeakLinkage())
    throw Unsupported{"the weak symbol '" + symbol->getName().str() + "'"};
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&value))
    return {Operand::Kind::global, global(*variable)};
  if (const auto* function = llvm::dyn_cast<llvm::Function>(&value)) {
    const auto [entry, added] = numbers_.try_emplace(function, count(functions));
    if (added) functions.push_back(function);
    return {Operand::Kind::function, entry->second};
  }
  if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&value)) {
    if (const llvm::Constant* folded = llvm::ConstantFoldConstant(expression, layout);
        !llvm::isa<llvm::ConstantExpr>(folded))
      return constant(*folded);
    Operand base = constant(*expression->getOperand(0));
    if (expression->isCast() && bits_of(value.getType()) == bits_of(expression->getOperand(0)->getType())) return base;
    llvm::APInt offset(program.pointer_bits, 0);
    const auto* address = llvm::dyn_cast<llvm::GEPOperator>(expression);
    if (address != nullptr && base.kind != Operand::Kind::function &&
        address->accumulateConstantOffset(layout, offset)) {
      base.number = program::wrapped(static_cast<uint64_t>(base.number) + offset.getZExtValue(), program.pointer_bits);
      return base;
    }
    if (expression->isCast() && base.kind == Operand::Kind::integer) {
      const uint64_t bits = program::as_unsigned(base.number, bits_of(expression->getOperand(0)->getType()));
      return Operand::integer(program::wrapped(bits, bits_of(value.getType())));
    }
  }
  throw Unsupported{llvm::isa<llvm::UndefValue>(value) ? "an expression with no defined value"
                                                       : "this kind of constant"};
}

uint32_t Symbols::global(const llvm::GlobalVariable& variable) {
  const std::string name = variable.getName().str();
  const uint64_t size =
      variable.getValueType()->isSized() ? layout.getTypeAllocSize(variable.getValueType()).getFixedValue() : 0;
  if (size > INT32_MAX) throw Unsupported{"a global of more than 2 GB"};
  const auto [entry, added] = numbers_.try_emplace(&variable, count(program.globals));
  const uint32_t number = entry->second;
  if (!added) return number;
  program.globals.emplace_back();
  program::Global result{name, static_cast<uint32_t>(size), variable.isConstant(), variable.isDeclaration(),
                         records.of_variable(variable)};
  if (result.external && (name == "stdin" || name == "stdout" || name == "stderr")) {
    result.content = {{0, program.pointer_bits, library_global("*" + name, 1, true)}};
    result.external = false;
  } else if (!result.external) {
    try {
      initialize(*variable.getInitializer(), 0, result.content);
    } catch (const Unsupported&) {
      result.content.clear();
      result.external = true;
    }
  }
  program.globals[number] = std::move(result);
  return number;
}

void Symbols::initialize(const llvm::Constant& value, uint64_t offset, std::vector<program::Initializer>& content) {
  if (value.isNullValue() || llvm::isa<llvm::UndefValue>(value)) return;
  if (auto* members = llvm::dyn_cast<llvm::StructType>(value.getType())) {
    for (unsigned i = 0; i < members->getNumElements(); ++i)
      initialize(*value.getAggregateElement(i), offset + layout.getStructLayout(members)->getElementOffset(i), content);
  } else if (const auto* array = llvm::dyn_cast<llvm::ArrayType>(value.getType())) {
    for (unsigned i = 0; i < array->getNumElements(); ++i)
      initialize(*value.getAggregateElement(i), offset + i * layout.getTypeAllocSize(array->getElementType()), content);
  } else {
    if (bits_of(value.getType()) % 8 != 0) throw Unsupported{"an integer of an odd width"};
    content.push_back({static_cast<uint32_t>(offset), bits_of(value.getType()), constant(value)});
  }
}

Operand Symbols::library_global(const std::string& name, uint32_t size, bool constant) {
  const auto [entry, added] = library_globals_.try_emplace(name, count(program.globals));
  if (added) program.globals.push_back({name, size, constant, !constant});
  return {Operand::Kind::global, entry->second};
}

program::Position Symbols::position(const llvm::DIScope* scope, unsigned line, unsigned column) {
  const auto [entry, added] = files_.try_emplace(scope->getFile(), count(program.files));
  if (added) {
    llvm::SmallString<128> here;
    llvm::SmallString<128> path = scope->getFilename();
    if (llvm::sys::fs::current_path(here) || scope->getDirectory() != here)
      llvm::sys::fs::make_absolute(scope->getDirectory(), path);
    program.files.push_back(path.str().str());
  }
  return {entry->second, line, column};
}

}  // namespace cairn::cc
