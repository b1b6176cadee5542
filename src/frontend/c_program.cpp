#include "frontend/c_program.hpp"

#include <cstring>
#include <filesystem>
#include <sstream>

#include "program/encoding.hpp"
#include "program/verifier.hpp"
#include "support/installation.hpp"
#include "support/process.hpp"
#include "support/source.hpp"
#include "support/text.hpp"

namespace cairn::frontend {

namespace {

constexpr int kCompileError = 2;

Diagnostic decoded_error(const std::string& bytes) {
  std::istringstream stream(bytes);
  const auto field = [&] {
    std::string text;
    std::getline(stream, text, '\0');
    return text;
  };
  Diagnostic error;
  error.id = field();
  error.file = field();
  error.line = std::stoul(field());
  error.column = std::stoul(field());
  error.message = field();
  return error;
}

}  // namespace

std::string default_compiler() { return installed_file("cairn-cc"); }

program::Program compile_c(const std::string& compiler, const CSources& sources, Budget& budget) {
  std::vector<std::string> arguments{compiler, sources.entry, to_argument(sources.semantics)};
  arguments.insert(arguments.end(), sources.files.begin(), sources.files.end());
  arguments.emplace_back("--");
  arguments.insert(arguments.end(), sources.flags.begin(), sources.flags.end());
  ChildProcess child({arguments});
  const int status = child.wait(budget);
  if (status == kCompileError) throw InputError(with_excerpt(decoded_error(child.output())));
  if (status < 0) throw GiveUp(std::string("the compiler stopped: ") + strsignal(-status));
  std::optional<program::Program> program = program::decode(child.output());
  if (status != 0 || !program) throw GiveUp("'" + compiler + "' gave no program; is it of another version?");
  if (const auto flaw = program::find_flaw(*program)) throw GiveUp("the compiled program is malformed: " + *flaw);
  return std::move(*program);
}

Diagnostic with_excerpt(Diagnostic diagnostic) {
  if (diagnostic.line == 0 || !std::filesystem::is_regular_file(diagnostic.file)) return diagnostic;
  try {
    const Source source = Source::read(diagnostic.file);
    std::string_view rest = source.text();
    for (uint32_t line = 1; line < diagnostic.line && !rest.empty(); ++line) take_line(rest);
    if (rest.empty()) return diagnostic;
    const std::string_view line = take_line(rest);
    const size_t column = std::min<size_t>(std::max(diagnostic.column, 1U) - 1, line.size());
    return source.diagnose(line.substr(column, 0), diagnostic.id, diagnostic.message);
  } catch (const InputError&) {
    return diagnostic;
  }
}

}  // namespace cairn::frontend
