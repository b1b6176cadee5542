// Learns what guards each part of shared memory (after the lock sets of Savage et al., SOSP 1997).
//
// It collects the kinds of access that threads make: to which bytes of which type of block, and under which locks. A
// kind is *contested* if two threads could make it and a conflicting one at the same time, for all that their locks
// say. An access that is not contested commutes with all that others do, so no thread need be interrupted for it.
#pragma once

#include <map>
#include <set>

#include "analysis/state/state.hpp"

namespace cairn::analysis {

/// Blocks of which any two may be the same one.
struct BlockType {
  Storage storage = Storage::heap;
  uint32_t record = kNone;
  uint32_t site = 0;  ///< as in Object

  auto operator<=>(const BlockType&) const = default;
};

/// Two accesses to one block that give a lock the same name mean the same lock.
struct LockName {
  bool is_in_block = false;  ///< in the one that is accessed; otherwise in the only one of its type that is locked
  BlockType type;
  int64_t offset = 0;

  auto operator<=>(const LockName&) const = default;
};

/// How a thread stands to a block.
enum class Tenure : uint8_t {
  own,    ///< No other thread has a pointer to it.
  taken,  ///< its own, but threads of the crowd may have stale pointers to it
  stale,
  shared
};

struct AccessKind {
  int64_t from = 0;
  int64_t to = 0;
  bool writes = false;
  bool ends = false;  ///< the block. That contests no access, since one that is put off beyond it is a fault.
  bool is_atomic = false;
  Tenure tenure = Tenure::shared;
  uint32_t thread = kNone;         ///< its number, if it is unique
  std::map<LockName, bool> locks;  ///< with whether each is held alone

  auto operator<=>(const AccessKind&) const = default;
};

class Discipline {
 public:
  /// Tells whether such an access is contested.
  bool note(const BlockType& type, const AccessKind& access);
  /// Whether a kind that was taken not to be contested has turned out to be, since this was last asked.
  bool take_news() { return std::exchange(has_news_, false); }

  /// With whether each is contested.
  const std::map<BlockType, std::map<AccessKind, bool>>& accesses() const { return accesses_; }

 private:
  std::map<BlockType, std::map<AccessKind, bool>> accesses_;
  bool has_news_ = false;
};

}  // namespace cairn::analysis
