// Shannon's expansion: each atom of a condition that depends on the variables is taken to be true and then false, and
// the larger amount counts.
#include "viper/heap/upper_bounds.hpp"

#include <absl/container/flat_hash_set.h>

#include "viper/heap/amounts.hpp"

namespace cairn::viper {

namespace {

class Expansion {
 public:
  Expansion(Reasoner& reasoner, const TermList& variables)
      : budget_(reasoner.budget), terms_(reasoner.terms), amounts_(reasoner), variables_(variables) {}

  Term largest(Term amount) {
    if (!terms_.mentions(amount, variables_)) return amount;
    const Term atom = first_atom(amount);
    if (!atom.valid() || ++cases_ > kMostCases) return {};
    const Term a = largest(decided(amount, atom, kTrue));
    const Term b = a.valid() ? largest(decided(amount, atom, kFalse)) : Term();
    if (!b.valid()) return {};
    if (amounts_.at_least(a, b) == kTrue) return a;
    return terms_.choice(amounts_.at_least(b, a), b, a);
  }

 private:
  static constexpr unsigned kMostCases = 256;

  /// Whether the term is made of conditions or amounts that may hold an atom.
  bool is_compound(Term term) const {
    const smt::Op op = terms_[term].op;
    return terms_.mentions(term, variables_) &&
           ((op >= smt::Op::negation && op <= smt::Op::choice) || op == smt::Op::sum || op == smt::Op::product);
  }

  Term first_atom(Term amount) const {
    absl::flat_hash_set<Term> seen;
    for (TermList open{amount}; !open.empty(); budget_.tick()) {
      const Term term = open.back();
      open.pop_back();
      if (!seen.insert(term).second) continue;
      if (is_compound(term)) {
        open.insert(open.end(), terms_[term].arguments.rbegin(), terms_[term].arguments.rend());
      } else if (terms_.sort_of(term) == smt::kBool && terms_.mentions(term, variables_)) {
        return term;
      }
    }
    return {};
  }

  Term decided(Term amount, Term atom, Term truth) {
    absl::flat_hash_map<Term, Term> done{{atom, truth}, {terms_.negation(atom), terms_.negation(truth)}};
    return replaced(amount, done);
  }

  Term replaced(Term term, absl::flat_hash_map<Term, Term>& done) {
    if (const auto found = done.find(term); found != done.end()) return found->second;
    if (!is_compound(term)) return term;
    budget_.tick();
    TermList parts;
    for (const Term part : terms_[term].arguments) parts.push_back(replaced(part, done));
    const Term result = terms_.rebuild(term, parts);
    done.emplace(term, result);
    return result;
  }

  Budget& budget_;
  smt::Terms& terms_;
  Amounts amounts_;
  const TermList& variables_;
  unsigned cases_ = 0;
};

}  // namespace

Term upper_bound(Reasoner& reasoner, Term amount, const TermList& variables) {
  return Expansion(reasoner, variables).largest(amount);
}

}  // namespace cairn::viper
