#include "frontend/java_program.hpp"

#include <algorithm>
#include <filesystem>

#include "frontend/c_program.hpp"
#include "frontend/java/linker.hpp"
#include "program/verifier.hpp"
#include "support/lexer.hpp"
#include "support/source.hpp"
#include "support/system/process.hpp"

namespace cairn::frontend {

namespace fs = std::filesystem;

namespace {

/// The class and those that it mentions, as far as the directory has them.
Classes load_classes(const fs::path& directory, const std::string& first, Budget& budget) {
  Classes classes;
  for (std::vector<std::string> pending{first}; !pending.empty();) {
    budget.poll();
    const std::string name = std::move(pending.back());
    pending.pop_back();
    const fs::path path = directory / (name + ".class");
    std::error_code absent;
    if (classes.contains(name) || (name != first && !fs::is_regular_file(path, absent))) continue;
    const ClassFile& file = classes[name] = read_class_file(path, read_bytes(path));
    for (const ClassFile::Constant& constant : file.constants) {
      if (constant.kind != ClassFile::Constant::Kind::type) continue;
      std::optional<std::string> type = constant.owner;
      while (type && type->starts_with('[')) type = element_class(*type);
      if (type) pending.push_back(*type);
    }
  }
  return classes;
}

/// `a.b.` for a file that begins with `package a.b;`.
std::string package_prefix(const Source& source, Budget& budget) {
  const Lexer lexer(source, Lexer::Comments::slashes, budget);
  if (!lexer.at("package")) return "";
  const std::string_view rest(lexer.peek().text.end(), source.text().end());
  std::string name(rest.substr(0, rest.find(';')));
  std::erase_if(name, [](char c) { return std::isspace(static_cast<unsigned char>(c)) != 0; });
  return name + ".";
}

/// From javac's first message, `FILE:LINE: error: TEXT`.
Diagnostic first_javac_error(const std::string& output, const std::string& file) {
  const std::string mark = ": error: ";
  const size_t middle = output.find(mark);
  if (output.find("java.lang.StackOverflowError") != std::string::npos)
    return {.id = std::string(kSyntaxError), .message = "this program is nested too deeply for javac", .file = file};
  if (output.find("illegal character: '\\ufeff'") != std::string::npos) {
    return {.id = std::string(kSyntaxError),
            .message = "javac refuses a byte order mark; save the sources as UTF-8 without one",
            .file = file};
  }
  if (middle == std::string::npos)
    return {
        .id = std::string(kUsageError), .message = "javac says: " + output.substr(0, output.find('\n')), .file = file};
  const size_t start = output.rfind('\n', middle) + 1;
  const size_t colon = output.rfind(':', middle - 1);
  return with_excerpt({.id = std::string(kSyntaxError),
                       .message = output.substr(middle + mark.size(), output.find('\n', middle) - middle - mark.size()),
                       .file = output.substr(start, colon - start),
                       .line = static_cast<uint32_t>(std::strtoul(&output[colon + 1], nullptr, 10))});
}

}  // namespace

JavaSources java_sources_of(const std::string& path, Budget& budget) {
  const fs::path file = fs::path(path).has_parent_path() ? fs::path(path) : "." / fs::path(path);
  std::string type = file.stem();
  if (file.extension() == ".class") {
    type = read_class_file(path, read_bytes(path)).name;
    std::ranges::replace(type, '/', '.');
  } else {
    type.insert(0, package_prefix(Source::read(path, budget), budget));
  }
  fs::path directory = file.parent_path();
  for (auto depth = std::ranges::count(type, '.'); depth > 0; --depth) directory /= "..";
  return {.directory = directory.lexically_normal(), .type = type, .from_classes = file.extension() == ".class"};
}

program::Program compile_java(const JavaSources& sources, Budget& budget) {
  std::string name = sources.type;
  std::ranges::replace(name, '.', '/');
  const fs::path root = sources.directory;
  const fs::path source = root / (name + ".java");
  Classes classes;
  std::error_code absent;
  if (!sources.from_classes && fs::exists(source, absent)) {
    Source::read(source, budget);  // javac would wait for a pipe, or take long over a binary file.
    const TemporaryDirectory output;
    std::vector<std::string> command{"javac",
                                     "-J-XX:TieredStopAtLevel=1",
                                     "-J-XX:+UseSerialGC",
                                     "-J-Duser.language=en",
                                     "-g",
                                     "-nowarn",
                                     "-proc:none",
                                     "-Xprefer:source",
                                     "-encoding",
                                     "UTF-8",
                                     "-d",
                                     output.path(),
                                     "-sourcepath",
                                     root};
    command.insert(command.end(), sources.flags.begin(), sources.flags.end());
    command.push_back(source.is_absolute() ? source : "." / source);
    ChildProcess javac({command, Launch::Output::collected_with_errors});
    if (javac.wait(budget) != 0) throw InputError(first_javac_error(javac.output(), source));
    if (!fs::exists(fs::path(output.path()) / (name + ".class"), absent))
      throw InputError(kUsageError, "this file defines no class " + sources.type, source);
    classes = load_classes(output.path(), name, budget);
  } else {
    classes = load_classes(root, name, budget);
  }
  program::Program program = lower_classes(classes, name, sources, budget);
  if (const auto flaw = program::find_flaw(program)) throw GiveUp("the translated program is malformed: " + *flaw);
  return program;
}

}  // namespace cairn::frontend
