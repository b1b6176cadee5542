// The functions, globals and files of the program that is being written, numbered as they are first used.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>

#include "cc/lowering.hpp"
#include "cc/lowering/library.hpp"
#include "cc/lowering/records.hpp"

namespace cairn::cc {

/// Thrown for a construct that has no model. It becomes an instruction, which matters only if a run gets there.
struct Unsupported {
  std::string construct;
};

/// What one register holds of a value. A struct has several parts, and so has a number of more than 64 bits.
struct Part {
  uint64_t offset;
  uint8_t bits;
  bool pointer;
};

/// Clang's checks for overflow compute with so many bits if signs are mixed. Such a number is held as one of 128.
inline constexpr unsigned kMixedWidth = 65;

std::vector<Part> parts_of(llvm::Type* type, const llvm::DataLayout& layout);

class Symbols {
 public:
  Symbols(const llvm::Module& source, const Settings& chosen);

  /// Of a value of one part.
  program::Operand constant(const llvm::Constant& value, const llvm::DataLayout& layout);
  std::vector<program::Operand> constant_parts(const llvm::Constant& value, const llvm::DataLayout& layout);
  program::Operand address_of(const llvm::GlobalValue& symbol);
  bool is_assumed(const llvm::Function& function) const { return settings.is_client && function.isDeclaration(); }
  /// Those of the program that a pointer may lead to.
  const std::vector<const llvm::Function*>& functions_with_address_taken();
  program::Position position(const llvm::DIScope* scope, unsigned line, unsigned column);
  /// Of a kind of block that belongs to the library. `number` is where the program keeps it.
  uint32_t library_record(uint32_t& number, const char* name);

  const llvm::Module& module;
  const Settings& settings;
  program::Program program;
  Records records;
  Library library;
  std::vector<const llvm::Function*> functions;
  bool with_threads = false;
  std::vector<uint32_t> thread_locals;  ///< the globals that they start as

 private:
  uint32_t global(const llvm::GlobalVariable& variable);
  void initialize(const llvm::Constant& value, uint64_t offset, const llvm::DataLayout& layout,
                  std::vector<program::Initializer>& content);

  std::optional<std::vector<const llvm::Function*>> with_address_taken_;
  llvm::DenseMap<const llvm::Value*, uint32_t> numbers_;
  llvm::DenseMap<const llvm::DIFile*, uint32_t> files_;
};

}  // namespace cairn::cc
