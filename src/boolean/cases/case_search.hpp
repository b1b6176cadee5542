// Lets a solver for plain formulas choose among the spatial atoms, and the engines for symbolic heaps decide each
// choice.
//
// The literals that make the skeleton true are a case: what is asserted must not entail what is denied. If it does, the
// literals that the entailment needs become a clause. If a countermodel is found instead, and the evaluator accepts it
// for the whole formula, that is the answer. A case that stays open is set aside until the next round, which has more
// steps.
#pragma once

#include "boolean/pure/pure_solver.hpp"
#include "boolean/verdict.hpp"
#include "solver/solver.hpp"
#include "tree/flattening.hpp"
#include "tree/skeleton.hpp"

namespace cairn::boolean {

class CaseSearch {
 public:
  enum class Purpose { verdict, certificate, refutation };

  /// `depth` counts the searches around this one, each of which has rewritten a case.
  CaseSearch(tree::Problem& problem, tree::Term formula, Budget& budget, Purpose purpose, uint32_t depth = 0);

  /// One round, in which each question to the engines has so many steps. If it is not enough, `obstacle` may say why.
  std::optional<Verdict> run(uint64_t steps, std::string& obstacle);
  /// Whether the last round gave an engine too few steps to finish.
  bool ran_out_of_steps() const { return ran_out_of_steps_; }

  /// The refuted cases, by the signed positions of their atoms in the skeleton, from 1. Nothing unless each has a proof
  /// that needs no more than these literals.
  std::optional<std::vector<std::vector<int64_t>>> proved_cases() const;

 private:
  enum class Outcome { refuted, open, satisfied };
  struct Attempt {
    std::optional<solver::Answer> answer;
    uint64_t steps = 0;
  };

  tree::Literals choose_literals();
  void justify(tree::Term formula, tree::Literals& literals, tree::TermSet& seen);
  void consult(tree::Term term, tree::Literals& literals, tree::TermSet& seen);
  Outcome decide(const tree::Literals& literals);
  Outcome ask_engines(const tree::Literals& part, const tree::Literals& whole);
  Attempt attempt(const tree::Literals& literals, uint64_t steps, tree::Flattening::Entailment& flat);
  void learn(tree::Literals literals, bool has_proof, uint64_t steps);
  tree::Literals arrangement_of(const tree::Flattening::Entailment& flat);
  bool try_countermodel(const tree::Flattening::Entailment& flat, const Heap& heap, const tree::Literals& literals);

  // rewriting.cpp
  class Rewriter;
  bool refutes_by_rewriting(const tree::Literals& part);
  bool refutes_in_parts();
  bool refutes(tree::Term formula);

  tree::Problem& problem_;
  tree::Terms& terms_;
  tree::Term formula_;
  Budget& budget_;
  Purpose purpose_;
  uint32_t depth_;
  tree::Skeleton skeleton_;
  PureSolver pure_;
  std::optional<tree::Flattening> flattening_;
  tree::TermSet consulted_;
  tree::Substitution arrangement_values_;  ///< the model that the case at hand comes from
  std::vector<tree::Literals> refuted_;
  bool all_have_proofs_ = true;
  bool all_are_plain_entailments_ = true;
  uint64_t steps_ = 0;
  bool ran_out_of_steps_ = false;
  std::string obstacle_;
  std::optional<tree::Model> model_;
};

}  // namespace cairn::boolean
