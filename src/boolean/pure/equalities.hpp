// Boolean formulas over equations between variables and constants, decided by CaDiCaL. Most questions about pointers
// need no more, and take less time than loading Z3 would.
//
// Each equation is a propositional variable. Where an assignment breaks transitivity, the path of true equations that
// shows this is cut into triangles, whose clauses are added (Bryant and Velev, CAV 2000), and the search goes on.
#pragma once

#include <memory>

#include "support/budget.hpp"
#include "tree/terms.hpp"

namespace CaDiCaL {
class Solver;
}  // namespace CaDiCaL

namespace cairn::boolean {

class EqualitySolver {
 public:
  EqualitySolver(tree::Terms& terms, Budget& budget);
  EqualitySolver(const EqualitySolver&) = delete;
  ~EqualitySolver();

  /// Whether the formula is of this logic.
  bool takes(tree::Term formula);
  void add(tree::Term formula);
  /// In the model, variables differ unless they must be equal.
  bool check(tree::TermSpan assumptions, tree::Substitution& values);

 private:
  struct Equation {
    uint32_t left;
    uint32_t right;
    int literal;
  };

  int literal_for(tree::Term formula);
  int define(tree::Term formula);
  uint32_t vertex_for(tree::Term value);
  void add_clause(std::initializer_list<int> literals);
  bool solve(const std::vector<int>& assumptions);
  bool restore_transitivity(std::vector<uint32_t>& classes);

  tree::Terms& terms_;
  Budget& budget_;
  std::unique_ptr<CaDiCaL::Solver> sat_;
  int variable_count_ = 0;
  tree::TermSet taken_;
  absl::flat_hash_map<tree::Term, int> literals_;
  absl::flat_hash_map<tree::Term, uint32_t> vertices_;
  tree::TermList values_;  ///< for each vertex
  tree::TermList flags_;   ///< the Boolean variables
  std::vector<Equation> equations_;
};

}  // namespace cairn::boolean
