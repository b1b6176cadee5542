// Random Boolean combinations of spatial formulas, and their meaning by enumeration of small heaps. A cell holds one
// pointer. The enumeration shares no code with the solver or its evaluator.
#pragma once

#include <string>
#include <vector>

#include "harness/generator.hpp"

namespace cairn::harness {

/// Variable 0 is nil, 1 to 3 are free, and those of quantifiers follow.
struct BooleanFormula {
  enum class Kind {
    truth,
    emp,
    equal,
    points_to,
    segment,
    negation,
    conjunction,
    disjunction,
    separation,
    wand,
    exists
  };
  Kind kind = Kind::truth;
  uint32_t first = 0;  ///< also the variable of a quantifier
  uint32_t second = 0;
  std::vector<BooleanFormula> operands;
};

struct BooleanShape {
  uint32_t depth = 3;
  bool wands = false;
  bool quantifiers = false;
  bool segments = false;
};

/// A conjunction of two or three formulas, so that many have no model.
BooleanFormula random_boolean_formula(Generator& random, BooleanShape shape);

/// Declarations and the assertion, in words that cvc5 knows too if there is no segment. `location` is `Int` or a new
/// sort.
std::string to_smtlib(const BooleanFormula& formula, const std::string& location = "L");
/// For a file that has kBooleanDefinitions.
std::string to_sl(const BooleanFormula& formula);
inline constexpr const char* kBooleanDefinitions =
    "pred ls(a, b) = a == b || exists n: a != b * a |-> (n) * ls(n, b);\n";

/// Member i is what location i + 1 holds, or kNone.
using SmallHeap = std::vector<uint32_t>;

/// Whether the formula has a model with at most four named locations. With wands it must have no quantifier and no
/// segment. Without those two, it has no model otherwise.
bool has_small_model(const BooleanFormula& formula);
/// For a formula without wands. `stack` has the values of variables 1 to 3.
bool holds_on(const BooleanFormula& formula, const std::vector<uint32_t>& stack, const SmallHeap& heap);

}  // namespace cairn::harness
