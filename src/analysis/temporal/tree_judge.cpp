#include "analysis/temporal/tree_judge.hpp"

#include "analysis/shapes/gauges/factors.hpp"
#include "analysis/state/fields.hpp"

namespace cairn::analysis {

const std::vector<State>& TreeJudge::unfoldings(uint32_t part) {
  const auto [known, added] = unfoldings_.try_emplace(part);
  if (added) known->second = domain_.unfoldings(part);
  budget_.tick(added ? 20 * known->second.size() : 1);
  return known->second;
}

bool TreeJudge::may_have_tree_cells(const Object& object) {
  std::set<uint32_t> seen;
  for (std::vector<const Object*> pending{&object}; !pending.empty();) {
    const Object& next = *pending.back();
    pending.pop_back();
    if (next.form == Form::cell && next.storage == Storage::heap && next.record == trees_.gauge.record) return true;
    if (next.form != Form::part || !seen.insert(next.part).second) continue;
    for (const State& heap : unfoldings(next.part)) {
      for (const Object& below : heap.objects) pending.push_back(&below);
    }
  }
  return false;
}

// Of a part, one unfolding serves for a guess, which is checked when the walk gets there.
Value TreeJudge::parent_of(const Walk& walk, uint32_t object) {
  const Object& own = walk.heap.objects[object];
  if (trees_.parent == kNone) return Value::of(0);
  if (own.form == Form::cell) return value_at(own.fields, trees_.parent, word_).value_or(Value());
  if (own.form != Form::part) return walk.parents.contains(object) ? walk.parents.at(object) : Value();
  if (unfoldings(own.part).empty()) return {};
  const Value parent = parent_of({unfoldings(own.part)[0]}, 0);
  if (!parent.is_pointer()) return parent;
  return parent.id < own.ports.size() ? Value::pointer(own.ports[parent.id]) : Value();
}

std::optional<Linear> TreeJudge::descend(Walk& walk, const Value& link, const Value& parent) {
  budget_.tick(2);
  if (link == Value::of(0)) return Linear();
  if (!link.points_to_start() || !walk.met.insert(link.id).second) return std::nullopt;
  const Object& object = walk.heap.objects[link.id];
  if (object.form == Form::part) return descend_part(walk, object, parent);
  if (parent_of(walk, link.id) != parent) return std::nullopt;
  if (walk.parents.contains(link.id)) return Linear();
  if (object.form != Form::cell || !may_have_tree_cells(object) ||
      object.size() < trees_.gauge.offset + trees_.gauge.size)
    return std::nullopt;
  std::array<Linear, 2> ranks;
  for (const size_t side : {0, 1}) {
    const Value child = value_at(object.fields, trees_.gauge.children.at(side), word_).value_or(Value());
    const std::optional<Linear> below = descend(walk, child, trees_.parent != kNone ? link : Value::of(0));
    if (!below) return std::nullopt;
    ranks.at(side) = *below;
  }
  if (walk.is_unfolding) return Linear();
  const std::array<int64_t, 2>* drops = drops_at(walk.heap, object, trees_.gauge);
  if (drops == nullptr || !walk.heap.numbers.is_zero(ranks[0] + (*drops)[0] - ranks[1] - (*drops)[1]))
    return std::nullopt;
  return ranks[0] + (*drops)[0];
}

std::optional<Linear> TreeJudge::descend_part(Walk& walk, const Object& part, const Value& parent) {
  if (!walk.is_unfolding && part.facts == 0) return std::nullopt;
  const Numbers& numbers = walk.heap.numbers;
  Words parents(part.ports.size(), kNone);
  for (uint32_t port = 0; port < count(part.ports); ++port) {
    if (port > 0 && !forest::has(domain_.signature(part.part).forward, port)) continue;
    const Value own = port == 0 ? parent : parent_of(walk, part.ports[port]);
    if (own != Value::of(0)) {
      parents[port] = std::ranges::find(part.ports, own.id) - part.ports.begin();
      if (!own.points_to_start() || parents[port] == part.ports.size()) return std::nullopt;
    }
    if (port == 0) continue;
    const std::optional<Linear> below = descend(walk, Value::pointer(part.ports[port]), own);
    if (!below || !(walk.is_unfolding || numbers.is_zero(*below - numbers.linear(part.marks[port][0]))))
      return std::nullopt;
  }
  if (!is_piece(part.part, parents)) return std::nullopt;
  return walk.is_unfolding ? Linear() : numbers.linear(part.marks[0][0]);
}

bool TreeJudge::has_met_all(const Walk& walk) {
  for (uint32_t number = 0; number < count(walk.heap.objects); ++number) {
    if (!walk.met.contains(number) && (walk.parents.contains(number) || may_have_tree_cells(walk.heap.objects[number])))
      return false;
  }
  return true;
}

bool TreeJudge::is_piece(uint32_t part, const Words& parents) {
  if (!pieces_.emplace(part, parents).second) return true;
  const auto parent_at = [&](uint32_t port) {
    return parents[port] != kNone ? Value::pointer(parents[port]) : Value::of(0);
  };
  return std::ranges::all_of(unfoldings(part), [&](const State& heap) {
    Walk walk{.heap = heap, .is_unfolding = true};
    for (uint32_t port = 1; port < count(parents); ++port) {
      if (forest::has(domain_.signature(part).forward, port)) walk.parents[port] = parent_at(port);
    }
    return descend(walk, Value::pointer(0), parent_at(0)) && has_met_all(walk);
  });
}

bool TreeJudge::confirms(const State& state) {
  const auto is_flat = [](const Object& object) {
    return object.segments.empty() && std::ranges::none_of(object.fields, &Value::is_owned, &Field::value);
  };
  if (!std::ranges::all_of(state.objects, is_flat)) return false;
  for (uint32_t root = 0; root < count(state.objects); ++root) {
    Walk walk{state};
    if (!may_have_tree_cells(state.objects[root]) || parent_of(walk, root) != Value::of(0)) continue;
    if (descend(walk, Value::pointer(root), Value::of(0)) && has_met_all(walk)) return true;
    pieces_.clear();
  }
  return false;
}

}  // namespace cairn::analysis
