// What a module without `main` offers to its callers: its functions, with the types of the source.
#pragma once

#include "program/program.hpp"

namespace cairn::program {

/// Types are known by their places in `Interface::types`. Qualifiers and typedefs make no types of their own.
struct Type {
  enum class Kind : uint8_t { nothing, integer, other, pointer, function, record, array };
  struct Member {
    std::string name;
    uint32_t offset = 0;
    uint32_t type = 0;
  };

  Kind kind = Kind::nothing;
  std::string name;   ///< of a struct: its tag, or else its typedef
  std::string alias;  ///< the typedef by which a struct, a function or a pointer is known
  uint32_t size = 0;
  IntegerType integer;
  uint32_t target = 0;  ///< what a pointer points to, an array holds or a function returns
  bool points_to_constant = false;
  bool is_flexible = false;  ///< A struct that ends in an array without a size.
  uint32_t record = kNone;
  /// The parameters of a function, or the members of a struct, which do not overlap. Embedded structs and short arrays
  /// are spelled out.
  std::vector<Member> members;
  std::vector<int64_t> enumerators;  ///< as registers hold them
};

struct Signature {
  uint32_t function = kNone;
  std::vector<Type::Member> parameters;  ///< one for each of the function's in the IR
  uint32_t result = 0;
  std::vector<Register> results;
  std::string obstacle;  ///< why it cannot be called from outside, if it cannot
};

struct Interface {
  /// The first is `void`.
  std::vector<Type> types{{}};
  std::vector<Signature> signatures;
  /// On request, the functions that are used and not defined. Their pointers lead to `void`.
  std::vector<Signature> declared;
  std::vector<uint32_t> globals;  ///< the type of each
};

/// Unless its program has an entry, the start only runs the constructors.
struct Module {
  Program program;
  Interface interface;
};

}  // namespace cairn::program
