#include "cli/outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "formats/definition_file.hpp"

namespace cairn::cli {

namespace {

struct Output {
  enum class Kind { report, certificate, definitions, harness };

  const char* option;
  std::string path;
  Kind kind = Kind::report;
  bool may_be_standard = true;
};

std::vector<Output> outputs_of(const Options& options) {
  using Kind = Output::Kind;
  std::vector<Output> outputs{{"--html", options.html},
                              {"--sarif", options.sarif},
                              {"--dot", options.dot},
                              {"--output", options.output, Kind::definitions},
                              {"--proof", options.command == "solve" ? options.proof : "", Kind::certificate, false},
                              {"--harness", options.harness, Kind::harness, false},
                              {"--invariants", options.invariants, Kind::definitions, false}};
  if (!options.failure.empty()) {
    for (const char* extension : {".sl", ".json"})
      outputs.push_back({"--failure", options.failure + extension, Kind::definitions});
  }
  std::erase_if(outputs, [](const Output& output) { return output.path.empty(); });
  return outputs;
}

bool is_same_file(const std::string& a, const std::string& b) {
  namespace fs = std::filesystem;
  std::error_code missing;
  if (a == "-" || b == "-") return false;
  if (fs::exists(a, missing)) return fs::is_regular_file(a, missing) && fs::equivalent(a, b, missing);
  return fs::weakly_canonical(fs::absolute(a, missing), missing) ==
         fs::weakly_canonical(fs::absolute(b, missing), missing);
}

bool is_input(const Options& options, const std::string& path) {
  const auto is_path = [&](const std::string& input) { return !input.empty() && is_same_file(path, input); };
  return std::ranges::any_of(options.inputs, is_path) || std::ranges::any_of(options.sources, is_path) ||
         std::ranges::any_of(options.samples, is_path) || is_path(options.definitions) ||
         (options.command == "analyze" && is_path(options.property)) ||
         (options.command == "certify" && is_path(options.proof));
}

bool holds_harness(const std::string& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return line.starts_with("// Replays a run that breaks ");
}

/// As in `--harness *.c` or `--html *.vpr`, an option that lacks its value takes the first input for it. Then the file
/// is never read, and only its name or content tells that it is the user's.
bool holds_users_work(const Output& output) {
  namespace fs = std::filesystem;
  std::error_code missing;
  if (output.path == "-" || output.path.starts_with("/dev/std") || !fs::is_regular_file(output.path, missing) ||
      fs::is_empty(output.path, missing))
    return false;
  if (output.kind == Output::Kind::harness) return !holds_harness(output.path);
  const auto is_one_of = [&](std::initializer_list<std::string_view> extensions) {
    return std::ranges::count(extensions, extension_of(output.path)) > 0 ||
           std::ranges::count(extensions, extension_of(fs::canonical(output.path, missing))) > 0;
  };
  return is_one_of(
             {"c", "h", "i", "cc", "cpp", "cxx", "hh", "hpp", "java", "class", "yml", "yaml", "prp", "attestor"}) ||
         fs::path(output.path).filename() == "compile_commands.json" ||
         (output.kind != Output::Kind::definitions &&
          is_one_of({"sl", "smt2", "defs", "sid", "hrs", "vpr", "mdl", "amd"}));
}

}  // namespace

std::string objection_to_outputs(const Options& options) {
  const std::vector<Output> outputs = outputs_of(options);
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    if (output->path == "-" && !output->may_be_standard)
      return fmt::format("{} needs a file, since standard output has the verdict", output->option);
    if (is_input(options, output->path))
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

void make_paths_absolute(Options& options) {
  const auto settle = [](std::string& path) {
    if (!path.empty() && path != "-") path = std::filesystem::absolute(path);
  };
  for (std::string* path :
       {&options.html, &options.sarif, &options.dot, &options.harness, &options.invariants, &options.definitions})
    settle(*path);
  std::ranges::for_each(options.samples, settle);
  if (std::error_code missing; std::filesystem::is_regular_file(options.property, missing) &&
                               options.property.find_first_of("./") != std::string::npos)
    settle(options.property);
}

}  // namespace cairn::cli
