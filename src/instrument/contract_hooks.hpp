// The hooks with which the monitor checks contracts. The plugin does not know the contracts, so each function reports
// its entry and its returns until the monitor has said that it has none.
#pragma once

#include "instrument/module_hooks.hpp"

namespace cairn::instrument {

/// Also reports the position of each call, and the size of each local whose address is taken.
void add_contract_hooks(ModuleHooks& hooks, llvm::Function& function);

/// Emits the calls that report the module's globals and literals, and completes its description.
void describe_for_contracts(ModuleHooks& hooks, llvm::IRBuilder<>& builder);

}  // namespace cairn::instrument
