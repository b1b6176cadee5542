#include "analysis/shapes/gauges/evidence.hpp"

#include <algorithm>

#include "analysis/state/fields.hpp"

namespace cairn::analysis {

namespace {

/// A structure is out of order in the middle of a change, so a pattern need only be so many times commoner than its
/// opposite.
constexpr unsigned kMajority = 3;
constexpr size_t kMostChoices = 3;

}  // namespace

void GaugeEvidence::observe(const State& state) {
  for (const Object& cell : state.objects) {
    if (cell.form != Form::cell || cell.storage != Storage::heap || cell.record == kNone || !links_.is_recursive(cell))
      continue;
    for (const program::Record::Field& field : program_.records[cell.record].fields) {
      if (!field.pointer && !field.type.is_other && field.size <= 8) observe(state, cell, field);
    }
  }
}

void GaugeEvidence::observe(const State& state, const Object& cell, const program::Record::Field& field) {
  const Numbers& numbers = state.numbers;
  const std::optional<Value> own = value_at(cell.fields, field.offset, field.size);
  if (!own || !own->is_integer()) return;
  Tally& tally = tallies_[{cell.record, field.offset, field.size}];
  tally.symbols += own->is_symbol() ? 1 : 0;
  tally.related += numbers.is_related(numbers.linear(own->term)) ? 1 : 0;
  tally.other_numbers += own->is_number() && own->number() != 0 && own->number() != 1 ? 1 : 0;
  bool is_leaf = true;
  for (const Field& link : cell.fields) {
    if (!link.value.is_pointer() || state.objects[link.value.id].record != cell.record ||
        state.objects[link.value.id].storage != Storage::heap || links_.points_back(cell, link))
      continue;
    const std::optional<Value> other = value_at(state.objects[link.value.id].fields, field.offset, field.size);
    if (!other || !other->is_integer()) continue;
    is_leaf = false;
    Edges& edges = tally.links[link.offset];
    ++edges.all;
    const Linear rise = numbers.linear(other->term) - numbers.linear(own->term);
    edges.rises += rise != 0 && numbers.holds(rise) ? 1 : 0;
    edges.falls += rise != 0 && numbers.holds(-rise) ? 1 : 0;
    if (!own->is_number() || !other->is_number()) continue;
    edges.lower_numbers += other->number() < own->number() ? 1 : 0;
    if (own->number() == other->number()) ++edges.same_bits[own->number() & 1];
  }
  if (is_leaf && own->is_number()) ++tally.leaves[own->number()];
}

std::optional<GaugeChoice> GaugeEvidence::balance_in(const Tally& tally, GaugeChoice choice) {
  if (tally.links.size() != 2 || tally.symbols > 0 || tally.leaves.empty()) return std::nullopt;
  const auto& [first, a] = *tally.links.begin();
  const auto& [second, b] = *tally.links.rbegin();
  choice.children = {first, second};
  const auto leaf = std::ranges::max_element(tally.leaves, {}, [](const auto& entry) { return entry.second; });
  if (tally.other_numbers > 0) {
    choice.kind = GaugeChoice::Kind::heights;
    choice.value = leaf->first - 1;
    return (a.lower_numbers + b.lower_numbers) * 2 > a.all + b.all ? std::optional(choice) : std::nullopt;
  }
  // Small trees have few black pairs either, but their leaves are mostly red.
  choice.kind = GaugeChoice::Kind::colours;
  choice.value = leaf->first;
  return a.same_bits[0] + a.same_bits[1] + b.same_bits[0] + b.same_bits[1] < a.all + b.all ? std::optional(choice)
                                                                                           : std::nullopt;
}

std::vector<GaugeChoice> GaugeEvidence::choices() const {
  std::vector<std::pair<unsigned, GaugeChoice>> ranked;
  for (const auto& [field, tally] : tallies_) {
    GaugeChoice choice{GaugeChoice::Kind::order, field[0], field[1], field[2]};
    if (const std::optional<GaugeChoice> balance = balance_in(tally, choice)) {
      ranked.emplace_back(UINT32_MAX, *balance);
      if (balance->kind == GaugeChoice::Kind::colours) ranked.emplace_back(0, *balance).second.value ^= 1;
      continue;
    }
    unsigned weight = tally.related;
    for (const auto& [link, edges] : tally.links) {
      // A list may be in either order, at different times.
      if (tally.links.size() == 1 || edges.rises > kMajority * edges.falls) choice.rising.push_back(link);
      if (tally.links.size() == 1 || edges.falls > kMajority * edges.rises) choice.falling.push_back(link);
      weight += edges.rises + edges.falls;
    }
    if (weight > 0) ranked.emplace_back(weight, std::move(choice));
  }
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<unsigned, GaugeChoice>::first);
  std::vector<GaugeChoice> choices;
  for (auto& [weight, choice] : ranked) {
    if (choices.size() < kMostChoices) choices.push_back(std::move(choice));
  }
  return choices;
}

}  // namespace cairn::analysis
