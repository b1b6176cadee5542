// From C files to a pointer program.
#pragma once

#include <string>
#include <vector>

#include "program/interface.hpp"
#include "support/budget.hpp"
#include "support/diagnostic.hpp"

namespace cairn::frontend {

struct CSources {
  std::vector<std::string> files;  ///< C files, or the objects of a build; `-` is standard input
  std::vector<std::string> flags;
  std::string entry = "main";
  program::Semantics semantics;
};

/// The entry was left empty, and the files define no `main`.
struct NoMain {
  program::Module module;  ///< as compile_module() gives it
};

/// Runs `compiler`, the program cairn-cc. Throws InputError with the compiler's first error.
program::Program compile_c(const std::string& compiler, const CSources& sources, Budget& budget);

/// The same with the types of the source. The functions that it uses and does not define get signatures.
program::Module compile_client(const std::string& compiler, const CSources& sources, Budget& budget);

/// The same for all functions that the files export. The entry is empty.
program::Module compile_module(const std::string& compiler, const CSources& sources, bool is_client, Budget& budget);

/// The cairn-cc that comes with the running program.
std::string default_compiler();

/// Adds the line of source that the diagnostic points to, if the file can be read. Its column counts bytes before, and
/// characters after.
Diagnostic with_excerpt(Diagnostic diagnostic);

}  // namespace cairn::frontend
