// What calls of a module have shown of its structs, before anything is known of them.
#pragma once

#include <memory>
#include <set>

#include "contracts/sampling/caller/observation.hpp"
#include "contracts/sampling/caller/snapshot.hpp"

namespace cairn::contracts {

struct Evidence {
  /// A type, and the place of one of its members.
  using Member = std::pair<uint32_t, uint32_t>;

  /// A cell was freed, and what a member pointed to went with it or stayed.
  struct Release {
    Member member;
    std::vector<Content> values;  ///< of all members
    bool is_freed;
  };

  /// Where a number is used as an index or a size.
  struct Indexing {
    std::set<uint32_t> members;  ///< of the same cell that point there; kNone for the cell itself
    uint32_t global = kNone;     ///< the type of an array that is a global
  };

  /// Of a call that has returned, though it may have lost blocks. `arguments` are the blocks that it was given.
  void add(const Library& library, const Snapshot& before, const Observation& seen, const machine::Memory& after,
           const std::vector<uint32_t>& arguments, bool has_one_struct);

  /// Of structures that the module has built up.
  std::vector<std::shared_ptr<const Snapshot>> samples;
  std::vector<Release> releases;  ///< Those that stayed are of the caller's blocks only.
  /// What it points to was freed at some time. The place kNone - 1 - i stands for the elements behind member i.
  std::set<Member> freed;
  std::set<Member> emptied;        ///< Some function lets go of what it points to, and keeps the cell.
  std::set<Member> entrusted;      ///< It has pointed to a block of the caller's.
  std::set<uint32_t> destroyed;    ///< Some function frees such a cell when it is given nothing else.
  std::set<uint32_t> freed_parts;  ///< Such a cell was freed as a part of something.
  std::set<Member> followed;       ///< It points to a block of the caller's, which a later call has touched.
  std::set<Member> shared;         ///< It was made to point into another structure.
  std::map<Member, Indexing> indexes;
  std::set<Member> remainders;                            ///< It was given one, as the head of a ring buffer is.
  std::map<Member, std::set<uint32_t>> global_functions;  ///< kNone is null
  std::set<uint32_t> allocated;
  std::set<uint32_t> guessed;
  std::set<uint32_t> rings;
};

/// The member that its name marks as a pointer back to the struct's own type, or kNone.
uint32_t back_by_name(const Library& library, uint32_t type);

}  // namespace cairn::contracts
