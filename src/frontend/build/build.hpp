// A project's build, as its compilation databases describe it (docs/builds.md).
#pragma once

#include "frontend/build/linking.hpp"
#include "program/semantics.hpp"
#include "support/diagnostic.hpp"
#include "support/system/process.hpp"

namespace cairn::frontend {

/// Whether the path is that of a compilation database, or of a directory, which stands for one.
bool names_build(const std::string& path);

/// A program of a build. Its paths are relative to the root.
struct BuiltProgram {
  struct Way {
    std::vector<std::string> files;
    std::vector<std::string> objects;  ///< for `compile_c`
  };

  std::string name;                                 ///< No other program has it.
  std::vector<Way> ways;                            ///< to link it; there are none if it cannot be analysed
  std::string doubt;                                ///< why there is not just one
  std::optional<std::vector<std::string>> exports;  ///< of a module: the names that its first file defines
};

class Build {
 public:
  /// `sources` are databases, and C files that choose programs or are added to them. `flags` follow those of each
  /// entry. Throws InputError.
  Build(const std::vector<std::string>& sources, std::vector<std::string> flags, Budget& budget);

  const std::filesystem::path& root() const { return root_; }
  /// The temporary directory of the objects, which goes with this object.
  const std::string& scratch() const { return objects_.path(); }
  /// The first, relative to the root.
  std::string database() const;
  /// A sentence for each language whose files are left out.
  std::vector<std::string> skipped() const;
  /// Whether the user has named files.
  bool has_choice() const;

  /// The work of compiling, in which no two tasks are the same.
  size_t tasks() const { return tasks_.size(); }
  std::string file_of(size_t task) const { return shown(tasks_[task][0]); }
  bool is_chosen(size_t task) const { return compilations_[tasks_[task][0]].is_chosen; }
  /// Several threads may do a task each. Throws InputError.
  void compile(size_t task, const program::Semantics& semantics, Budget& budget);

  /// Once all tasks were tried.
  std::vector<BuiltProgram> programs(const std::string& entry, Budget& budget) const;
  /// In their place: each file, or each that the user has named, with the files that it needs.
  std::vector<BuiltProgram> modules(Budget& budget) const;
  /// Throws the InputError that says why there is no program.
  [[noreturn]] void refuse_entry(const std::string& entry) const;

 private:
  void read_database(const std::string& path, Budget& budget);
  void choose(const std::string& name);
  void plan_tasks();
  std::vector<LinkedProgram> chosen_of(std::vector<LinkedProgram> programs) const;
  std::vector<BuiltProgram> named(const std::vector<LinkedProgram>& linked) const;
  BuiltProgram described(const LinkedProgram& program) const;
  std::string shown(size_t compilation) const;

  std::vector<std::string> flags_;
  std::filesystem::path database_;
  std::vector<std::filesystem::path> directories_;  ///< of the databases
  std::vector<Compilation> compilations_;
  std::vector<Executable> executables_;
  std::vector<std::vector<size_t>> tasks_;  ///< for each task, the compilations that it carries out
  std::filesystem::path root_;
  TemporaryDirectory objects_;
};

}  // namespace cairn::frontend
