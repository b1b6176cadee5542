// What a proof about threads assumes until it learns better, and then starts again with.
#pragma once

#include "analysis/threads/company.hpp"
#include "analysis/threads/discipline.hpp"
#include "analysis/threads/lock_places.hpp"

namespace cairn::analysis {

/// How a proof goes about the threads.
struct Policy {
  unsigned most_from_one_site = 2;  ///< With more threads at once, those of the site are a crowd.
  /// A thread of the crowd stays in sight at places where no two of them can be, such as under a lock of the program's
  /// own making.
  bool lingers = false;
  /// A cell that is unlinked forgets its pointers into what is still shared, which would not fold.
  bool forgets_links = false;
};

/// Thrown when a lesson has been learned that the exploration so far has gone against.
struct Unlearned {};

/// Bytes of a global.
struct Flag {
  uint32_t global = kNone;
  int64_t from = 0;
  int64_t to = 0;

  auto operator<=>(const Flag&) const = default;
};

struct Lessons {
  template <class Key>
  static uint32_t number_of(std::map<Key, uint32_t>& numbers, const Key& key) {
    return numbers.try_emplace(key, count(numbers)).first->second;
  }

  bool expects_crowd() const { return !crowded_sites.empty(); }
  /// Whether threads of the crowd go out of sight there.
  bool is_crowded(const Location& location) const { return !policy.lingers || crowded_locations.contains(location); }

  Policy policy;
  /// At first only the main thread runs, which shows soonest where any number of others start.
  bool is_scouting = true;
  Discipline discipline;
  std::map<Location, uint32_t> sites;
  std::set<uint32_t> crowded_sites;
  std::set<Location> crowded_locations;
  /// By site: the offsets of the pointers in a thread's argument whose targets become anchors, with the number of each
  /// anchor. The offset kNone is for the argument itself.
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> anchors;
  std::map<BlockType, uint32_t> locked_types;
  std::set<BlockType> types_with_many_locks;
  LockPlaces lock_places;
  LockPlaces lock_words;       ///< those of them that are spin locks of the program's own, with weak memory orders
  std::map<Flag, bool> flags;  ///< those that a thread has set as it would a lock, and whether they still pass for one
};

}  // namespace cairn::analysis
