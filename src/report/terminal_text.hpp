// Text that a terminal shows and does not obey, and its colours.
#pragma once

#include <string>
#include <string_view>

namespace cairn::report {

/// Control characters other than tabs and line feeds become `\u001b` and the like, as in JSON, and so do those that
/// reorder text. A byte that is no UTF-8 becomes `\xff`.
std::string printable(std::string_view text);

enum class Colour { red = 31, green = 32, yellow = 33, magenta = 35, cyan = 36 };

std::string painted(std::string_view text, Colour colour);

/// Colours the `error:`, `warning:` and `note:` of rendered diagnostics, and their carets.
std::string with_painted_diagnostics(std::string_view text);

}  // namespace cairn::report
