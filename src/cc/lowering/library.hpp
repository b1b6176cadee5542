// The models of the C library (src/cc/models), which are compiled when Cairn is built. A model is read when a program
// first uses it.
#pragma once

#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include <array>
#include <memory>
#include <optional>

#include "program/semantics.hpp"

namespace cairn::cc {

class Library {
 public:
  Library(const llvm::Module& program, const program::Semantics& semantics)
      : program_(program), semantics_(semantics) {}

  /// What a name means once the program is linked with the library: the symbol itself, or a definition of the other.
  const llvm::GlobalValue& resolve(const llvm::GlobalValue& symbol);
  /// A model by its name. Throws if there is none.
  const llvm::Function& function(llvm::StringRef name);
  bool owns(const llvm::GlobalValue& symbol) const { return symbol.getParent() != &program_; }
  /// Reads the body of a model, and drops the parts that are not for this program and its rules.
  void prepare(const llvm::Function& model);

  /// The value of a call of a built-in function that asks about the program or its rules.
  std::optional<bool> answer_to(const llvm::CallBase& call) const;

 private:
  llvm::GlobalValue* definition_of(llvm::StringRef name);
  const llvm::GlobalValue* find(llvm::StringRef name);

  const llvm::Module& program_;
  const program::Semantics& semantics_;
  /// In the order in which they are searched. Each is null until a search gets there.
  std::array<std::pair<const char*, std::unique_ptr<llvm::Module>>, 2> units_{{{"core", nullptr}, {"rest", nullptr}}};
};

bool starts_threads(const llvm::Module& program);

/// The text of a string literal.
std::optional<llvm::StringRef> literal_of(const llvm::Value& value);

/// As the user wrote it: `strcpy` for `__strcpy_chk`.
std::string plain_name_of(const llvm::Function& model);

}  // namespace cairn::cc
