// The files as one compilation sees them.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include "cc/driver/unit.hpp"

namespace cairn::cc {

/// The real file system, with the unit's directory as its current one. It adds each file that is opened to `read`.
/// Throws InputError if there is no such directory.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> file_system_of(const Unit& unit, FilesRead& read);

}  // namespace cairn::cc
