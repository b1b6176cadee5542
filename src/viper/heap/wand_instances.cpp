// Magic wands in a heap.
//
// Two instances of one wand may have different footprints, so their values are never equated. The instances at a
// location form a stack, and each use takes the top one. A program cannot say which it means, so a new instance goes
// to an unknown position, and what is proved holds for every order. As chunks, each instance has its own. A map has the
// value of the top instance only.
#include "viper/heap/permissions.hpp"

namespace cairn::viper {

void Permissions::gain_wand(Holding& holding, const Claim& claim, Term value) {
  const Resource& resource = *claim.resource;
  const auto goes_under = [&](Term other_is_held) {
    return terms_.both(terms_.both(claim.guard, other_is_held), reasoner_.fresh("under", smt::kBool));
  };
  if (!is_mapped(resource)) {
    for (Chunk& chunk : holding.chunks) {
      const Term is_held = terms_.both(same_location(chunk.location, claim.location), amounts_.positive(chunk.amount));
      if (reasoner_.evident(terms_.negation(is_held))) continue;
      const Term swapped = goes_under(is_held);
      const Term own = chunk.value;
      chunk.value = terms_.choice(swapped, value, own);
      value = terms_.choice(swapped, own, value);
    }
    return holding.chunks.push_back({claim.location, amounts_.when(claim.guard, theory_.one), value});
  }
  const Share share = share_of(claim);
  if (holding.values.valid()) {
    const Term is_held = amounts_.positive(held(holding.shares, resource, claim.location));
    value = terms_.choice(goes_under(is_held), theory_.lookup(resource, holding.values, claim.location), value);
    forget_where(holding, resource, claim.guard, share.region);
  } else {
    holding.values = reasoner_.fresh("values", resource.map);
    holding.stale = true;
  }
  reasoner_.assume(terms_.equal(theory_.lookup(resource, holding.values, claim.location), value));
  add_share(holding.shares, share);
}

Term Permissions::lose_wand_chunk(std::vector<Chunk>& chunks, const Claim& claim, const Demand& demand) {
  const std::vector<uint32_t> positions = sources(chunks, claim.location, theory_.one, demand);
  if (positions.empty()) return reasoner_.fresh("wand", claim.resource->value);
  const auto is_held = [&](const Chunk& chunk) {
    const Term here = terms_.both(same_location(chunk.location, claim.location), amounts_.positive(chunk.amount));
    return reasoner_.evident(terms_.negation(here)) ? kFalse : here;
  };
  Term top = chunks[positions[0]].value;
  if (positions.size() == 1) {
    // This chunk goes, which keeps the amounts simple. The values above it each move up to the next instance.
    for (Chunk& chunk : std::span(chunks).subspan(positions[0] + 1)) {
      const Term here = is_held(chunk);
      const Term own = chunk.value;
      chunk.value = terms_.choice(terms_.both(claim.guard, here), top, own);
      top = terms_.choice(here, own, top);
    }
    Chunk& source = chunks[positions[0]];
    source.amount = terms_.minus(source.amount, amounts_.when(claim.guard, theory_.one));
    source.doubtful = !terms_.value_of(source.amount);
  } else {
    Term none_above = kTrue;
    for (auto chunk = chunks.rbegin(); chunk != chunks.rend(); ++chunk) {
      const Term here = is_held(*chunk);
      const Term is_top = terms_.both(none_above, here);
      none_above = terms_.both(none_above, terms_.negation(here));
      top = terms_.choice(is_top, chunk->value, top);
      chunk->amount = terms_.minus(chunk->amount, amounts_.when(terms_.both(claim.guard, is_top), theory_.one));
      chunk->doubtful = !terms_.value_of(chunk->amount);
    }
  }
  std::erase_if(chunks, [&](const Chunk& chunk) { return chunk.amount == theory_.zero; });
  return amounts_.refined(top);
}

}  // namespace cairn::viper
