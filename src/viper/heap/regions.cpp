// Mapped resources and quantified permissions.
//
// `forall i :: c(i) ==> acc(e(i).f, p(i))` becomes a share whose region is the image of e. Two axioms define the image
// and an inverse: e(i) is in the image if c(i), and a location r in the image has c(inverse(r)) and
// e(inverse(r)) == r. They can be met whatever e is, so they belong to the symbols and not to a path. That
// inverse(e(i)) == i is behind a flag, which is assumed once injectivity is proved. Equal conditions and receivers get
// the same symbols, which is what lets shares cancel.
#include <algorithm>

#include "smt/patterns.hpp"
#include "viper/heap/permissions.hpp"

namespace cairn::viper {

using smt::Op;

namespace {

TermList free_variables_except(smt::Terms& terms, TermSpan parts, TermSpan excluded) {
  TermList variables = terms.free_variables(terms.pattern(parts));
  std::erase_if(variables, [&](Term variable) { return std::ranges::count(excluded, variable) > 0; });
  return variables;
}

/// Patterns for facts about a claim's locations.
TermList location_patterns(smt::Terms& terms, const Claim& claim) {
  TermList patterns = smt::infer_patterns(terms, claim.variables, claim.location);
  if (patterns.empty())
    patterns = smt::infer_patterns(terms, claim.variables, joined(claim.location, std::array{claim.condition}));
  if (!patterns.empty()) return patterns;
  if (const auto whole = smt::make_pattern(terms, claim.variables, claim.location)) patterns.push_back(*whole);
  return patterns;
}

}  // namespace

const Region& Permissions::region_of(const Claim& claim) {
  const Resource& resource = *claim.resource;
  const TermList key = joined(joined(claim.location, claim.variables), std::array{claim.condition});
  if (const auto found = theory_.regions.find(key); found != theory_.regions.end()) return found->second;
  Region region{.injective = kTrue, .patterns = location_patterns(terms_, claim)};
  const auto at_location = [&] {
    TermList parts{claim.condition};
    for (size_t i = 0; i < claim.location.size(); ++i)
      parts.push_back(terms_.equal(claim.location[i], resource.location[i]));
    return terms_.substitute(terms_.all(parts), claim.variables, region.inverse);
  };
  for (const Term variable : claim.variables) {
    const auto position = std::ranges::find(claim.location, variable);
    if (position != claim.location.end())
      region.inverse.push_back(resource.location[position - claim.location.begin()]);
  }
  if (region.inverse.size() == claim.variables.size()) {
    region.contains = at_location();
    return theory_.regions[key] = std::move(region);
  }

  const TermList outer = free_variables_except(terms_, key, claim.variables);
  const TermList parameters = joined(outer, resource.location);
  region.contains = terms_.fresh({.name = "image", .range = smt::kBool}, parameters);
  region.injective = terms_.fresh({.name = "injective", .range = smt::kBool, .never_triggers = true}, outer);
  region.inverse.clear();
  TermList undone;
  for (const Term variable : claim.variables) {
    region.inverse.push_back(
        terms_.fresh({.name = "inverse", .range = terms_.sort_of(variable), .never_triggers = true}, parameters));
    undone.push_back(terms_.equal(region.inverse.back(), variable));
  }
  const std::vector<std::vector<Symbol>> keys{{Symbol{terms_[region.contains].data}}};
  terms_.add_axiom(terms_.for_all(parameters, region.contains, terms_.implies(region.contains, at_location())), keys);
  const Term forward =
      terms_.substitute(terms_.both(region.contains, terms_.implies(region.injective, terms_.all(undone))),
                        resource.location, claim.location);
  const Term inner = smt::quantify_with_patterns(terms_, Op::forall, claim.variables, region.patterns,
                                                 terms_.implies(claim.condition, forward));
  terms_.add_axiom(terms_.for_all(outer, region.injective, inner), keys);
  return theory_.regions[key] = std::move(region);
}

Term Permissions::covers(const Claim& claim) { return region_of(claim).contains; }

Claim Permissions::by_location(const Claim& claim) {
  const Resource& resource = *claim.resource;
  const Region& region = region_of(claim);
  Claim plain{.resource = &resource, .guard = claim.guard, .wildcard = claim.wildcard};
  for (const Term part : resource.location)
    plain.variables.push_back(terms_.variable(kRegionVariables + count(plain.variables), terms_.sort_of(part)));
  plain.location = plain.variables;
  const auto moved = [&](Term term) { return terms_.substitute(term, resource.location, plain.variables); };
  plain.condition = moved(region.contains);
  plain.size = moved(terms_.substitute(claim.size, claim.variables, region.inverse));
  return plain;
}

Share Permissions::share_of(const Claim& claim) {
  const Region& region = region_of(claim);
  if (claim.wildcard) return {claim.guard, region.contains, reasoner_.fresh_amount(claim.resource->location), {1}};
  const Term size = terms_.substitute(claim.size, claim.variables, region.inverse);
  const smt::LinearForm form = terms_.linear_form(size);
  if (form.parts.empty()) return {claim.guard, region.contains, theory_.one, form.constant};
  if (form.is_positive_multiple()) return {claim.guard, region.contains, form.parts[0].first, form.parts[0].second};
  return {claim.guard, region.contains, size, {1}};
}

Term Permissions::held(const std::vector<Share>& shares, const Resource& resource, TermSpan location) {
  Term total = theory_.zero;
  for (const Share& share : shares) {
    reasoner_.budget.tick();
    const Term part = amounts_.when(terms_.both(share.guard, share.region), share.size);
    total = terms_.plus(total, terms_.scaled(share.times, terms_.substitute(part, resource.location, location)));
  }
  return total;
}

void Permissions::add_share(std::vector<Share>& shares, const Share& share) {
  const auto like = std::ranges::find_if(shares, [&](const Share& other) {
    return other.guard == share.guard && other.region == share.region && other.size == share.size &&
           other.times.plus(share.times);
  });
  if (like == shares.end()) return shares.push_back(share);
  like->times = *like->times.plus(share.times);
  if (like->times.numerator == 0) shares.erase(like);
}

std::optional<size_t> Permissions::evident_source(const std::vector<Share>& shares, const Share& wanted,
                                                  bool any_amount) {
  if (std::ranges::any_of(shares, [](const Share& share) { return share.times.numerator < 0; })) return {};
  for (size_t i = 0; i < shares.size(); ++i) {
    const Share& share = shares[i];
    const bool enough = any_amount || (share.size == wanted.size && !(share.times < wanted.times));
    if (share.region == wanted.region && enough && reasoner_.evident(share.guard)) return i;
  }
  return {};
}

Term Permissions::for_all(const Claim& claim, Term body, TermList more_patterns) {
  for (const Term pattern : joined(region_of(claim).patterns, claim.patterns)) more_patterns.push_back(pattern);
  return smt::quantify_with_patterns(terms_, Op::forall, claim.variables, more_patterns,
                                     terms_.implies(claim.condition, body));
}

void Permissions::meet_for_all(const Claim& claim, Term goal, const Demand& demand) {
  if (claim.variables.empty()) return meet(goal, demand);
  if (demand.mode == Demand::Mode::assume) return reasoner_.assume(for_all(claim, goal));
  if (demand.mode == Demand::Mode::trust) return;
  const Term closed = terms_.quantify(Op::forall, claim.variables, {}, terms_.implies(claim.condition, goal));
  if (reasoner_.evident(closed)) return;
  reasoner_.aside(claim.condition, [&] {
    reasoner_.assume(claim.learned);
    for (const Term part : claim.location) reasoner_.assume(theory_.mentioned(part));
    reasoner_.require(goal, demand.obligation);
  });
  reasoner_.path.add(closed, Reasoner::Role::lemma);
}

void Permissions::settle_injectivity(const Claim& claim, const Demand& demand) {
  const Region& region = region_of(claim);
  if (demand.mode == Demand::Mode::prove && !reasoner_.evident(region.injective)) {
    TermList twins;
    for (const Term variable : claim.variables)
      twins.push_back(terms_.variable(kTwinVariables + count(twins), terms_.sort_of(variable)));
    const auto twin = [&](Term term) { return terms_.substitute(term, claim.variables, twins); };
    TermList premises{claim.condition, twin(claim.condition)};
    for (const Term part : claim.location) premises.push_back(terms_.equal(part, twin(part)));
    reasoner_.aside(terms_.all(premises), [&] {
      reasoner_.assume(claim.learned);
      reasoner_.assume({twin(claim.learned.knowledge), twin(claim.learned.licences)});
      reasoner_.require(same_location(claim.variables, twins), demand.obligation);
    });
  }
  reasoner_.assume(region.injective);
  const auto is_new = [&](Term pattern) { return std::ranges::count(region.patterns, pattern) == 0; };
  if (region.injective != kTrue && std::ranges::any_of(claim.patterns, is_new)) {
    const Term inside = terms_.substitute(region.contains, claim.resource->location, claim.location);
    reasoner_.assume(
        terms_.quantify(Op::forall, claim.variables, claim.patterns, terms_.implies(claim.condition, inside)));
  }
}

Term Permissions::map_of(const Heap& heap, const Resource& resource) {
  const Term values = holding_of(heap, resource).values;
  return values.valid() ? values : theory_.absent(resource.map);
}

Term Permissions::agreement(const Resource& resource, Term where, Term a, Term b) {
  const std::array values{theory_.lookup(resource, a, resource.location),
                          theory_.lookup(resource, b, resource.location)};
  TermList patterns;
  for (const Term value : values) {
    if (const auto pattern = smt::make_pattern(terms_, resource.location, std::array{value}))
      patterns.push_back(*pattern);
  }
  return terms_.quantify(Op::forall, resource.location, patterns,
                         terms_.implies(where, terms_.equal(values[0], values[1])), 0);
}

void Permissions::expect_unknown_values(Heap& heap, const Resource& resource) {
  Holding& holding = heap[resource.number];
  if (holding.values.valid() && !holding.stale) return;
  holding.stale = false;
  const Term before = std::exchange(holding.values, reasoner_.fresh("values", resource.map));
  if (holding.shares.empty()) return;
  const Term kept =
      agreement(resource, amounts_.positive(held(holding.shares, resource, resource.location)), holding.values, before);
  terms_.add_axiom(terms_.for_all(reasoner_.bound, holding.values, kept), {{Symbol{terms_[holding.values].data}}});
}

void Permissions::expect_values(Heap& heap, const Resource& resource, Term map) {
  Holding& holding = heap[resource.number];
  holding.stale = true;
  if (holding.shares.empty() || holding.values == map) {
    holding.values = map;
    return;
  }
  const Term had = amounts_.positive(held(holding.shares, resource, resource.location));
  const TermList key{had, holding.values, map};
  const auto [found, is_new] = theory_.merged_maps.try_emplace(key);
  if (is_new) {
    const TermList outer = free_variables_except(terms_, key, resource.location);
    const Term merged = found->second =
        terms_.fresh({.name = "merged", .range = resource.map, .never_triggers = true}, outer);
    const Term definition = terms_.both(agreement(resource, had, merged, holding.values),
                                        agreement(resource, terms_.negation(had), merged, map));
    terms_.add_axiom(terms_.for_all(outer, merged, definition), {{Symbol{terms_[merged].data}}});
  }
  holding.values = found->second;
}

void Permissions::gain_share(Heap& heap, const Claim& claim, Term map, bool bounded) {
  const Resource& resource = *claim.resource;
  Holding& holding = heap[resource.number];
  const Share share = share_of(claim);
  if (resource.is_wand && !holding.shares.empty()) {
    const Term had = amounts_.positive(held(holding.shares, resource, resource.location));
    forget_where(holding, resource, claim.guard, terms_.both(share.region, had));
  } else if (map.valid() && map != holding.values) {
    reasoner_.assume(agreement(resource, share.region, holding.values, map));
  }
  if (resource.is_field) {
    Term facts = terms_.negation(terms_.equal(claim.location[0], theory_.null));
    if (!claim.patterns.empty() && claim.patterns != region_of(claim).patterns) {
      reasoner_.assume(
          terms_.quantify(Op::forall, claim.variables, claim.patterns, terms_.implies(claim.condition, facts)));
      facts = kTrue;
    }
    if (bounded) {
      const Term before = amounts_.refined(held(holding.shares, resource, claim.location));
      const Term size = claim.wildcard ? terms_.substitute(share.size, resource.location, claim.location) : claim.size;
      facts = terms_.both(facts, size == theory_.one ? terms_.negation(amounts_.positive(before))
                                                     : terms_.at_most(terms_.plus(before, size), theory_.one));
    }
    TermList by_value;
    if (region_of(claim).injective == kTrue) {
      const Term value = theory_.lookup(resource, holding.values, claim.location);
      if (const auto pattern = smt::make_pattern(terms_, claim.variables, std::array{value}))
        by_value.push_back(*pattern);
    }
    reasoner_.assume(for_all(claim, facts, by_value));
  }
  add_share(holding.shares, share);
}

void Permissions::require_region(const Heap& heap, const Claim& claim, const Demand& demand) {
  if (demand.mode == Demand::Mode::trust) return;
  const std::vector<Share>& shares = holding_of(heap, *claim.resource).shares;
  if (evident_source(shares, {.region = covers(claim)}, true)) return;
  meet_for_all(claim, amounts_.positive(amounts_.refined(held(shares, *claim.resource, claim.location))), demand);
}

void Permissions::lose_region(Heap& heap, const Claim& claim, const Demand& demand) {
  const Resource& resource = *claim.resource;
  Holding& holding = heap[resource.number];
  if (!holding.values.valid()) holding = {.values = map_of(heap, resource), .stale = true};
  Share share = share_of(claim);
  const std::optional<size_t> source = evident_source(holding.shares, share, claim.wildcard);
  const auto below = [&](Term limit) {
    const Term fact = terms_.implies(share.region, terms_.less(share.size, limit));
    reasoner_.assume(terms_.for_all(resource.location, share.size, fact));
  };
  if (claim.wildcard && source && holding.shares[*source].guard == share.guard) {
    // The new amount is what is left.
    below(terms_.scaled(holding.shares[*source].times, holding.shares[*source].size));
    holding.shares[*source] = share;
    return;
  }
  if (claim.wildcard) {
    require_region(heap, claim, demand);
    below(held(holding.shares, resource, resource.location));
  } else if (!source) {
    meet_for_all(claim, amounts_.at_least(amounts_.refined(held(holding.shares, resource, claim.location)), claim.size),
                 demand);
  }
  const bool some_left = claim.wildcard || (source && share.times < holding.shares[*source].times);
  holding.stale = holding.stale || !some_left;
  share.times = -share.times;
  add_share(holding.shares, share);
  if (resource.is_wand && !holding.shares.empty()) forget_where(holding, resource, claim.guard, share.region);
}

}  // namespace cairn::viper
