// What an access means to other threads, where LLVM's code does not show it.
//
// Adjacent bit-fields are one memory location in C, but Clang accesses a word at a time. And GCC defines
// `__sync_lock_test_and_set` as only acquiring, but Clang makes it sequentially consistent. The address of such an
// access passes through a mark, which is taken out again once it has shown which instructions are meant.
#pragma once

#include <llvm/IR/Module.h>

#include <optional>
#include <vector>

#include "cc/source/marks.hpp"

namespace cairn::cc {

/// Has to come before other marks, which hide parts of the tree.
std::vector<clang::Expr*> find_shared_accesses(clang::Stmt& body);
/// Has to come after them, so that they see the tree as it was written.
void mark_shared_access(Marks& marks, clang::Expr& access);

/// Replaces the marks by what they say of their instructions.
void resolve_shared_accesses(llvm::Module& module);

struct Location {
  int64_t from;  ///< counted from the address of the access
  int64_t size;
};

/// The adjacent bit-fields of which a load or a store covers only some, if it is such a one.
std::optional<Location> location_around(const llvm::Instruction& access);

}  // namespace cairn::cc
