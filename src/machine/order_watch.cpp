#include "machine/order_watch.hpp"

#include <bit>
#include <utility>

namespace cairn::machine {

using program::Role;

void OrderWatch::pass(Role role, size_t depth, size_t requests, uint64_t next_block) {
  if (role == Role::incomplete) {
    next_is_incomplete_ = true;
  } else if (role == Role::first) {
    expressions_.push_back({depth, requests - 1, std::exchange(next_is_incomplete_, false), next_block});
  } else if (is_active()) {
    end_operand();
    if (role != Role::closed) return;
    const Footprint whole = std::move(expressions_.back().earlier);
    expressions_.pop_back();
    if (!is_active()) return;
    for (const auto& [block, touched] : whole) {
      if (block >= expressions_.back().first_own_block) continue;
      expressions_.back().current[block].read |= touched.read;
      expressions_.back().current[block].written |= touched.written;
    }
  }
}

// A block that one operand has made can reach another only through a conflict on an older one.
void OrderWatch::note(uint64_t block, uint64_t offset, uint64_t length, bool writing) {
  constexpr uint64_t kGrain = 4;
  if (block >= expressions_.back().first_own_block) return;
  const uint64_t grains = length >= 60 * kGrain ? 64 : (offset % kGrain + length + kGrain - 1) / kGrain;
  const uint64_t mask =
      grains >= 64 ? UINT64_MAX : std::rotl((uint64_t{1} << grains) - 1, static_cast<int>(offset / kGrain % 64));
  Touched& touched = expressions_.back().current[block];
  (writing ? touched.written : touched.read) |= mask;
}

void OrderWatch::end_operand() {
  Expression& expression = expressions_.back();
  bool conflict = false;
  for (const auto& [block, now] : expression.current) {
    Touched& before = expression.earlier[block];
    conflict = conflict || (now.written & (before.read | before.written)) != 0 || (now.read & before.written) != 0;
    before = {before.read | now.read, before.written | now.written};
  }
  expression.current.clear();
  if (conflict) find_decisive(expression);
}

// An inner expression may have no choice of its own, since the outer one has the orders of both.
void OrderWatch::find_decisive(const Expression& expression) {
  for (const Expression& outer : expressions_) {
    if (outer.depth != expression.depth) continue;
    decisive_.push_back(outer.request);
    incomplete_ = incomplete_ || outer.incomplete;
  }
}

void OrderWatch::abandon(size_t depth) {
  for (; is_active() && expressions_.back().depth >= depth; expressions_.pop_back()) find_decisive(expressions_.back());
}

}  // namespace cairn::machine
