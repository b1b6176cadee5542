// Linear integer arithmetic, decided by Z3.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "logic/linear.hpp"
#include "support/budget.hpp"

namespace cairn::smt {

using Conjunction = std::vector<Constraint>;
/// Holds when any of its members does.
using Disjunction = std::vector<Conjunction>;
using Assignment = std::map<Var, int64_t>;

/// Opens Z3 at the first question. A question that Z3 does not settle within its resource limit ends in GiveUp.
/// One object serves one thread.
class Arithmetic {
 public:
  explicit Arithmetic(Budget& budget);
  ~Arithmetic();

  /// Values for all the variables mentioned that satisfy `facts` and each of `choices`, if there are any.
  std::optional<Assignment> solve(const Conjunction& facts, std::span<const Disjunction> choices = {});

  /// Whether, whatever satisfies `facts`, some values of `witnesses` satisfy `goal`. The facts do not mention them.
  bool implies(const Conjunction& facts, std::span<const Var> witnesses, Conjunction goal);

 private:
  class Context;
  Context& context();

  Budget& budget_;
  std::unique_ptr<Context> context_;
};

}  // namespace cairn::smt
