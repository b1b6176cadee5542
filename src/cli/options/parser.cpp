#include "cli/options/parser.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <sstream>

#include "cli/session/terminal.hpp"
#include "report/report.hpp"

namespace cairn::cli {

Parser::Parser(std::span<const CommandRow> commands, std::string_view name)
    : commands_(commands), app_(std::make_unique<CLI::App>(kSummary, "cairn")) {
  for (const CommandRow& row : commands) {
    CLI::App* command = app_->add_subcommand(row.name, row.summary);
    if (row.name != name) continue;
    row_ = &row;
    command->footer(std::string("Example: cairn ") + row.example);
    command_ = row.declare(declarations_.emplace(*command));
    declarations_->limits_and_style();
    options().command = name;
  }
  app_->set_version_flag("--version", "cairn " CAIRN_VERSION);
  app_->footer(
      "Exit status: 0 holds, 1 refuted, 2 bad input or usage, 3 unknown.\nRun 'cairn COMMAND --help' for a command's "
      "options and an example.");
}

Parser::~Parser() = default;

std::optional<int> Parser::parse(std::span<const char* const> words) {
  std::string objection;
  try {
    if (row_ != nullptr) return parse_command(words), std::nullopt;
    if (words.size() > 1 && words[1][0] != '-') {
      std::vector<std::string> names;
      for (const CommandRow& row : commands_) names.emplace_back(row.name);
      throw UsageError{fmt::format("there is no command '{}'{}", words[1], suggestion(words[1], names))};
    }
    app_->parse(static_cast<int>(words.size()), words.data());
    objection = "a command must come first";
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    const int status = app_->exit(request, text);
    print_output(text.str());
    return status;
  } catch (const CLI::ParseError& error) {
    objection = explained(error.what());
  } catch (const UsageError& error) {
    objection = error.message;
  }
  print_messages(fmt::format("cairn: error: {}\nRun 'cairn {}--help' for the usage.\n", objection,
                             row_ == nullptr ? "" : std::string(row_->name) + " "));
  return static_cast<int>(report::Status::bad_input);
}

void Parser::parse_command(std::span<const char* const> words) {
  const Declarations& declared = *declarations_;
  auto end = words.end();
  if (declared.after_dashes_ != nullptr) end = std::ranges::find(words, std::string_view("--"));
  if (end != words.end()) declared.after_dashes_->assign(end + 1, words.end());
  Declarations::Words own(words.begin(), end);
  if (declared.rewrite_) own = declared.rewrite_(own);
  app_->parse(static_cast<int>(own.size()), own.data());
  if (declared.complete_) declared.complete_();
  NamedFiles files;
  for (const auto& add_names : declared.namers_) add_names(files);
  if (std::string objection = objection_to_outputs(std::move(files)); !objection.empty())
    throw UsageError{std::move(objection)};
}

std::string Parser::explained(const std::string& message) const {
  if (row_ == nullptr) return message;
  const CLI::App& command = declarations_->command_;
  std::vector<std::string> names;
  for (const CLI::Option* option : command.get_options()) names.push_back(option->get_name());
  for (const std::string& extra : command.remaining()) {
    if (extra.starts_with("-")) return "there is no option '" + extra + "'" + suggestion(extra, names);
  }
  return message;
}

CommandUsage Parser::usage() const {
  CommandUsage usage{row_->name, row_->summary, row_->example};
  usage.takes_dashes = declarations_->after_dashes_ != nullptr;
  for (const CLI::Option* option : std::as_const(declarations_->command_).get_options()) {
    const bool repeats = option->get_expected_max() > 1;
    if (option->get_positional()) {
      usage.operands.push_back({{}, option->get_name(), option->get_description(), repeats});
      continue;
    }
    ArgumentUsage& flag =
        usage.options.emplace_back(ArgumentUsage{{}, option->get_option_text(), option->get_description(), repeats});
    for (const std::string& name : option->get_snames()) flag.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) flag.names.push_back("--" + name);
  }
  return usage;
}

}  // namespace cairn::cli
