#include "cc/lowering/symbols.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/FileSystem.h>

#include <limits>

#include "program/arithmetic.hpp"

namespace cairn::cc {

using program::Operand;

namespace {

constexpr size_t kMostParts = 16;

void add_parts(llvm::Type* type, uint64_t offset, const llvm::DataLayout& layout, std::vector<Part>& parts) {
  constexpr int kExtendedPrecision = 64;
  if (parts.size() > kMostParts) throw Unsupported{"a value of this size in registers"};
  if (auto* members = llvm::dyn_cast<llvm::StructType>(type)) {
    for (unsigned i = 0; i < members->getNumElements(); ++i)
      add_parts(members->getElementType(i), offset + layout.getStructLayout(members)->getElementOffset(i), layout,
                parts);
  } else if (type->isArrayTy()) {
    for (uint64_t i = 0; i < type->getArrayNumElements(); ++i)
      add_parts(type->getArrayElementType(), offset + i * layout.getTypeAllocSize(type->getArrayElementType()), layout,
                parts);
  } else if (!type->isVoidTy()) {
    const uint64_t bits =
        type->isPointerTy() ? layout.getPointerSizeInBits() : type->getPrimitiveSizeInBits().getKnownMinValue();
    const bool is_native_real =
        type->isFloatTy() || type->isDoubleTy() ||
        (type->isX86_FP80Ty() && std::numeric_limits<long double>::digits == kExtendedPrecision);
    if (type->isFloatingPointTy() && !is_native_real) throw Unsupported{"a real of this format"};
    if (bits == 0 || bits > (type->isIntegerTy() ? 64 * kMostParts : 128)) throw Unsupported{"a value of this width"};
    for (uint64_t done = 0; done < bits; done += 64)
      parts.push_back({offset + done / 8,
                       static_cast<uint8_t>(bits == kMixedWidth ? 64 : std::min<uint64_t>(bits - done, 64)),
                       type->isPointerTy()});
  }
}

}  // namespace

std::vector<Part> parts_of(llvm::Type* type, const llvm::DataLayout& layout) {
  std::vector<Part> parts;
  add_parts(type, 0, layout, parts);
  return parts;
}

Symbols::Symbols(const llvm::Module& source, const Settings& chosen)
    : module(source), settings(chosen), records(source, program.records), library(source, chosen.semantics) {
  program.pointer_bits = source.getDataLayout().getPointerSizeInBits();
  program.semantics = chosen.semantics;
}

Operand Symbols::address_of(const llvm::GlobalValue& symbol) {
  if (const auto* alias = llvm::dyn_cast<llvm::GlobalAlias>(&symbol))
    return constant(*alias->getAliasee(), symbol.getParent()->getDataLayout());
  const llvm::GlobalValue& meant = library.resolve(symbol);
  if (meant.hasExternalWeakLinkage()) throw Unsupported{"the weak symbol '" + meant.getName().str() + "'"};
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&meant))
    return {Operand::Kind::global, global(*variable)};
  const auto* function = llvm::dyn_cast<llvm::Function>(&meant);
  if (function == nullptr) throw Unsupported{"an indirect function"};
  const auto [entry, added] = numbers_.try_emplace(function, count(functions));
  if (added) functions.push_back(function);
  return {Operand::Kind::function, entry->second};
}

const std::vector<const llvm::Function*>& Symbols::functions_with_address_taken() {
  if (with_address_taken_) return *with_address_taken_;
  with_address_taken_.emplace();
  for (const llvm::Function& function : module) {
    if (!function.hasAddressTaken()) continue;
    const auto* meant = llvm::dyn_cast<llvm::Function>(&library.resolve(function));
    if (meant != nullptr && !meant->isDeclaration()) with_address_taken_->push_back(meant);
  }
  return *with_address_taken_;
}

std::vector<Operand> Symbols::constant_parts(const llvm::Constant& value, const llvm::DataLayout& layout) {
  std::vector<Operand> operands;
  const std::vector<Part> parts = parts_of(value.getType(), layout);
  const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&value);
  const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&value);
  if (integer != nullptr || real != nullptr) {
    const llvm::APInt bits = integer != nullptr ? integer->getValue() : real->getValueAPF().bitcastToAPInt();
    for (const Part& part : parts)
      operands.push_back(Operand::integer(program::wrapped(
          bits.sext(64 * parts.size()).extractBitsAsZExtValue(part.bits, 8 * part.offset), part.bits)));
  } else if (value.getType()->isAggregateType()) {
    for (unsigned i = 0; const llvm::Constant* member = value.getAggregateElement(i); ++i) {
      // Clang builds a struct in registers from one that has no value yet.
      const llvm::Constant* given =
          llvm::isa<llvm::UndefValue>(member) ? llvm::Constant::getNullValue(member->getType()) : member;
      llvm::append_range(operands, constant_parts(*given, layout));
    }
  } else if (parts.size() == 1 || value.isNullValue()) {
    operands.assign(parts.size(), constant(value, layout));
  } else {
    throw Unsupported{"this kind of constant"};
  }
  return operands;
}

Operand Symbols::constant(const llvm::Constant& value, const llvm::DataLayout& layout) {
  if (value.isNullValue()) return Operand::integer(0);
  if (llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(value)) return constant_parts(value, layout)[0];
  if (const auto* symbol = llvm::dyn_cast<llvm::GlobalValue>(&value)) return address_of(*symbol);
  // The address of a label is one that nothing else has, and that cannot be followed.
  if (llvm::isa<llvm::BlockAddress>(value))
    return Operand::integer(program::kNullPage + numbers_.try_emplace(&value, numbers_.size()).first->second);
  if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&value)) {
    if (const llvm::Constant* folded = llvm::ConstantFoldConstant(expression, layout);
        !llvm::isa<llvm::ConstantExpr>(folded))
      return constant(*folded, layout);
    const unsigned bits = parts_of(value.getType(), layout)[0].bits;
    const unsigned base_bits = parts_of(expression->getOperand(0)->getType(), layout)[0].bits;
    Operand base = constant(*expression->getOperand(0), layout);
    if (expression->isCast() && bits == base_bits) return base;
    llvm::APInt offset(program.pointer_bits, 0);
    const auto* address = llvm::dyn_cast<llvm::GEPOperator>(expression);
    if (address != nullptr && base.kind != Operand::Kind::function &&
        address->accumulateConstantOffset(layout, offset)) {
      base.number = program::wrapped(static_cast<uint64_t>(base.number) + offset.getZExtValue(), program.pointer_bits);
      return base;
    }
    if (expression->isCast() && base.kind == Operand::Kind::integer)
      return Operand::integer(program::wrapped(program::as_unsigned(base.number, base_bits), bits));
  }
  throw Unsupported{llvm::isa<llvm::UndefValue>(value) ? "an expression with no defined value"
                                                       : "this kind of constant"};
}

uint32_t Symbols::global(const llvm::GlobalVariable& variable) {
  const llvm::DataLayout& layout = variable.getParent()->getDataLayout();
  const uint64_t size =
      variable.getValueType()->isSized() ? layout.getTypeAllocSize(variable.getValueType()).getFixedValue() : 0;
  if (size > INT32_MAX) throw Unsupported{"a global of more than 2 GB"};
  const auto [entry, added] = numbers_.try_emplace(&variable, count(program.globals));
  const uint32_t number = entry->second;
  if (!added) return number;
  program.globals.emplace_back();
  program::Global result{.name = variable.getName().str(),
                         .size = static_cast<uint32_t>(size),
                         .constant = variable.isConstant(),
                         .external = variable.isDeclaration(),
                         .record = records.of_variable(variable),
                         .alignment = static_cast<uint32_t>(variable.getAlign().valueOrOne().value()),
                         .library = library.owns(variable),
                         .mergeable = variable.isConstant() && (variable.hasGlobalUnnamedAddr() ||
                                                                variable.getName().starts_with(".compoundliteral"))};
  try {
    if (!result.external) initialize(*variable.getInitializer(), 0, layout, result.content);
  } catch (const Unsupported&) {
    result.content.clear();
    result.external = true;
  }
  program.globals[number] = std::move(result);
  return number;
}

void Symbols::initialize(const llvm::Constant& value, uint64_t offset, const llvm::DataLayout& layout,
                         std::vector<program::Initializer>& content) {
  if (value.isNullValue() || llvm::isa<llvm::UndefValue>(value)) return;
  if (auto* members = llvm::dyn_cast<llvm::StructType>(value.getType())) {
    for (unsigned i = 0; i < members->getNumElements(); ++i)
      initialize(*value.getAggregateElement(i), offset + layout.getStructLayout(members)->getElementOffset(i), layout,
                 content);
  } else if (const auto* array = llvm::dyn_cast<llvm::ArrayType>(value.getType())) {
    for (unsigned i = 0; i < array->getNumElements(); ++i)
      initialize(*value.getAggregateElement(i), offset + i * layout.getTypeAllocSize(array->getElementType()), layout,
                 content);
  } else {
    const std::vector<Operand> values = constant_parts(value, layout);
    for (const auto [part, held] : llvm::zip(parts_of(value.getType(), layout), values)) {
      if (part.bits % 8 != 0) throw Unsupported{"an integer of an odd width"};
      content.push_back({static_cast<uint32_t>(offset + part.offset), part.bits, held});
    }
  }
}

uint32_t Symbols::library_record(uint32_t& number, const char* name) {
  if (number == kNone) {
    number = count(program.records);
    program.records.push_back({name});
  }
  return number;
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
