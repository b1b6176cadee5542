// After a `longjmp`, a variable that has changed since the call of `setjmp` has no defined value unless it is volatile
// (C17 7.13.2.1): an optimiser gives it the old or the new one. Flags track that, and a read of such a variable ends
// the run without a verdict. Each member and element is watched on its own, where the function names it.
// `IndirectClobbering` takes care of all other uses.
#pragma once

#include "cc/lowering/builder.hpp"
#include "cc/lowering/passes/indirect_clobbering.hpp"

namespace cairn::cc {

class Clobbering {
 public:
  explicit Clobbering(Builder& out) : out_(out) {}

  /// At the start of the function, for each of its variables.
  void watch(const llvm::AllocaInst& variable, const std::string& name,
             const std::vector<const llvm::CallBase*>& landings);

  void before_landing(const llvm::CallBase& landing);
  void after_landing(const llvm::CallBase& landing);
  void before_load(const llvm::Value& address);
  void after_store(const llvm::Value& address);

 private:
  /// A variable, and an offset into it.
  using Spot = std::pair<const llvm::Value*, int64_t>;
  struct Watched {
    Spot spot;
    std::string name;
    program::Operand is_lost;
    /// For each call of `setjmp` that a store may follow, whether one has since the latest.
    std::vector<std::pair<const llvm::CallBase*, program::Operand>> changes;
  };

  Spot spot_of(const llvm::Value& address) const;
  program::Operand add_flag();
  void set(program::Operand flag, bool value);

  Builder& out_;
  std::vector<Watched> watched_;
  std::optional<IndirectClobbering> indirect_;
};

}  // namespace cairn::cc
