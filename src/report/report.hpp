// One result, ready to be printed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/json_text.hpp"
#include "report/page/listing.hpp"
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
  bool html = false;
  bool sarif = false;  ///< list the bugs and the open questions
};

/// What a later run knows a finding by. The session fills it in.
struct Identity {
  std::string fingerprint;
  std::optional<bool> is_new;  ///< with a baseline
};

/// A fault of a program, for SARIF. The `id` of its diagnostic names the rule that it breaks.
struct Bug {
  struct Step {
    Diagnostic event;    ///< It has no message if the run only passes the line.
    uint32_t depth = 0;  ///< of calls
    uint32_t thread = 0;
  };

  Diagnostic diagnostic;
  std::vector<Step> path;
  std::vector<Diagnostic> related;
  std::string function;
  std::string distinction;  ///< tells it from other faults of its kind on its line, and names no line number
  Identity identity;
};

/// A part of a report that has no answer, such as one method.
struct OpenQuestion {
  std::string subject;  ///< names no line number
  Diagnostic place;     ///< with the reason
  Identity identity;
};

/// What the top of a module's page shows of one function.
struct FunctionDigest {
  std::string file;
  uint32_t line = 0;
  Html gist;
  std::vector<LineMark> lines;
  std::string predicates;  ///< the definitions that its contract and the earlier ones use, if it has one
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
  std::string question;  ///< what was asked, for the page
  Html page;             ///< what the page shows in place of `details`
  std::optional<FunctionDigest> function;
  std::vector<Bug> bugs;
  std::vector<OpenQuestion> open_questions;  ///< If an `unknown` has none, it is one as a whole.
};

Report verdict(bool holds, std::string_view yes = "true", std::string_view no = "false");
Report unknown(std::string reason);
Report error(Diagnostic diagnostic);

/// With `name_input`, the verdict's line starts with the input's name. Control characters are spelled out.
std::string to_text(const Report& report, const std::string& input, bool name_input, bool colour = false);
std::string to_json(const Report& report, const std::string& input);
/// Its `file`, `line` and `column` and, if they are known, `end_line` and `end_column`.
JsonObject place_as_json(const Diagnostic& diagnostic);
/// The verdict, for a page.
Html badge(const Report& report);

/// Each line of `text`, moved two columns to the right.
std::string indented(std::string_view text);

}  // namespace cairn::report
