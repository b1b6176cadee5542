#include "lsp/positions.hpp"

#include <fmt/core.h>

#include <charconv>
#include <filesystem>

#include "support/text.hpp"

namespace cairn::lsp {

namespace {

constexpr std::string_view kFileScheme = "file://";

/// Of the character that starts with this byte.
size_t code_units(char byte) {
  return continues_character(byte) ? 0 : static_cast<unsigned char>(byte) >= 0xF0 ? 2 : 1;
}

}  // namespace

std::string path_of_uri(std::string_view uri) {
  if (!uri.starts_with(kFileScheme)) return std::string(uri);
  std::string path;
  for (size_t i = uri.find('/', kFileScheme.size()); i < uri.size(); ++i) {
    unsigned char byte = 0;
    const char* digits = uri.data() + i + 1;
    const bool escaped =
        uri[i] == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    path += escaped ? static_cast<char>(byte) : uri[i];
    i += escaped ? 2 : 0;
  }
  return path;
}

std::string uri_of_path(const std::string& path) {
  std::string uri(kFileScheme);
  for (const unsigned char c : std::filesystem::absolute(path).lexically_normal().string()) {
    const bool plain =
        std::isalnum(c) != 0 || std::string_view("/-._~").find(static_cast<char>(c)) != std::string_view::npos;
    uri += plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

Lines::Lines(std::string_view text) : text_(text) {
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    lines_.push_back(text.substr(start, end - start));
    start = end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
  }
}

Json Lines::position_of(uint32_t line, uint32_t column) const {
  size_t units = 0;
  uint32_t characters = 0;
  for (const char byte : line > 0 && line <= lines_.size() ? lines_[line - 1] : "") {
    if (!continues_character(byte) && ++characters >= column) break;
    units += code_units(byte);
  }
  return {{"line", std::max(line, 1U) - 1}, {"character", units}};
}

Json Lines::range_of(const Diagnostic& place) const {
  const Json start = position_of(place.line, place.column);
  return {{"start", start}, {"end", place.end_line > 0 ? position_of(place.end_line, place.end_column) : start}};
}

size_t Lines::offset_of(const Json& position) const {
  const auto number = position.at("line").get<size_t>();
  if (number >= lines_.size()) return text_.size();
  const std::string_view line = lines_[number];
  const auto wanted = position.at("character").get<size_t>();
  size_t bytes = 0;
  for (size_t units = 0; bytes < line.size() && (units < wanted || continues_character(line[bytes])); ++bytes)
    units += code_units(line[bytes]);
  return static_cast<size_t>(line.data() - text_.data()) + bytes;
}

}  // namespace cairn::lsp
