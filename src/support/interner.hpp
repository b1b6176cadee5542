// Gives equal sequences of words the same number, so that states compare and hash as integers.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "support/ids.hpp"

namespace cairn {

using Words = std::vector<uint32_t>;
using WordSpan = std::span<const uint32_t>;

class Interner {
 public:
  Interner() = default;
  Interner(const Interner&) = delete;  // The table's comparison points back at this object.

  /// Numbers count from 0 in order of first appearance.
  uint32_t intern(WordSpan words) {
    const Probe probe{hash_of(words), words};
    const auto found = known_.lazy_emplace(probe, [&](const auto& construct) {
      construct(Slot{probe.hash, size()});
      pool_.insert(pool_.end(), words.begin(), words.end());
      ends_.push_back(pool_.size());
    });
    return found->number;
  }

  bool contains(WordSpan words) const { return known_.contains(Probe{hash_of(words), words}); }

  /// Valid until the next call of intern().
  WordSpan operator[](uint32_t number) const {
    const size_t start = number == 0 ? 0 : ends_[number - 1];
    return {pool_.data() + start, ends_[number] - start};
  }
  uint32_t size() const { return count(ends_); }

 private:
  struct Slot {
    uint32_t hash;
    uint32_t number;
  };
  struct Probe {
    uint32_t hash;
    WordSpan words;
  };
  struct Hash {
    using is_transparent = void;
    size_t operator()(const auto& key) const { return key.hash * 0x9E3779B97F4A7C15ULL >> 16U; }
  };
  struct Equal {
    using is_transparent = void;
    const Interner* owner;
    bool operator()(const Slot& a, const Slot& b) const { return a.number == b.number; }
    bool operator()(const Slot& a, const Probe& b) const {
      return a.hash == b.hash && std::ranges::equal((*owner)[a.number], b.words);
    }
  };

  static uint32_t hash_of(WordSpan words) {
    const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
    return static_cast<uint32_t>(std::hash<std::string_view>()(bytes));
  }

  Words pool_;
  std::vector<size_t> ends_;
  absl::flat_hash_set<Slot, Hash, Equal> known_{0, Hash(), Equal{this}};
};

}  // namespace cairn
