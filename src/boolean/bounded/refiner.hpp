// Solves an encoding together with its obligations. Wherever a model breaks one, there is a witness to that: a split,
// an extension, or values. The witness is put in terms of the formula, and the obligation's instance for it is added.
// Without quantifiers and calls there are finitely many instances, so this ends.
#pragma once

#include <set>

#include "boolean/bounded/encoder.hpp"

namespace cairn::boolean {

class Refiner {
 public:
  struct Settings {
    uint32_t extra_addresses = 0;
    /// Whether the witness for a variable of a declared sort may be an element that no term names.
    bool spare_elements = true;
    /// Whether Z3 gets the quantifiers that are about integers alone. Instances are quicker, but may never be enough.
    bool eliminate_quantifiers = false;
  };

  /// `formula` is what the encoder gets.
  Refiner(tree::Problem& problem, tree::Term formula, Settings settings, Budget& budget);

  /// Whether some model meets all obligations, as far as witnesses are found.
  bool solve(tree::TermSpan assumptions = {});
  /// The declared sorts of which some instance takes for granted that they have further elements.
  const std::set<tree::Type>& taken_as_infinite() const { return taken_as_infinite_; }
  /// The plain terms of the formula, of the heaps and of earlier witnesses.
  const tree::TermList& pool() const { return pool_; }
  void add_to_pool(tree::Term formula);

  PureSolver solver;
  Encoder encoder;

 private:
  class Unifier;
  /// Finds terms that have given values in the model.
  class Namer {
   public:
    /// The terms of `preferred` come first, then those of the pool.
    Namer(Refiner& owner, const tree::TermList& preferred);
    /// With `by_equality`, all integers that no term names are alike.
    tree::Term name(tree::Term constant, bool by_equality);
    /// That each of the variables has a value that some term names, if it is of a declared sort or `integers` are meant
    /// too.
    tree::Term named(tree::TermSpan variables, bool integers) const;

   private:
    Refiner& owner_;
    std::map<tree::Term, tree::Term> names_;
  };

  bool refine(const Obligation& obligation);
  bool refine_split(const Obligation& obligation);
  bool refine_wand(const Obligation& obligation);
  bool refine_values(const Obligation& obligation);
  /// A refiner for the formula as it is in the model, and the heap in it.
  std::unique_ptr<Refiner> inner_for(tree::Term ground, const Obligation& obligation, HeapId& heap);
  /// Terms for the variables under which the inner refiner's formulas hold.
  std::optional<tree::TermList> name_solution(Refiner& inner, tree::TermSpan variables,
                                              const tree::TermList& preferred);
  const SymbolicHeap& heap_of(const Obligation& obligation) const {
    return obligation.heap.valid() ? encoder[obligation.heap] : no_heap_;
  }
  tree::TermList atoms_of(const Obligation& obligation);
  void require(const Obligation& obligation, tree::Term instance);

  tree::Problem& problem_;
  tree::Terms& terms_;
  Settings settings_;
  Budget& budget_;
  const SymbolicHeap no_heap_;
  tree::TermList pool_;
  tree::TermSet pooled_;
  std::set<tree::Type> taken_as_infinite_;
  std::set<std::pair<tree::TermList, std::vector<bool>>> instances_;  ///< those that the Unifier has made
  std::map<std::pair<tree::Term, uint32_t>, tree::Term> opened_;      ///< its quantifiers and calls, at each depth
};

/// The formula with each call that is not denied replaced by its body, `depth` times over. With `keep_calls` it is
/// replaced by either itself or its body.
tree::Term unfolded(tree::Problem& problem, tree::Term formula, uint32_t depth, bool keep_calls, Budget& budget);

}  // namespace cairn::boolean
