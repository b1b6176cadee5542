#include "cc/lowering.hpp"

#include "cc/builder.hpp"
#include "cc/library.hpp"
#include "program/arithmetic.hpp"
#include "support/diagnostic.hpp"

namespace cairn::cc {

using program::Op;
using program::Operand;

namespace {

/// Gives each library function whose address is taken, as in `destroy(list, free)`, a body that calls it.
void wrap_library_functions(llvm::Module& module) {
  std::vector<llvm::Function*> taken;
  for (llvm::Function& function : module) {
    if (is_library_function(function) && (!function.isVarArg() || !function.isDeclaration()) &&
        !function.hasExternalWeakLinkage())
      taken.push_back(&function);
  }
  const auto as_value = [](const llvm::Use& use) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
    return call == nullptr || !call->isCallee(&use);
  };
  for (llvm::Function* function : taken) {
    if (llvm::none_of(function->uses(), as_value)) continue;
    auto* wrapper = llvm::Function::Create(function->getFunctionType(), llvm::Function::InternalLinkage,
                                           function->getName(), module);
    function->replaceUsesWithIf(wrapper, as_value);
    std::vector<llvm::Value*> arguments;
    for (llvm::Argument& argument : wrapper->args()) arguments.push_back(&argument);
    auto* block = llvm::BasicBlock::Create(module.getContext(), "", wrapper);
    auto* call = llvm::CallInst::Create(function, arguments, "", block);
    llvm::ReturnInst::Create(module.getContext(), call->getType()->isVoidTy() ? nullptr : call, block);
  }
}

/// Calls the entry function with any integers, and pointers that are not modelled. What it returns stays held.
program::Function start_function(Symbols& symbols, const llvm::Module& module, const llvm::Function& entry) {
  Builder out(symbols);
  out.function.name = "<start>";
  try {
    if (module.getNamedGlobal("llvm.global_ctors") != nullptr || module.getNamedGlobal("llvm.global_dtors") != nullptr)
      throw Unsupported{"a function with the attribute constructor or destructor"};
    if (!symbols.layout.isLittleEndian()) throw Unsupported{"a big-endian machine"};
    std::vector<Operand> operands{symbols.constant(entry)};
    symbols.program.entry = operands[0].index;
    for (const llvm::Argument& argument : entry.args()) {
      const uint8_t bits = symbols.bits_of(argument.getType());
      const int64_t least = entry.getName() == "main" ? 1 : program::lowest(bits);
      operands.push_back(argument.getType()->isIntegerTy() ? out.input(bits, least, program::highest(bits), "argument")
                                                           : out.compute(Op::opaque, {}, bits));
    }
    std::vector<Operand> held;
    llvm::Type* const returned = entry.getReturnType();
    for (const llvm::Type* part : returned->isStructTy() ? returned->subtypes() : llvm::ArrayRef(returned)) {
      if (part->isSized()) held.push_back(out.add_register(symbols.bits_of(part), part->isPointerTy()));
    }
    program::Instruction& call = out.emit(Op::call, operands);
    call.result = held.empty() ? kNone : held[0].index;
    call.results = count(held);
    out.emit(Op::exit, held);
  } catch (const Unsupported& unsupported) {
    out.emit(Op::unsupported).text = unsupported.construct;
  }
  return std::move(out.function);
}

}  // namespace

program::Program lower(llvm::Module& module, const Settings& settings) {
  const llvm::Function* entry = module.getFunction(settings.entry);
  if (entry == nullptr || entry->isDeclaration()) {
    std::vector<std::string> names;
    for (const llvm::Function& function : module) {
      if (!function.isDeclaration()) names.push_back(function.getName().str());
    }
    const std::string hint = suggestion(settings.entry, names);
    throw InputError(kUsageError, "the program defines no function '" + settings.entry + "'" +
                                      (hint.empty() ? "; name one that is not static with --entry" : hint));
  }
  wrap_library_functions(module);
  Symbols symbols(module, settings);
  for (const llvm::Function& function : module) {
    if (is_debugging_aid(function)) symbols.program.debugging_aids.push_back(function.getName().str());
  }
  program::Function start = start_function(symbols, module, *entry);
  std::vector<program::Function>& functions = symbols.program.functions;
  while (functions.size() < symbols.functions.size())
    functions.push_back(lower_function(symbols, *symbols.functions[functions.size()]));
  symbols.program.start = count(functions);
  functions.push_back(std::move(start));
  return std::move(symbols.program);
}

}  // namespace cairn::cc
