// Small operations on UTF-8 text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cairn {

inline bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// Cuts a long text short, between characters.
std::string shortened(std::string_view text, size_t most_bytes);

/// Removes the first line from `rest`, and returns it without its LF, CR or CRLF.
std::string_view take_line(std::string_view& rest);

}  // namespace cairn
