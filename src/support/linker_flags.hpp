// The flags of a linker that change what a program does.
#pragma once

#include <algorithm>
#include <string_view>

namespace cairn {

/// Whether the word, which may be a list such as `-Wl,-z,now,--wrap=malloc`, lets a name stand for another definition.
inline bool redirects_symbols(std::string_view word) {
  for (size_t start = 0; start < word.size(); start = std::min(word.find(',', start), word.size()) + 1) {
    std::string_view flag = word.substr(start, word.find_first_of(",=", start) - start);
    if (flag.starts_with("--")) flag.remove_prefix(1);
    if (flag == "-wrap" || flag == "-defsym") return true;
  }
  return false;
}

}  // namespace cairn
