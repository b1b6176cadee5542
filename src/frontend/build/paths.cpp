#include "frontend/build/paths.hpp"

namespace cairn::frontend {

std::filesystem::path settled(const std::filesystem::path& file) {
  const std::filesystem::path whole = std::filesystem::absolute(file);
  std::error_code error;
  const std::filesystem::path directory = std::filesystem::weakly_canonical(whole.parent_path(), error);
  return (error ? whole : directory / whole.filename()).lexically_normal();
}

std::filesystem::path common_directory(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::filesystem::path common;
  for (auto i = a.begin(), j = b.begin(); i != a.end() && j != b.end() && *i == *j; ++i, ++j) common /= *i;
  return common;
}

std::string shown_from(const std::filesystem::path& root, const std::filesystem::path& file) {
  const std::filesystem::path whole = settled(file);
  return common_directory(root, whole) == root ? whole.lexically_relative(root) : whole;
}

}  // namespace cairn::frontend
