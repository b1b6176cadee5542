// Errors and warnings about the user's input, and their plain rendering.
#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

namespace cairn {

enum class Severity { error, warning };

struct Diagnostic {
  Severity severity = Severity::error;
  std::string id;  ///< `io.error`, `parser.error`, `typechecker.error` or `usage.error`
  std::string message;
  std::string file;
  uint32_t line = 0;              ///< from 1; 0 when the whole file is meant
  uint32_t column = 0;            ///< from 1, in characters
  std::string excerpt;            ///< the line, or the part of a long line around the place
  uint32_t caret = 0;             ///< characters of the excerpt before the place
  uint32_t width = 0;             ///< characters marked
  uint32_t end_line = 0;          ///< 0 when the end is not known
  uint32_t end_column = 0;        ///< just after the place
  std::vector<Diagnostic> notes;  ///< other places that explain it
};

inline constexpr std::string_view kIoError = "io.error";
inline constexpr std::string_view kSyntaxError = "parser.error";
inline constexpr std::string_view kTypeError = "typechecker.error";
inline constexpr std::string_view kUsageError = "usage.error";

/// Input that cannot be read, or a request that makes no sense for it.
class InputError : public std::exception {
 public:
  explicit InputError(Diagnostic diagnostic) : diagnostic_(std::move(diagnostic)) {}
  InputError(std::string_view id, std::string message, std::string file = "");

  const Diagnostic& diagnostic() const { return diagnostic_; }
  const char* what() const noexcept override { return diagnostic_.message.c_str(); }

 private:
  Diagnostic diagnostic_;
};

/// `file:line:column: error: message`, then the line and a caret under the place.
std::string render(const Diagnostic& diagnostic);
/// With another word than its severity, such as `note`.
std::string render(const Diagnostic& diagnostic, std::string_view label);

/// "; did you mean 'x'?" for the candidate nearest to `name`, or nothing when none is near.
std::string suggestion(std::string_view name, const std::vector<std::string>& candidates);

/// "1 cell", "2 cells".
std::string counted(uint64_t number, std::string_view noun);

}  // namespace cairn
