// What `Clobbering` cannot watch member by member: variables that are used through a pointer or at a computed index.
// One flag tells whether such a variable may have changed since `setjmp`. If so, a `longjmp` may leave it
// uninitialised. That is a liberty, since compilers keep these variables in memory: faulty runs read what was last
// stored.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include "cc/lowering/builder.hpp"

namespace cairn::cc {

class IndirectClobbering {
 public:
  IndirectClobbering(Builder& out, const std::vector<const llvm::CallBase*>& landings);

  void before_call(const llvm::CallBase& call);
  void after_call(const llvm::CallBase& call);
  void after_store(const llvm::Value& address);

 private:
  struct Uses {
    llvm::SmallPtrSet<const llvm::Value*, 4> writers;  ///< calls, and the addresses of stores
    bool are_indirect = false;
    bool escape = false;

    void add(const llvm::Value& address, bool is_computed, const llvm::CallBase& landing);
  };
  struct Exposed {
    const llvm::CallBase* landing;
    const llvm::Value* address;
    const llvm::DIType* type;
    Uses uses;
    program::Operand may_have_changed;
  };

  void note_writer(const llvm::Value& writer);
  void lose(const llvm::Value& address, const llvm::DIType& type, int64_t offset);

  Builder& out_;
  std::vector<Exposed> exposed_;
};

}  // namespace cairn::cc
