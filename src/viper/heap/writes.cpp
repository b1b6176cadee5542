// Writes to a mapped resource.
//
// A write is an `update` term on the map, and a read goes down such a chain one instance at a time. A long chain
// would pass the prover's limit on the depth of instances, so every few writes it is summed up in a map with one axiom.
// Reads skip the writes that are known to be elsewhere: with an injective `slot`, a write to
// `slot(a, i + 1)` is no concern of `slot(a, i)`.
#include <algorithm>

#include "viper/heap/permissions.hpp"

namespace cairn::viper {

namespace {

constexpr size_t kWritesInOneMap = 7;

}  // namespace

Term Permissions::updated(const Resource& field, Term map, Term receiver, Term value) {
  const Term last = terms_.apply(field.update, {map, receiver, value});
  // What the receiver triggers is then instantiated once, and not in each case of a later proof.
  reasoner_.mention(receiver);
  TermList run;
  Term base = last;
  for (; terms_.is_application_of(base, field.update); base = terms_[base].arguments[0]) run.push_back(base);
  if (run.size() < kWritesInOneMap) return last;
  const Term summary = reasoner_.fresh("written", field.map);
  const Term read = theory_.lookup(field, summary, field.location);
  const std::array on_read{terms_.pattern(std::array{read})};
  while (summarised_.contains(base)) {
    // Something may have been said about an earlier summary. If so, a read of this one must trigger it.
    const Term earlier = theory_.mentioned(theory_.lookup(field, base, field.location));
    terms_.add_axiom(terms_.quantify(smt::Op::forall, field.location, on_read, earlier),
                     {terms_.symbols_in(terms_.pattern(std::array{summary, base}))});
    for (base = summarised_.at(base); terms_.is_application_of(base, field.update); base = terms_[base].arguments[0])
      run.push_back(base);
  }
  Term definition = terms_.equal(read, theory_.lookup(field, base, field.location));
  for (auto write = run.rbegin(); write != run.rend(); ++write) {
    const TermSpan parts = terms_[*write].arguments;
    // As a disjunction, Z3 tries each write in turn. As a choice, it would first refuse them all, again and again.
    const Term here = terms_.equal(parts[1], field.location[0]);
    definition =
        terms_.either(terms_.both(here, terms_.equal(read, parts[2])), terms_.both(terms_.negation(here), definition));
  }
  terms_.add_axiom(terms_.quantify(smt::Op::forall, field.location, on_read, definition, 0));
  summarised_[summary] = last;
  return summary;
}

void Permissions::mention_writes(const Heap& heap) {
  for (const auto& [number, holding] : heap) {
    const Resource& resource = theory_.resource(number);
    if (!holding.values.valid() || !resource.is_field) continue;
    for (Term map = holding.values; terms_.is_application_of(map, resource.update); map = terms_[map].arguments[0]) {
      reasoner_.mention(theory_.lookup(resource, holding.values, std::array{terms_[map].arguments[1]}));
    }
  }
}

bool Permissions::evidently_apart(Term a, Term b) {
  if (terms_[a].op != smt::Op::apply || !terms_.is_application_of(b, Symbol{terms_[a].data}) || a == b) return false;
  const TermSpan left = terms_[a].arguments;
  const auto [own, other] = std::ranges::mismatch(left, terms_[b].arguments);
  if (terms_.sort_of(*own) != smt::kInt || !std::equal(own + 1, left.end(), other + 1)) return false;
  if (terms_.at_most(*own, *other) != kFalse && terms_.at_most(*other, *own) != kFalse) return false;
  const auto at = [&](Term index) {
    TermList arguments(left.begin(), left.end());
    arguments[own - left.begin()] = index;
    return terms_.rebuild(a, arguments);
  };
  // Nothing is known of these two variables, so this is a claim about all indices.
  const Term i = terms_.variable(kTwinVariables, smt::kInt);
  const Term j = terms_.variable(kTwinVariables + 1, smt::kInt);
  const Term injective = terms_.implies(terms_.equal(at(i), at(j)), terms_.equal(i, j));
  if (!unproved_.contains(injective) && reasoner_.holds(injective)) return true;
  unproved_.insert(injective);
  return false;
}

Term Permissions::value_in(const Resource& resource, Term map, const TermList& location) {
  for (;; reasoner_.budget.tick()) {
    const auto summary = summarised_.find(map);
    const Term last = summary != summarised_.end() ? summary->second : map;
    if (!terms_.is_application_of(last, resource.update)) break;
    const TermSpan written = terms_[last].arguments;
    if (std::ranges::equal(written.subspan(1, location.size()), location)) return amounts_.refined(written.back());
    if (!resource.is_field || !evidently_apart(written[1], location[0])) break;
    map = written[0];
  }
  return theory_.lookup(resource, map, location);
}

}  // namespace cairn::viper
