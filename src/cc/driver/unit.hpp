// One compilation of one file.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cairn::cc {

struct Unit {
  std::string file;
  std::vector<std::string> command;  ///< The compiler's name, and its arguments, which may or may not name the file.
  std::string directory;             ///< in which a build runs the command; empty for a file that the user names
  std::optional<std::string> text;   ///< in place of what the file holds
};

/// The paths of the files that were opened, with repetitions.
using FilesRead = std::vector<std::string>;

}  // namespace cairn::cc
