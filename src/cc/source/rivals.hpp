// Two accesses that C does not order, and of which one is a change, must not overlap. Where their spelling does not
// settle that, as in `*p = (*q)++`, they get marks by which their addresses are compared in each run.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <optional>

#include "cc/source/marks.hpp"

namespace cairn::cc {

struct Access {
  clang::Stmt** holder = nullptr;  ///< of the object; for a bit-field, of its struct or of the pointer to that
  const clang::FieldDecl* member = nullptr;  ///< that the object is, or is an element of
  const clang::VarDecl* variable = nullptr;  ///< that it is a part of, if its spelling tells
  bool is_private = false;                   ///< No pointer leads to it.
  bool changes = false;
  bool is_unsettled = false;  ///< a change with no sequence point before the expression has its value
};

/// Nothing for an object that has no address.
std::optional<Access> access_to(clang::Stmt*& object);

class Rivals {
 public:
  explicit Rivals(Marks& marks) : marks_(marks) {}

  /// If the two may overlap, marks them and gives what has to be evaluated before both. Otherwise null.
  clang::Expr* mark(const Access& a, const Access& b);

 private:
  clang::Expr* number_of(const Access& access);

  Marks& marks_;
  llvm::DenseMap<clang::Stmt**, int64_t> numbers_;
};

}  // namespace cairn::cc
