// What is known of the values of one rule, with a state for each call.
#pragma once

#include "certify/flaw.hpp"
#include "proof/fixed_point.hpp"

namespace cairn::certify {

class Situation {
 public:
  /// A `given` value depends on the heap alone, an `arbitrary` one is anything, and a `free` one is ours to choose.
  enum class Kind { given, arbitrary, free };

  explicit Situation(const Formula& rule);

  Var add(Kind kind);
  /// A given value of which `unnamed` holds. `variables` has the values of nil and the parameters.
  Var add(const proof::Unnamed& unnamed, const Vars& variables);
  void assume(const proof::State& state, const Vars& variables);
  void assume_equal(Var a, Var b);
  /// Makes two values equal by choosing a free one.
  void unify(Var a, Var b);

  Var find(Var value) const;
  Kind kind(Var value) const { return values_[find(value)].kind; }
  bool allocated(Var value) const { return values_[find(value)].cells > 0; }
  bool distinct(Var a, Var b) const;
  bool contradictory() const;

 private:
  struct Value {
    Var parent;
    Kind kind;
    uint32_t cells = 0;  ///< how many different cells are known to be at it
  };
  std::vector<Value> values_;
  std::vector<VarPair> distinct_;
};

/// The entry of a list that a number from a certificate names.
template <class List>
const auto& at(const List& list, size_t index) {
  require(index < list.size(), "a number in the fixed point is out of range");
  return list[index];
}

}  // namespace cairn::certify
