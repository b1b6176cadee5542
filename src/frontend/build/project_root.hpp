// The directory that a project's paths are relative to.
#pragma once

#include "frontend/build/compilation.hpp"
#include "support/budget.hpp"

namespace cairn::frontend {

/// The source directory that CMake or Meson has noted in `build`, the directory of the database. For other builds, the
/// deepest directory that holds the database and the sources or, if that is `/`, /tmp or the home, the sources.
std::filesystem::path project_root(const std::filesystem::path& build, const std::vector<Compilation>& compilations,
                                   Budget& budget);

}  // namespace cairn::frontend
