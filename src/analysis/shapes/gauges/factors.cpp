#include "analysis/shapes/gauges/factors.hpp"

#include "analysis/state/fields.hpp"

namespace cairn::analysis {

namespace {

/// A rank is a sum of small drops along a path, whose cells are all different.
constexpr int64_t kFarthestRank = int64_t{1} << 62U;

}  // namespace

const std::array<int64_t, 2>* drops_at(const State& state, const Object& cell, const GaugeChoice& choice) {
  const std::optional<Value> factor = value_at(cell.fields, choice.offset, choice.size);
  if (!factor || !factor->is_integer()) return nullptr;
  const Range range = state.range_of(*factor);
  const auto found = choice.drops.find(range.low);
  return range.single() && found != choice.drops.end() ? &found->second : nullptr;
}

Marks FactorGauge::any_marks(State& state) const {
  return {state.numbers.fresh({-kFarthestRank, kFarthestRank}), Term()};
}

std::optional<Linear> FactorGauge::rank_at(const State& state, const Value& pointer, unsigned depth) const {
  if (!pointer.is_pointer()) return Linear();
  const Object& object = state.objects[pointer.id];
  if (object.form == Form::part) return state.numbers.linear(object.marks[0][0]);
  if (object.form != Form::cell || depth == kDeepestReckoning) return std::nullopt;
  if (!is_gauged(object)) return Linear();
  const std::array<int64_t, 2>* drops = drops_at(state, object, choice_);
  if (drops == nullptr) return std::nullopt;
  const size_t calm = calmer_side(state, object);
  for (const size_t side : {calm, 1 - calm}) {
    if (const std::optional<Linear> below = rank_at(state, child_of(object, side), depth + 1))
      return *below + drops->at(side);
  }
  return std::nullopt;
}

Gauging FactorGauge::of_cell(State& state, uint32_t cell) const {
  Numbers& numbers = state.numbers;
  const Object& object = state.objects[cell];
  const std::optional<Linear> rank = rank_at(state, Value::pointer(cell), 0);
  if (!rank) return of_unknown(state, cell);
  Gauging gauging{kEvenRanks, {{cell, {numbers.term(*rank), Term()}}}};
  const auto is_marked = [&](uint32_t other) {
    return std::ranges::count(gauging.marks, other, &std::pair<uint32_t, Marks>::first) > 0;
  };
  for (size_t side = 0; is_gauged(object) && side < 2; ++side) {
    const Value child = child_of(object, side);
    const Linear below = *rank - drops_at(state, object, choice_)->at(side);
    if (child.is_pointer() && !shapes_.points_back(object, {choice_.children.at(side)}) && !is_marked(child.id)) {
      gauging.marks.emplace_back(child.id, Marks{numbers.term(below), Term()});
    } else if (child != Value::of(0) || !numbers.is_zero(below)) {
      gauging.facts = 0;
    }
  }
  // The cell says nothing of what its other pointers lead to.
  for (const Field& field : object.fields) {
    const std::optional<Linear> other =
        field.value.is_pointer() && !shapes_.points_back(object, field) ? rank_at(state, field.value, 0) : std::nullopt;
    if (other && !is_marked(field.value.id))
      gauging.marks.emplace_back(field.value.id, Marks{numbers.term(*other), Term()});
  }
  return gauging;
}

// A rank that is constant, or that some variable knows of, stays as it is.
void FactorGauge::loosen(State& state) const {
  Numbers& numbers = state.numbers;
  std::vector<std::pair<Term*, Linear>> ranks;
  for (Object& part : state.objects) {
    for (Marks& marks : part.marks) ranks.emplace_back(marks.data(), numbers.linear(marks[0]));
  }
  std::vector<Linear> known{0};
  state.for_terms([&](const Term& term) {
    if (!term.is_constant() && std::ranges::count(ranks, &term, &std::pair<Term*, Linear>::first) == 0)
      known.push_back(numbers.linear(term));
  });
  for (const auto& [first, model] : ranks) {
    if (std::ranges::count(known, model.monomials, &Linear::monomials) > 0) continue;
    known.push_back(model);
    const Linear loose = numbers.linear(numbers.fresh({numbers.range(*first).low, kFarthestRank}));
    for (const auto& [term, rank] : ranks) {
      if (rank.monomials == model.monomials) *term = numbers.term(loose + (rank.constant - model.constant));
    }
  }
}

bool FactorGauge::unfold(State& state, const Object& whole, const Ports& children) const {
  Numbers& numbers = state.numbers;
  Gauging known = hand_down(state, whole, children);
  if (whole.facts == 0) return true;
  const Object& cell = state.objects[whole.ports[0]];
  const Linear rank = numbers.linear(whole.marks[0][0]);
  if (!is_gauged(cell)) return numbers.assume_zero(rank);
  const std::array<int64_t, 2>* drops = drops_at(state, cell, choice_);
  for (size_t side = 0; drops != nullptr && side < 2; ++side) {
    const Value child = child_of(cell, side);
    const Linear below = child.is_pointer() ? numbers.linear(marks_in(known, state, whole, child.id)[0]) : Linear();
    if (!numbers.assume_zero(rank - drops->at(side) - below)) return false;
  }
  return std::ranges::all_of(children, [&](uint32_t child) {
    const Object& part = state.objects[child];
    return !is_whole_tree(part.part) ||
           numbers.assume(numbers.linear(part.marks[0][0]) - (is_rooted(part.part) ? 1 : 0));
  });
}

}  // namespace cairn::analysis
