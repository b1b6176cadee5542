#include "ltl/buchi.hpp"

#include <array>

namespace cairn::ltl {

Buchi::Buchi(const Formula& formula, Budget& budget) : budget_(budget) {
  // Only what the whole needs is built, so that no acceptance condition is spent on the rest.
  std::vector<std::array<bool, 2>> needed(formula.nodes.size());
  needed.back()[1] = true;
  for (size_t number = formula.nodes.size(); number-- > 0;) {
    const Node& source = formula.nodes[number];
    for (const int negated : {0, 1}) {
      if (!needed[number][negated] || source.op < Op::negation) continue;
      needed[source.left][source.op == Op::negation ? 1 - negated : negated] = true;
      if (source.op != Op::negation && source.op != Op::next) needed[source.right][negated] = true;
    }
  }
  std::vector<std::array<uint32_t, 2>> normal(formula.nodes.size());
  for (size_t number = 0; number < formula.nodes.size(); ++number) {
    const auto [op, left, right] = formula.nodes[number];
    for (const int negated : {0, 1}) {
      if (!needed[number][negated]) continue;
      const Op dual = op == Op::conjunction   ? Op::disjunction
                      : op == Op::disjunction ? Op::conjunction
                      : op == Op::until       ? Op::release
                      : op == Op::release     ? Op::until
                                              : op;
      uint32_t& result = normal[number][negated];
      if (op <= Op::atom) {
        result = node(negated != 0 ? Op::negation : op, op == Op::atom ? left : kNone, 0);
      } else if (op == Op::negation) {
        result = normal[left][1 - negated];
      } else {
        result = node(negated != 0 ? dual : op, normal[left][negated], op == Op::next ? 0 : normal[right][negated]);
      }
    }
  }
  for (const Atom& atom : formula.atoms) costs_.push_back(1U << static_cast<unsigned>(atom.kind));
  states_.intern(Words{normal.back()[1]});
}

uint32_t Buchi::node(Op op, uint32_t left, uint32_t right) {
  if ((op == Op::conjunction || op == Op::disjunction) && left == right) return left;
  const uint32_t known = nodes_.size();
  const uint32_t number = nodes_.intern(Words{static_cast<uint32_t>(op), left, right});
  if (number == known && op == Op::until) untils_.push_back(number);
  if (untils_.size() > kMaxConditions) throw GiveUp("the formula has too many temporal operators");
  return number;
}

/// A tableau: takes the pending obligations apart, into atoms that must hold or fail now and obligations for later.
/// It branches by `a U b = b | (a & X(a U b))` and `a R b = b & (a | X(a R b))`, and keeps the transitions that no
/// other one covers.
void Buchi::expand(Branch branch, std::vector<Transition>& result) {
  Transition& transition = branch.transition;
  while (!branch.pending.empty()) {
    budget_.tick(4);
    const uint32_t number = branch.pending.back();
    branch.pending.pop_back();
    if (std::ranges::count(branch.done, number) > 0) continue;
    branch.done.push_back(number);
    const auto op = static_cast<Op>(nodes_[number][0]);
    const uint32_t left = nodes_[number][1];
    const uint32_t right = nodes_[number][2];
    if (op == Op::negation && left == kNone) return;
    if (op == Op::atom) transition.holding |= 1U << left;
    if (op == Op::negation) transition.failing |= 1U << left;
    if ((transition.holding & transition.failing) != 0) return;
    if (op == Op::next) branch.later.push_back(left);
    if (op == Op::conjunction || op == Op::release) branch.pending.push_back(right);
    if (op == Op::disjunction || op == Op::until || op == Op::release) {
      Branch other = branch;
      other.pending.push_back(op == Op::release ? left : right);
      expand(std::move(other), result);
    }
    if (op == Op::conjunction || op == Op::disjunction || op == Op::until) branch.pending.push_back(left);
    if (op == Op::until || op == Op::release) branch.later.push_back(number);
    if (op == Op::until) transition.accepts &= ~(1U << (std::ranges::find(untils_, number) - untils_.begin()));
  }
  std::ranges::sort(branch.later);
  branch.later.erase(std::unique(branch.later.begin(), branch.later.end()), branch.later.end());
  transition.target = states_.intern(branch.later);
  const auto covers = [&](const Transition& a, const Transition& b) {
    return (a.holding & ~b.holding) == 0 && (a.failing & ~b.failing) == 0 && is_as_good(a, b);
  };
  budget_.tick(result.size());
  if (std::ranges::any_of(result, [&](const Transition& known) { return covers(known, transition); })) return;
  std::erase_if(result, [&](const Transition& known) { return covers(transition, known); });
  result.push_back(transition);
}

const std::vector<Buchi::Transition>& Buchi::transitions(uint32_t state) {
  if (state >= transitions_.size()) transitions_.resize(state + 1);
  if (!transitions_[state]) {
    std::vector<Transition> result;
    expand({.pending = {states_[state].begin(), states_[state].end()}, .transition = {.accepts = conditions()}},
           result);
    std::ranges::sort(result, {}, [&](const Transition& transition) {
      uint32_t cost = 0;
      for (size_t atom = 0; atom < costs_.size(); ++atom)
        cost += ((transition.holding | transition.failing) >> atom & 1U) * costs_[atom];
      return std::tuple(cost, transition.target, transition.holding, transition.failing);
    });
    transitions_[state] = std::move(result);
  }
  return *transitions_[state];
}

bool Buchi::may_accept_stutter(uint32_t state, Letter may_hold, Letter may_fail) const {
  std::vector<bool> may(nodes_.size());
  for (uint32_t number = 0; number < nodes_.size(); ++number) {
    const uint32_t left = nodes_[number][1];
    const uint32_t right = nodes_[number][2];
    switch (static_cast<Op>(nodes_[number][0])) {
      case Op::truth: may[number] = true; break;
      case Op::atom: may[number] = (may_hold >> left & 1U) != 0; break;
      case Op::negation: may[number] = left != kNone && (may_fail >> left & 1U) != 0; break;
      case Op::conjunction: may[number] = may[left] && may[right]; break;
      case Op::disjunction: may[number] = may[left] || may[right]; break;
      case Op::next: may[number] = may[left]; break;
      default: may[number] = may[right];
    }
  }
  return std::ranges::all_of(states_[state], [&](uint32_t obligation) { return may[obligation]; });
}

}  // namespace cairn::ltl
