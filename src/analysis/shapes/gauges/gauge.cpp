#include "analysis/shapes/gauges/gauge.hpp"

#include <algorithm>

#include "analysis/state/fields.hpp"

namespace cairn::analysis {

namespace {

unsigned port_of(const Object& part, uint32_t object) {
  return std::ranges::find(part.ports, object) - part.ports.begin();
}

}  // namespace

bool Gauge::is_rooted(uint32_t part) const {
  return std::ranges::all_of(automata_[{part}].transitions, [&](const forest::Transition& transition) {
    return codes_.is_whole(automata_.box(transition.box).kind, choice_.record);
  });
}

Gauging Gauge::gauging_of(const Object& part) const {
  Gauging gauging{part.facts};
  for (size_t port = 0; port < part.ports.size(); ++port) {
    if (port == 0 || is_exit(part, part.ports[port])) gauging.marks.emplace_back(part.ports[port], part.marks[port]);
  }
  return gauging;
}

void Gauge::attach(Object& part, const Gauging& gauging) const {
  part.facts = gauging.facts;
  part.marks.assign(part.ports.size(), {});
  for (const auto& [object, marks] : gauging.marks) {
    if (object == part.ports[0] || is_exit(part, object)) part.marks[port_of(part, object)] = marks;
  }
}

bool Gauge::is_exit(const Object& part, uint32_t object) const {
  const unsigned port = port_of(part, object);
  return port < part.ports.size() && forest::has(shapes_.signature(part.part).forward, port);
}

bool Gauge::is_inside(const Object& part, uint32_t object) const {
  const unsigned port = port_of(part, object);
  return port < part.ports.size() && forest::has(shapes_.signature(part.part).inside, port);
}

bool Gauge::enters_sideways(const Object& from, const Object& to) const {
  return std::any_of(to.ports.begin() + 1, to.ports.end(),
                     [&](uint32_t port) { return is_inside(to, port) && is_exit(from, port); });
}

const Marks& Gauge::marks_at(const Object& part, uint32_t object) { return part.marks[port_of(part, object)]; }

std::optional<Term> Gauge::datum_of(State& state, uint32_t cell) const {
  Object& object = state.objects[cell];
  if (!is_gauged(object)) return std::nullopt;
  if (object.segments.empty() && is_blank(object.fields, choice_.offset, choice_.size))
    overwrite(object.fields, choice_.offset, choice_.size,
              {{0, choice_.size, state.integer(Range::all(8 * choice_.size))}});
  const std::optional<Value> value = value_at(object.fields, choice_.offset, choice_.size);
  return value && value->is_integer() ? std::optional(value->term) : std::nullopt;
}

}  // namespace cairn::analysis
