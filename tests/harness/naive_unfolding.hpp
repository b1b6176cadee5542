// The oracle for heap automata: write unfoldings out one by one, and judge each by the words of docs/properties.md.
#pragma once

#include <vector>

#include "logic/derivation.hpp"
#include "logic/heap.hpp"

namespace cairn::harness {

struct NaiveUnfolding {
  Formula formula;
  std::vector<RuleRef> rules;  ///< in preorder

  UnfoldingSize size() const { return {formula.cells.size(), rules.size()}; }
  /// As a tree, with nothing shared.
  Derivation derivation(const Definitions& definitions, const Formula& root) const;
};

/// Those with at most `most_rules` applications of rules, contradictory ones too.
std::vector<NaiveUnfolding> all_unfoldings(const Definitions& definitions, const Formula& formula, uint32_t most_rules);

/// What holds in all models of a formula without calls. Arithmetic is ignored. Only satisfiable() is meaningful for a
/// contradictory formula.
class Facts {
 public:
  explicit Facts(Formula unfolding);

  const Formula& formula() const { return formula_; }
  bool satisfiable() const;
  bool equal(Var a, Var b) const { return class_of_[a] == class_of_[b]; }
  bool distinct(Var a, Var b) const;
  bool allocated(Var variable) const;
  bool reaches(Var from, Var to) const;
  bool established() const;
  bool garbage_free() const;
  bool acyclic() const;
  bool determined() const;

  /// The model in which pointers differ unless they must be equal. All integers are 0.
  Heap model(const Definitions& definitions) const;

 private:
  bool merge(Var a, Var b);
  const FieldAddress* address_at(Var variable) const;
  /// The class of the record that the variable points to, or into.
  Var cell_of(Var variable) const;
  Vars pointers(Var first, size_t end) const;

  Formula formula_;
  std::vector<Var> class_of_;
};

}  // namespace cairn::harness
