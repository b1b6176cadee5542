#include "instrument/hooks.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <set>

#include "instrument/description.hpp"

namespace cairn::instrument {

namespace {

// The monitor has the same three numbers, and the plugin cannot include its headers.
constexpr uint8_t kUninitialisedByte = 0xA5;
constexpr uint64_t kMostBytesFilled = 4096;
constexpr uint64_t kCellAlignment = 8;

struct SourceVariable {
  const llvm::DIVariable* info;
  llvm::Value* address;
};

/// A variable as the monitor gets it.
struct Argument {
  Slot slot;
  llvm::Value* word;
};

/// What the functions of a module share.
struct ModuleHooks {
  explicit ModuleHooks(llvm::Module& owner) : module(owner), description(owner) {
    llvm::PointerType* pointer = llvm::PointerType::getUnqual(module.getContext());
    for (llvm::GlobalVariable& global : module.globals()) {
      llvm::SmallVector<llvm::DIGlobalVariableExpression*> infos;
      global.getDebugInfo(infos);
      if (!infos.empty() && !infos[0]->getVariable()->getName().empty() && !global.isThreadLocal())
        globals.push_back({infos[0]->getVariable(), &global});
      record_calls |= global.getName().ends_with("cairn_record_calls");
      record_steps |= global.getName().ends_with("cairn_record_steps");
    }
    handle = llvm::cast<llvm::GlobalVariable>(module.getOrInsertGlobal("cairn.module", pointer));
    handle->setLinkage(llvm::GlobalValue::PrivateLinkage);
    handle->setInitializer(llvm::ConstantPointerNull::get(pointer));
  }

  llvm::Value* call(llvm::IRBuilder<>& builder, const char* name, llvm::Type* result,
                    const std::vector<llvm::Value*>& arguments) {
    std::vector<llvm::Type*> types;
    types.reserve(arguments.size());
    for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
    return builder.CreateCall(module.getOrInsertFunction(name, llvm::FunctionType::get(result, types, false)),
                              arguments);
  }
  llvm::Value* load_handle(llvm::IRBuilder<>& builder) const { return builder.CreateLoad(builder.getPtrTy(), handle); }

  /// Tells whether the variable's type is one of cells.
  bool add_cells(llvm::IRBuilder<>& builder, const SourceVariable& variable) {
    const int type = description.cell_type(element_of(variable.info->getType()));
    if (type != kNoType) {
      call(builder, "cairn_add_cells", builder.getVoidTy(),
           {load_handle(builder), builder.getInt32(type), variable.address, size_of(builder, variable)});
    }
    return type != kNoType;
  }
  static llvm::Value* size_of(llvm::IRBuilder<>& builder, const SourceVariable& variable) {
    return builder.getInt64(variable.info->getSizeInBits().value_or(0) / 8);
  }

  llvm::Module& module;
  Description description;
  llvm::GlobalVariable* handle = nullptr;
  std::vector<SourceVariable> globals;
  bool record_calls = false;
  bool record_steps = false;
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

const llvm::DIType* result_type(const llvm::Function& function) {
  const llvm::DISubprogram* info = function.getSubprogram();
  return info == nullptr || info->getType()->getTypeArray().size() == 0 ? nullptr : info->getType()->getTypeArray()[0];
}

class FunctionHooks {
 public:
  FunctionHooks(ModuleHooks& hooks, llvm::Function& function)
      : hooks_(hooks), function_(function), builder_(function.getContext()) {
    const auto declare = [&](llvm::Value& address) {
      for (const llvm::DbgVariableRecord* record : llvm::findDVRDeclares(&address)) {
        if (record->getExpression()->getNumElements() == 0) locals_.push_back({record->getVariable(), &address});
      }
    };
    for (llvm::Argument& argument : function.args()) declare(argument);
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      original_.push_back(&instruction);
      const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (local != nullptr && local->isStaticAlloca()) declare(instruction);
      for (const llvm::Value* operand : instruction.operands()) {
        if (operand->getType()->isPointerTy()) mentioned_.insert(llvm::getUnderlyingObject(operand));
      }
      if (llvm::isa<llvm::ReturnInst, llvm::ResumeInst>(instruction) &&
          instruction.getParent()->getTerminatingMustTailCall() == nullptr)
        exits_.push_back(&instruction);
    }
  }

  void run() {
    if (hooks_.record_calls) record_entry_and_exits();
    if (hooks_.record_calls && function_.getName() == "main") record_after_loops();
    for (llvm::Instruction* instruction : original_) {
      if (!instruction->getDebugLoc()) continue;
      if (calls(*instruction, "cairn_plugin_assertion") || calls(*instruction, "cairn_plugin_snapshot")) {
        replace_macro(llvm::cast<llvm::CallInst>(*instruction));
        continue;
      }
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(instruction)) note_type_of_result(*call);
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(instruction);
      const bool is_step =
          (store != nullptr && store->getValueOperand()->getType()->isPointerTy()) || calls(*instruction, "cairn_free");
      if (is_step && hooks_.record_steps) {
        const llvm::DILocation& location = *instruction->getDebugLoc();
        builder_.SetInsertPoint(instruction->getNextNode());
        record(place("line_" + std::to_string(location.getLine())), location, for_snapshot(in_scope(location)));
      }
    }
    for (const SourceVariable& local : locals_) prepare_local(local);
  }

 private:
  std::string place(const std::string& suffix) const {
    return function_.getSubprogram()->getName().str() + "_" + suffix;
  }

  /// Parameters first, and globals last.
  std::vector<SourceVariable> in_scope(const llvm::DILocation& location) const {
    std::vector<SourceVariable> found;
    std::set<llvm::StringRef> names;
    const auto is_hidden = [&](const SourceVariable& variable) {
      return !names.insert(variable.info->getName()).second;
    };
    for (const llvm::DIScope* scope = location.getScope(); llvm::isa_and_nonnull<llvm::DILocalScope>(scope);
         scope = scope->getScope()) {
      std::vector<SourceVariable> here;
      for (const auto* variables : {&locals_, &std::as_const(hooks_.globals)}) {
        for (const SourceVariable& variable : *variables) {
          if (variable.info->getScope() == scope && variable.info->getLine() <= location.getLine() &&
              !is_hidden(variable))
            here.push_back(variable);
        }
      }
      found.insert(found.begin(), here.begin(), here.end());
    }
    for (const SourceVariable& global : hooks_.globals) {
      if (!llvm::isa_and_nonnull<llvm::DILocalScope>(global.info->getScope()) && !is_hidden(global))
        found.push_back(global);
    }
    return found;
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
    if (type == nullptr || type->getSizeInBits() == 0 || name.empty()) return;
    observed_.insert(variable.address);
    if (llvm::isa<llvm::DICompositeType>(type) && type->getTag() != llvm::dwarf::DW_TAG_enumeration_type) {
      const int target = hooks_.description.cell_type(element_of(type));
      return arguments.push_back(
          as_argument({name, target == kNoType ? Slot::opaque : Slot::pointer, target}, variable.address));
    }
    const Slot slot = hooks_.description.scalar(name, type);
    const bool is_pointer = slot.kind == Slot::pointer || slot.kind == Slot::opaque;
    llvm::Type* stored = is_pointer ? static_cast<llvm::Type*>(builder_.getPtrTy()) : builder_.getIntNTy(slot.bits);
    arguments.push_back(as_argument(slot, builder_.CreateAlignedLoad(stored, variable.address, llvm::Align(1))));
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
    const auto first =
        llvm::find_if(function_.getEntryBlock(), [](const llvm::Instruction& any) { return bool{any.getDebugLoc()}; });
    if (first == function_.getEntryBlock().end()) return;
    const llvm::DILocation& location = *first->getDebugLoc();
    std::vector<SourceVariable> parameters;
    std::vector<SourceVariable> globals;
    for (const SourceVariable& variable : in_scope(location)) {
      const auto* local = llvm::dyn_cast<llvm::DILocalVariable>(variable.info);
      if (local == nullptr || local->isParameter()) (local == nullptr ? globals : parameters).push_back(variable);
    }
    builder_.SetInsertPoint(&*first);
    const std::vector<Argument> given = for_snapshot(parameters);
    const auto with_globals = [&](std::vector<Argument> arguments) {
      llvm::append_range(arguments, for_snapshot(globals));
      return arguments;
    };
    record(place("entry"), location, with_globals(given));
    for (llvm::Instruction* exit : exits_) {
      if (!llvm::isa<llvm::ReturnInst>(exit)) continue;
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
    const llvm::DominatorTree dominators(function_);
    const llvm::LoopInfo loops(dominators);
    for (const llvm::Loop* loop : loops) {
      const llvm::DebugLoc location = loop->getStartLoc();
      llvm::SmallVector<llvm::BasicBlock*> exits;
      if (location) loop->getUniqueExitBlocks(exits);
      for (llvm::BasicBlock* exit : exits) {
        builder_.SetInsertPoint(exit->getFirstInsertionPt());
        record(place("after_loop_" + std::to_string(location.getLine())), *location, for_snapshot(in_scope(*location)));
      }
    }
  }

  void replace_macro(llvm::CallInst& call) {
    builder_.SetInsertPoint(&call);
    const llvm::DILocation& location = *call.getDebugLoc();
    llvm::StringRef text;
    const bool is_constant = llvm::getConstantStringInfo(call.getArgOperand(0), text);
    if (calls(call, "cairn_plugin_snapshot")) {
      record(text.str(), location, for_snapshot(in_scope(location)));
    } else {
      std::set<std::string> words = words_of(text);
      std::vector<Argument> arguments;
      for (const SourceVariable& variable : in_scope(location)) {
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

  /// A block gets the type of the variable that the result of its allocation, or of a wrapper of that, is put in.
  void note_type_of_result(llvm::CallInst& call) {
    if (!call.getType()->isPointerTy() || call.isMustTailCall()) return;
    const auto target_of = [&](const llvm::DIType* type) {
      return stripped(type) == nullptr ? kNoType : hooks_.description.scalar("", type).target;
    };
    int type = kNoType;
    for (const llvm::User* user : call.users()) {
      if (llvm::isa<llvm::ReturnInst>(user)) type = target_of(result_type(function_));
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
      for (const auto* variables : {&locals_, &hooks_.globals}) {
        for (const SourceVariable& variable : *variables) {
          if (store != nullptr && store->getPointerOperand() == variable.address)
            type = target_of(variable.info->getType());
        }
      }
    }
    const llvm::Function* callee = call.getCalledFunction();
    if (type == kNoType || (callee != nullptr && target_of(result_type(*callee)) == type)) return;
    builder_.SetInsertPoint(call.getNextNode());
    hooks_.call(builder_, "cairn_use_as", builder_.getVoidTy(),
                {hooks_.load_handle(builder_), builder_.getInt32(type), &call});
  }

  /// A local whose address is taken is a cell until the function returns. What the monitor may read starts out marked
  /// as uninitialised, and shares its memory with no other local.
  void prepare_local(const SourceVariable& variable) {
    auto* local = llvm::dyn_cast<llvm::AllocaInst>(variable.address);
    const auto* parameter = llvm::dyn_cast<llvm::Argument>(variable.address);
    if (parameter != nullptr && !parameter->hasByValAttr()) return;
    builder_.SetInsertPoint(function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    const bool is_cell =
        llvm::PointerMayBeCaptured(variable.address, true, true) && hooks_.add_cells(builder_, variable);
    if (local != nullptr && (is_cell || observed_.contains(local))) {
      local->setAlignment(std::max(local->getAlign(), llvm::Align(kCellAlignment)));
      const uint64_t size = variable.info->getSizeInBits().value_or(0) / 8;
      if (size <= kMostBytesFilled)
        builder_.CreateMemSet(local, builder_.getInt8(kUninitialisedByte), size, llvm::Align(1));
      for (llvm::User* user : llvm::make_early_inc_range(local->users())) {
        if (llvm::isa<llvm::LifetimeIntrinsic>(user)) llvm::cast<llvm::Instruction>(user)->eraseFromParent();
      }
    }
    for (llvm::Instruction* exit : is_cell ? exits_ : std::vector<llvm::Instruction*>()) {
      builder_.SetInsertPoint(exit);
      hooks_.call(builder_, "cairn_remove_cells", builder_.getVoidTy(),
                  {variable.address, ModuleHooks::size_of(builder_, variable)});
    }
  }

  ModuleHooks& hooks_;
  llvm::Function& function_;
  llvm::IRBuilder<> builder_;
  std::vector<llvm::Instruction*> original_;
  std::vector<llvm::Instruction*> exits_;
  std::vector<SourceVariable> locals_;
  std::set<const llvm::Value*> mentioned_;
  std::set<const llvm::Value*> observed_;
  llvm::AllocaInst* words_ = nullptr;
};

void redirect_allocation(llvm::Module& module) {
  for (const char* name : {"malloc", "calloc", "realloc", "reallocarray", "aligned_alloc", "posix_memalign", "free"}) {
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
  for (const SourceVariable& variable : hooks.globals) {
    auto* global = llvm::cast<llvm::GlobalVariable>(variable.address);
    if (hooks.add_cells(builder, variable) && !global->hasSection())
      global->setAlignment(std::max(global->getAlign().valueOrOne(), llvm::Align(kCellAlignment)));
  }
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
