#include "frontend/build/build.hpp"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "frontend/build/paths.hpp"
#include "frontend/build/project_root.hpp"
#include "frontend/c_program.hpp"
#include "frontend/cairn_cc.hpp"
#include "program/compiler_reply.hpp"
#include "support/source.hpp"
#include "support/system/files_read.hpp"
#include "support/text.hpp"

namespace cairn::frontend {

namespace {

constexpr const char* kDatabaseName = "compile_commands.json";

std::string database_at(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code missing;
  if (!fs::is_directory(path, missing)) return path;
  for (const fs::path& database : {fs::path(path) / kDatabaseName, fs::path(path) / "build" / kDatabaseName}) {
    if (fs::exists(database, missing)) return database;
  }
  throw InputError(kIoError,
                   fmt::format("this directory has no {}; Meson writes one, and so do CMake with "
                               "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON and 'bear -- make'",
                               kDatabaseName),
                   path);
}

Symbols symbols_in(const nlohmann::json& reply) {
  const auto names = [&](const char* kind) { return reply.value(kind, std::vector<std::string>()); };
  return {names("strong"),   names("weak"),    names("local"),           names("needed"),
          names("standard"), names("welcome"), reply.at("runs_unasked"), reply.at("digest")};
}

}  // namespace

bool names_build(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  std::error_code missing;
  return extension == ".json" || std::filesystem::is_directory(path, missing);
}

Build::Build(const std::vector<std::string>& sources, std::vector<std::string> flags, Budget& budget)
    : flags_(std::move(flags)) {
  for (const std::string& source : sources) {
    if (names_build(source)) read_database(database_at(source), budget);
  }
  if (std::ranges::count(compilations_, "C", &Compilation::language) == 0) {
    const std::string others = compilations_.empty() ? "" : "; " + join(skipped(), "; ");
    throw InputError(kUsageError, "the compilation database names no C file" + others);
  }
  root_ = project_root(directories_[0], compilations_, budget);
  executables_ = read_executables(directories_, compilations_, budget);
  for (const std::string& source : sources) {
    if (!names_build(source)) choose(source);
  }
  plan_tasks();
}

void Build::read_database(const std::string& path, Budget& budget) {
  const auto entries = nlohmann::json::parse(run_compiler({default_compiler(), "list", path}, budget));
  if (database_.empty()) database_ = settled(path);
  directories_.push_back(settled(path).parent_path());
  // A link to the database leads to the build's other files.
  if (std::error_code pipe; std::filesystem::is_symlink(path, pipe) && std::filesystem::is_regular_file(path, pipe))
    directories_.push_back(std::filesystem::canonical(path).parent_path());
  for (const nlohmann::json& entry : entries) {
    budget.tick();
    const std::string output = entry.at("output");
    const std::filesystem::path directory = entry.at("directory").get<std::string>();
    compilations_.push_back({settled(entry.at("file").get<std::string>()), settled(directory / "file").parent_path(),
                             output.empty() ? "" : settled(output), entry.at("language"), entry.at("command"),
                             entry.at("flags")});
    note_as_read(compilations_.back().file);
  }
}

/// The name is taken from the current directory or, if no file is there, as the end of a path.
void Build::choose(const std::string& name) {
  std::error_code missing;
  const bool exists = std::filesystem::exists(name, missing);
  const std::string end = "/" + std::filesystem::path(name).lexically_normal().string();
  bool is_listed = false;
  std::vector<std::string> names;
  for (Compilation& compilation : compilations_) {
    names.insert(names.end(), {compilation.file.filename(), shown_from(root_, compilation.file)});
    if (exists ? !std::filesystem::equivalent(compilation.file, name, missing)
               : !compilation.file.native().ends_with(end))
      continue;
    if (compilation.language != "C") throw InputError(kUsageError, "the build does not compile this file as C", name);
    is_listed = compilation.is_chosen = true;
  }
  if (is_listed) return;
  if (!exists)
    throw InputError(kIoError, "there is no such file, here or in the build" + suggestion(name, names), name);
  compilations_.push_back({.file = settled(name),
                           .directory = std::filesystem::current_path(),
                           .language = "C",
                           .command = {"clang", "-x", "c"},
                           .is_added = true,
                           .is_chosen = true});
}

std::string Build::database() const { return shown_from(root_, database_); }

bool Build::has_choice() const { return std::ranges::any_of(compilations_, &Compilation::is_chosen); }

void Build::plan_tasks() {
  // If the link commands say what the chosen files are linked with, the rest is not needed.
  std::set<size_t> linked;
  std::set<size_t> objects;
  for (const Executable& executable : executables_) {
    if (std::ranges::none_of(executable.objects, [&](size_t number) { return compilations_[number].is_chosen; }))
      continue;
    objects.insert(executable.objects.begin(), executable.objects.end());
    for (const Executable::Member& member : executable.libraries) linked.insert(member.compilation);
  }
  linked.insert(objects.begin(), objects.end());
  bool needs_all = !has_choice();
  for (size_t number = 0; number < compilations_.size(); ++number)
    needs_all = needs_all || (compilations_[number].is_chosen && !objects.contains(number));

  std::map<std::tuple<std::string, std::string, std::string>, size_t> known;
  for (size_t number = 0; number < compilations_.size(); ++number) {
    const Compilation& compilation = compilations_[number];
    if (compilation.language != "C" || !(needs_all || linked.contains(number))) continue;
    const auto [task, is_new] =
        known.try_emplace({compilation.file, compilation.directory, compilation.flags}, tasks_.size());
    if (is_new) tasks_.emplace_back();
    tasks_[task->second].push_back(number);
  }
}

std::vector<std::string> Build::skipped() const {
  std::map<std::string, std::set<std::string>> files;
  for (size_t number = 0; number < compilations_.size(); ++number) {
    const std::string& language = compilations_[number].language;
    if (language != "C" && language != "header") files[language].insert(shown(number));
  }
  std::vector<std::string> sentences;
  sentences.reserve(files.size());
  for (const auto& [language, names] : files) {
    sentences.push_back(fmt::format("skipped {}: {}", counted(names.size(), language + " file"),
                                    join({names.begin(), names.end()}, ", ")));
  }
  return sentences;
}

std::string Build::shown(size_t compilation) const {
  return shown_from(root_.empty() ? directories_[0] : root_, compilations_[compilation].file);
}

void Build::compile(size_t task, const program::Semantics& semantics, Budget& budget) {
  const Compilation& compilation = compilations_[tasks_[task][0]];
  const std::string object =
      std::filesystem::path(objects_.path()) / fmt::format("{}{}", task, program::kObjectExtension);
  std::vector<std::string> command{default_compiler(),    "store",         to_argument(semantics), object,
                                   compilation.directory, compilation.file};
  command.insert(command.end(), compilation.command.begin(), compilation.command.end());
  command.insert(command.end(), flags_.begin(), flags_.end());
  try {
    const auto compiled = std::make_shared<const Object>(
        Object{object, symbols_in(nlohmann::json::parse(run_compiler(command, budget)))});
    for (const size_t number : tasks_[task]) compilations_[number].object = compiled;
  } catch (const InputError& error) {
    Diagnostic diagnostic = error.diagnostic();
    const std::string file = diagnostic.file.empty() ? file_of(task) : shown_from(root_, diagnostic.file);
    if (file != file_of(task)) diagnostic.message += " (in compiling " + file_of(task) + ")";
    diagnostic.file = file;
    throw InputError(diagnostic);
  }
}

/// The programs that start in a file which the user has named or, if there are none, those that link such a file.
std::vector<LinkedProgram> Build::chosen_of(std::vector<LinkedProgram> programs) const {
  const auto is_chosen = [&](size_t number) { return compilations_[number].is_chosen; };
  const bool is_start = std::ranges::any_of(programs, is_chosen, &LinkedProgram::entry);
  std::erase_if(programs, [&](const LinkedProgram& program) {
    if (is_start || program.ways.empty()) return !is_chosen(program.entry);
    return std::ranges::none_of(program.ways, [&](const auto& way) { return std::ranges::any_of(way, is_chosen); });
  });
  return programs;
}

BuiltProgram Build::described(const LinkedProgram& program) const {
  BuiltProgram built{shown(program.entry)};
  if (!program.redirection.empty()) {
    built.doubt = "it is linked with '" + program.redirection + "', which Cairn cannot honour";
    return built;
  }
  if (!program.missing.empty()) {
    built.doubt = shown(program.missing[0]) + " could not be compiled";
    return built;
  }
  std::vector<std::string> choices;
  for (const size_t number : program.doubtful) {
    const Compilation& choice = compilations_[number];
    const bool is_twice =
        std::ranges::count(compilations_, choice.file, &Compilation::file) > 1 && !choice.output.empty();
    choices.push_back(shown(number) + (is_twice ? " (as " + shown_from(root_, choice.output) + ")" : ""));
  }
  if (!choices.empty()) built.doubt = "the build does not say whether it is linked with " + join(choices, " or with ");
  if (program.has_too_many_ways) return built;
  for (const std::vector<size_t>& numbers : program.ways) {
    BuiltProgram::Way& way = built.ways.emplace_back();
    for (const size_t number : numbers) {
      way.files.push_back(shown(number));
      way.objects.push_back(compilations_[number].object->path);
    }
  }
  return built;
}

std::vector<BuiltProgram> Build::programs(const std::string& entry, Budget& budget) const {
  std::vector<LinkedProgram> linked = link_programs(compilations_, executables_, entry, budget);
  if (has_choice()) linked = chosen_of(std::move(linked));
  return named(linked);
}

std::vector<BuiltProgram> Build::modules(Budget& budget) const {
  std::vector<LinkedProgram> linked;
  for (size_t number = 0; number < compilations_.size(); ++number) {
    const Compilation& file = compilations_[number];
    if (!file.object || file.object->symbols.strong.empty() || (has_choice() && !file.is_chosen)) continue;
    // An executable would bring in the files that use this one.
    for (LinkedProgram& program : link_programs(compilations_, {}, file.object->symbols.strong[0], budget)) {
      if (program.entry == number) linked.push_back(std::move(program));
    }
  }
  std::vector<BuiltProgram> modules = named(linked);
  for (size_t i = 0; i < modules.size(); ++i)
    modules[i].exports = compilations_[linked[i].entry].object->symbols.strong;
  return modules;
}

std::vector<BuiltProgram> Build::named(const std::vector<LinkedProgram>& linked) const {
  std::map<std::filesystem::path, size_t> starts;
  for (const LinkedProgram& program : linked) ++starts[compilations_[program.entry].file];
  std::vector<BuiltProgram> programs;
  std::map<std::string, size_t> uses;
  for (const LinkedProgram& program : linked) {
    std::string& name = programs.emplace_back(described(program)).name;
    const Compilation& start = compilations_[program.entry];
    if (starts.at(start.file) == 1) continue;
    const std::filesystem::path& product = program.executable.empty() ? start.output : program.executable;
    if (!product.empty()) name += " (" + shown_from(root_, product) + ")";
    if (const size_t use = ++uses[name]; use > 1 || product.empty()) name += fmt::format(" ({})", use);
  }
  return programs;
}

void Build::refuse_entry(const std::string& entry) const {
  if (has_choice())
    throw InputError(kUsageError, "the named files define no function '" + entry + "', and no program needs them");
  std::vector<std::string> names;
  for (const Compilation& compilation : compilations_) {
    if (compilation.object)
      names.insert(names.end(), compilation.object->symbols.strong.begin(), compilation.object->symbols.strong.end());
  }
  const std::string hint = suggestion(entry, names);
  throw InputError(kUsageError, "the build defines no function '" + entry + "'" +
                                    (hint.empty() ? "; name one that is not static with --entry" : hint));
}

}  // namespace cairn::frontend
