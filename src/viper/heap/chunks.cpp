// Resources that are lists of chunks.
//
// A location is looked for by its terms first. Failing that, one question both proves that there is enough permission
// and, through the switches that its proof needs, names the chunks that supply it. So a correct program asks no
// question that fails, and a location that is one of several is found too.
#include <algorithm>

#include "viper/heap/permissions.hpp"

namespace cairn::viper {

std::vector<uint32_t> Permissions::sources(const std::vector<Chunk>& chunks, const TermList& location, Term need,
                                           const Demand& demand) {
  const auto enough = [&](Term have) { return need.valid() ? amounts_.at_least(have, need) : amounts_.positive(have); };
  for (uint32_t i = 0; i < chunks.size(); ++i) {
    if (chunks[i].location == location && reasoner_.evident(enough(amounts_.refined(chunks[i].amount)))) return {i};
  }
  std::vector<uint32_t> candidates;
  TermList same;
  for (uint32_t i = 0; i < chunks.size(); ++i) {
    const Term equal = same_location(chunks[i].location, location);
    if (reasoner_.evident(equal) && reasoner_.evident(enough(amounts_.refined(chunks[i].amount)))) return {i};
    if (reasoner_.evident(terms_.negation(equal))) continue;
    candidates.push_back(i);
    same.push_back(equal);
  }
  // Among many conditional amounts, the chunk with the same terms is the likely one, and is much quicker to ask about.
  if (const auto own = std::ranges::find(same, kTrue); own != same.end() && candidates.size() > 1) {
    const uint32_t position = candidates[own - same.begin()];
    if (reasoner_.holds_easily(enough(amounts_.refined(chunks[position].amount)))) return {position};
  }
  const auto goal = [&](TermSpan switches) {
    Term total = theory_.zero;
    TermList cases;
    for (size_t i = 0; i < candidates.size(); ++i) {
      const Term here = terms_.both(switches[i], same[i]);
      const Term have = amounts_.refined(chunks[candidates[i]].amount);
      if (need.valid()) total = terms_.plus(total, amounts_.when(here, have));
      cases.push_back(terms_.both(here, amounts_.positive(have)));
    }
    return need.valid() ? enough(total) : terms_.any(cases);
  };
  if (demand.mode == Demand::Mode::assume) reasoner_.assume(goal(TermList(candidates.size(), kTrue)));
  const bool proving = demand.mode == Demand::Mode::prove;
  if (!proving && candidates.size() <= 1) return candidates;
  const auto needed = reasoner_.needed_for(candidates.size(), goal, proving ? &demand.obligation : nullptr);
  if (!needed) return candidates;
  std::vector<uint32_t> positions;
  for (const uint32_t i : *needed) positions.push_back(candidates[i]);
  if (needed->empty()) reasoner_.assume(kFalse);
  if (needed->size() == 1) {
    reasoner_.path.add(same[needed->front()], Reasoner::Role::lemma);
    reasoner_.path.add(enough(amounts_.refined(chunks[positions[0]].amount)), Reasoner::Role::lemma);
  }
  return positions;
}

Term Permissions::value_among(const std::vector<Chunk>& chunks, const std::vector<uint32_t>& positions,
                              const Resource& resource, TermSpan location) {
  if (positions.empty()) return reasoner_.fresh("unreadable", resource.value);
  Term value = chunks[positions[0]].value;
  for (const uint32_t position : std::span(positions).subspan(1)) {
    const Chunk& chunk = chunks[position];
    const Term here = terms_.both(same_location(chunk.location, location), amounts_.positive(chunk.amount));
    value = terms_.choice(here, chunk.value, value);
  }
  return amounts_.refined(value);
}

void Permissions::gain_chunk(std::vector<Chunk>& chunks, const Claim& claim, Term value, bool bounded) {
  const Term size = claim.wildcard ? reasoner_.fresh_amount() : claim.size;
  auto own = std::ranges::find_if(
      chunks, [&](const Chunk& chunk) { return reasoner_.evident(same_location(chunk.location, claim.location)); });
  if (own == chunks.end()) {
    own = chunks.insert(own, {claim.location, amounts_.when(claim.guard, size), value});
  } else {
    const Term had = amounts_.positive(own->amount);
    reasoner_.assume(terms_.implies(had, terms_.equal(own->value, value)));
    own->value = terms_.choice(had, own->value, value);
    own->amount = terms_.plus(own->amount, amounts_.when(claim.guard, size));
  }
  bounded = bounded && claim.resource->is_field;
  if (claim.resource->is_field) reasoner_.assume(terms_.negation(terms_.equal(claim.location[0], theory_.null)));
  const Term here = amounts_.refined(own->amount);
  Term total = here;
  for (const Chunk& other : chunks) {
    if (&other == &*own) continue;
    reasoner_.budget.tick();
    const Term same = same_location(other.location, claim.location);
    if (reasoner_.evident(terms_.negation(same))) continue;
    const Term there = amounts_.refined(other.amount);
    const Term overlap = terms_.both(same, amounts_.positive(there));
    const std::optional<smt::Rational> sum = terms_.value_of(terms_.plus(here, there));
    if (bounded && (here == theory_.one || there == theory_.one || (sum && smt::Rational{1} < *sum))) {
      reasoner_.assume(terms_.negation(overlap));
    } else {
      reasoner_.assume(terms_.implies(overlap, terms_.equal(other.value, value)));
      total = terms_.plus(total, amounts_.when(same, there));
    }
  }
  if (bounded) reasoner_.assume(terms_.at_most(total, theory_.one));
}

/// Moves everything into the first chunk that is known to be at the claim's location, and if that is enough, makes it
/// the only source.
void Permissions::merge_aliases(std::vector<Chunk>& chunks, std::vector<uint32_t>& positions, const Claim& claim) {
  std::optional<uint32_t> first;
  for (const uint32_t position : positions) {
    Chunk& chunk = chunks[position];
    if (!reasoner_.holds_easily(same_location(chunk.location, claim.location))) continue;
    if (!first) {
      first = position;
      continue;
    }
    Chunk& kept = chunks[*first];
    const Term moved = amounts_.when(claim.guard, chunk.amount);
    kept.value = terms_.choice(amounts_.positive(kept.amount), kept.value, chunk.value);
    kept.amount = terms_.plus(kept.amount, moved);
    chunk.amount = terms_.minus(chunk.amount, moved);
  }
  if (first && reasoner_.holds_easily(amounts_.at_least(amounts_.refined(chunks[*first].amount), claim.size)))
    positions = {*first};
}

Term Permissions::lose_chunk(std::vector<Chunk>& chunks, const Claim& claim, const Demand& demand) {
  std::vector<uint32_t> positions = sources(chunks, claim.location, claim.wildcard ? Term() : claim.size, demand);
  if (positions.size() > 1 && !claim.wildcard) merge_aliases(chunks, positions, claim);
  const Term value = value_among(chunks, positions, *claim.resource, claim.location);
  Term need = claim.size;
  for (const uint32_t position : positions) {
    Chunk& chunk = chunks[position];
    const Term same = positions.size() == 1 ? kTrue : same_location(chunk.location, claim.location);
    if (claim.wildcard) {
      const Term here = positions.size() == 1 ? kTrue : terms_.both(same, amounts_.positive(chunk.amount));
      const Term left = reasoner_.fresh_amount();
      reasoner_.assume(terms_.implies(here, terms_.less(left, chunk.amount)));
      chunk.amount = terms_.choice(terms_.both(claim.guard, here), left, chunk.amount);
      continue;
    }
    Term taken = need;
    if (positions.size() > 1) {
      taken = amounts_.when(same, terms_.choice(terms_.at_most(chunk.amount, need), chunk.amount, need));
      need = terms_.minus(need, taken);
    }
    chunk.amount = terms_.minus(chunk.amount, amounts_.when(claim.guard, taken));
    chunk.doubtful = !terms_.value_of(chunk.amount);
  }
  std::erase_if(chunks, [&](const Chunk& chunk) { return chunk.amount == theory_.zero; });

  return value;
}

}  // namespace cairn::viper
