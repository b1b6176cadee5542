// The further contracts that a function can have, for clients whom its first one tells too little.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace cairn::contracts {

/// A client prefers the later ones.
enum class Supplement : uint8_t {
  none,     ///< the first contract
  owning,   ///< The cells of a container own items.
  freeing,  ///< The same, and the container has a destructor for them.
  cells,    ///< It names the few cells that the function touches, so that all others stay where they are.
  freeing_cells
};

inline constexpr std::array kSupplements{Supplement::none, Supplement::owning, Supplement::freeing, Supplement::cells,
                                         Supplement::freeing_cells};

/// What follows `NAME_requires` and `NAME_ensures`.
constexpr std::string_view suffix_of(Supplement supplement) {
  constexpr std::array<std::string_view, kSupplements.size()> kSuffixes{"", "_owning", "_freeing", "_cells",
                                                                        "_freeing_cells"};
  return kSuffixes[static_cast<size_t>(supplement)];
}

constexpr bool speaks_of_items(Supplement supplement) {
  return supplement != Supplement::none && supplement != Supplement::cells;
}

constexpr bool names_cells(Supplement supplement) { return supplement >= Supplement::cells; }

}  // namespace cairn::contracts
