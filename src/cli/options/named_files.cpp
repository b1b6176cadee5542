#include "cli/options/named_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "formats/definition_file.hpp"
#include "report/witness/witness.hpp"

namespace cairn::cli {

namespace {

bool is_same_file(const std::string& a, const std::string& b) {
  namespace fs = std::filesystem;
  std::error_code missing;
  if (a == "-" || b == "-") return false;
  if (fs::exists(a, missing)) return fs::is_regular_file(a, missing) && fs::equivalent(a, b, missing);
  return fs::weakly_canonical(fs::absolute(a, missing), missing) ==
         fs::weakly_canonical(fs::absolute(b, missing), missing);
}

std::string first_line_of(const std::string& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return line;
}

/// As in `--harness *.c` or `--html *.vpr`, an option that lacks its value takes the first input for it. Then the file
/// is never read, and only its name or content tells that it is the user's.
bool holds_users_work(const OutputFile& output) {
  namespace fs = std::filesystem;
  std::error_code missing;
  if (output.path == "-" || output.path.starts_with("/dev/std") || !fs::is_regular_file(output.path, missing) ||
      fs::is_empty(output.path, missing))
    return false;
  if (output.content == Content::harness)
    return !first_line_of(output.path).starts_with("// Replays a run that breaks ");
  if (output.content == Content::witness)
    return first_line_of(output.path).find(report::kWitnessMark) == std::string::npos;
  const auto is_one_of = [&](std::initializer_list<std::string_view> extensions) {
    return std::ranges::count(extensions, extension_of(output.path)) > 0 ||
           std::ranges::count(extensions, extension_of(fs::canonical(output.path, missing))) > 0;
  };
  return is_one_of(
             {"c", "h", "i", "cc", "cpp", "cxx", "hh", "hpp", "java", "class", "yml", "yaml", "prp", "attestor"}) ||
         fs::path(output.path).filename() == "compile_commands.json" ||
         (output.content != Content::definitions &&
          is_one_of({"sl", "smt2", "defs", "sid", "hrs", "vpr", "mdl", "amd"}));
}

}  // namespace

std::string objection_to_outputs(NamedFiles files) {
  std::vector<OutputFile>& outputs = files.outputs;
  std::erase(files.inputs, "");
  std::erase_if(outputs, [](const OutputFile& output) { return output.path.empty(); });
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    if (output->path == "-" && !output->may_be_standard)
      return fmt::format("{} needs a file, since standard output has the verdict", output->option);
    if (std::ranges::any_of(files.inputs, [&](const std::string& input) { return is_same_file(output->path, input); }))
      return fmt::format("'{}' is an input, which {} would replace", output->path, output->option);
    if (holds_users_work(*output)) {
      return fmt::format("{0} would replace '{1}', which {0} did not write; name another file, or remove that one",
                         output->option, output->path);
    }
    for (auto other = outputs.begin(); other != output; ++other) {
      if ((other->path == "-" && output->path == "-") || is_same_file(other->path, output->path))
        return fmt::format("{} and {} need a file each", other->option, output->option);
    }
  }
  return "";
}

}  // namespace cairn::cli
