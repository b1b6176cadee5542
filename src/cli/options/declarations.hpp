// How a command declares its options. The help, the manual page, the completions and the protection of the user's files
// all follow from these declarations. Only this folder includes CLI11, which is slow to compile.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "cli/options/common_options.hpp"
#include "cli/options/named_files.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): the library's name
class App;
class Option;
}  // namespace CLI

namespace cairn::cli {

/// An option that has been declared.
class Declared {
 public:
  explicit Declared(CLI::Option* option) : option_(option) {}

  Declared required();
  Declared needs(Declared other);
  Declared excludes(Declared other);
  /// The value must be one of those between the bars of its placeholder, as in `forest|grammar`.
  Declared choice();
  Declared positive();
  /// For a number of threads.
  Declared threads();
  Declared comma_separated();

 private:
  CLI::Option* option_;
};

class Declarations {
 public:
  using Words = std::vector<const char*>;

  explicit Declarations(CLI::App& command) : command_(command) {}

  /// Makes the command's options, which live as long as this object. It comes before all other calls.
  template <typename Options>
  Options& options() {
    auto own = std::make_shared<Options>();
    common_ = own;
    return *own;
  }

  /// `Value` is a string, an optional string, an unsigned number, or a vector of strings for an option that may be
  /// repeated.
  template <typename Value>
  Declared value(const char* name, const char* placeholder, Value& target, const char* help);
  Declared flag(const char* name, bool& target, const char* help);
  Declared counted_flag(const char* name, int& target, const char* help);
  void ignored_flag(const char* name, const char* help);

  // Files that are read.
  Declared file_operand(const char* name, std::string& path, const char* help);
  Declared file_operands(const char* name, std::vector<std::string>& paths, const char* help);
  /// The operands that are the session's inputs.
  void inputs(const char* name, const char* help);
  void single_input(const char* name, const char* help);
  Declared file_read(const char* name, const char* placeholder, std::string& path, const char* help);
  Declared files_read(const char* name, const char* placeholder, std::vector<std::string>& paths, const char* help);

  // Files that are written.
  Declared file_written(const char* name, std::string& path, Content content, const char* help);
  /// The same, where `-` is standard output.
  Declared file_or_standard_output(const char* name, std::string& path, Content content, const char* help);
  void dot(const char* help = "Draw the heap for Graphviz, into this file");
  void html();
  /// With `--baseline`.
  void sarif();
  /// For files whose names are derived from an option's value.
  void names_files(std::function<void(NamedFiles&)> add) { namers_.push_back(std::move(add)); }

  void words_after_dashes(std::vector<std::string>& target) { after_dashes_ = &target; }
  void before_parsing(std::function<Words(std::span<const char* const>)> rewrite) { rewrite_ = std::move(rewrite); }
  /// `complete` may throw UsageError.
  void after_parsing(std::function<void()> complete) { complete_ = std::move(complete); }

 private:
  friend class Parser;

  /// Those that all commands have.
  void limits_and_style();
  Declared output(const char* name, std::string& path, OutputFile file, const char* help);

  CLI::App& command_;
  std::shared_ptr<CommonOptions> common_;
  std::vector<std::function<void(NamedFiles&)>> namers_;
  std::vector<std::string>* after_dashes_ = nullptr;
  std::function<Words(std::span<const char* const>)> rewrite_;
  std::function<void()> complete_;
};

/// Options that do not go together.
struct UsageError {
  std::string message;
};

/// Carries a command out, once the command line has been parsed into its options. Returns the exit status.
using Command = std::function<int()>;

}  // namespace cairn::cli
