// What the monitor is told about a module: its structs, from debug information, and the places where it is called.
// monitor/catalogue.cpp reads the text.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include <map>
#include <string>
#include <vector>

namespace cairn::instrument {

inline constexpr int kNoType = -1;

/// A field or a variable.
struct Slot {
  enum Kind : char {
    pointer = 'p',  ///< to a struct, to a pointer to one, or to void
    opaque = 'o',   ///< any other pointer
    signed_integer = 's',
    unsigned_integer = 'u',
    array = 'a',  ///< as a whole; the target is the type of its elements
  };
  std::string name;
  Kind kind = pointer;
  int target = kNoType;
  uint64_t first_bit = 0;
  uint64_t bits = 0;
  bool in_union = false;
};

/// Without typedefs and qualifiers.
const llvm::DIType* stripped(const llvm::DIType* type);
/// Of an array, however deep; any other type is its own.
const llvm::DIType* element_of(const llvm::DIType* type);

class Description {
 public:
  explicit Description(const llvm::Module& module);

  /// The number of a struct, or of a pointer to one, as the type of a cell. Otherwise kNoType.
  int cell_type(const llvm::DIType* type);
  /// For memory without debug information: the struct of that name and size, or of the array's elements, if it is
  /// clear.
  int cell_type(llvm::Type* type);
  /// For a type that is no struct or array. A floating-point number counts as the integer with its bits.
  Slot scalar(std::string name, const llvm::DIType* type);

  unsigned add_site(const std::string& place, const llvm::DILocation& location, const std::vector<Slot>& variables);

  // For contracts.
  /// The variables of the site are the parameters and, if it `has_result`, the result. Without `is_plain`, they are
  /// not passed one in each register, and so are not known.
  void add_function(unsigned site, bool is_static, bool is_plain, bool has_result);
  /// `type` is null for one that is only declared.
  unsigned add_global(const std::string& name, const llvm::DIType* type);
  /// Adds what the fields of the structs leave out: each member of a union, and each array.
  void add_members();

  std::string text() const;

 private:
  void flatten(const std::string& name, const llvm::DIType* type, uint64_t first_bit, std::vector<Slot>& fields);
  void flatten_members(const std::string& name, const llvm::DICompositeType& type, uint64_t first_bit,
                       std::vector<Slot>& fields);
  Slot whole(const std::string& name, const llvm::DIType* type);
  void spell_out(const std::string& name, const llvm::DIType* type, uint64_t first_bit, std::vector<Slot>& members);
  std::string name_of(const llvm::DIType* type) const;

  const llvm::DataLayout& layout_;
  std::multimap<std::string, const llvm::DIType*> structs_;
  std::map<const llvm::DIType*, std::string> typedef_names_;
  /// By the struct, and whether a pointer to it is meant.
  std::map<std::pair<const llvm::DIType*, bool>, int> numbers_;
  std::vector<std::string> types_;
  std::string sites_;
  unsigned site_count_ = 0;
  unsigned global_count_ = 0;
};

}  // namespace cairn::instrument
