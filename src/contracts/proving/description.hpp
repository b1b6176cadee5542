// Writes the states in which a function returns as its postcondition. Each case includes the states that it was made
// from, so the postcondition needs no proof of its own.
#pragma once

#include "contracts/language/contract.hpp"
#include "contracts/proving/heaps.hpp"

namespace cairn::contracts {

/// Thrown if the function changes a pointer to memory that its precondition has left out, and so may lose that.
struct FootprintTooSmall {};

class Describer {
 public:
  /// `result_shape` is that of the struct to which the function returns a pointer, or kNone.
  Describer(Contract& contract, Heaps& heaps, uint32_t result_shape)
      : contract_(contract), heaps_(heaps), result_shape_(result_shape) {}

  /// `values` has one for each variable of the precondition, and the result. `before` is the case that has led here.
  void add(State state, std::vector<Value> values, const Case& before);
  /// Gives the contract its postcondition.
  void finish();

  /// Whether each structure is well formed at the end.
  bool is_tidy() const { return is_tidy_; }

 private:
  friend class StateDescriber;

  /// A case in which each integer is still a variable of its own.
  struct Draft {
    Case spatial;
    std::vector<Var> integers;
    std::vector<Term> terms;
    analysis::Numbers numbers;
  };

  Case finished(Draft draft) const;

  Contract& contract_;
  Heaps& heaps_;
  uint32_t result_shape_;
  std::map<std::vector<int64_t>, size_t> places_;
  std::vector<Draft> drafts_;
  std::map<std::pair<Var, std::string>, Var> locals_;  ///< by owner and field
  bool is_tidy_ = true;
};

}  // namespace cairn::contracts
