// Turns an LLVM module into a pointer program.
#pragma once

#include <string>

#include "program/interface.hpp"

namespace llvm {
class Module;
}

namespace cairn::cc {

struct Settings {
  std::string entry;
  program::Semantics semantics;
  bool is_client = false;  ///< The functions that are only declared get signatures, and calls of them stay calls.
};

/// Only what the entry function can reach is translated. Throws InputError if there is no such function.
program::Program lower(llvm::Module& module, const Settings& settings);

/// The same with the types of the source. Without an entry, all exported functions are translated.
program::Module lower_module(llvm::Module& module, const Settings& settings);

}  // namespace cairn::cc
