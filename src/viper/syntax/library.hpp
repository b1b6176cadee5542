// The Viper text that is built into Cairn.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>

#include "support/budget.hpp"
#include "viper/syntax/ast.hpp"

namespace cairn::viper {

struct LibraryFile {
  std::string_view path;
  std::string_view domain;  ///< the one that it declares, if any
  std::string_view text;
  std::string_view synonym;  ///< another name that a program may give to its own version of the domain
};

/// What `import <...>` reads.
std::span<const LibraryFile> standard_library();

/// The axioms of `Seq`, `Set`, `Multiset` or `Map`, as a domain whose name is the collection's followed by `#`.
std::string_view collection_axioms(std::string_view collection);

/// A domain with the axioms of an algebraic data type `T`, its destructors `T#field`, and `T##tag`, which numbers
/// the constructors. With `ordered`, a value is above its parts, and theirs, in the order of termination measures.
std::string algebraic_axioms(const Domain& type, bool ordered);

/// The data types whose values are ordered by their parts: those that have a finite value, and to which the program
/// does not give an order of its own.
std::set<const Domain*> ordered_types(const Program& program, Budget& budget);

}  // namespace cairn::viper
