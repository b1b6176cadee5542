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
  for (const std::filesystem::path& root : {common_directory(sources, build), sources}) {
    // Such a directory as `/` or `/tmp` is no project's.
    const bool is_near = root == build || std::distance(root.begin(), root.end()) > 2 || root == sources;
    if (is_near && root.has_relative_path() && std::filesystem::is_directory(root, error)) return root;
  }
  return build;
}

}  // namespace cairn::frontend
