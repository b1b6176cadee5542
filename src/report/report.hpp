// One result, ready to be printed.
#pragma once

#include <string>
#include <vector>

#include "formats/json_text.hpp"
#include "support/diagnostic.hpp"

namespace cairn::report {

/// The values are the exit statuses.
enum class Status { holds = 0, refuted = 1, bad_input = 2, unknown = 3 };

/// Bad input outranks a refutation, and that outranks `unknown`.
Status worst(Status a, Status b);

/// Which renderings are wanted. The others are not made.
struct Style {
  bool json = false;
  bool dot = false;
  bool explain = false;  ///< show which rule covers which cells
};

struct Report {
  std::string verdict;
  Status status = Status::holds;
  std::string label;    ///< tells several results for one input apart
  std::string reason;   ///< of `unknown`
  std::string details;  ///< lines that follow the verdict in text
  std::string output;   ///< the product of a command that makes one, which is printed in place of the verdict
  std::string stats;
  JsonObject fields;
  std::string dot;
  std::vector<Diagnostic> diagnostics;
};

Report verdict(bool holds, std::string_view yes = "true", std::string_view no = "false");
Report unknown(std::string reason);
Report error(Diagnostic diagnostic);

/// With `name_input`, the verdict's line starts with the input's name.
std::string to_text(const Report& report, const std::string& input, bool name_input);
std::string to_json(const Report& report, const std::string& input);

/// Each line of `text`, moved two columns to the right.
std::string indented(std::string_view text);

}  // namespace cairn::report
