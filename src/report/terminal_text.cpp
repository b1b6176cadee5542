#include "report/terminal_text.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>

namespace cairn::report {

namespace {

struct Character {
  char32_t code = 0;
  size_t length = 0;  ///< 0 if the text does not start with UTF-8
};

/// The C library decodes by the locale, which may be another than that of the files.
Character first_character(std::string_view text) {
  constexpr std::array<char32_t, 5> kLeastOfLength = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<size_t>(std::countl_one(lead));
  if (length == 0) return {lead, 1};
  if (length == 1 || length > 4 || length > text.size()) return {};
  char32_t code = lead & (0x7FU >> length);
  for (const unsigned char next : text.substr(1, length - 1)) {
    if ((next & 0xC0U) != 0x80U) return {};
    code = code << 6U | (next & 0x3FU);
  }
  const bool valid = code >= kLeastOfLength[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
  return {code, valid ? length : 0};
}

bool is_control(char32_t code) {
  const bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return (code < ' ' && code != '\n' && code != '\t') || (code >= 0x7F && code <= 0x9F) || reorders;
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
