#include "report/terminal_text.hpp"

#include <fmt/core.h>

#include <array>
#include <locale>

namespace cairn::report {

namespace {

struct Character {
  char32_t code = 0;
  size_t length = 0;  ///< 0 if the text does not start with UTF-8
};

/// The C library decodes by the locale, which may be another than that of the files.
Character first_character(std::string_view text) {
  static const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const auto* start = reinterpret_cast<const char8_t*>(text.data());
  const char8_t* read = start;
  char32_t code = 0;
  char32_t* written = nullptr;
  std::mbstate_t state{};
  utf8.in(state, start, start + text.size(), read, &code, &code + 1, written);
  return {code, static_cast<size_t>(read - start)};
}

bool is_control(char32_t code) {
  const bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return (code < ' ' && code != '\n' && code != '\t') || (code >= 0x7F && code <= 0x9F) || reorders || is_surrogate;
}

std::string painted_line(std::string_view line) {
  constexpr std::array<std::pair<std::string_view, Colour>, 3> kLabels = {
      {{": error:", Colour::red}, {": warning:", Colour::magenta}, {": note:", Colour::cyan}}};
  if (line.find('^') != std::string_view::npos && line.find_first_not_of(" ^~") == std::string_view::npos)
    return painted(line, Colour::green);
  for (const auto& [label, colour] : kLabels) {
    const size_t start = line.find(label);
    if (start == std::string_view::npos) continue;
    return fmt::format("{}: {}{}", line.substr(0, start), painted(label.substr(2), colour),
                       line.substr(start + label.size()));
  }
  return std::string(line);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const auto [code, length] = first_character(text);
    if (length == 0) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    } else if (is_control(code)) {
      result += fmt::format("\\u{:04x}", static_cast<uint32_t>(code));
    } else {
      result += text.substr(0, length);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return result;
}

std::string painted(std::string_view text, Colour colour) {
  return fmt::format("\x1b[1;{}m{}\x1b[0m", static_cast<int>(colour), text);
}

std::string with_painted_diagnostics(std::string_view text) {
  std::string result;
  for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1))
    result += painted_line(text.substr(0, end)) + "\n";
  return result.append(text);
}

}  // namespace cairn::report
