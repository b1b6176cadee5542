// Single locations, in either form of resource.
#include "viper/heap/permissions.hpp"

#include <algorithm>

namespace cairn::viper {

const Holding& holding_of(const Heap& heap, const Resource& resource) {
  static const Holding nothing;
  const auto found = heap.find(resource.number);
  return found == heap.end() ? nothing : found->second;
}

bool same_permissions(const Heap& a, const Heap& b) {
  const auto alike = [](const Chunk& x, const Chunk& y) { return x.location == y.location && x.amount == y.amount; };
  const auto includes = [&](const Heap& whole, const Heap& part) {
    return std::ranges::all_of(part, [&](const auto& entry) {
      const Holding& own = holding_of(whole, {.number = entry.first});
      return std::ranges::is_permutation(own.chunks, entry.second.chunks, alike) &&
             std::ranges::is_permutation(own.shares, entry.second.shares);
    });
  };
  return includes(a, b) && includes(b, a);
}

void Permissions::meet(Term goal, const Demand& demand) {
  if (demand.mode == Demand::Mode::prove) reasoner_.require(goal, demand.obligation);
  if (demand.mode == Demand::Mode::assume) reasoner_.assume(goal);
}

Term Permissions::same_location(TermSpan a, TermSpan b) {
  TermList equations;
  for (size_t i = 0; i < a.size(); ++i) equations.push_back(theory_.equal(a[i], b[i]));
  return terms_.all(equations);
}

Term Permissions::amount(const Heap& heap, const Resource& resource, TermSpan location) {
  const Holding& holding = holding_of(heap, resource);
  Term total = held(holding.shares, resource, location);
  for (const Chunk& chunk : holding.chunks) {
    total = terms_.plus(total, amounts_.when(same_location(chunk.location, location), chunk.amount));
  }
  return amounts_.refined(total);
}

Term Permissions::read(const Heap& heap, const Resource& resource, const TermList& location, const Demand& demand) {
  const Holding& holding = holding_of(heap, resource);
  if (!is_mapped(resource)) {
    return value_among(holding.chunks, sources(holding.chunks, location, {}, demand), resource, location);
  }
  if (demand.mode != Demand::Mode::trust) meet(amounts_.positive(amount(heap, resource, location)), demand);
  return value_in(resource, map_of(heap, resource), location);
}

Term Permissions::peek(const Heap& heap, const Resource& resource, const TermList& location) {
  return is_mapped(resource) ? theory_.lookup(resource, map_of(heap, resource), location)
                             : read(heap, resource, location, {});
}

void Permissions::write(Heap& heap, const Resource& resource, const TermList& location, Term value,
                        const Demand& demand) {
  if (is_mapped(resource)) {
    meet(amounts_.at_least(amount(heap, resource, location), theory_.one), demand);
    const Term map = updated(resource, map_of(heap, resource), location[0], value);
    heap[resource.number].values = map;
    return;
  }
  std::vector<Chunk>& chunks = heap[resource.number].chunks;
  // With the whole of one chunk here, no other chunk has any of this location.
  const std::vector<uint32_t> positions = sources(chunks, location, theory_.one, demand);
  for (const uint32_t position : positions) {
    Chunk& chunk = chunks[position];
    chunk.value =
        positions.size() == 1 ? value : terms_.choice(same_location(chunk.location, location), value, chunk.value);
  }
}

void Permissions::gain(Heap& heap, const Claim& claim, Term value, bool bounded) {
  const Resource& resource = *claim.resource;
  if (resource.is_wand)
    return gain_wand(heap[resource.number], claim, value.valid() ? value : reasoner_.fresh("wand", resource.value));
  if (!is_mapped(resource)) {
    return gain_chunk(heap[resource.number].chunks, claim,
                      value.valid() ? value : reasoner_.fresh("value", resource.value), bounded);
  }
  Holding& holding = heap[resource.number];
  if (!holding.values.valid() || (holding.shares.empty() && holding.stale)) expect_unknown_values(heap, resource);
  if (value.valid() || holding.stale) {
    if (!value.valid()) value = reasoner_.fresh("value", resource.value);
    const Term before = theory_.lookup(resource, holding.values, claim.location);
    const Term had = amounts_.positive(amount(heap, resource, claim.location));
    reasoner_.assume(terms_.implies(had, terms_.equal(before, value)));
    // A function's definition does not keep that fact, so there the value that was known must stay.
    const Term after =
        terms_.choice(bounded ? claim.guard : terms_.both(claim.guard, terms_.negation(had)), value, before);
    holding.values =
        terms_.apply(resource.update, joined(joined(std::array{holding.values}, claim.location), std::array{after}));
  }
  reasoner_.mention(theory_.lookup(resource, holding.values, claim.location));
  gain_share(heap, claim, {}, bounded);
}

void Permissions::gain_new(Heap& heap, const Resource& field, Term object) {
  if (is_mapped(field)) return gain(heap, {&field, {object}, theory_.one}, {}, true);
  heap[field.number].chunks.push_back({{object}, theory_.one, reasoner_.fresh("value", field.value)});
}

Term Permissions::lose(Heap& heap, const Claim& claim, const Demand& demand) {
  const Resource& resource = *claim.resource;
  if (!is_mapped(resource)) {
    std::vector<Chunk>& chunks = heap[resource.number].chunks;
    return resource.is_wand ? lose_wand_chunk(chunks, claim, demand) : lose_chunk(chunks, claim, demand);
  }
  const Term value = read(heap, resource, claim.location, {});
  reasoner_.mention(value);
  lose_region(heap, claim, demand);
  return value;
}

void Permissions::absorb(Heap& heap, const Heap& other) {
  for (const auto& [number, holding] : other) {
    const Resource& resource = theory_.resource(number);
    for (const Chunk& chunk : holding.chunks) {
      const Term guard = reasoner_.narrowed(kTrue, amounts_.positive(chunk.amount));
      reasoner_.under(guard, [&] {
        gain(heap, {&resource, chunk.location, amounts_.refined(chunk.amount), guard}, chunk.value, true);
      });
    }
    if (holding.shares.empty()) continue;
    Holding& own = heap[number];
    if (own.shares.empty()) {
      own = holding;
      continue;
    }
    expect_values(heap, resource, holding.values);
    const Term added = amounts_.positive(held(holding.shares, resource, resource.location));
    if (resource.is_wand) {
      const Term had = amounts_.positive(held(own.shares, resource, resource.location));
      forget_where(own, resource, kTrue, terms_.both(had, added));
    } else {
      reasoner_.assume(agreement(resource, added, own.values, holding.values));
    }
    for (const Share& share : holding.shares) add_share(own.shares, share);
    if (!resource.is_field) continue;
    const Term pattern = terms_.pattern(std::array{theory_.lookup(resource, own.values, resource.location)});
    reasoner_.assume(terms_.quantify(smt::Op::forall, resource.location, std::array{pattern},
                                     terms_.at_most(held(own.shares, resource, resource.location), theory_.one)));
  }
}

void Permissions::tidy(Heap& heap) {
  for (auto& [number, holding] : heap) {
    for (Chunk& chunk : holding.chunks) {
      chunk.amount = amounts_.refined(chunk.amount);
      chunk.value = amounts_.refined(chunk.value);
    }
    std::erase_if(holding.chunks, [&](const Chunk& chunk) { return chunk.amount == theory_.zero; });
    if (std::ranges::all_of(holding.shares, [](const Share& share) { return share.guard == kTrue; })) continue;
    for (Share& share : std::exchange(holding.shares, {})) {
      if (reasoner_.evident(share.guard)) share.guard = kTrue;
      if (!reasoner_.evident(terms_.negation(share.guard))) add_share(holding.shares, share);
    }
  }
}

void Permissions::sweep(Heap& heap) {
  for (auto& [number, holding] : heap) {
    for (Chunk& chunk : holding.chunks) {
      if (std::exchange(chunk.doubtful, false) &&
          reasoner_.holds_easily(terms_.negation(amounts_.positive(chunk.amount)))) {
        chunk.amount = theory_.zero;
      }
    }
    std::erase_if(holding.chunks, [&](const Chunk& chunk) { return chunk.amount == theory_.zero; });
  }
}

void Permissions::havoc(Heap& heap, const Claim& claim) {
  const Resource& resource = *claim.resource;
  Holding& holding = heap[resource.number];
  Term unknown;
  for (Chunk& chunk : holding.chunks) {
    if (!unknown.valid() || resource.is_wand) unknown = reasoner_.fresh("value", resource.value);
    const Term here = terms_.both(claim.guard, same_location(chunk.location, claim.location));
    chunk.value = terms_.choice(here, unknown, chunk.value);
  }
  if (!holding.shares.empty()) forget_where(holding, resource, claim.guard, covers(claim));
}

void Permissions::forget_where(Holding& holding, const Resource& resource, Term guard, Term where) {
  const Term before = std::exchange(holding.values, reasoner_.fresh("values", resource.map));
  reasoner_.assume(agreement(resource, terms_.negation(where), holding.values, before));
  if (guard != kTrue) holding.values = reasoner_.name(terms_.choice(guard, holding.values, before));
}

void Permissions::havoc_all(Heap& heap, const Resource& resource) {
  Holding& holding = heap[resource.number];
  // Through a map, chunks at one location still get one value.
  const Term unknown = reasoner_.fresh("values", resource.map);
  for (Chunk& chunk : holding.chunks) chunk.value = theory_.lookup(resource, unknown, chunk.location);
  if (holding.values.valid()) holding.values = unknown;
}

}  // namespace cairn::viper
