#include "support/system/installation.hpp"

#include <filesystem>

namespace cairn {

std::string installed_file(std::string_view name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib" / "cairn" / name;
}

}  // namespace cairn
