// What a register holds in a concrete run.
#pragma once

#include <cstdint>

#include "support/ids.hpp"

namespace cairn::machine {

struct Word {
  static constexpr uint32_t kInteger = kNone;
  static constexpr uint32_t kUndefined = kNone - 1;  ///< never assigned
  static constexpr uint32_t kOpaque = kNone - 2;     ///< not modelled; a run that depends on it proves nothing
  static constexpr uint32_t kTainted = kNone - 3;    ///< an integer with bits that were never initialised
  static constexpr uint32_t kFragment = kNone - 4;   ///< some of the bytes of a pointer
  /// An integer other than 0 of which only the sign is promised, as by `strcmp`.
  static constexpr uint32_t kSign = kNone - 5;
  /// Blocks have numbers below this.
  static constexpr uint32_t kFirstMark = kNone - 511;

  int64_t number = 0;  ///< the integer, or the offset
  uint32_t block = kInteger;
  /// Of a pointer, where the member array ends that it was made from, or 0. Of a fragment, its pointer's block. Of a
  /// tainted integer, the number under which Memory knows its uninitialised bits.
  uint32_t detail = 0;

  bool is_integer() const { return block == kInteger; }
  bool is_pointer() const { return block < kFirstMark; }
  /// For those who only look on: an integer, a pointer, undefined or opaque.
  Word plain() const {
    return {number, block == kTainted || block == kSign ? kInteger : block == kFragment ? kOpaque : block};
  }
};

}  // namespace cairn::machine
