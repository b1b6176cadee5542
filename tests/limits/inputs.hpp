// Long inputs, made of repeated pieces.
#pragma once

#include <fmt/core.h>

#include <string>

namespace cairn::harness {

inline constexpr const char* kSegments =
    "struct node { node *next; };\n"
    "pred ls(node *x, node *y) = x == y || exists n: x != y * x |-> node{n} * ls(n, y);\n";

inline std::string repeated(std::string_view piece, size_t times) {
  std::string text;
  while (times-- > 0) text += piece;
  return text;
}

/// In each copy of `piece`, `@` stands for its number from 0, and `$` for the next number.
inline std::string numbered(std::string_view piece, size_t times) {
  std::string text;
  for (size_t i = 0; i < times; ++i) {
    for (const char c : piece) text += c == '@' ? std::to_string(i) : c == '$' ? std::to_string(i + 1) : std::string{c};
  }
  return text;
}

/// A list from `x` to `y`, which is nil.
inline std::string list_heap(size_t cells) {
  return fmt::format("([x |-> 0x10, y |-> nil], [{}0x1{} |-> node(nil)])", numbered("0x1@ |-> node(0x1$), ", cells - 1),
                     cells - 1);
}

}  // namespace cairn::harness
