// The Viper text that is built into Cairn.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "viper/syntax/ast.hpp"

namespace cairn::viper {

struct LibraryFile {
  std::string_view path;
  std::string_view domain;  ///< the one that it declares, if any
  std::string_view text;
};

/// What `import <...>` reads.
std::span<const LibraryFile> standard_library();

/// The axioms of `Seq`, `Set`, `Multiset` or `Map`, as a domain whose name is the collection's followed by `#`.
std::string_view collection_axioms(std::string_view collection);

/// A domain with the axioms of an algebraic data type `T`, its destructors `T#field`, and `T##tag`, which numbers
/// the constructors. With `ordered`, a value is above its parts, and theirs, in the order of termination measures.
std::string algebraic_axioms(const Domain& type, bool ordered);

}  // namespace cairn::viper
