// Standard output and standard error. Colour and progress are for terminals only.
#pragma once

#include <string>
#include <system_error>

#include "support/budget.hpp"
#include "support/diagnostic.hpp"

namespace cairn::cli {

/// Standard output cannot be written, so no work is worth going on with. It is no std::exception, so that the handlers
/// of single questions let it pass.
struct LostOutput {
  std::error_code cause;
};

bool output_has_colour();

/// Escapes control characters only if the output is a terminal, since another program may need the exact bytes.
std::string fit_for_output(std::string text);

/// Throws LostOutput.
void print_output(std::string_view text);

/// To standard error, with control characters spelled out.
void print_messages(std::string_view text);
void print_warning(std::string message);

/// One line on a terminal, which appears once the work has taken a while and goes when it ends.
class ProgressLine {
 public:
  ProgressLine(const Budget& budget, bool wanted) : budget_(budget), wanted_(wanted) {}
  ProgressLine(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(const std::string& status);

 private:
  const Budget& budget_;
  bool wanted_;
  size_t width_ = 0;
};

}  // namespace cairn::cli
