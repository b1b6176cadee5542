#include "programs/program_files.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "harness/program.hpp"

namespace cairn::harness {

std::vector<ProgramFile> program_files(bool large) {
  std::vector<ProgramFile> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("tests/programs"))) {
    const std::filesystem::path& path = entry.path();
    if (path.extension() != ".c") continue;
    ProgramFile file{path, path.parent_path().filename().string() + "_" + path.stem().string()};
    std::ranges::replace(file.name, '-', '_');
    std::ifstream text(path);
    for (std::string line; std::getline(text, line) && line.starts_with("// ");) {
      if (const size_t colon = line.find(": "); colon != std::string::npos)
        file.header[line.substr(3, colon - 3)] = line.substr(colon + 2);
    }
    if (file.is_large() == large) files.push_back(std::move(file));
  }
  std::ranges::sort(files, {}, &ProgramFile::name);
  return files;
}

}  // namespace cairn::harness
