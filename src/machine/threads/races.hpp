// Finds the data races of a run.
//
// An access stays *open* until its thread next releases something: unlocks, notifies, writes atomically, starts a
// thread or ends. Until then nothing that another thread does is ordered after it, so a conflicting access by another
// thread is a race. Each program with a race has a schedule that shows one in this way. Unlike vector clocks, open
// accesses say nothing of the past, so a search can tell when it meets a state again.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <span>
#include <vector>

#include "program/program.hpp"

namespace cairn::machine {

struct Access {
  uint32_t thread = 0;
  program::Place place;  ///< in the program's own code
  bool writes = false;
  bool by_library = false;
};

struct Race {
  Access first;
  Access second;
  uint32_t block = kNone;
  uint64_t offset = 0;
  bool frees = false;       ///< The second access ends the block.
  bool is_by_rule = false;  ///< on a stream or on adjacent bit-fields, where a sanitizer may see no common byte
  uint64_t step = 0;        ///< of the second access
};

class OpenAccesses {
 public:
  void add(const Access& access, uint32_t block, uint64_t offset, uint64_t length);
  void clear() {
    if (!words_.empty()) *this = {};
  }

  /// An open access to one of these bytes, of which this or the other is a write.
  std::optional<Race> conflict(const Access& access, uint32_t block, uint64_t offset, uint64_t length) const;

  /// `ranks` renames the blocks; those without a rank do not count.
  uint64_t hash(std::span<const uint32_t> ranks, bool only_library) const;

 private:
  /// Of eight bytes, as bits.
  struct Use {
    uint8_t read = 0;
    uint8_t written = 0;
    Access reader;
    Access writer;
  };

  absl::flat_hash_map<std::pair<uint32_t, uint64_t>, Use> words_;
  absl::flat_hash_map<uint32_t, uint64_t> ends_;  ///< in each block, of the last word that is open
};

}  // namespace cairn::machine
