// The source's structs, read from debug information. They name what the analysis prints, and tell kinds of blocks
// apart; no verdict rests on a block's being of the struct that is guessed for it.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

#include <map>

#include "program/program.hpp"

namespace cairn::cc {

/// The variable of the source that lives at this address, or null.
const llvm::DIVariable* variable_at(const llvm::Value& address);

program::IntegerType integer_type(const llvm::DIType* type);

class Records {
 public:
  Records(const llvm::Module& module, std::vector<program::Record>& records);

  /// For a struct, or an array or pointer that is a variable's whole type; otherwise kNone.
  uint32_t of_variable(const llvm::Value& address);
  /// The struct that the result of a call is used as a pointer to, or kNone.
  uint32_t of_result(const llvm::CallBase& call);
  /// The same if it has this size, or else the only struct that has.
  uint32_t of_allocation(const llvm::CallBase& call, uint64_t size);

 private:
  uint32_t of_type(const llvm::DIType* type);
  const llvm::DIType* type_at(const llvm::Value& address, int64_t offset) const;

  const llvm::Module* module_;
  std::vector<program::Record>* records_;
  std::map<std::pair<std::string, uint64_t>, uint32_t> numbers_;
  std::vector<const llvm::DIType*> structs_;
};

}  // namespace cairn::cc
