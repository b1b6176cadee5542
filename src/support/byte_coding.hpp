// Values as bytes that only the same build reads back. A caller describes its types once, for both directions, by
// handing each number and the size of each sequence to one of these.
#pragma once

#include <string>
#include <string_view>

#include "support/ids.hpp"

namespace cairn {

struct Encoder {
  void scalar(const auto& value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); }
  void size(const auto& sequence) { scalar(count(sequence)); }

  std::string bytes;
};

struct Decoder {
  void scalar(auto& value) {
    whole = whole && bytes.size() >= sizeof value;
    if (!whole) return;
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
    bytes.remove_prefix(sizeof value);
  }
  void size(auto& sequence) {
    uint32_t length = 0;
    scalar(length);
    whole = whole && length <= bytes.size();
    if (whole) sequence.resize(length);
  }

  std::string_view bytes;
  bool whole = true;
};

/// Whether a value that is being coded, which is constant for an encoder, has this type.
template <class Value, class Plain>
constexpr bool kIs = std::is_same_v<std::remove_const_t<Value>, Plain>;

}  // namespace cairn
