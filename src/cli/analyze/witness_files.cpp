#include "cli/analyze/witness_files.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "formats/definition_file.hpp"
#include "report/witness/witness.hpp"
#include "support/system/process.hpp"
#include "support/system/writing.hpp"
#include "support/text.hpp"

namespace cairn::cli {

namespace {

std::string witness_path(const std::string& directory, const char* extension) {
  return (std::filesystem::path(directory) / "witness").replace_extension(extension);
}

std::string sha256_of(const std::string& file, Budget& budget) {
  constexpr size_t kDigits = 64;
  ChildProcess sum({{"sha256sum", "--zero", as_operand(file)}});
  if (sum.wait(budget) != 0) throw InputError(kIoError, "sha256sum cannot read this file for its witness", file);
  return sum.output().substr(0, kDigits);
}

}  // namespace

void name_witness_files(const std::string& directory, NamedFiles& files) {
  if (directory.empty()) return;
  if (directory == "-") throw UsageError{"--witness needs a directory, since it writes two files"};
  for (const char* extension : {"graphml", "yml"})
    files.outputs.push_back({"--witness", witness_path(directory, extension), Content::witness});
}

void prepare_witness_directory(const AnalyzeOptions& options) {
  if (options.witness.empty()) return;
  const std::string extension = extension_of(options.sources[0]);
  if (options.sources.size() > 1 || (extension != "c" && extension != "i"))
    throw InputError(kUsageError, "--witness takes a program that is one .c or .i file");
  std::error_code error;
  std::filesystem::create_directories(options.witness, error);
  for (const char* format : {"graphml", "yml"}) {
    if (!error) std::filesystem::remove(witness_path(options.witness, format), error);
  }
  if (error) throw InputError(kIoError, "cannot write witnesses here: " + error.message(), options.witness);
}

void write_witnesses(const AnalyzeOptions& options, const program::Program& program, const analysis::Result& result,
                     report::Report& report, Budget& budget) {
  const std::string& source = options.sources[0];
  const auto endless = std::ranges::find(result.loops, false, &analysis::Termination::ends);
  const std::optional<report::ViolationWitness> witness =
      report::witness_of(program, *result.failure, endless != result.loops.end() && !endless->recursion,
                         {source, read_bytes(source), sha256_of(source, budget)}, CAIRN_VERSION);
  if (!witness) {
    report.details += fmt::format("There is no witness, since SV-COMP's formats cannot express {}.\n",
                                  result.failure->waiting.empty() ? name_of(result.failure->violation) : "a deadlock");
    return;
  }
  std::vector<std::string> written{witness_path(options.witness, "graphml")};
  write_file(written[0], witness_as_graphml(*witness));
  if (const std::optional<std::string> yaml = witness_as_yaml(*witness))
    write_file(written.emplace_back(witness_path(options.witness, "yml")), *yaml);
  report.details += "witnesses: " + join(written, ", ") + "\n";
  report.fields.raw("witnesses", json_strings(written));
}

}  // namespace cairn::cli
