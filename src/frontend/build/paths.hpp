// The paths of a build, which reach one file by many spellings.
#pragma once

#include <filesystem>
#include <string>

namespace cairn::frontend {

/// Absolute, and without `..` or links among its directories. The file need not exist.
std::filesystem::path settled(const std::filesystem::path& file);

/// The deepest directory that holds both. Each is settled.
std::filesystem::path common_directory(const std::filesystem::path& a, const std::filesystem::path& b);

/// Relative to `root` if the file lies within it, and otherwise absolute.
std::string shown_from(const std::filesystem::path& root, const std::filesystem::path& file);

}  // namespace cairn::frontend
