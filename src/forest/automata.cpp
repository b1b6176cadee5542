#include "forest/automata.hpp"

namespace cairn::forest {

void append(Words& words, const Slot& slot) {
  words.insert(words.end(), {slot.offset, slot.size, slot.target + (slot.back ? 256U : 0U), slot.value});
}

uint32_t Automata::intern(const Box& box) {
  scratch_ = {box.kind, box.arity, count(box.slots)};
  for (const Slot& slot : box.slots) append(scratch_, slot);
  for (const Variables& ports : box.children) {
    scratch_.push_back(count(ports));
    scratch_.insert(scratch_.end(), ports.begin(), ports.end());
  }
  const uint32_t number = box_numbers_.intern(scratch_);
  if (number == boxes_.size()) boxes_.push_back(box);
  widest_box_ = std::max<size_t>(widest_box_, box.arity);
  return number;
}

uint32_t Automata::intern(const Signature& signature) {
  scratch_ = {signature.connected ? 1U : 0U, static_cast<uint32_t>(signature.inside),
              static_cast<uint32_t>(signature.forward)};
  scratch_.insert(scratch_.end(), signature.reach.begin(), signature.reach.begin() + signature.arity);
  const uint32_t number = signature_numbers_.intern(scratch_);
  if (number == signatures_.size()) signatures_.push_back(signature);
  return number;
}

StateId Automata::add(std::vector<State> group) {
  const StateId first = next_state();
  scratch_.clear();
  for (const State& state : group) {
    scratch_.push_back(count(state.transitions));
    for (const Transition& transition : state.transitions) {
      scratch_.push_back(transition.box);
      for (const StateId child : transition.children)
        scratch_.push_back(child < first ? child.index : ~(child.index - first.index));
    }
  }
  const uint32_t number = group_numbers_.intern(scratch_);
  if (number == groups_.size()) {
    groups_.push_back(first);
    for (State& state : group) states_.push_back(std::move(state));
  }
  return groups_[number];
}

}  // namespace cairn::forest
