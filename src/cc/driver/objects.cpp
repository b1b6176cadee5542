#include "cc/driver/objects.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/SHA256.h>

#include "support/source.hpp"
#include "support/system/writing.hpp"

namespace cairn::cc {

namespace {

constexpr const char* kFromSystem = "cairn-system-function";

/// The same for two compilations that differ only in how their code is placed, as for a static and a shared library.
std::string digest_of(llvm::Module& module) {
  llvm::StripDebugInfo(module);
  module.setModuleIdentifier("");
  while (!module.named_metadata_empty()) module.eraseNamedMetadata(&*module.named_metadata_begin());
  for (llvm::GlobalValue& symbol : module.global_values()) {
    symbol.setVisibility(llvm::GlobalValue::DefaultVisibility);
    symbol.setDSOLocal(true);
  }
  for (llvm::Function& function : module)
    function.setAttributes(function.getAttributes().removeFnAttributes(module.getContext()));
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(text)));
}

bool runs_unasked(const llvm::GlobalVariable& variable) {
  const llvm::StringRef section = variable.getSection();
  return variable.getName() == "llvm.global_ctors" || variable.getName() == "llvm.global_dtors" ||
         llvm::any_of(std::array{".init", ".preinit", ".fini", ".ctors", ".dtors"},
                      [&](const char* start) { return section.starts_with(start); });
}

llvm::json::Object symbols_of(const llvm::Module& module) {
  const llvm::TargetLibraryInfoImpl library{llvm::Triple(module.getTargetTriple())};
  std::map<std::string, llvm::json::Array> lists;
  for (const llvm::GlobalValue& symbol : module.global_values()) {
    const std::string name = llvm::GlobalValue::dropLLVMManglingEscape(symbol.getName()).str();
    llvm::LibFunc known{};
    if (name.starts_with("llvm.")) {
      // Clang's own names for calls of these.
      for (const char* function : {"memcpy", "memmove", "memset"}) {
        if (name.starts_with(std::string("llvm.") + function)) lists["welcome"].push_back(function);
      }
    } else if (symbol.hasLocalLinkage()) {
      if (llvm::isa<llvm::Function>(symbol)) lists["local"].push_back(name);
    } else if (symbol.isDeclarationForLinker()) {
      const auto* function = llvm::dyn_cast<llvm::Function>(&symbol);
      const bool is_standard =
          function != nullptr && (function->hasFnAttribute(kFromSystem) || library.getLibFunc(name, known));
      lists[symbol.hasExternalWeakLinkage() ? "welcome" : is_standard ? "standard" : "needed"].push_back(name);
    } else {
      lists[symbol.isWeakForLinker() ? "weak" : "strong"].push_back(name);
    }
  }
  llvm::json::Object result{{"runs_unasked", llvm::any_of(module.globals(), runs_unasked)}};
  for (auto& [kind, names] : lists) result[std::string(kind)] = std::move(names);
  return result;
}

}  // namespace

void mark_declared_functions(clang::CodeGenerator& generator) {
  if (generator.GetModule() == nullptr) return;
  for (llvm::Function& function : *generator.GetModule()) {
    const clang::Decl* declaration =
        function.isDeclaration() ? generator.GetDeclForMangledName(function.getName()) : nullptr;
    if (declaration == nullptr) continue;
    const clang::SourceManager& sources = declaration->getASTContext().getSourceManager();
    if (llvm::any_of(declaration->redecls(),
                     [&](const clang::Decl* one) { return sources.isInSystemHeader(one->getLocation()); }))
      function.addFnAttr(kFromSystem);
    const auto* typed = llvm::dyn_cast<clang::FunctionDecl>(declaration->getMostRecentDecl());
    if (typed == nullptr) continue;
    const auto sign_of = [](clang::QualType type) {
      return type->isUnsignedIntegerOrEnumerationType()         ? 'u'
             : type->isRecordType() || type->isAnyComplexType() ? 'o'
                                                                : 's';
    };
    std::string signs(1, sign_of(typed->getReturnType()));
    for (const clang::ParmVarDecl* parameter : typed->parameters()) signs += sign_of(parameter->getType());
    function.addFnAttr(kSigns, signs);
  }
}

std::string store_object(llvm::Module& module, const std::string& path) {
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  llvm::WriteBitcodeToFile(module, stream, true);
  write_file(path, bytes);
  llvm::json::Object symbols = symbols_of(module);
  symbols["digest"] = digest_of(module);
  return llvm::formatv("{0}", llvm::json::Value(std::move(symbols)));
}

std::unique_ptr<llvm::Module> load_object(llvm::LLVMContext& context, const std::string& path) {
  const std::string bytes = read_bytes(path);
  llvm::Expected<std::unique_ptr<llvm::Module>> module = llvm::parseBitcodeFile({bytes, path}, context);
  if (!module) throw InputError(kIoError, "the compiled file is damaged: " + toString(module.takeError()), path);
  return std::move(*module);
}

}  // namespace cairn::cc
