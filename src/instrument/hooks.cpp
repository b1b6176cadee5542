#include "instrument/hooks.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <llvm/BinaryFormat/Dwarf.h>
#include <array>
#include <set>

#include "instrument/cell_hooks.hpp"
#include "instrument/contract_hooks.hpp"

namespace cairn::instrument {

namespace {

constexpr std::array kAllocationFunctions{"malloc",        "calloc",   "realloc",        "reallocarray",
                                          "aligned_alloc", "memalign", "posix_memalign", "free"};

/// A variable as the monitor gets it.
struct Argument {
  Slot slot;
  llvm::Value* word;
};

bool calls(const llvm::Instruction& instruction, llvm::StringRef name) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName() == name;
}

std::set<std::string> words_of(llvm::StringRef text) {
  std::set<std::string> words;
  const auto in_word = [](char character) { return llvm::isAlnum(character) || character == '_'; };
  for (; !(text = text.drop_until(in_word)).empty(); text = text.drop_while(in_word))
    words.insert(text.take_while(in_word).str());
  return words;
}

bool is_allocator(const llvm::Function& function) {
  return !function.hasLocalLinkage() && llvm::is_contained(kAllocationFunctions, function.getName());
}

class FunctionHooks {
 public:
  FunctionHooks(ModuleHooks& hooks, llvm::Function& function)
      : hooks_(hooks), function_(function), scopes_(function, hooks.globals), builder_(function.getContext()) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      original_.push_back(&instruction);
      for (const llvm::Value* operand : instruction.operands()) {
        if (operand->getType()->isPointerTy()) mentioned_.insert(llvm::getUnderlyingObject(operand));
      }
      if (llvm::isa<llvm::ReturnInst>(instruction) && instruction.getParent()->getTerminatingMustTailCall() == nullptr)
        exits_.push_back(&instruction);
    }
  }

  void run() {
    CellHooks cells(hooks_, function_, scopes_);
    cells.note_types_of_blocks();
    if (hooks_.record_calls) record_entry_and_exits();
    if (hooks_.record_calls && function_.getName() == "main") record_after_loops();
    for (llvm::Instruction* instruction : original_) {
      if (!instruction->getDebugLoc()) continue;
      if (calls(*instruction, "cairn_plugin_assertion") || calls(*instruction, "cairn_plugin_snapshot")) {
        replace_macro(llvm::cast<llvm::CallInst>(*instruction));
        continue;
      }
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(instruction);
      const bool is_step =
          (store != nullptr && store->getValueOperand()->getType()->isPointerTy()) || calls(*instruction, "cairn_free");
      if (is_step && hooks_.record_steps) {
        const llvm::DILocation& location = *instruction->getDebugLoc();
        builder_.SetInsertPoint(instruction->getNextNode());
        record(place("line_" + std::to_string(location.getLine())), location,
               for_snapshot(scopes_.visible(location, *instruction)));
      }
    }
    if (hooks_.check_contracts) add_contract_hooks(hooks_, function_);
    cells.register_locals(observed_);
    if (is_allocator(function_)) cells.suspend_monitor();
  }

 private:
  std::string place(const std::string& suffix) const {
    return function_.getSubprogram()->getName().str() + "_" + suffix;
  }

  Argument as_argument(Slot slot, llvm::Value* value) {
    llvm::Type* word = builder_.getInt64Ty();
    const bool is_pointer = value->getType()->isPointerTy();
    llvm::Value* bits = is_pointer ? builder_.CreatePtrToInt(value, word)
                                   : builder_.CreateIntCast(value, word, slot.kind == Slot::signed_integer);
    return {std::move(slot), bits};
  }

  /// A struct or an array stands for its address.
  void read(const SourceVariable& variable, std::vector<Argument>& arguments) {
    const llvm::DIType* type = stripped(variable.info->getType());
    const std::string name = variable.info->getName().str();
    if (type == nullptr || name.empty()) return;
    observed_.insert(variable.address);
    const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(variable.address);
    const bool is_thread_local = global != nullptr && global->isThreadLocal();
    if (llvm::isa<llvm::DICompositeType>(type) && type->getTag() != llvm::dwarf::DW_TAG_enumeration_type) {
      if (is_thread_local) return;  // It is no cell.
      const int target = hooks_.description.cell_type(element_of(type));
      return arguments.push_back(
          as_argument({name, target == kNoType ? Slot::opaque : Slot::pointer, target}, variable.address));
    }
    if (type->getSizeInBits() == 0) return;
    llvm::Value* address = is_thread_local ? builder_.CreateThreadLocalAddress(variable.address) : variable.address;
    const Slot slot = hooks_.description.scalar(name, type);
    const bool is_pointer = slot.kind == Slot::pointer || slot.kind == Slot::opaque;
    llvm::Type* stored = is_pointer ? static_cast<llvm::Type*>(builder_.getPtrTy()) : builder_.getIntNTy(slot.bits);
    arguments.push_back(as_argument(slot, builder_.CreateAlignedLoad(stored, address, llvm::Align(1))));
  }

  /// The pointers that can lead to cells; of the globals, those that the function mentions.
  std::vector<Argument> for_snapshot(const std::vector<SourceVariable>& variables) {
    std::vector<Argument> arguments;
    for (const SourceVariable& variable : variables) {
      if (llvm::isa<llvm::GlobalVariable>(variable.address) && !mentioned_.contains(variable.address)) continue;
      read(variable, arguments);
    }
    std::erase_if(arguments, [](const Argument& argument) { return argument.slot.kind != Slot::pointer; });
    return arguments;
  }

  /// The first arguments of a hook: the module, the site, and the values of the site's variables.
  std::vector<llvm::Value*> site(const std::string& name, const llvm::DILocation& location,
                                 const std::vector<Argument>& arguments) {
    if (words_ == nullptr)
      words_ = llvm::IRBuilder<>(&*function_.getEntryBlock().begin())
                   .CreateAlloca(builder_.getInt64Ty(), builder_.getInt32(1));
    if (arguments.size() > llvm::cast<llvm::ConstantInt>(words_->getArraySize())->getZExtValue())
      words_->setOperand(0, builder_.getInt32(arguments.size()));
    std::vector<Slot> slots;
    for (const Argument& argument : arguments) {
      builder_.CreateStore(argument.word, builder_.CreateConstGEP1_32(builder_.getInt64Ty(), words_, slots.size()));
      slots.push_back(argument.slot);
    }
    return {hooks_.load_handle(builder_), builder_.getInt32(hooks_.description.add_site(name, location, slots)),
            words_};
  }

  void record(const std::string& name, const llvm::DILocation& location, const std::vector<Argument>& arguments) {
    if (!arguments.empty())
      hooks_.call(builder_, "cairn_record", builder_.getVoidTy(), site(name, location, arguments));
  }

  /// At an exit, the parameters have the values that they had at the entry.
  void record_entry_and_exits() {
    const auto found = llvm::find_if(original_, [](const llvm::Instruction* any) { return bool{any->getDebugLoc()}; });
    if (found == original_.end() || !(*found)->getParent()->isEntryBlock()) return;
    llvm::Instruction* first = *found;
    const llvm::DILocation& location = *first->getDebugLoc();
    std::vector<SourceVariable> parameters;
    std::vector<SourceVariable> globals;
    for (const SourceVariable& variable : scopes_.visible(location, *first)) {
      const auto* local = llvm::dyn_cast<llvm::DILocalVariable>(variable.info);
      if (local == nullptr || local->isParameter()) (local == nullptr ? globals : parameters).push_back(variable);
    }
    builder_.SetInsertPoint(first);
    const std::vector<Argument> given = for_snapshot(parameters);
    const auto with_globals = [&](std::vector<Argument> arguments) {
      llvm::append_range(arguments, for_snapshot(globals));
      return arguments;
    };
    record(place("entry"), location, with_globals(given));
    for (llvm::Instruction* exit : exits_) {
      builder_.SetInsertPoint(exit);
      std::vector<Argument> arguments = with_globals(given);
      const llvm::DIType* type = stripped(result_type(function_));
      if (exit->getNumOperands() == 1 && type != nullptr && type->getTag() == llvm::dwarf::DW_TAG_pointer_type) {
        std::string name = "result";
        while (llvm::any_of(arguments, [&](const Argument& other) { return other.slot.name == name; })) name += "_";
        const Slot slot = hooks_.description.scalar(name, type);
        if (slot.kind == Slot::pointer) arguments.insert(arguments.begin(), as_argument(slot, exit->getOperand(0)));
      }
      record(place("exit"), location, arguments);
    }
  }

  /// The entry and the exit of `main` show nothing of what it builds.
  void record_after_loops() {
    const llvm::LoopInfo loops(scopes_.dominators());
    for (const llvm::Loop* loop : loops) {
      const llvm::DebugLoc location = loop->getStartLoc();
      llvm::SmallVector<llvm::BasicBlock*> exits;
      if (location) loop->getUniqueExitBlocks(exits);
      for (llvm::BasicBlock* exit : exits) {
        builder_.SetInsertPoint(exit->getFirstInsertionPt());
        record(place("after_loop_" + std::to_string(location.getLine())), *location,
               for_snapshot(scopes_.visible(*location, *loop->getHeader()->getTerminator())));
      }
    }
  }

  void replace_macro(llvm::CallInst& call) {
    builder_.SetInsertPoint(&call);
    const llvm::DILocation& location = *call.getDebugLoc();
    llvm::StringRef text;
    const bool is_constant = llvm::getConstantStringInfo(call.getArgOperand(0), text);
    if (calls(call, "cairn_plugin_snapshot")) {
      record(text.str(), location, for_snapshot(scopes_.visible(location, call)));
    } else {
      std::set<std::string> words = words_of(text);
      std::vector<Argument> arguments;
      for (const SourceVariable& variable : scopes_.visible(location, call)) {
        if (words.erase(variable.info->getName().str()) > 0 || !is_constant) read(variable, arguments);
      }
      for (const std::string& word : words) read_external(word, arguments);
      std::vector<llvm::Value*> operands = site(place("assertion"), location, arguments);
      operands.insert(operands.end(), {call.getArgOperand(0), call.getArgOperand(1)});
      call.replaceAllUsesWith(hooks_.call(builder_, "cairn_check", builder_.getInt32Ty(), operands));
    }
    call.eraseFromParent();
  }

  /// A global of another file has no debug information here.
  void read_external(const std::string& name, std::vector<Argument>& arguments) {
    llvm::GlobalVariable* global = hooks_.module.getGlobalVariable(name);
    if (global == nullptr || global->isThreadLocal()) return;
    llvm::Type* type = global->getValueType();
    if (type->isStructTy()) arguments.push_back(as_argument({name}, global));
    if (type->isPointerTy()) arguments.push_back(as_argument({name}, builder_.CreateLoad(type, global)));
  }

  ModuleHooks& hooks_;
  llvm::Function& function_;
  Scopes scopes_;
  llvm::IRBuilder<> builder_;
  std::vector<llvm::Instruction*> original_;
  std::vector<llvm::Instruction*> exits_;
  std::set<const llvm::Value*> mentioned_;
  std::set<const llvm::Value*> observed_;
  llvm::AllocaInst* words_ = nullptr;
};

void redirect_allocation(llvm::Module& module) {
  std::vector<const char*> names(kAllocationFunctions.begin(), kAllocationFunctions.end());
  names.insert(names.end(), {"strdup", "strndup"});
  for (const char* name : names) {
    llvm::Function* function = module.getFunction(name);
    if (function == nullptr || !function->isDeclaration()) continue;
    function->replaceAllUsesWith(
        module.getOrInsertFunction(std::string("cairn_") + name, function->getFunctionType()).getCallee());
  }
}

/// It runs before every constructor of the program.
void add_constructor(ModuleHooks& hooks) {
  llvm::IRBuilder<> builder(hooks.module.getContext());
  auto* constructor = llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), false),
                                             llvm::GlobalValue::InternalLinkage, "cairn.start", hooks.module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(builder.getContext(), "", constructor));
  const auto add_cells = [&](llvm::GlobalVariable& global, int type) {
    if (type == kNoType || global.isThreadLocal()) return;
    const uint64_t size = hooks.module.getDataLayout().getTypeAllocSize(global.getValueType());
    hooks.add_cells(builder, type, &global, builder.getInt64(size));
    if (!global.hasSection())
      global.setAlignment(std::max(global.getAlign().valueOrOne(), llvm::Align(kCellAlignment)));
  };
  for (const auto& [info, address] : hooks.globals)
    add_cells(*llvm::cast<llvm::GlobalVariable>(address), hooks.description.cell_type(element_of(info->getType())));
  for (llvm::GlobalVariable& global : hooks.module.globals()) {
    if (global.getName().starts_with(".compoundliteral"))
      add_cells(global, hooks.description.cell_type(global.getValueType()));
  }
  if (hooks.check_contracts) describe_for_contracts(hooks, builder);
  builder.CreateRetVoid();
  builder.SetInsertPoint(constructor->getEntryBlock().begin());
  llvm::Value* text = builder.CreateGlobalString(hooks.description.text());
  builder.CreateStore(hooks.call(builder, "cairn_add_module", builder.getPtrTy(), {text}), hooks.handle);
  llvm::appendToGlobalCtors(hooks.module, constructor, 1);
}

}  // namespace

void add_hooks(llvm::Module& module) {
  redirect_allocation(module);
  ModuleHooks hooks(module);
  for (llvm::Function& function : module) {
    if (!function.isDeclaration() && function.getSubprogram() != nullptr &&
        !function.hasFnAttribute(llvm::Attribute::Naked))
      FunctionHooks(hooks, function).run();
  }
  add_constructor(hooks);
}

}  // namespace cairn::instrument
