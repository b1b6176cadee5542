#include "frontend/build/project_root.hpp"

#include <nlohmann/json.hpp>

#include "frontend/build/paths.hpp"
#include "support/source.hpp"
#include "support/text.hpp"

namespace cairn::frontend {

namespace {

/// Empty if there is no note.
std::string noted_root(const std::filesystem::path& build, Budget& budget) {
  std::error_code missing;
  if (const auto cache = build / "CMakeCache.txt"; std::filesystem::is_regular_file(cache, missing)) {
    constexpr std::string_view kKey = "CMAKE_HOME_DIRECTORY:INTERNAL=";
    const Source source = Source::read(cache, budget);
    for (std::string_view rest = source.text(); !rest.empty();) {
      if (const std::string_view line = take_line(rest); line.starts_with(kKey))
        return std::string(line.substr(kKey.size()));
    }
  }
  if (const auto info = build / "meson-info" / "meson-info.json"; std::filesystem::is_regular_file(info, missing)) {
    const auto json = nlohmann::json::parse(Source::read(info, budget).text(), nullptr, false);
    const nlohmann::json::json_pointer source("/directories/source");
    if (json.contains(source) && json[source].is_string()) return json[source];
  }
  return "";
}

bool is_shared_by_projects(const std::filesystem::path& directory) {
  std::error_code missing;
  const char* home = std::getenv("HOME");
  return !directory.has_relative_path() || directory == "/tmp" ||
         (home != nullptr && std::filesystem::equivalent(directory, home, missing));
}

}  // namespace

std::filesystem::path project_root(const std::filesystem::path& build, const std::vector<Compilation>& compilations,
                                   Budget& budget) {
  std::error_code error;
  // Projects often link the database into their root.
  for (const std::filesystem::path& directory : {build, compilations[0].directory}) {
    const std::filesystem::path noted = std::filesystem::canonical(noted_root(directory, budget), error);
    if (!error && std::filesystem::is_directory(noted, error)) return noted;
  }
  std::filesystem::path sources = compilations[0].file.parent_path();
  for (const Compilation& compilation : compilations)
    sources = common_directory(sources, compilation.file.parent_path());
  std::filesystem::path both = common_directory(sources, build);
  if (both == build || !is_shared_by_projects(both)) return both;
  if (sources.has_relative_path() && std::filesystem::is_directory(sources, error)) return sources;
  return build;
}

}  // namespace cairn::frontend
