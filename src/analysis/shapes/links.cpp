#include "analysis/shapes/links.hpp"

#include <algorithm>

namespace cairn::analysis {

void Links::find_chains(const State& state) {
  constexpr unsigned kLongestDetour = 3;
  std::vector<uint32_t> found;
  for (uint32_t start = 0; start < count(state.objects); ++start) {
    const Object& cell = state.objects[start];
    if (cell.form != Form::cell || cell.storage != Storage::heap || is_recursive(cell)) continue;
    found = {start};
    size_t next = 0;
    for (unsigned depth = 0; depth < kLongestDetour; ++depth) {
      for (const size_t end = found.size(); next < end; ++next) {
        const Object& source = state.objects[found[next]];
        Object::for_targets(source, [&](uint32_t target) {
          const Object& other = state.objects[target];
          if (other.form != Form::cell || other.storage != Storage::heap || std::ranges::count(found, target) > 0)
            return;
          found.push_back(target);
          // An array of untyped blocks is not a chain of them.
          if (name_of(other, {}) == name_of(cell, {}) &&
              (cell.record != kNone || std::ranges::none_of(cell.segments, &Value::is_pointer, &Segment::value)))
            recursive_.insert(name_of(cell, {}));
        });
      }
    }
  }
}

bool Links::agrees_with(const Links& other, const std::set<uint32_t>& records) const {
  std::vector<Name> changed;
  std::ranges::set_symmetric_difference(back_, other.back_, std::back_inserter(changed));
  std::ranges::set_symmetric_difference(recursive_, other.recursive_, std::back_inserter(changed));
  return std::ranges::none_of(changed, [&](const Name& name) { return records.contains(name.record); });
}

void Links::observe(const State& state) {
  find_chains(state);
  if (changes_ >= kMaxChanges + std::min<size_t>(recursive_.size(), 1000)) return;
  const size_t known = pairs_.size() + shared_.size();
  struct Edge {
    uint32_t target;
    Name field;
    uint32_t source;

    auto operator<=>(const Edge&) const = default;
  };
  std::vector<Edge> edges;
  std::vector<bool> attached(state.objects.size());
  for (uint32_t source = 0; source < count(state.objects); ++source) {
    const Object& cell = state.objects[source];
    for (const Field& field : cell.fields) {
      if (!field.value.is_pointer() || field.value.id == source) continue;
      const Object& other = state.objects[field.value.id];
      attached[field.value.id] = true;
      if (other.form == Form::cell && name_of(other, field) == name_of(cell, field))
        edges.push_back({field.value.id, name_of(cell, field), source});
      for (const Field& answer : other.fields) {
        if (answer.value.is_pointer() && answer.value.id == source)
          pairs_.insert({name_of(cell, field), name_of(other, answer), field.offset - answer.value.number(),
                         answer.offset - field.value.number()});
      }
    }
  }
  // A cell that was just unlinked still points into the structure, which is no evidence.
  std::erase_if(edges, [&](const Edge& edge) { return !attached[edge.source]; });
  std::ranges::sort(edges);
  for (size_t i = 1; i < edges.size(); ++i) {
    if (edges[i].target == edges[i - 1].target && edges[i].field == edges[i - 1].field) shared_.insert(edges[i].field);
  }
  if (pairs_.size() + shared_.size() == known) return;
  std::set<Name> back = choose();
  if (back == back_) return;
  back_ = std::move(back);
  ++changes_;
}

std::set<Links::Name> Links::choose() const {
  const auto one_type = [](const Pair& pair) {
    return pair.first.size == pair.second.size && pair.first.record == pair.second.record;
  };
  const auto partners = [&](const Name& name) {
    return std::ranges::count_if(
        pairs_, [&](const Pair& pair) { return one_type(pair) && pair.first == name && pair.second != name; });
  };
  std::vector<Pair> oriented;
  std::set<Name> back;
  for (const Pair& pair : pairs_) {
    const auto first = std::tuple(partners(pair.first), shared_.contains(pair.first), pair.first_distance);
    const auto second = std::tuple(partners(pair.second), shared_.contains(pair.second), pair.second_distance);
    if (!one_type(pair) || first >= second) continue;
    oriented.push_back(pair);
    back.insert(pair.second);
  }
  // The head of an intrusive list has the links of its members, in a cell of another type.
  for (const Pair& pair : pairs_) {
    const bool as_members = std::ranges::any_of(oriented, [&](const Pair& model) {
      return model.first == pair.first && model.first_distance == pair.first_distance &&
             model.second_distance == pair.second_distance;
    });
    if (as_members) back.insert(pair.second);
  }
  return back;
}

}  // namespace cairn::analysis
