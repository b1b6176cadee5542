// The entrance of the plugin that `clang -fpass-plugin` loads.
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>

#include "instrument/hooks.hpp"

namespace {

struct HooksPass : llvm::PassInfoMixin<HooksPass> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& /*analyses*/) {
    cairn::instrument::add_hooks(module);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }  // NOLINT(readability-identifier-naming): LLVM's name
};

}  // namespace

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {  // NOLINT(readability-identifier-naming): LLVM's name
  return {
      LLVM_PLUGIN_API_VERSION, "cairn", "1", [](llvm::PassBuilder& builder) {
        builder.registerPipelineStartEPCallback(
            [](llvm::ModulePassManager& passes, llvm::OptimizationLevel /*level*/) { passes.addPass(HooksPass()); });
      }};
}
