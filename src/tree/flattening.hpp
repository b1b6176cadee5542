// From trees to symbolic heaps, for the engines that work on those.
//
// What symbolic heaps cannot say is left out in the safe direction: the left side of an entailment gets weaker, and its
// right side stronger. A term without bound variables that they cannot compute becomes a free variable, and a truth
// value becomes 0 or 1.
#pragma once

#include <algorithm>
#include <optional>

#include "tree/addresses.hpp"
#include "tree/cases.hpp"

namespace cairn::tree {

/// A predicate with one set or bag, which holds just the keys of its cells.
struct Contents {
  uint32_t parameter = 0;
  Place key;
  bool exact = false;  ///< whether it says nothing else of them, and its symbolic heaps say all the rest
};

class Flattening {
 public:
  struct Entailment {
    Formula left;
    Formula right;
    TermList free;                ///< what the free variables stand for
    bool exact = true;            ///< whether nothing was left out
    bool denies_nothing = false;  ///< whether the right side is false
  };

  Flattening(Problem& problem, Budget& budget);

  /// They grow with each question.
  const Definitions& definitions() const { return definitions_; }
  Sort sort_of(Term term) { return addresses_.sort_of(term); }

  /// If the result is valid, so is the entailment between the trees. With `shapes_only`, that is so but for the sets
  /// and bags of the calls on the right, which must have exact contents().
  Entailment entailment(Term left, Term right, bool shapes_only = false);
  /// The formula as the left side of the result, if nothing needs to be left out.
  std::optional<Entailment> exactly(Term formula);
  /// Whether the flat formula may hold on cells of which it says nothing.
  bool is_loose(const Formula& flat) const {
    return std::ranges::count(definitions_.reachable_from(flat), any_heap_) > 0;
  }
  /// For a predicate that an earlier question has reached.
  std::optional<Contents> contents(int64_t predicate) const { return predicates_[predicate].contents; }

 private:
  class Writer;
  /// The script's constants that rules mention. They become further parameters.
  using Globals = std::vector<std::pair<Term, Sort>>;
  struct Flat {
    PredicateId id;
    Globals globals;
    bool exact = true;
    bool exact_shape = true;  ///< whether nothing was left out but sets and bags
    std::optional<Contents> contents;
    std::vector<Case> rules;
  };

  void reach(Term formula);
  bool write_rules(const std::vector<int64_t>& added, Globals& globals);
  void find_contents(const std::vector<int64_t>& added);
  PredicateId any_heap();
  Formula one_of(std::vector<Formula> alternatives, const Formula& empty);

  Problem& problem_;
  Budget& budget_;
  Addresses addresses_;
  Definitions definitions_;
  std::vector<Flat> predicates_;
  PredicateId any_heap_;
  bool tests_truth_ = false;  ///< whether some rule tells true from false
};

/// The operands of the unions in a term, or nothing if it has other operations on sets or bags. An operand is a
/// variable or, for a singleton, its element.
std::optional<TermList> summands_of(const Terms& terms, Term collection);

}  // namespace cairn::tree
