#include "cc/driver/preprocessing.hpp"

#include <clang/Basic/TargetOptions.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/Path.h>

#include "support/text.hpp"

namespace cairn::cc {

namespace {

bool includes_headers(std::string_view text) {
  while (!text.empty()) {
    llvm::StringRef line = llvm::StringRef(take_line(text)).ltrim();
    if (line.consume_front("#") && line.ltrim().starts_with("include")) return true;
  }
  return false;
}

/// For a compiler that lacks the type, the headers say `typedef float _Float32;`.
bool uses_without_defining(llvm::StringRef text, const std::string& type) {
  return text.contains(type) && !text.contains(" " + type + ";");
}

class OptimisationHider : public clang::PPCallbacks {
 public:
  explicit OptimisationHider(clang::Preprocessor& preprocessor)
      : preprocessor_(&preprocessor), name_(preprocessor.getIdentifierInfo("__OPTIMIZE__")) {}

  // NOLINTNEXTLINE(readability-identifier-naming): Clang's name
  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason, clang::SrcMgr::CharacteristicKind kind,
                        clang::FileID left, clang::SourceLocation place) override {
    if (reason == LexedFileChangeReason::ExitFile) {
      if (hidden_ != nullptr && left == hidden_in_)
        preprocessor_->appendDefMacroDirective(name_, std::exchange(hidden_, nullptr));
      return;
    }
    if (hidden_ != nullptr || !clang::SrcMgr::isSystem(kind)) return;
    const clang::OptionalFileEntryRef entry = preprocessor_->getSourceManager().getFileEntryRefForID(file);
    if (!entry || !llvm::is_contained({"features.h", "ctype.h"}, llvm::sys::path::filename(entry->getName()))) return;
    hidden_ = preprocessor_->getMacroInfo(name_);
    hidden_in_ = file;
    if (hidden_ != nullptr) {
      auto* room = preprocessor_->getPreprocessorAllocator().Allocate<clang::UndefMacroDirective>();
      preprocessor_->appendMacroDirective(name_, std::construct_at(room, place));
    }
  }

 private:
  clang::Preprocessor* preprocessor_;
  clang::IdentifierInfo* name_;
  clang::MacroInfo* hidden_ = nullptr;
  clang::FileID hidden_in_;
};

}  // namespace

void accept_gcc_output(std::string_view text, clang::CompilerInvocation& invocation) {
  if (includes_headers(text)) return;
  clang::PreprocessorOptions& macros = invocation.getPreprocessorOpts();
  // GCC's attribute may name the function that frees the block.
  macros.addMacroDef("__malloc__(...)=__malloc__");
  // With `-std=c99`, these were no macros, and may be names.
  if (text.starts_with("# 0 \"") || text.starts_with("# 1 \"")) {
    for (const char* name : {"linux", "unix", "i386"}) macros.addMacroUndef(name);
  }
  const llvm::Triple target(invocation.getTargetOpts().Triple);
  for (const auto& [type, same] :
       {std::pair("_Float32", "float"), std::pair("_Float64", "double"), std::pair("_Float32x", "double"),
        std::pair("_Float64x", "long double"), std::pair("_Float128", target.isX86() ? "__float128" : "long double")}) {
    if (uses_without_defining(text, type)) macros.addMacroDef(std::string(type) + "=" + same);
  }
}

void keep_standard_functions(clang::Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<OptimisationHider>(preprocessor));
}

}  // namespace cairn::cc
