#include "cli/session/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "report/terminal_text.hpp"
#include "support/system/writing.hpp"

namespace cairn::cli {

namespace {

std::string_view environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool has_colour(int descriptor) {
  return isatty(descriptor) != 0 && environment_variable("NO_COLOR").empty() && environment_variable("TERM") != "dumb";
}

}  // namespace

bool output_has_colour() {
  static const bool colour = has_colour(STDOUT_FILENO);
  return colour;
}

std::string fit_for_output(std::string text) {
  static const bool terminal = isatty(STDOUT_FILENO) != 0;
  return terminal ? report::printable(text) : std::move(text);
}

void print_output(std::string_view text) {
  if (const std::error_code error = write_all(STDOUT_FILENO, text)) throw LostOutput{error};
}

void print_messages(std::string_view text) {
  if (text.empty()) return;
  const std::string plain = report::printable(text);
  write_all(STDERR_FILENO, has_colour(STDERR_FILENO) ? report::with_painted_diagnostics(plain) : plain);
}

void print_warning(std::string message) {
  print_messages(render({.severity = Severity::warning, .message = std::move(message)}));
}

ProgressLine::~ProgressLine() {
  if (width_ > 0) write_all(STDERR_FILENO, fmt::format("\r{:{}}\r", "", width_));
}

void ProgressLine::show(const std::string& status) {
  constexpr size_t kNarrowestTerminal = 80;
  if (!wanted_ || budget_.elapsed_seconds() < 1 || isatty(STDERR_FILENO) == 0) return;
  const std::string line =
      fmt::format("analysing for {:.0f} s: {}", budget_.elapsed_seconds(), report::printable(status));
  width_ = std::min(std::max(width_, line.size()), kNarrowestTerminal - 1);
  write_all(STDERR_FILENO, fmt::format("\r{0:{1}.{1}}", line, width_));
}

}  // namespace cairn::cli
