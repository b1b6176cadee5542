#include "cli/options.hpp"

#include <fmt/core.h>

#include <sstream>

#include "cli/option_table.hpp"
#include "cli/outputs.hpp"
#include "cli/silicon_options.hpp"
#include "cli/terminal.hpp"
#include "formats/definition_file.hpp"
#include "report/report.hpp"

namespace cairn::cli {

namespace {

class Parser {
 public:
  explicit Parser(std::string_view name) : used_(declare_commands(app_, name, options_)) {
    if (used_.command != nullptr) options_.command = name;
    app_.set_version_flag("--version", "cairn " CAIRN_VERSION);
    app_.footer(
        "Exit status: 0 holds, 1 refuted, 2 bad input or usage, 3 unknown.\nRun 'cairn COMMAND --help' for a command's "
        "options and an example.");
  }

  std::variant<Options, int> parse(int argc, const char* const* argv) {
    try {
      if (used_.command == nullptr && argc > 1 && argv[1][0] != '-') {
        std::vector<std::string> names;
        for (const CommandUsage& command : usage_of_commands()) names.push_back(command.name);
        throw CLI::ValidationError(std::string("there is no command '") + argv[1] + "'" + suggestion(argv[1], names));
      }
      const auto* end = argv + argc;
      if (used_.after_dashes != nullptr) end = std::find(argv, end, std::string_view("--"));
      if (end != argv + argc) used_.after_dashes->assign(end + 1, argv + argc);
      std::vector<const char*> arguments(argv, end);
      if (options_.command == "verify" || options_.command == "lsp") arguments = without_silicon_tuning(arguments);
      app_.parse(static_cast<int>(arguments.size()), arguments.data());
      if (used_.command == nullptr) throw CLI::ValidationError("a command must come first");
      choose_inputs();
      if (const std::string objection = objection_to_outputs(options_); !objection.empty())
        throw CLI::ValidationError(objection);
      return std::move(options_);
    } catch (const CLI::Success& request) {
      std::ostringstream text;
      const int status = app_.exit(request, text);
      print_output(text.str());
      return status;
    } catch (const CLI::ParseError& error) {
      print_messages(fmt::format("cairn: error: {}\nRun 'cairn {}{}--help' for the usage.\n", explained(error),
                                 options_.command, used_.command != nullptr ? " " : ""));
      return static_cast<int>(report::Status::bad_input);
    }
  }

 private:
  /// The files of one program are one input, and each of SV-COMP's tasks is one.
  void choose_inputs() {
    const std::vector<std::string>& sources = options_.sources;
    const bool tasks = options_.command == "analyze" && std::ranges::any_of(sources, is_task_definition);
    if (tasks && !std::ranges::all_of(sources, is_task_definition))
      throw CLI::ValidationError("a .yml task names its own files, so no others can go with it");
    if (!sources.empty()) options_.inputs = tasks ? sources : std::vector{sources[0]};
    if (!options_.proof.empty() && options_.inputs.size() > 1)
      throw CLI::ValidationError("--proof takes one FILE at a time");
  }

  std::string explained(const CLI::ParseError& error) const {
    if (used_.command == nullptr) return error.what();
    std::vector<std::string> names;
    for (const CLI::Option* option : used_.command->get_options()) names.push_back(option->get_name());
    for (const std::string& extra : used_.command->remaining()) {
      if (extra.starts_with("-")) return "there is no option '" + extra + "'" + suggestion(extra, names);
    }
    return error.what();
  }

  CLI::App app_{kSummary, "cairn"};
  Options options_;
  UsedCommand used_;
};

}  // namespace

bool is_task_definition(const std::string& path) { return extension_of(path) == "yml" || extension_of(path) == "yaml"; }

std::variant<Options, int> parse_options(int argc, const char* const* argv) {
  return Parser(argc > 1 ? argv[1] : "").parse(argc, argv);
}

}  // namespace cairn::cli
