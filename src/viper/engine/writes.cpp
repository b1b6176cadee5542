// Writes to a mapped resource.
//
// A write is an `update` term on the map, and a read goes down such a chain one instance at a time. A long chain
// would pass the prover's limit on the depth of instances, so each run of writes is summed up in a map with one axiom.
// Reads skip the writes of a long chain that are known to be elsewhere: with an injective `slot`, a write to
// `slot(a, i + 1)` is no concern of `slot(a, i)`.
#include <algorithm>

#include "viper/engine/permissions.hpp"

namespace cairn::viper {

namespace {

constexpr size_t kWritesInOneMap = 12;

}  // namespace

Term Permissions::updated(const Resource& field, Term map, Term receiver, Term value) {
  const Term last = terms_.apply(field.update, {map, receiver, value});
  TermList run;
  Term base = last;
  for (; terms_.is_application_of(base, field.update); base = terms_[base].arguments[0]) run.push_back(base);
  if (run.size() < kWritesInOneMap) return last;
  const Term summary = reasoner_.fresh("written", field.map);
  const Term read = theory_.lookup(field, summary, field.location);
  Term definition = terms_.equal(read, theory_.lookup(field, base, field.location));
  for (auto write = run.rbegin(); write != run.rend(); ++write) {
    const TermSpan parts = terms_[*write].arguments;
    definition = terms_.choice(terms_.equal(parts[1], field.location[0]), terms_.equal(read, parts[2]), definition);
  }
  terms_.add_axiom(
      terms_.quantify(smt::Op::forall, field.location, std::array{terms_.pattern(std::array{read})}, definition, 0));
  summarised_[summary] = last;
  return summary;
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
  Term base = map;
  while (terms_.is_application_of(base, resource.update)) base = terms_[base].arguments[0];
  const bool long_chain = summarised_.contains(base);
  for (;; reasoner_.budget.tick()) {
    const auto summary = summarised_.find(map);
    const Term last = summary != summarised_.end() ? summary->second : map;
    if (!terms_.is_application_of(last, resource.update)) break;
    const TermSpan written = terms_[last].arguments;
    if (std::ranges::equal(written.subspan(1, location.size()), location)) return amounts_.refined(written.back());
    if (!long_chain || !evidently_apart(written[1], location[0])) break;
    map = written[0];
  }
  return theory_.lookup(resource, map, location);
}

}  // namespace cairn::viper
