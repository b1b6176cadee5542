#include "analysis/shapes/lengths.hpp"

#include "forest/inclusion.hpp"

namespace cairn::analysis {

Range Lengths::of(forest::StateId state) {
  if (const auto found = known_.find(state); found != known_.end()) return found->second;
  std::vector<forest::StateId> open = states_below(automata_, {state});
  std::erase_if(open, [&](forest::StateId one) { return !known_.try_emplace(one, Range{most_, 0}).second; });
  // A greatest length that still grows after a round for each state lies on a cycle that counts.
  bool changed = true;
  for (size_t round = 0; std::exchange(changed, false); ++round) {
    for (const forest::StateId one : open) {
      Range next = known_[one];
      for (const forest::Transition& transition : automata_[one].transitions) {
        Range sum = Range::of(codes_.is_counted(automata_.box(transition.box).kind) ? 1 : 0);
        for (const forest::StateId child : transition.children)
          sum = {std::min(sum.low + known_[child].low, most_), std::min(sum.high + known_[child].high, most_)};
        next = {std::min(next.low, sum.low),
                sum.high > next.high && round > open.size() ? most_ : std::max(next.high, sum.high)};
      }
      changed = std::exchange(known_[one], next) != next || changed;
    }
  }
  return known_[state];
}

}  // namespace cairn::analysis
