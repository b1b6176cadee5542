#include "cc/lowering.hpp"

#include "cc/lowering/calls.hpp"
#include "cc/lowering/conventions.hpp"
#include "cc/lowering/interface.hpp"
#include "cc/lowering/passes/temporaries.hpp"
#include "cc/lowering/threads.hpp"
#include "program/arithmetic.hpp"
#include "program/orders.hpp"
#include "support/diagnostic.hpp"

namespace cairn::cc {

using program::Op;
using program::Operand;

namespace {

/// Gives each conventional function whose address is taken, as in `on_failure(reach_error)`, a body that calls it.
void wrap_conventional_functions(llvm::Module& module, const program::Semantics& semantics) {
  std::vector<llvm::Function*> taken;
  for (llvm::Function& function : module) {
    if (is_conventional(function, semantics) && !function.hasExternalWeakLinkage()) taken.push_back(&function);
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

/// Whether the function does more with its parameter than to keep it in a variable.
bool is_used(const llvm::Argument& argument) {
  return llvm::any_of(argument.users(), [](const llvm::User* user) {
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    return store == nullptr || llvm::any_of(store->getPointerOperand()->users(), [&](const llvm::User* other) {
             return other != store && !(llvm::isa<llvm::LoadInst>(other) && other->use_empty());
           });
  });
}

/// The variables of the environment, if the program looks at them all.
std::optional<Operand> environment_of(Builder& out, const llvm::Function& entry) {
  const llvm::GlobalVariable* global = out.symbols.module.getNamedGlobal("environ");
  const bool as_parameter = entry.getName() == "main" && entry.arg_size() > 2 && is_used(*entry.getArg(2));
  if (!as_parameter && (global == nullptr || !global->isDeclaration())) return std::nullopt;
  return out.call_model("__cairn_environment", {}, out.word());
}

/// Any integers. `main` gets any strings too, and other pointers are not modelled.
std::vector<Operand> arguments_of_entry(Builder& out, const llvm::Function& entry, std::optional<Operand> variables) {
  const bool is_main = entry.getName() == "main";
  std::vector<Operand> operands;
  for (const llvm::Argument& argument : entry.args()) {
    if (is_main && argument.getArgNo() == 1 && argument.getType()->isPointerTy() &&
        entry.getArg(0)->getType()->isIntegerTy(32) && is_used(argument)) {
      operands.push_back(out.call_model("__cairn_texts", {operands[0]}, out.word()));
      continue;
    }
    if (is_main && argument.getArgNo() == 2 && argument.getType()->isPointerTy() && variables) {
      operands.push_back(*variables);
      continue;
    }
    // A count that nobody reads would only keep one run from standing for all.
    if (is_main && argument.getType()->isIntegerTy(32) && llvm::none_of(entry.args(), is_used) &&
        !out.semantics().marks_statements) {
      operands.push_back(Operand::integer(1));
      continue;
    }
    for (const Part& part : out.parts_of(argument.getType())) {
      const int64_t least = is_main ? 1 : program::lowest(part.bits);
      const int64_t most = program::highest(part.bits) - (is_main ? 1 : 0);
      operands.push_back(part.pointer ? out.compute(Op::opaque, {}, part.bits)
                                      : out.input(part.bits, least, most, is_main ? "argc" : "argument"));
    }
  }
  if (takes_further_arguments(entry)) operands.push_back(out.compute(Op::opaque, {}, out.word()));
  return operands;
}

/// Calls the entry function. What that returns stays held.
program::Function start_function(Symbols& symbols, const llvm::Function& entry) {
  Builder out(symbols, symbols.module.getDataLayout());
  out.function.name = "<start>";
  try {
    if (!out.layout.isLittleEndian()) throw Unsupported{"a big-endian machine"};
    std::vector<Operand> operands{symbols.address_of(entry)};
    symbols.program.entry = operands[0].index;
    begin_thread(out);
    const std::optional<Operand> variables = environment_of(out, entry);
    begin_program(out);
    llvm::append_range(operands, arguments_of_entry(out, entry, variables));
    std::vector<Operand> held;
    for (const Part& part : out.parts_of(entry.getReturnType()))
      held.push_back(out.add_register(part.bits, part.pointer));
    program::Instruction& call = out.emit(Op::call, operands);
    call.result = held.empty() ? kNone : held[0].index;
    call.results = count(held);
    finish_program(out);
    out.emit(Op::exit, held);
    end_first_thread(out);
  } catch (const Unsupported& unsupported) {
    out.emit(Op::unsupported).text = unsupported.construct;
  }
  return std::move(out.function);
}

/// Translates the functions that have been mentioned so far, and all that they mention.
void lower_mentioned(Symbols& symbols) {
  std::vector<program::Function>& functions = symbols.program.functions;
  while (functions.size() < symbols.functions.size()) {
    const llvm::Function& next = *symbols.functions[functions.size()];
    functions.push_back(symbols.is_assumed(next) ? declared_function(symbols, next) : lower_function(symbols, next));
  }
}

/// Puts the start last, and runs the passes over the whole program.
void finish(Symbols& symbols, program::Function start) {
  for (const llvm::Function& function : symbols.module) {
    if (is_debugging_aid(function)) symbols.program.debugging_aids.push_back(function.getName().str());
  }
  symbols.program.start = count(symbols.program.functions);
  symbols.program.functions.push_back(std::move(start));
  if (symbols.with_threads) add_conventional_sections(symbols.program);
  program::spell_out_orders(symbols.program);
  std::ranges::for_each(symbols.program.functions, share_temporaries);
}

program::Program lower_from(const llvm::Module& module, const llvm::Function& entry, const Settings& settings,
                            bool with_threads) {
  Symbols symbols(module, settings);
  symbols.with_threads = with_threads;
  program::Function start = start_function(symbols, entry);
  if (with_threads) thread_start_function(symbols);
  lower_mentioned(symbols);
  if (with_threads) {
    // Only now are all thread-local variables known.
    start = start_function(symbols, entry);
    symbols.program.thread_start = count(symbols.program.functions);
    symbols.program.functions.push_back(thread_start_function(symbols));
  }
  finish(symbols, std::move(start));
  return std::move(symbols.program);
}

const llvm::Function& entry_of(const llvm::Module& module, const Settings& settings) {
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
  return *entry;
}

/// Runs the constructors.
program::Function module_start(Symbols& symbols, const std::vector<const llvm::Function*>& exported) {
  Builder out(symbols, symbols.module.getDataLayout());
  out.function.name = "<start>";
  try {
    if (!out.layout.isLittleEndian()) throw Unsupported{"a big-endian machine"};
    for (const llvm::Function* function : exported) symbols.address_of(*function);
    begin_program(out);
    out.emit(Op::exit);
  } catch (const Unsupported& unsupported) {
    throw InputError(kUsageError, unsupported.construct + " is not supported in a module");
  }
  return std::move(out.function);
}

}  // namespace

program::Program lower(llvm::Module& module, const Settings& settings) {
  const llvm::Function& entry = entry_of(module, settings);
  wrap_conventional_functions(module, settings.semantics);
  // Atomic operations and thread-local variables cost nothing unless the program turns out to need a scheduler.
  program::Program program = lower_from(module, entry, settings, false);
  return needs_scheduler(program) ? lower_from(module, entry, settings, true) : std::move(program);
}

program::Module lower_module(llvm::Module& module, const Settings& settings) {
  const llvm::Function* entry = settings.entry.empty() ? nullptr : &entry_of(module, settings);
  const std::vector<const llvm::Function*> exported =
      entry == nullptr ? exported_functions(module) : std::vector<const llvm::Function*>();
  wrap_conventional_functions(module, settings.semantics);
  Symbols symbols(module, settings);
  program::Function start = entry != nullptr ? start_function(symbols, *entry) : module_start(symbols, exported);
  lower_mentioned(symbols);
  finish(symbols, std::move(start));
  if (entry != nullptr && needs_scheduler(symbols.program))
    symbols.program.functions[symbols.program.start].code = {
        {.op = Op::unsupported, .text = "--assume for a program with threads"}};
  refuse_thread_operations(symbols.program);
  program::Interface interface = interface_of(symbols, exported);
  return {std::move(symbols.program), std::move(interface)};
}

}  // namespace cairn::cc
