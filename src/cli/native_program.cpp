#include "cli/native_program.hpp"

#include <cstdlib>
#include <cstring>

#include "support/attached_process.hpp"
#include "support/diagnostic.hpp"
#include "support/installation.hpp"
#include "support/source.hpp"

namespace cairn::cli {

namespace {

std::filesystem::path executable_in(const std::filesystem::path& directory, const Options& options) {
  return directory / "bin" / std::filesystem::path(options.sources[0]).stem();
}

}  // namespace

std::string flags_argument(const std::string& step) { return "--config=" + installed_file(step + ".cfg"); }

NativeProgram::NativeProgram() {
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / "cairn-XXXXXX";
  if (error || mkdtemp(name.data()) == nullptr)
    throw InputError(kIoError,
                     "cannot make a temporary directory: " + (error ? error.message() : std::strerror(errno)));
  scratch_ = name;
  std::filesystem::create_directory(scratch_ / "bin", error);
}

NativeProgram::~NativeProgram() {
  std::error_code ignored;
  std::filesystem::remove_all(scratch_, ignored);
}

void NativeProgram::compile(const Options& options, const std::string& places, Budget& budget) const {
  Launch compiler{{CAIRN_CLANG, flags_argument("compile"), "-o", executable_in(scratch_, options)}};
  std::vector<std::string>& arguments = compiler.arguments;
  if (places != "marks") arguments.emplace_back(places == "calls" ? "-DCAIRN_RECORD_CALLS" : "-DCAIRN_RECORD_STEPS");
  for (const std::string& source : options.sources) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(source, error)) throw InputError(kIoError, "there is no such file", source);
    arguments.push_back(source.starts_with("-") || source.starts_with("@") ? "./" + source : source);
  }
  arguments.insert(arguments.end(), options.compiler_flags.begin(), options.compiler_flags.end());
  arguments.push_back(flags_argument("link"));
  compiler.output_aside = true;
  if (run_attached(compiler, budget) != 0) throw InputError(kSyntaxError, "the program does not compile");
}

int NativeProgram::run(const Options& options, const std::string& record, bool output_aside, Budget& budget) const {
  Launch program{{executable_in(scratch_, options)}, {}, output_aside};
  program.arguments.insert(program.arguments.end(), options.program_arguments.begin(), options.program_arguments.end());
  const auto set = [&](const std::string& variable, const std::string& value) {
    if (!value.empty()) program.environment.push_back(variable + "=" + value);
  };
  const auto path = [](const std::string& name) {
    return name.empty() ? "" : std::filesystem::absolute(name).string();
  };
  if (!options.definitions.empty()) Source::read(options.definitions);
  set("CAIRN_DEFS", path(options.definitions));
  set("CAIRN_RECORD", path(record));
  set("CAIRN_FAILURE", path(options.failure));
  set("CAIRN_MAX_SNAPSHOTS", options.most_snapshots == 0 ? "" : std::to_string(options.most_snapshots));
  return run_attached(program, budget);
}

}  // namespace cairn::cli
