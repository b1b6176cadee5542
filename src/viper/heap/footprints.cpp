#include "viper/heap/footprints.hpp"

#include <algorithm>

#include "viper/heap/upper_bounds.hpp"

namespace cairn::viper {

void Footprints::begin_package(Heap& heap, TermList left) {
  lenders_.push_back(std::exchange(heap, {}));
  packages_.push_back({&heap, std::move(left), reasoner_.path.here(), lenders_});
}

void Footprints::end_package() {
  const Package package = std::move(packages_.back());
  packages_.pop_back();
  lenders_ = package.lenders;
  *package.heap = std::move(lenders_.back());
  lenders_.pop_back();
  // Its parts come from several heaps in a nested package, and that they fit together is news to the script around it.
  Heap footprint;
  const std::vector<Heap*> collector = packages_.empty() ? std::vector<Heap*>() : std::vector{&footprint};
  for (const Loan& loan : widened(package)) {
    reasoner_.under(loan.claim.guard, [&] {
      const bool from_outer_package = loan.lender < lenders_.size();
      if (from_outer_package) record(loan.lender, loan.claim, loan.claim.size);
      move_up_to(from_outer_package ? lenders_[loan.lender] : *package.heap, loan.claim, true, collector);
    });
  }
}

void Footprints::lend_under(Term condition, const std::function<void()>& work) {
  const size_t earlier = packages_.back().loans.size();
  work();
  for (Loan& loan : std::span(packages_.back().loans).subspan(earlier))
    loan.claim.guard = terms_.both(condition, loan.claim.guard);
}

bool Footprints::suffices(const Heap& heap, const Claim& claim) {
  const auto ask = [&] {
    const Term have = permissions_.amount(heap, *claim.resource, claim.location);
    return reasoner_.holds(claim.wildcard ? amounts_.positive(have) : amounts_.at_least(have, claim.size));
  };
  if (claim.variables.empty()) return ask();
  bool enough = false;
  reasoner_.aside(claim.condition, [&] {
    reasoner_.assume(claim.learned);
    for (const Term part : claim.location) reasoner_.assume(theory_.mentioned(part));
    enough = ask();
  });
  return enough;
}

Term Footprints::amount_for(const Heap& heap, const Claim& claim, bool exact) {
  if (exact || permissions_.is_mapped(*claim.resource))
    return permissions_.amount(heap, *claim.resource, claim.location);
  Term total = theory_.zero;
  for (const Chunk& chunk : holding_of(heap, *claim.resource).chunks) {
    if (reasoner_.holds(permissions_.same_location(chunk.location, claim.location)))
      total = terms_.plus(total, amounts_.refined(chunk.amount));
  }
  return total;
}

Claim Footprints::restricted(Claim claim, Term condition) {
  Term& own = claim.variables.empty() ? claim.guard : claim.condition;
  own = reasoner_.narrowed(own, condition);
  return claim;
}

std::optional<Claim> Footprints::shortfall(const Heap& heap, const Claim& claim, bool exact) {
  if (suffices(heap, claim)) return {};
  if (!claim.variables.empty() && holding_of(heap, *claim.resource).shares.empty()) return claim;
  Claim missing = claim.variables.empty() ? claim : permissions_.by_location(claim);
  const Term have = amount_for(heap, missing, exact);
  if (have == theory_.zero) return missing;
  if (claim.wildcard || claim.resource->is_wand) return restricted(missing, terms_.negation(amounts_.positive(have)));
  missing.size = terms_.minus(missing.size, have);
  return restricted(missing, amounts_.positive(missing.size));
}

bool Footprints::move_up_to(Heap& heap, const Claim& claim, bool exact, const std::vector<Heap*>& borrowers) {
  const Resource& resource = *claim.resource;
  const bool whole = claim.size.valid() && suffices(heap, claim);
  Claim part = claim;
  if (!whole) {
    if (!part.size.valid()) part.size = theory_.one;
    if (!claim.variables.empty()) part = permissions_.by_location(part);
    const Term have = amount_for(heap, part, exact);
    if (have == theory_.zero) return false;
    if (!claim.wildcard && !resource.is_wand)
      part.size = claim.size.valid() ? terms_.choice(amounts_.at_least(have, part.size), part.size, have) : have;
    part = restricted(part, amounts_.positive(have));
  }
  reasoner_.under(part.guard, [&] {
    if (part.variables.empty()) {
      part.size = amounts_.refined(part.size);
      const Term value = permissions_.lose(heap, part, {});
      for (Heap* borrower : borrowers) permissions_.gain(*borrower, part, value, true);
      return;
    }
    const Term map = permissions_.map_of(heap, resource);
    permissions_.lose_region(heap, part, {});
    for (Heap* borrower : borrowers) {
      permissions_.expect_values(*borrower, resource, map);
      permissions_.gain_share(*borrower, part, map, true);
    }
  });
  return whole;
}

/// Loans that would rest on an alias make all later amounts conditional, so they come second. What is borrowed can
/// contradict the left side, and then nothing more is needed.
void Footprints::borrow(const Claim& claim, const std::vector<Heap*>& borrowers) {
  if (borrowers.empty()) return;
  for (const bool exact : {false, true}) {
    for (size_t lender = lenders_.size(); lender-- > 0;) {
      const std::optional<Claim> missing = shortfall(*borrowers[0], claim, exact);
      if (!missing) return;
      const Holding& holding = holding_of(lenders_[lender], *claim.resource);
      if (holding.chunks.empty() && holding.shares.empty()) continue;
      bool whole = false;
      reasoner_.under(missing->guard, [&] {
        const Heap before{{claim.resource->number, holding}};
        const size_t earlier = packages_.back().loans.size();
        record(lender, *missing, claim.variables.empty() ? claim.size : missing->size);
        whole = move_up_to(lenders_[lender], *missing, exact, borrowers);
        if (same_permissions(before, {{claim.resource->number, holding}})) packages_.back().loans.resize(earlier);
      });
      if (whole) return;
    }
    if (permissions_.is_mapped(*claim.resource)) return;
  }
}

void Footprints::record(size_t lender, Claim claim, Term whole) {
  Package& package = packages_.back();
  if (!terms_.mentions(terms_.pattern(joined(claim.location, std::array{claim.condition})), package.left)) {
    if (terms_.mentions(terms_.both(claim.learned.knowledge, claim.learned.licences), package.left)) claim.learned = {};
    claim.patterns.clear();
    return package.loans.push_back({lender, std::move(claim), whole});
  }
  if (permissions_.is_mapped(*claim.resource)) {
    const Reasoner::Learned learned = reasoner_.learned_since(package.start);
    return package.loans.push_back({lender, std::move(claim), whole, terms_.both(learned.knowledge, learned.licences)});
  }
  // It is a loan from one of the lender's chunks, whose locations do not depend on the left side.
  const std::vector<Chunk>& chunks = holding_of(lenders_[lender], *claim.resource).chunks;
  const auto is_at = [&](const Chunk& chunk) { return permissions_.same_location(chunk.location, claim.location); };
  const auto sure = std::ranges::find_if(chunks, [&](const Chunk& chunk) { return reasoner_.holds(is_at(chunk)); });
  for (const Chunk& chunk : sure != chunks.end() ? std::span(sure, 1) : std::span(chunks)) {
    if (sure == chunks.end() && reasoner_.holds(terms_.negation(is_at(chunk)))) continue;
    Claim there = restricted(claim, is_at(chunk));
    there.location = chunk.location;
    package.loans.push_back({lender, std::move(there), whole});
  }
}

/// The locations are those for which some left side needs the loan. Nothing else is known of them.
Claim Footprints::widened_region(const Loan& loan, const TermList& left) {
  Claim claim = loan.claim;
  if (!claim.size.valid()) claim.size = theory_.one;
  claim = permissions_.by_location(claim);
  const TermList parameters = joined(reasoner_.bound, claim.variables);
  const Term needed = terms_.fresh({.name = "needed", .range = smt::kBool}, parameters);
  TermList witnesses;
  for (const Term variable : left)
    witnesses.push_back(
        terms_.fresh({.name = "left", .range = terms_.sort_of(variable), .never_triggers = true}, parameters));
  const Term reason =
      terms_.substitute(terms_.all(std::array{loan.known, claim.guard, claim.condition}), left, witnesses);
  reasoner_.assume(terms_.for_all(claim.variables, needed, terms_.implies(needed, reason)));
  claim.condition = needed;
  if (!loan.claim.size.valid()) claim.size = Term();
  return claim;
}

std::vector<Footprints::Loan> Footprints::widened(const Package& package) {
  const auto bound = [&](Term amount) {
    return amount.valid() ? upper_bound(reasoner_, amount, package.left) : Term();
  };
  const auto is_summed = [](const Loan& loan) {
    const Claim& claim = loan.claim;
    return claim.variables.empty() && !loan.known.valid() && !claim.wildcard && !claim.resource->is_wand &&
           claim.size.valid();
  };
  const auto are_alike = [&](const Loan& a, const Loan& b) {
    return is_summed(b) && a.lender == b.lender && a.claim.resource == b.claim.resource &&
           a.claim.location == b.claim.location;
  };
  std::vector<Loan> loans;
  for (auto loan = package.loans.begin(); loan != package.loans.end(); ++loan) {
    reasoner_.budget.tick(package.loans.size());
    Claim claim = loan->known.valid() ? widened_region(*loan, package.left) : loan->claim;
    const auto is_alike = [&](const Loan& other) { return are_alike(*loan, other); };
    if (!is_summed(*loan)) {
      const Term at_all = bound(amounts_.when(claim.guard, theory_.one));
      claim.guard = at_all.valid() ? amounts_.positive(at_all) : kTrue;
      claim.size = claim.wildcard ? theory_.one : bound(claim.size);
    } else if (std::none_of(package.loans.begin(), loan, is_alike)) {
      // Loans on branches that exclude each other must not add up, so the sum is bounded as a whole.
      const auto bound_of_sum = [&](bool of_whole_claims) {
        Term sum = theory_.zero;
        for (const Loan& other : package.loans) {
          const Term size = of_whole_claims ? other.whole : other.claim.size;
          if (is_alike(other))
            sum = terms_.plus(sum, amounts_.when(terms_.both(other.claim.guard, amounts_.positive(size)), size));
        }
        return bound(sum);
      };
      claim.guard = kTrue;
      claim.size = bound_of_sum(false);
      if (!claim.size.valid()) claim.size = bound_of_sum(true);
    } else {
      continue;
    }
    // It may be the left side that made the size positive, and to take a negative one would add to the heap.
    if (claim.size.valid()) claim = restricted(claim, amounts_.positive(claim.size));
    if (claim.size.valid() && claim.variables.empty())
      reasoner_.aside(claim.guard, [&] { claim.size = amounts_.refined(claim.size); });
    loans.push_back({loan->lender, std::move(claim)});
  }
  return loans;
}

}  // namespace cairn::viper
