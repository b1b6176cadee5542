// From the words of a command line to a command that is ready to run.
#pragma once

#include <optional>

#include "cli/options/declarations.hpp"
#include "cli/usage.hpp"

namespace cairn::cli {

struct CommandRow {
  const char* name;
  const char* summary;
  const char* example;
  Command (*declare)(Declarations&);
};

class Parser {
 public:
  /// Only the command of that name gets its options: declaring all of them would take longer than a small query.
  Parser(std::span<const CommandRow> commands, std::string_view name);
  ~Parser();
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;

  /// Returns an exit status if it has printed the help or a usage error. Throws LostOutput.
  std::optional<int> parse(std::span<const char* const> words);

  // These need a command of the name.
  CommonOptions& options() { return *declarations_->common_; }
  int run() const { return command_(); }
  CommandUsage usage() const;

 private:
  void parse_command(std::span<const char* const> words);
  /// A better message than CLI11's for a misspelt option, or else the one given.
  std::string explained(const std::string& message) const;

  std::span<const CommandRow> commands_;
  const CommandRow* row_ = nullptr;
  std::unique_ptr<CLI::App> app_;
  std::optional<Declarations> declarations_;
  Command command_;
};

}  // namespace cairn::cli
