// Compilation databases: `compile_commands.json`.
#pragma once

#include "cc/driver/unit.hpp"

namespace cairn::cc {

/// The entries, as a JSON list of `{file, directory, output, language, command, flags}` with absolute paths. `flags`
/// are those that bear on the file's meaning. Throws InputError.
std::string list_database(const std::string& path, FilesRead& read);

}  // namespace cairn::cc
