// What the parts of the translation share: the module's symbols, and the function that is being written.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>

#include "cc/lowering.hpp"
#include "cc/records.hpp"
#include "program/writer.hpp"

namespace cairn::cc {

/// Thrown for a construct that has no model. It becomes an instruction, which matters only if a run gets there.
struct Unsupported {
  std::string construct;
};

/// Numbers functions and globals as they are first used.
class Symbols {
 public:
  Symbols(const llvm::Module& module, const Settings& chosen);

  program::Operand constant(const llvm::Constant& value);
  program::Position position(const llvm::DIScope* scope, unsigned line, unsigned column);
  /// The bits of a scalar.
  uint8_t bits_of(const llvm::Type* type) const;
  /// A global of the library's own.
  program::Operand library_global(const std::string& name, uint32_t size, bool constant);

  const llvm::DataLayout& layout;
  const Settings& settings;
  program::Program program;
  Records records;
  std::vector<const llvm::Function*> functions;

 private:
  uint32_t global(const llvm::GlobalVariable& variable);
  void initialize(const llvm::Constant& value, uint64_t offset, std::vector<program::Initializer>& content);

  llvm::DenseMap<const llvm::Value*, uint32_t> numbers_;
  llvm::DenseMap<const llvm::DIFile*, uint32_t> files_;
  std::map<std::string, uint32_t> library_globals_;
};

class Builder : public program::Writer {
 public:
  explicit Builder(Symbols& shared) : symbols(shared) {}

  uint8_t word() const { return symbols.program.pointer_bits; }

  Symbols& symbols;
};

program::Function lower_function(Symbols& symbols, const llvm::Function& source);

}  // namespace cairn::cc
