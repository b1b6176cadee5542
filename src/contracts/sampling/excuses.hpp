// Tells the faults that may be the caller's from those that are the function's own.
//
// A random caller knows no documentation. It drops its own pointer to whatever it has put into a structure, opens a
// handle twice, and hands a string to a function that is meant for arrays. Nor do its callbacks free anything. Each
// rule here names such a way in which correct code is made to fail. A rule that applies wrongly costs a `false`, never
// a `true`: the proof knows none of them.
#pragma once

#include "contracts/sampling/call_plan.hpp"
#include "contracts/sampling/evidence.hpp"

namespace cairn::contracts {

/// Of one call.
class Excuses {
 public:
  Excuses(const Library& library, const Shapes& shapes, const Evidence& evidence, const World& before,
          const CallPlan& plan, const World& after, const Observation& seen)
      : library_(library),
        shapes_(shapes),
        evidence_(evidence),
        before_(before),
        snapshot_(before.snapshot()),
        plan_(plan),
        signature_(library.interface.signatures[plan.signature]),
        after_(after),
        memory_(after.machine().memory()),
        seen_(seen) {}

  /// Nobody is to blame if all the blocks were only borrowed.
  Blame blame_for_losses(std::vector<uint32_t> lost) const;
  /// Whether the input may be the cause of a bad access or a bad `free`.
  bool covers_fault() const;
  /// Whether an argument may have to be a cell of another, which no trial can ensure if a loose pointer leads there.
  bool may_have_foreign_cell() const;
  /// Whether an argument is a cursor that points into another structure than the one that is passed with it.
  bool has_foreign_cursor() const;
  /// Whether the null that the call has followed is the end of a list or a tree, which no precondition may rule out.
  bool runs_off_the_end() const;
  /// Whether the call may have built what no sensible client builds, though it is well formed as far as Cairn knows.
  bool may_spoil_structure() const;

 private:
  bool is_borrowed(uint32_t block) const;
  bool is_still_counted(const Cell& cell) const;
  bool is_let_go_wrongly(uint32_t target, const std::vector<uint32_t>& lost) const;
  bool is_owned(const Cell& owner, uint32_t member, const Cell& target) const;
  bool expects_empty(const Cell& owner, uint32_t member, int64_t offset) const;
  bool is_tag(const Type::Member& member) const;
  bool ignores_tag(const Cell& cell) const;
  bool may_mistake_variant() const;

  const Library& library_;
  const Shapes& shapes_;
  const Evidence& evidence_;
  const World& before_;
  const Snapshot& snapshot_;
  const CallPlan& plan_;
  const Signature& signature_;
  const World& after_;
  const machine::Memory& memory_;
  const Observation& seen_;
};

}  // namespace cairn::contracts
