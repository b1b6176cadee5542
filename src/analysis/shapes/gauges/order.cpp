#include "analysis/shapes/gauges/order.hpp"

#include <algorithm>

namespace cairn::analysis {

namespace {

bool lists(const std::vector<uint32_t>& links, uint32_t offset) { return std::ranges::count(links, offset) > 0; }

/// What the facts say must lie between a key and those below a rising link, or a falling one; nothing if they are
/// silent.
std::optional<int64_t> gap_of(uint8_t facts, bool rising) {
  if ((facts & (rising ? OrderGauge::kRises : OrderGauge::kFalls)) == 0) return std::nullopt;
  return (facts & (rising ? OrderGauge::kRisesStrictly : OrderGauge::kFallsStrictly)) != 0 ? 1 : 0;
}

}  // namespace

// Where the order of the two is open, the result is a new symbol, with each bound that the two share.
Term OrderGauge::extreme(State& state, const Term& a, const Term& b, int sign) const {
  Numbers& numbers = state.numbers;
  const Linear first = numbers.linear(a) * sign;
  const Linear second = numbers.linear(b) * sign;
  if (numbers.holds(first - second)) return a;
  if (numbers.holds(second - first)) return b;
  const Range both = hull(numbers.range(a), numbers.range(b));
  std::vector<Linear> bounds;
  std::vector<Linear> tried;
  state.for_terms([&](const Term& term) {
    const Linear other = numbers.linear(term) * sign;
    if (other.is_constant() || std::ranges::count(tried, other) > 0) return;
    tried.push_back(other);
    const Wide excess = numbers.maximum(first - other);
    const Wide most = excess <= 1 ? std::max(excess, numbers.maximum(second - other)) : excess;
    if (most <= 1) bounds.push_back(other + std::max<Wide>(most, -1));
  });
  const Term result = numbers.fresh({both.low, both.high});
  const Linear own = numbers.linear(result) * sign;
  for (const Linear& fact : {own - first, own - second}) numbers.assume(fact);
  for (const Linear& bound : bounds) numbers.assume(bound - own);
  return result;
}

std::string OrderGauge::name_for(uint8_t facts) const {
  const std::vector<program::Record::Field>& fields = subject_.program.records[choice_.record].fields;
  const bool is_whole = choice_.rising == choice_.falling || ((choice_.rising.empty() || (facts & kRises) != 0) &&
                                                              (choice_.falling.empty() || (facts & kFalls) != 0));
  const bool falls = choice_.rising == choice_.falling && (facts & kRises) == 0;
  return (!is_whole ? "partly_sorted_by_"
          : falls   ? "sorted_down_by_"
                    : "sorted_by_") +
         std::ranges::find(fields, choice_.offset, &program::Record::Field::offset)->name;
}

Gauging OrderGauge::of_cell(State& state, uint32_t cell) const {
  const std::optional<Term> key = datum_of(state, cell);
  const Object& object = state.objects[cell];
  if (!key && is_gauged(object)) return of_unknown(state, cell);
  Gauging gauging{kRises | kRisesStrictly | kFalls | kFallsStrictly,
                  {{cell, {key.value_or(above_all()), key.value_or(below_all())}}}};
  for (const Field& field : object.fields) {
    if (!field.value.is_pointer() || shapes_.points_back(object, field)) continue;
    if (field.value.id == cell) gauging.facts = 0;
    if (field.value.id == cell) continue;
    auto* exit = std::ranges::find(gauging.marks, field.value.id, &std::pair<uint32_t, Marks>::first);
    if (exit == gauging.marks.end())
      exit = &gauging.marks.emplace_back(field.value.id, Marks{below_all(), above_all()});
    if (key && lists(choice_.rising, field.offset)) exit->second[0] = *key;
    if (key && lists(choice_.falling, field.offset)) exit->second[1] = *key;
  }
  return gauging;
}

Gauging OrderGauge::of_graft(State& state, const Object& host, const Object& scion) const {
  const Numbers& numbers = state.numbers;
  const uint32_t joint = scion.ports[0];
  const bool is_plain = is_exit(host, joint) && !enters_sideways(host, scion) && !enters_sideways(scion, host) &&
                        !is_exit(scion, host.ports[0]);
  Gauging gauging{static_cast<uint8_t>(is_plain ? host.facts & scion.facts : 0)};
  const auto [floor, ceiling] = marks_at(host, joint);
  const auto [least, greatest] = scion.marks[0];
  const auto keep = [&](uint8_t weak, uint8_t strict, const Linear& gap) {
    if ((gauging.facts & strict) != 0 && numbers.holds(gap - 1)) return;
    gauging.facts &= (gauging.facts & weak) != 0 && numbers.holds(gap) ? ~strict : ~(weak | strict);
  };
  // Where no link of that direction leads to the joint, there is nothing to keep.
  if (floor != below_all() || choice_.size == 8)
    keep(kRises, kRisesStrictly, numbers.linear(least) - numbers.linear(floor));
  if (ceiling != above_all() || choice_.size == 8)
    keep(kFalls, kFallsStrictly, numbers.linear(ceiling) - numbers.linear(greatest));
  gauging.marks.emplace_back(
      host.ports[0], Marks{extreme(state, host.marks[0][0], least, -1), extreme(state, host.marks[0][1], greatest, 1)});
  for (const Object* side : {&host, &scion}) {
    for (const uint32_t port : side->ports) {
      if (port == joint || !is_exit(*side, port) || (side == &scion && is_exit(host, port))) continue;
      Marks marks{below_all(), above_all()};
      const auto add = [&](const Marks& more) {
        if ((gauging.facts & kRises) != 0) marks[0] = extreme(state, marks[0], more[0], 1);
        if ((gauging.facts & kFalls) != 0) marks[1] = extreme(state, marks[1], more[1], -1);
      };
      if (is_exit(host, port)) add(marks_at(host, port));
      if (is_exit(scion, port)) {
        add(marks_at(scion, port));
        add({floor, ceiling});
      }
      gauging.marks.emplace_back(port, marks);
    }
  }
  return gauging;
}

bool OrderGauge::is_tree_like(const Object& cell, const State& state, const Object& whole,
                              const Ports& children) const {
  const auto is_hidden = [&](uint32_t object) { return !is_exit(whole, object); };
  size_t entries = 0;
  for (const Field& field : cell.fields) {
    if (!field.value.is_pointer() || shapes_.points_back(cell, field) || !is_hidden(field.value.id)) continue;
    // A buffer of the cell's own is no child.
    if (std::ranges::count(children, field.value.id) == 0 && state.objects[field.value.id].form != Form::cell)
      return false;
    entries += std::ranges::count(children, field.value.id);
  }
  return entries == children.size() && std::ranges::all_of(children, [&](uint32_t child) {
           const Object& part = state.objects[child];
           const auto is_entry = [&](const Field& field) {
             return field.value.is_pointer() && field.value.id == child && !shapes_.points_back(cell, field);
           };
           return std::ranges::any_of(cell.fields, is_entry) && std::ranges::none_of(part.ports, [&](uint32_t port) {
                    return is_exit(part, port) && is_hidden(port);
                  });
         });
}

bool OrderGauge::unfold(State& state, const Object& whole, const Ports& children) const {
  Numbers& numbers = state.numbers;
  const std::optional<Term> key = datum_of(state, whole.ports[0]);
  const Object& cell = state.objects[whole.ports[0]];
  Gauging shared = gauging_of(whole);
  if (!is_tree_like(cell, state, whole, children)) shared.facts = 0;
  for (const uint32_t child : children) {
    shared.marks[0].first = child;
    attach(state.objects[child], shared);
  }
  if (!key) return true;
  const Linear own = numbers.linear(*key);
  bool is_possible = numbers.assume(own - numbers.linear(whole.marks[0][0])) &&
                     numbers.assume(numbers.linear(whole.marks[0][1]) - own);
  for (const Field& field : cell.fields) {
    if (!field.value.is_pointer() || shapes_.points_back(cell, field)) continue;
    Object* child = std::ranges::count(children, field.value.id) > 0 ? &state.objects[field.value.id] : nullptr;
    for (const bool rising : {true, false}) {
      const std::optional<int64_t> gap = gap_of(shared.facts, rising);
      if (!gap || !lists(rising ? choice_.rising : choice_.falling, field.offset)) continue;
      const int sign = rising ? 1 : -1;
      const size_t side = rising ? 0 : 1;
      // The bound must not leave the 64 bits of a term.
      if (child != nullptr) child->marks[0][side] = numbers.term(own + (choice_.size < 8 ? *gap * sign : 0));
      for (const uint32_t port : whole.ports) {
        if (is_exit(whole, port) && (child != nullptr ? is_exit(*child, port) : port == field.value.id))
          is_possible = is_possible && numbers.assume((numbers.linear(marks_at(whole, port)[side]) - own) * sign);
      }
    }
  }
  return is_possible;
}

bool OrderGauge::split(State& state, const Object& whole, uint32_t subtree) const {
  Numbers& numbers = state.numbers;
  Object& upper = state.objects[whole.ports[0]];
  Object& lower = state.objects[subtree];
  Gauging above = gauging_of(whole);
  const bool is_plain = is_exit(upper, subtree) && !enters_sideways(upper, lower) && !enters_sideways(lower, upper) &&
                        !is_exit(lower, upper.ports[0]);
  if (!is_plain) above.facts = 0;
  Gauging below = above;
  below.marks[0].first = subtree;
  Marks joint{below_all(), above_all()};
  bool is_possible = true;
  for (const bool rising : {true, false}) {
    const std::optional<int64_t> gap = gap_of(above.facts, rising);
    if (!gap) continue;
    const int sign = rising ? 1 : -1;
    const size_t side = rising ? 0 : 1;
    // The exact floor of the joint, and a bound of the subtree that is at least as good as that of the whole.
    const Range any{below_all().constant, above_all().constant};
    joint[side] = numbers.fresh(any);
    below.marks[0].second[side] = numbers.fresh(any);
    const Linear limit = numbers.linear(joint[side]) * sign;
    const Linear bound = numbers.linear(below.marks[0].second[side]) * sign;
    is_possible = is_possible && numbers.assume(bound - limit - (choice_.size < 8 ? *gap : 0)) &&
                  numbers.assume(bound - numbers.linear(whole.marks[0][side]) * sign);
    for (const uint32_t port : lower.ports) {
      if (is_exit(lower, port) && is_exit(whole, port))
        is_possible = is_possible && numbers.assume(numbers.linear(marks_at(whole, port)[side]) * sign - limit);
    }
  }
  above.marks.emplace_back(subtree, joint);
  attach(upper, above);
  attach(lower, below);
  return is_possible;
}

}  // namespace cairn::analysis
