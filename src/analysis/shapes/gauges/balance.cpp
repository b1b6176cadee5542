#include "analysis/shapes/gauges/balance.hpp"

#include <algorithm>
#include <bit>

#include "analysis/state/fields.hpp"
#include "forest/inclusion.hpp"

namespace cairn::analysis {

namespace {

/// A balanced tree of this rank has more cells than any memory.
constexpr int64_t kGreatestRank = 100;
/// No path is so long, since its cells are all different.
constexpr int64_t kLongestPath = int64_t{1} << 61U;

}  // namespace

Marks BalanceGauge::any_marks(State& state) const {
  if (!has_colours()) return {state.numbers.fresh(Range::all(8 * choice_.size)), Term()};
  return {state.numbers.fresh({0, kLongestPath}), state.numbers.fresh({0, 1})};
}

Linear BalanceGauge::meaning_of(const Numbers& numbers, const Term& datum) const {
  return has_colours() && choice_.value == 0 ? 1 - numbers.linear(datum) : numbers.linear(datum);
}

std::vector<Linear> BalanceGauge::conditions(uint8_t fact, const Numbers& numbers, const Marks& own,
                                             const std::array<Marks, 2>& children) const {
  const Linear rank = numbers.linear(own[0]);
  const Linear red = numbers.linear(own[1]);
  const std::array ranks{numbers.linear(children[0][0]), numbers.linear(children[1][0])};
  const std::array reds{numbers.linear(children[0][1]), numbers.linear(children[1][1])};
  // The three ways to be one higher than the higher child are all the integer points of a triangle.
  if (!has_colours())
    return {rank - ranks[0] - 1, rank - ranks[1] - 1, ranks[0] + ranks[1] + 3 - rank * 2, ranks[0] - choice_.value,
            ranks[1] - choice_.value};
  switch (fact) {
    case kEvenRanks:
      return {ranks[0] - ranks[1], ranks[1] - ranks[0], rank - ranks[0] - 1 + red, ranks[0] + 1 - red - rank};
    case kNoRedPair: return {1 - red - reds[0], 1 - red - reds[1]};
    default: return {-reds[fact == kFirstIsBlack ? 0 : 1]};
  }
}

Value BalanceGauge::child_of(const Object& cell, size_t side) const {
  return value_at(cell.fields, choice_.children.at(side), subject_.program.pointer_bits / 8).value_or(Value());
}

unsigned BalanceGauge::calm_of(const State& state, const Value& pointer, unsigned depth) const {
  if (!pointer.is_pointer() || depth == kDeepestReckoning) return kDeepestReckoning + 1;
  const Object& object = state.objects[pointer.id];
  bool is_held = object.form > Form::part;
  State::for_roots(state,
                   [&](const Value& value) { is_held = is_held || (value.is_pointer() && value.id == pointer.id); });
  if (is_held) return depth;
  if (object.form == Form::part) return shapes_.signature(object.part).forward != 0 ? depth + 1 : kDeepestReckoning;
  return std::min({calm_of(state, child_of(object, 0), depth + 1), calm_of(state, child_of(object, 1), depth + 1),
                   kDeepestReckoning});
}

size_t BalanceGauge::calmer_side(const State& state, const Object& cell) const {
  return calm_of(state, child_of(cell, 1), 0) > calm_of(state, child_of(cell, 0), 0) ? 1 : 0;
}

Marks BalanceGauge::reckon(State& state, const Value& pointer, unsigned depth) const {
  if (!pointer.is_pointer()) return {Term{has_colours() ? 0 : choice_.value}, Term()};
  if (state.objects[pointer.id].form == Form::part) return state.objects[pointer.id].marks[0];
  const std::optional<Term> datum = depth < kDeepestReckoning ? datum_of(state, pointer.id) : std::nullopt;
  if (!datum) return is_gauged(state.objects[pointer.id]) ? any_marks(state) : Marks();
  if (!has_colours()) return {*datum, Term()};
  Numbers& numbers = state.numbers;
  const Linear red = meaning_of(numbers, *datum);
  if (!numbers.holds(red) || !numbers.holds(1 - red)) return {Term(), Term{2}};
  const Marks below = reckon(state, child_of(state.objects[pointer.id], 0), depth + 1);
  const Linear rank = numbers.linear(below[0]) + 1 - red;
  numbers.assume(kLongestPath - rank);
  return {numbers.term(rank), numbers.term(red)};
}

Gauging BalanceGauge::of_cell(State& state, uint32_t cell) const {
  const Object& object = state.objects[cell];
  Gauging gauging{all_facts(), {{cell, reckon(state, Value::pointer(cell), 0)}}};
  const auto marks_for = [&](const Value& value) {
    if (!value.is_pointer()) return reckon(state, value, 1);
    const auto* known = std::ranges::find(gauging.marks, value.id, &std::pair<uint32_t, Marks>::first);
    return known != gauging.marks.end() ? known->second
                                        : gauging.marks.emplace_back(value.id, reckon(state, value, 1)).second;
  };
  for (const Field& field : object.fields) {
    if (field.value.is_pointer() && !shapes_.points_back(object, field)) marks_for(field.value);
  }
  if (!is_gauged(object)) return gauging;
  const std::array children{child_of(object, 0), child_of(object, 1)};
  const std::array marks{marks_for(children[0]), marks_for(children[1])};
  const auto is_child = [&](size_t side) {
    return children[side] == Value::of(0) ||
           (children[side].is_pointer() && !shapes_.points_back(object, {choice_.children[side]}));
  };
  const auto is_colour = [&](const Marks& one) { return one[1] != Term{2}; };
  if (!datum_of(state, cell) || !is_child(0) || !is_child(1) ||
      !std::ranges::all_of(gauging.marks, is_colour, &std::pair<uint32_t, Marks>::second))
    gauging.facts = 0;
  for (uint8_t fact = 1; fact <= gauging.facts; fact *= 2) {
    const auto holds = [&](const Linear& condition) { return state.numbers.holds(condition); };
    if ((gauging.facts & fact) != 0 &&
        !std::ranges::all_of(conditions(fact, state.numbers, gauging.marks[0].second, marks), holds))
      gauging.facts &= ~fact;
  }
  return gauging;
}

void BalanceGauge::assume_facts(State& state, uint32_t cell, uint8_t facts) const {
  // A colour that the join has made uncertain would change the reckoning.
  const auto is_certain = [&](uint32_t number) {
    return !is_gauged(state.objects[number]) || reckon(state, Value::pointer(number), 0)[1] != Term{2};
  };
  for (uint32_t number = 0; number < count(state.objects); ++number) {
    if (!is_certain(number)) return;
  }
  const Marks own = reckon(state, Value::pointer(cell), 0);
  const std::array children{reckon(state, child_of(state.objects[cell], 0), 1),
                            reckon(state, child_of(state.objects[cell], 1), 1)};
  for (uint8_t fact = 1; fact <= facts; fact *= 2) {
    if ((facts & fact) == 0) continue;
    for (const Linear& condition : conditions(fact, state.numbers, own, children)) state.numbers.assume(condition);
  }
}

Gauging BalanceGauge::of_graft(State& state, const Object& host, const Object& scion) const {
  const Numbers& numbers = state.numbers;
  Gauging gauging = gauging_of(host);
  gauging.facts &=
      enters_sideways(host, scion) || enters_sideways(scion, host) || is_exit(scion, host.ports[0]) ? 0 : scion.facts;
  for (size_t port = 0; port < scion.ports.size(); ++port) {
    const uint32_t object = scion.ports[port];
    if (port > 0 && !is_exit(scion, object)) continue;
    if (!is_exit(host, object)) {
      gauging.marks.emplace_back(object, scion.marks[port]);
      continue;
    }
    const auto excess = [&](size_t mark) {
      return numbers.linear(marks_at(host, object)[mark]) - numbers.linear(scion.marks[port][mark]);
    };
    if (!numbers.is_zero(excess(0))) gauging.facts &= ~kEvenRanks;
    // A black cell may stand where a red one was reckoned with.
    if (port == 0 ? !numbers.holds(excess(1)) : !numbers.is_zero(excess(1))) gauging.facts &= kEvenRanks;
  }
  return gauging;
}

bool BalanceGauge::is_whole_tree(uint32_t part) const {
  const auto [known, added] = whole_trees_.try_emplace(part);
  if (!added) return known->second;
  const auto is_tree = [&](forest::StateId state) {
    return automata_.signature(state).forward == 0 &&
           std::ranges::all_of(automata_[state].transitions, [&](const forest::Transition& transition) {
             const forest::Box& box = automata_.box(transition.box);
             forest::Mask roots = 0;
             for (const forest::Variables& child : box.children) roots |= forest::bit(child[0]);
             return std::ranges::all_of(box.slots, [&](const forest::Slot& slot) {
               if (slot.target == forest::kData || slot.back) return true;
               return forest::has(std::exchange(roots, roots & ~forest::bit(slot.target)), slot.target);
             });
           });
  };
  return known->second = std::ranges::all_of(states_below(automata_, {{part}}), is_tree);
}

Marks BalanceGauge::marks_in(Gauging& known, State& state, const Object& whole, uint32_t object) const {
  const auto* found = std::ranges::find(known.marks, object, &std::pair<uint32_t, Marks>::first);
  if (found != known.marks.end()) return found->second;
  return known.marks.emplace_back(object, is_exit(whole, object) ? marks_at(whole, object) : any_marks(state)).second;
}

Gauging BalanceGauge::hand_down(State& state, const Object& whole, const Ports& children) const {
  Gauging known{whole.facts, {{whole.ports[0], whole.marks[0]}}};
  for (const uint32_t child : children) {
    Object& part = state.objects[child];
    for (const uint32_t port : part.ports) {
      if (port == child || is_exit(part, port)) marks_in(known, state, whole, port);
    }
    attach(part, known);
  }
  return known;
}

bool BalanceGauge::unfold(State& state, const Object& whole, const Ports& children) const {
  Numbers& numbers = state.numbers;
  const uint32_t root = whole.ports[0];
  Gauging known = hand_down(state, whole, children);
  bool is_possible = true;
  for (const uint32_t child : children) {
    const Object& part = state.objects[child];
    if ((whole.facts & kEvenRanks) != 0 && is_whole_tree(part.part))
      is_possible =
          is_possible && numbers.assume(kGreatestRank + magnitude(choice_.value) - numbers.linear(part.marks[0][0]));
  }
  const std::optional<Term> datum = whole.facts != 0 ? datum_of(state, root) : std::nullopt;
  if (!datum)
    return is_possible && (whole.facts == 0 || is_gauged(state.objects[root]) ||
                           numbers.assume_zero(numbers.linear(whole.marks[0][0])));
  std::array<Marks, 2> below;
  for (const size_t side : {0, 1}) {
    const Value child = child_of(state.objects[root], side);
    below[side] = child.is_pointer()      ? marks_in(known, state, whole, child.id)
                  : child == Value::of(0) ? reckon(state, child, 0)
                                          : any_marks(state);
  }
  is_possible = is_possible && numbers.assume_zero(meaning_of(numbers, *datum) -
                                                   numbers.linear(whole.marks[0][has_colours() ? 1 : 0]));
  for (uint8_t fact = 1; fact <= whole.facts; fact *= 2) {
    if ((whole.facts & fact) == 0) continue;
    for (const Linear& condition : conditions(fact, numbers, whole.marks[0], below))
      is_possible = is_possible && numbers.assume(condition);
  }
  return is_possible;
}

std::optional<Term> BalanceGauge::peek(State& state, const Object& part) const {
  if (part.facts == 0) return std::nullopt;
  Numbers& numbers = state.numbers;
  const Linear value = meaning_of(numbers, part.marks[0][has_colours() ? 1 : 0]);
  numbers.assume(has_colours() ? value : value - choice_.value - 1);
  if (has_colours() || is_whole_tree(part.part))
    numbers.assume((has_colours() ? 1 : kGreatestRank + magnitude(choice_.value)) - value);
  return Range::all(8 * choice_.size).covers(numbers.range(numbers.term(value))) ? std::optional(numbers.term(value))
                                                                                 : std::nullopt;
}

bool BalanceGauge::split(State& state, const Object& whole, uint32_t subtree) const {
  hand_down(state, whole, {whole.ports[0], subtree});
  return true;
}

}  // namespace cairn::analysis
