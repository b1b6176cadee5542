// How programs spell the names of their structs, for those who name predicates after them.
#pragma once

#include <array>
#include <cctype>
#include <string>
#include <string_view>

namespace cairn {

/// A struct whose name ends in one of these is one cell of many, as `list_node` is.
inline constexpr std::array<std::string_view, 6> kWordsForCell{"node", "entry", "item", "element", "elem", "cell"};

/// The letters and digits in lower case, so that `SListEntry` and `slist_entry` have the same.
inline std::string letters_of(std::string_view name) {
  std::string letters;
  for (const unsigned char letter : name) {
    if (std::isalnum(letter) != 0) letters += static_cast<char>(std::tolower(letter));
  }
  return letters;
}

}  // namespace cairn
