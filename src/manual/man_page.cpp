#include <fmt/core.h>

#include <algorithm>

#include "manual/manual.hpp"
#include "support/text.hpp"

namespace cairn::manual {

namespace {

std::string roff(std::string_view text) {
  std::string result = "\\&";
  for (const char c : text) result += c == '-' ? "\\-" : c == '\\' ? "\\e" : c == '\'' ? "\\(aq" : std::string(1, c);
  return result;
}

std::string entry(const cli::ArgumentUsage& argument) {
  const std::string names = argument.names.empty() ? "" : "\\fB" + roff(join(argument.names, ", ")) + "\\fR ";
  return fmt::format(".TP\n{}\\fI{}\\fR\n{}\n", names, roff(argument.value), roff(argument.help));
}

std::string synopsis(const cli::CommandUsage& command) {
  std::string text = fmt::format("\\fBcairn {}\\fR [\\fIOPTION\\fR]...", command.name);
  for (const cli::ArgumentUsage& operand : command.operands)
    text += fmt::format(" \\fI{}\\fR{}", operand.value, operand.repeats ? "..." : "");
  return text + (command.takes_dashes ? " [\\fB\\-\\-\\fR \\fIARGUMENT\\fR...]" : "") + "\n.br\n";
}

bool is_common(const Commands& commands, const cli::ArgumentUsage& option) {
  return std::ranges::all_of(commands, [&](const cli::CommandUsage& command) {
    return std::ranges::count(command.options, option.names, &cli::ArgumentUsage::names) > 0;
  });
}

constexpr std::string_view kDescription = R"(.SH DESCRIPTION
Cairn decides questions about lists, trees and other structures that inductive predicates of separation logic describe,
and proves the C, Java and Viper programs that work on them.
Any verdict may be \fBunknown\fR, which comes with a reason.
A file named \fB\-\fR is standard input.
)";

constexpr std::string_view kEnding = R"(.SH EXIT STATUS
.TP
.B 0
It holds, something was written, or an SMT\-LIB script was answered.
.TP
.B 1
It is refuted.
.TP
.B 2
Bad input or usage, or output that cannot be written.
.TP
.B 3
It is unknown.
.PP
Over several results, 2 outranks 1, and 1 outranks 3.
\fBcairn run\fR has the status of its program.
Ctrl\-C ends the command by its signal, after the results so far.
.SH ENVIRONMENT
.TP
.B NO_COLOR
If it is set and not empty, there is no colour on a terminal either.
.TP
.B TMPDIR
Where temporary files go.
.SH SEE ALSO
.BR clang (1),
.BR dot (1)
)";

}  // namespace

std::string man_page(const Commands& commands) {
  std::string text = fmt::format(
      ".TH CAIRN 1 \"\" \"Cairn {}\" \"User Commands\"\n.ad l\n.nh\n.SH NAME\ncairn \\- answer questions about pointer "
      "structures\n.SH SYNOPSIS\n",
      CAIRN_VERSION);
  for (const cli::CommandUsage& command : commands) text += synopsis(command);
  text += "\\fBcairn \\-\\-help\\fR | \\fB\\-\\-version\\fR\n";
  text += kDescription;
  text += ".SH OPTIONS\nEvery command takes these.\n";
  for (const cli::ArgumentUsage& option : commands[0].options) text += is_common(commands, option) ? entry(option) : "";
  text += ".SH COMMANDS\n";
  for (const cli::CommandUsage& command : commands) {
    text += fmt::format(".SS cairn {}\n{}\n.PP\n.RS\n.EX\ncairn {}\n.EE\n.RE\n", command.name, roff(command.summary),
                        roff(command.example));
    for (const cli::ArgumentUsage& operand : command.operands) text += entry(operand);
    for (const cli::ArgumentUsage& option : command.options) text += is_common(commands, option) ? "" : entry(option);
  }
  return text.append(kEnding);
}

}  // namespace cairn::manual
