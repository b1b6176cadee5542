// The functions that a module exports, and their types, read from debug information.
#pragma once

#include "cc/lowering/symbols.hpp"
#include "program/interface.hpp"

namespace cairn::cc {

/// Those that are not static or, if there are none, those that are. They are in the order of the source.
std::vector<const llvm::Function*> exported_functions(const llvm::Module& module);

/// It has the parameters, and a body that is not supported.
program::Function declared_function(const Symbols& symbols, const llvm::Function& function);

/// The functions have been translated.
program::Interface interface_of(Symbols& symbols, const std::vector<const llvm::Function*>& exported);

}  // namespace cairn::cc
