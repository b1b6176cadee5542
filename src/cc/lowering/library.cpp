#include "cc/lowering/library.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include <filesystem>
#include <stdexcept>

namespace cairn::cc {

namespace {

bool is_replaceable(llvm::StringRef name) { return llvm::is_contained({"malloc", "calloc", "realloc", "free"}, name); }

bool locks_of_streams_matter(const llvm::Module& program) {
  return starts_threads(program) && llvm::any_of(program, [](const llvm::Function& function) {
           return function.isDeclarationForLinker() &&
                  (function.getName().contains("_unlocked") || function.getName().ends_with("lockfile"));
         });
}

std::unique_ptr<llvm::Module> read_models(const std::string& unit, const llvm::Module& program) {
  const std::string bits = std::to_string(program.getDataLayout().getPointerSizeInBits());
  const std::string file =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("libc-" + unit + "-" + bits + ".bc");
  auto bytes = llvm::MemoryBuffer::getFile(file);
  if (!bytes) throw std::runtime_error("cannot read " + file + ": " + bytes.getError().message());
  auto module = llvm::getOwningLazyBitcodeModule(std::move(*bytes), program.getContext());
  if (!module) throw std::runtime_error("cannot read " + file + ": " + llvm::toString(module.takeError()));
  return std::move(*module);
}

}  // namespace

llvm::GlobalValue* Library::definition_of(llvm::StringRef name) {
  for (auto& [unit, models] : units_) {
    if (!models) models = read_models(unit, program_);
    llvm::GlobalValue* found = models->getNamedValue(name);
    if (found != nullptr && !found->isDeclaration() && !found->hasLocalLinkage()) return found;
  }
  return nullptr;
}

const llvm::GlobalValue* Library::find(llvm::StringRef name) {
  llvm::GlobalValue* found = definition_of(name);
  if (found == nullptr) return nullptr;
  if (!llvm::isa<llvm::GlobalAlias>(found) || name.starts_with("__") || name.starts_with("_IO"))
    return found->getAliaseeObject();
  // A second name that users write gets a copy of its own, so that messages have that name.
  auto& alias = llvm::cast<llvm::GlobalAlias>(*found);
  auto& model = llvm::cast<llvm::Function>(*alias.getAliaseeObject());
  if (llvm::Error error = model.materialize()) throw std::runtime_error(llvm::toString(std::move(error)));
  llvm::ValueToValueMapTy unused;
  llvm::Function* copy = llvm::CloneFunction(&model, unused);
  copy->takeName(&alias);
  return copy;
}

const llvm::GlobalValue& Library::resolve(const llvm::GlobalValue& symbol) {
  llvm::StringRef name = llvm::GlobalValue::dropLLVMManglingEscape(symbol.getName());
  if (owns(symbol)) {
    const llvm::Function* own = is_replaceable(name) ? program_.getFunction(name) : nullptr;
    if (own != nullptr && !own->isDeclarationForLinker() && !own->hasLocalLinkage()) return *own;
    const llvm::GlobalValue* of_other_unit = symbol.isDeclaration() ? find(name) : nullptr;
    return of_other_unit != nullptr ? *of_other_unit : symbol;
  }
  // Clang gives this suffix to a header's inline version of a function of the library.
  const bool is_inline = name.consume_back(".inline");
  const llvm::GlobalValue* named = program_.getNamedValue(name);
  if (is_inline && named != nullptr && !named->isDeclarationForLinker()) return *named;
  const llvm::GlobalValue* model = is_inline || symbol.isDeclarationForLinker() ? find(name) : nullptr;
  return model != nullptr && llvm::isa<llvm::Function>(model) == llvm::isa<llvm::Function>(symbol) ? *model : symbol;
}

const llvm::Function& Library::function(llvm::StringRef name) {
  const auto* model = llvm::dyn_cast_or_null<llvm::Function>(find(name));
  if (model == nullptr) throw std::runtime_error("the library has no function " + name.str());
  return *model;
}

void Library::prepare(const llvm::Function& model) {
  llvm::Function& function = *model.getParent()->getFunction(model.getName());
  if (llvm::Error error = function.materialize()) throw std::runtime_error(llvm::toString(std::move(error)));
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const std::optional<bool> answer = call != nullptr ? answer_to(*call) : std::nullopt;
    if (!answer) continue;
    instruction.replaceAllUsesWith(llvm::ConstantInt::get(instruction.getType(), *answer ? 1 : 0));
    instruction.eraseFromParent();
  }
  llvm::removeUnreachableBlocks(function);
}

std::optional<bool> Library::answer_to(const llvm::CallBase& call) const {
  const llvm::StringRef name = call.getCalledOperand()->getName();
  if (name == "__cairn_rules_are_c") return semantics_.rules == program::Rules::c;
  if (name == "__cairn_allocation_may_fail") return semantics_.allocation_may_fail;
  if (name == "__cairn_target_is_x86") return llvm::Triple(program_.getTargetTriple()).isX86();
  if (name == "__cairn_locks_of_streams_matter") return locks_of_streams_matter(program_);
  if (name != "__cairn_program_uses" || call.arg_empty()) return std::nullopt;
  return program_.getNamedValue(literal_of(*call.getArgOperand(0)).value_or("")) != nullptr;
}

bool starts_threads(const llvm::Module& program) {
  return program.getFunction("pthread_create") != nullptr || program.getFunction("thrd_create") != nullptr;
}

std::optional<llvm::StringRef> literal_of(const llvm::Value& value) {
  llvm::StringRef text;
  return llvm::getConstantStringInfo(&value, text) ? std::optional(text) : std::nullopt;
}

std::string plain_name_of(const llvm::Function& model) {
  llvm::StringRef name = model.getName();
  if (name == "__cairn_next_argument") return "va_arg";
  if (name == "__cairn_lock_word") return "test-and-set";
  if (name == "__cairn_unlock_word") return "atomic clear";
  name.consume_front("__xpg_");
  if (name.consume_back("_chk") || name.consume_back("_2")) name.consume_front("__");
  return name.str();
}

}  // namespace cairn::cc
