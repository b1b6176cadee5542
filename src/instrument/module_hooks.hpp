// What the hooks in the functions of a module share.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "instrument/description.hpp"
#include "instrument/scopes.hpp"

namespace cairn::instrument {

/// The monitor has the same number, and the plugin cannot include its headers.
inline constexpr uint64_t kCellAlignment = 8;

struct ModuleHooks {
  explicit ModuleHooks(llvm::Module& owner);

  llvm::Value* call(llvm::IRBuilder<>& builder, const char* name, llvm::Type* result,
                    const std::vector<llvm::Value*>& arguments);
  llvm::Value* load_handle(llvm::IRBuilder<>& builder) const { return builder.CreateLoad(builder.getPtrTy(), handle); }
  void add_cells(llvm::IRBuilder<>& builder, int type, llvm::Value* address, llvm::Value* size);

  llvm::Module& module;
  Description description;
  llvm::GlobalVariable* handle = nullptr;
  std::vector<SourceVariable> globals;
  bool record_calls = false;
  bool record_steps = false;
  bool check_contracts = false;
};

/// Null for `void`, and where it is not known.
const llvm::DIType* result_type(const llvm::Function& function);

}  // namespace cairn::instrument
