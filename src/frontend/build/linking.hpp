// Which files of a build make up which program.
//
// A program starts from its objects, and takes a further file for each name that is still undefined, as a linker takes
// the members of a library. Where the build's link commands are known, they say which files there are to take, and in
// which order. Otherwise every file is a candidate, and several may define a name. Then no guess must decide a verdict,
// so each way to link the program that the database leaves open is kept.
#pragma once

#include "frontend/build/link_commands.hpp"

namespace cairn::frontend {

/// The numbers are those of compilations.
struct LinkedProgram {
  size_t entry = 0;                       ///< It defines the entry function.
  std::filesystem::path executable;       ///< if it is known
  std::vector<std::vector<size_t>> ways;  ///< Each starts with `entry`.
  std::vector<size_t> doubtful;           ///< the files among which the first ambiguous choice was made
  bool has_too_many_ways = false;
  std::vector<size_t> missing;  ///< files that belong to it, or may, but could not be compiled
  std::string redirection;      ///< as in Executable
};

inline constexpr size_t kMostWaysToLink = 8;

/// One for each definition of `entry` and each executable that it is in. Those with the same code count once.
std::vector<LinkedProgram> link_programs(const std::vector<Compilation>& compilations,
                                         const std::vector<Executable>& executables, const std::string& entry,
                                         Budget& budget);

}  // namespace cairn::frontend
