#include "frontend/c_program.hpp"

#include <filesystem>

#include "frontend/build/paths.hpp"
#include "frontend/cairn_cc.hpp"
#include "program/compiler_reply.hpp"
#include "program/encoding.hpp"
#include "program/verifier.hpp"
#include "support/source.hpp"
#include "support/system/installation.hpp"
#include "support/text.hpp"

namespace cairn::frontend {

namespace {

std::string compiled(const std::string& compiler, const char* command, const CSources& sources, Budget& budget) {
  std::vector<std::string> arguments{compiler, command, sources.entry, to_argument(sources.semantics)};
  arguments.insert(arguments.end(), sources.files.begin(), sources.files.end());
  arguments.emplace_back("--");
  arguments.insert(arguments.end(), sources.flags.begin(), sources.flags.end());
  return run_compiler(arguments, budget);
}

void check(program::Program* program, const std::string& compiler, const CSources& sources) {
  if (program == nullptr) throw GiveUp("'" + compiler + "' gave no program; is it of another version?");
  // Each file of a build was compiled in a directory of its own.
  if (sources.files[0].ends_with(program::kObjectExtension)) {
    for (std::string& file : program->files) file = shown_from(std::filesystem::current_path(), file);
  }
  if (const auto flaw = program::find_flaw(*program)) throw GiveUp("the compiled program is malformed: " + *flaw);
}

program::Module module_from(std::string_view product, const std::string& compiler, const CSources& sources) {
  std::optional<program::Module> module = program::decode_module(product);
  check(module ? &module->program : nullptr, compiler, sources);
  return std::move(module.value());
}

/// Throws NoMain if the compiler has made a module instead.
std::string compiled_with_entry(const std::string& compiler, const char* command, const CSources& sources,
                                Budget& budget) {
  std::string product = compiled(compiler, command, sources, budget);
  const bool is_module = product.starts_with(static_cast<char>(program::ProductKind::module));
  product.erase(0, 1);
  if (is_module) throw NoMain{module_from(product, compiler, sources)};
  return product;
}

}  // namespace

std::string default_compiler() { return installed_file("cairn-cc"); }

program::Program compile_c(const std::string& compiler, const CSources& sources, Budget& budget) {
  std::optional<program::Program> program = program::decode(compiled_with_entry(compiler, "program", sources, budget));
  check(program ? &*program : nullptr, compiler, sources);
  return std::move(program.value());
}

program::Module compile_client(const std::string& compiler, const CSources& sources, Budget& budget) {
  return module_from(compiled_with_entry(compiler, "client", sources, budget), compiler, sources);
}

program::Module compile_module(const std::string& compiler, const CSources& sources, bool is_client, Budget& budget) {
  return module_from(compiled(compiler, is_client ? "client-module" : "module", sources, budget), compiler, sources);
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
