#include "contracts/module_files.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "harness/program.hpp"

namespace cairn::harness {

std::vector<std::string> module_names() {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(source_path("tests/contracts/modules")))
    names.push_back(file.path().stem());
  std::ranges::sort(names);
  return names;
}

std::string module_path(const std::string& name) { return source_path("tests/contracts/modules/" + name + ".c"); }

std::map<std::string, std::string> expected_verdicts(const std::string& path) {
  std::map<std::string, std::string> verdicts;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const size_t comment = line.find("  // ");
    const size_t end = line.find('(');
    if (comment == std::string::npos || end > comment || line.starts_with(' ')) continue;
    const size_t begin = line.find_last_of(" *", end) + 1;
    verdicts[line.substr(begin, end - begin)] = line.substr(comment + 5);
  }
  return verdicts;
}

}  // namespace cairn::harness
