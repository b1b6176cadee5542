#include "contracts/learning/spines.hpp"

namespace cairn::contracts {

namespace {

using Role = Field::Role;

/// Those of the fields whose targets all point back by `back`; none if no sample shows one that does.
std::vector<uint32_t> answered_by(uint32_t back, const std::vector<uint32_t>& own, const Occurrences& cells) {
  std::vector<uint32_t> links;
  bool is_witnessed = false;
  for (const uint32_t link : own) {
    const auto is_set = [&](const Occurrence& one) { return one[link].is_cell(); };
    const auto is_answered = [&](const Occurrence& one) {
      return !is_set(one) ||
             (one.target(link).type == one.cell().type && one.target(link).members[back].points_to(one.number));
    };
    if (link == back || !std::ranges::all_of(cells, is_answered)) continue;
    links.push_back(link);
    is_witnessed = is_witnessed || std::ranges::any_of(cells, is_set);
  }
  return is_witnessed ? links : std::vector<uint32_t>();
}

/// Whether no two of these pointers ever lead to one cell, and none to the middle of one.
bool form_trees(const std::vector<uint32_t>& links, const Occurrences& cells) {
  std::set<std::pair<const Snapshot*, uint32_t>> targets;
  for (const Occurrence& one : cells) {
    for (const uint32_t link : links) {
      if (one[link].is_cell() && (one[link].number != 0 || one.target(link).type != one.cell().type ||
                                  !targets.emplace(one.snapshot, one[link].index).second))
        return false;
    }
  }
  return true;
}

}  // namespace

void learn_spine(Shape& shape, uint32_t type, const Occurrences& cells, const Library& library,
                 const Evidence& evidence) {
  std::vector<Field>& fields = shape.variants[0].fields;
  const std::vector<Type::Member>& members = library.type(type).members;
  std::vector<uint32_t> own;
  for (uint32_t i = 0; i < count(members); ++i) {
    const Type& declared = library.type(members[i].type);
    if (library.cell_of(members[i].type) == type) own.push_back(i);
    if (declared.kind != Type::Kind::array || library.cell_of(declared.target) != type) continue;
    fields[i] = {.name = fields[i].name,
                 .offset = fields[i].offset,
                 .size = library.word(),
                 .is_pointer = true,
                 .role = Role::link,
                 .repeats = declared.size / library.word()};
    shape.links.push_back(i);
  }
  if (own.empty()) return;
  const auto is_closed = [&](const Occurrence& one) {
    return std::ranges::all_of(own, [&](uint32_t link) { return one[link].is_cell(); });
  };
  shape.is_ring = own.size() <= 2 && shape.links.empty() &&
                  (evidence.rings.contains(type) || (!cells.empty() && std::ranges::all_of(cells, is_closed)));
  const uint32_t named = back_by_name(library, type);
  const auto has_neighbour = [&](const Occurrence& one) {
    return std::ranges::any_of(own,
                               [&](uint32_t link) { return one[link].is_cell() && one[link].index != one.number; });
  };
  std::vector<uint32_t> links;
  if (shape.is_ring ? own.size() == 2 : std::ranges::none_of(cells, has_neighbour)) {
    shape.back = named != kNone || !shape.is_ring ? named : own[1];
    std::ranges::remove_copy(own, std::back_inserter(links), shape.back);
  } else {
    for (const uint32_t back : own) {
      std::vector<uint32_t> answered = answered_by(back, own, cells);
      if (answered.empty() || (shape.back == named && named != kNone) ||
          (back != named && answered.size() < links.size()))
        continue;
      shape.back = back;
      links = std::move(answered);
    }
  }
  std::vector<uint32_t> owning = links;
  for (const uint32_t other : own) {
    if (other == shape.back || std::ranges::count(links, other) > 0) continue;
    owning.push_back(other);
    if (other == named || !form_trees(owning, cells)) {
      owning.pop_back();
      fields[other].role = Role::loose;
    } else if (shape.back == kNone) {
      links.push_back(other);
    }
  }
  if (shape.back != kNone) fields[shape.back].role = shape.links.empty() ? Role::back : Role::loose;
  if (!shape.links.empty()) shape.back = kNone;
  for (const uint32_t link : links) fields[link].role = Role::link;
  shape.links.insert(shape.links.end(), links.begin(), links.end());
}

}  // namespace cairn::contracts
