// What a build links, which its compilation database does not say. Meson and CMake write it down beside the database,
// in `build.ninja` or in a `link.txt` for each target.
#pragma once

#include "frontend/build/compilation.hpp"
#include "support/budget.hpp"

namespace cairn::frontend {

/// The numbers are those of compilations.
struct Executable {
  struct Member {
    size_t compilation;
    bool only_if_needed;  ///< as in a static library
  };

  std::filesystem::path path;
  std::vector<size_t> objects;
  std::vector<Member> libraries;  ///< in the order in which the linker searches them
  std::string redirection;        ///< a flag that lets a name stand for another definition
};

/// `directories` are those of the databases. None for a build of another kind.
std::vector<Executable> read_executables(const std::vector<std::filesystem::path>& directories,
                                         const std::vector<Compilation>& compilations, Budget& budget);

/// The directory that CMake or Meson has for the objects of one target, or else nothing.
std::filesystem::path target_directory(const std::filesystem::path& object);

}  // namespace cairn::frontend
