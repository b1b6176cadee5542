// The .sl files that are built into the program, as wholes and declaration by declaration.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "logic/definitions.hpp"

namespace cairn {

struct LibraryFile {
  std::string_view name;
  std::string_view text;
};

std::span<const LibraryFile> library_files();

/// The names that some definitions use and declare.
struct SlNames {
  std::set<std::string, std::less<>> called;
  std::set<std::string, std::less<>> others;  ///< that are mentioned
  std::set<std::string, std::less<>> predicates;
  std::set<std::string, std::less<>> structs;
  std::set<std::string, std::less<>> imported_files;  ///< of the library
};

struct LibraryExcerpt {
  struct Name {
    std::string_view file;
    bool is_struct;
    std::string original;
    std::string given;
  };
  std::string text;
  std::vector<Name> names;  ///< of the imported files too
};

/// The declarations that the definitions lack, with those that they need in turn. Of these, one whose name is taken
/// gets another, so that no predicate of the library changes its meaning. A struct of the program serves in place of
/// the library's if it has its name and its fields.
LibraryExcerpt library_excerpt(const SlNames& names, const std::vector<Record>& program);

}  // namespace cairn
