#include "cli/native/native_program.hpp"

#include <fmt/core.h>

#include <cstring>
#include <fstream>

#include "cli/session/interruption.hpp"
#include "support/diagnostic.hpp"
#include "support/source.hpp"
#include "support/system/files_read.hpp"
#include "support/system/installation.hpp"

namespace cairn::cli {

namespace {

constexpr double kSecondsForOwnHandler = 0.2;

std::filesystem::path executable_in(const std::filesystem::path& directory, const NativeOptions& options) {
  return directory / "bin" / std::filesystem::path(options.sources[0]).stem();
}

}  // namespace

Declared declare_native_program(Declarations& declare, NativeOptions& options) {
  declare.words_after_dashes(options.program_arguments);
  declare.after_parsing([&] {
    if (!options.sources.empty()) options.inputs = {options.sources[0]};
  });
  declare.value("--cflag", "FLAG", options.compiler_flags,
                "A flag for the compiler, as in --cflag=-O2; may be repeated");
  declare.file_read("--defs", "DEFS", options.definitions, "Predicates for the assertions, besides the library's");
  declare.value("--failure", "STEM", options.failure,
                "Save a failed assertion as STEM.json and STEM.sl (default: cairn-failure)");
  declare.names_files([&](NamedFiles& files) {
    if (options.failure.empty()) return;
    for (const char* extension : {".sl", ".json"})
      files.outputs.push_back({"--failure", options.failure + extension, Content::definitions});
  });
  declare.value("--max-snapshots", "N", options.most_snapshots, "Keep this many snapshots of a place (default: 1000)")
      .positive();
  return declare
      .value("--at", "calls|steps|marks", options.places,
             "Take snapshots around calls (the default), after steps, or only at CAIRN_SNAPSHOT")
      .choice();
}

std::string flags_argument(const std::string& step) { return "--config=" + installed_file(step + ".cfg"); }

std::string ending_of(int status) {
  if (status >= 0) return fmt::format("the program exited with status {}", status);
  return fmt::format("the program was ended by signal {} ({})", -status, strsignal(-status));
}

void NativeProgram::compile(const NativeOptions& options, const std::string& places, Budget& budget) const {
  std::filesystem::create_directory(scratch() / "bin");
  const std::string headers = scratch() / "headers";
  // A compiler that is killed leaves its temporary files behind.
  Launch compiler{{CAIRN_CLANG, flags_argument("compile"), "-o", executable_in(scratch(), options)},
                  Launch::Output::shown_as_errors,
                  {"TMPDIR=" + scratch_.path(), "CC_PRINT_HEADERS=1", "CC_PRINT_HEADERS_FILE=" + headers}};
  std::vector<std::string>& arguments = compiler.arguments;
  if (places != "marks") arguments.emplace_back(places == "calls" ? "-DCAIRN_RECORD_CALLS" : "-DCAIRN_RECORD_STEPS");
  if (!options.contracts.empty()) arguments.emplace_back("-DCAIRN_CHECK_CONTRACTS");
  for (const std::string& source : options.sources) {
    if (source.ends_with(".c")) Source::read(source, budget);  // It names what is wrong with a file that is no text.
    std::error_code error;
    if (!std::filesystem::is_regular_file(source, error)) throw InputError(kIoError, "there is no such file", source);
    arguments.push_back(as_operand(source));
  }
  arguments.insert(arguments.end(), options.compiler_flags.begin(), options.compiler_flags.end());
  arguments.push_back(flags_argument("link"));
  const int status = ChildProcess(compiler).wait(budget);
  std::ifstream list(headers);
  for (std::string header; std::getline(list, header);) note_as_read(header);
  if (status != 0) throw InputError(kSyntaxError, "the program does not compile");
}

int NativeProgram::run(const NativeOptions& options, const std::string& record, bool output_aside,
                       Budget& budget) const {
  Launch program{{executable_in(scratch(), options)},
                 output_aside ? Launch::Output::shown_as_errors : Launch::Output::shown};
  program.arguments.insert(program.arguments.end(), options.program_arguments.begin(), options.program_arguments.end());
  const auto set = [&](const std::string& variable, const std::string& value) {
    if (!value.empty()) program.environment.push_back(variable + "=" + value);
  };
  const auto path = [](const std::string& name) {
    return name.empty() ? "" : std::filesystem::absolute(name).string();
  };
  if (!options.definitions.empty()) Source::read(options.definitions, budget);
  set("CAIRN_DEFS", path(options.definitions));
  set("CAIRN_RECORD", path(record));
  set("CAIRN_FAILURE", path(options.failure));
  set("CAIRN_MAX_SNAPSHOTS", options.most_snapshots == 0 ? "" : std::to_string(options.most_snapshots));
  set("CAIRN_CONTRACTS", options.contracts);
  set("CAIRN_TALLY", options.contracts.empty() ? "" : tally_path());
  set("CAIRN_ALL_CALLS", options.checks_all_calls ? "1" : "");
  ChildProcess child(program);
  try {
    return child.wait(budget);
  } catch (const BudgetExhausted&) {
    if (!is_cancelled()) throw;
    // Ctrl-C has reached the program too, which may want to clean up.
    Budget grace({.seconds = kSecondsForOwnHandler});
    return child.wait(grace);
  }
}

}  // namespace cairn::cli
