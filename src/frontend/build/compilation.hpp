// One entry of a compilation database.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace cairn::frontend {

/// What a linker sees of a compiled file.
struct Symbols {
  std::vector<std::string> strong;
  std::vector<std::string> weak;      ///< definitions that give way to a strong one
  std::vector<std::string> local;     ///< static functions
  std::vector<std::string> needed;    ///< used, and not defined
  std::vector<std::string> standard;  ///< needed too, but the C library also defines them
  std::vector<std::string> welcome;   ///< used if some file happens to define them
  bool runs_unasked = false;          ///< It has a constructor or a destructor.
  std::string digest;                 ///< equal for equal code
};

struct Object {
  std::string path;
  Symbols symbols;
};

/// Its paths are settled.
struct Compilation {
  std::filesystem::path file;
  std::filesystem::path directory;
  std::filesystem::path output;  ///< may be empty
  std::string language;
  std::vector<std::string> command;
  std::string flags;                     ///< those that bear on the meaning, to be compared
  bool is_added = false;                 ///< The user named it, and no database has it.
  bool is_chosen = false;                ///< The user named it.
  std::shared_ptr<const Object> object;  ///< null unless it has been compiled
};

}  // namespace cairn::frontend
