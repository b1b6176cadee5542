// Adds the calls of the monitor (monitor/hooks.cpp) to a module that has debug information and is not yet optimised.
#pragma once

namespace llvm {
class Module;
}  // namespace llvm

namespace cairn::instrument {

void add_hooks(llvm::Module& module);

}  // namespace cairn::instrument
