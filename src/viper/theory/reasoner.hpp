// What is known while one member is verified, and the questions about it.
#pragma once

#include <functional>

#include "viper/prover/provers.hpp"
#include "viper/theory/theory.hpp"

namespace cairn::viper {

/// The first half of an error's id, and where the error is reported.
struct Blame {
  std::string_view id;
  const Place* place = nullptr;
};

struct Obligation {
  Blame blame;
  std::string_view reason;  ///< the second half of the id
  const Node* subject = nullptr;
};

/// The way that a path took at an `if` or a `while`.
struct Turn {
  const Node* test = nullptr;
  bool taken = false;

  bool operator==(const Turn&) const = default;
};

/// Ends the verification of a member that has as many errors as are wanted.
struct EnoughErrors : std::exception {};

class Reasoner {
 public:
  using Role = smt::Path::Role;
  /// What was learned in a stretch of the path. Licences say that functions' preconditions hold; a function's
  /// definition keeps those and drops the rest.
  struct Learned {
    Term knowledge = kTrue;
    Term licences = kTrue;
  };
  using Watched = std::vector<std::pair<std::string, Term>>;

  /// Without a prover, only what is evident is known.
  Reasoner(Theory& shared, Provers* prover, Budget& limits);

  Theory& theory;
  smt::Terms& terms;
  Budget& budget;
  smt::Path path;
  TermList bound;      ///< the variables of the enclosing function, packages and quantifiers, in this order
  uint32_t fixed = 0;  ///< how many of them are not those of quantifiers
  std::vector<Failure> failures;
  unsigned most_failures;
  std::function<Watched()> watched;  ///< what a counterexample shows
  std::function<std::vector<Turn>()> turns;

  void assume(Term fact) { path.add(fact, Role::knowledge); }
  void assume(const Learned& learned);
  /// Shows the prover the applications in a term, so that they can trigger quantifiers. Those with a quantifier's
  /// variable are left out unless they are wanted `always`, since each would be a quantifier of its own.
  void mention(Term term, bool always = false);
  bool evident(Term formula) const { return path.evident(formula); }
  /// `a && b`, or `a` if `b` is evident.
  Term narrowed(Term a, Term b) { return evident(b) ? a : terms.both(a, b); }
  /// A quick try, for choices that only affect speed or completeness. Of `false`, it asks whether the path is dead.
  bool holds(Term formula);
  /// The same without Z3, for choices that only keep terms simple, and that mostly fail.
  bool holds_easily(Term formula, uint64_t most_steps = QuickProver::kStepsForSearch / 4);
  /// Proves the goal, or records a failure and assumes it.
  void require(Term goal, const Obligation& obligation);
  /// Asks for a proof of `goal(switches)` with all switches true, and returns the positions of those that it needs.
  /// With an obligation, no proof is a failure.
  std::optional<std::vector<uint32_t>> needed_for(size_t switches, const std::function<Term(TermSpan)>& goal,
                                                  const Obligation* obligation);
  void fail(const Obligation& obligation, bool at_limit = false);

  /// A new value, which may depend on the bound variables.
  Term fresh(std::string_view name, Sort sort);
  /// A new value that is equal to the term, and can stand for it in a pattern.
  Term name(Term term);
  /// A new positive amount, which may depend on the location too.
  Term fresh_amount(TermSpan location = {});
  Term bind(Sort sort) { return bound.emplace_back(terms.variable(count(bound), sort)); }

  /// Runs `work` under a condition, unless that is evidently false. What it learns is kept as an implication.
  template <class Work>
  void under(Term condition, const Work& work) {
    if (evident(condition)) return work();
    if (evident(terms.negation(condition))) return;
    const Learned learned = aside(condition, work);
    assume({terms.implies(condition, learned.knowledge), terms.implies(condition, learned.licences)});
  }
  /// Runs `work` under a condition, and then takes back and returns what it learned.
  template <class Work>
  Learned aside(Term condition, const Work& work) {
    const smt::Path::Point before = path.here();
    path.add(condition, Role::condition);
    const smt::Path::Point start = path.here();
    work();
    const Learned learned = learned_since(start);
    path.go_to(before);
    return learned;
  }
  Learned learned_since(smt::Path::Point start);
  /// Assumes what was learned about arbitrary values of the variables for all their values.
  void generalise(const Learned& learned, const TermList& variables, const TermList& patterns);

 private:
  smt::Prover::Answer ask(smt::Prover::Question question, const Obligation* obligation);

  Provers* prover_;
};

}  // namespace cairn::viper
