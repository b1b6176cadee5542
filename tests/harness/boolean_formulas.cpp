#include "harness/boolean_formulas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace cairn::harness {

namespace {

using Connective = BooleanFormula::Kind;
constexpr uint32_t kFreeVariables = 3;

BooleanFormula random_part(Generator& random, const BooleanShape& shape, uint32_t depth, uint32_t variables) {
  if (depth == 0 || random.chance(15)) {
    constexpr Connective kAtoms[] = {Connective::truth,     Connective::emp,       Connective::emp,
                                     Connective::equal,     Connective::points_to, Connective::points_to,
                                     Connective::points_to, Connective::points_to, Connective::segment,
                                     Connective::segment,   Connective::segment,   Connective::segment};
    return {kAtoms[random.below(shape.segments ? 12 : 8)], 1 + random.below(variables), random.below(variables + 1)};
  }
  std::vector kinds{Connective::negation,   Connective::negation,   Connective::conjunction, Connective::disjunction,
                    Connective::separation, Connective::separation, Connective::separation};
  if (shape.wands) kinds.insert(kinds.end(), 2, Connective::wand);
  if (shape.quantifiers && variables < kFreeVariables + 2) kinds.insert(kinds.end(), 2, Connective::exists);
  BooleanFormula formula{kinds[random.below(kinds.size())]};
  if (formula.kind == Connective::exists) formula.first = ++variables;
  const bool is_unary = formula.kind == Connective::negation || formula.kind == Connective::exists;
  while (formula.operands.size() < (is_unary ? 1 : 2))
    formula.operands.push_back(random_part(random, shape, depth - 1, variables));
  return formula;
}

size_t count_of(const BooleanFormula& formula, std::initializer_list<Connective> kinds) {
  size_t number = std::ranges::count(kinds, formula.kind);
  for (const BooleanFormula& operand : formula.operands) number += count_of(operand, kinds);
  return number;
}

std::string smtlib_term(const BooleanFormula& formula, const std::string& location) {
  const auto name = [&](uint32_t variable) {
    return variable == 0 ? fmt::format("(as sep.nil {})", location) : fmt::format("x{}", variable);
  };
  constexpr const char* kHeads[] = {"true", "sep.emp", "=", "pto", "ls", "not", "and", "or", "sep", "wand", "exists"};
  std::string text = kHeads[static_cast<size_t>(formula.kind)];
  if (formula.kind <= Connective::emp) return text;
  if (formula.operands.empty()) text += fmt::format(" {} {}", name(formula.first), name(formula.second));
  if (formula.kind == Connective::exists) text += fmt::format(" (({} {}))", name(formula.first), location);
  for (const BooleanFormula& operand : formula.operands) text += " " + smtlib_term(operand, location);
  return "(" + text + ")";
}

/// The truth of a formula on each of all heaps over the named locations, with up to `most_unnamed` other cells, where
/// that many stand for any more.
class HeapTables {
 public:
  using Table = std::vector<bool>;

  explicit HeapTables(uint32_t most_unnamed) : counts_(most_unnamed + 1) {
    for (uint32_t a = 0; a < kHeaps; ++a) {
      for (uint32_t b = 0; b < kHeaps; ++b) {
        if (std::ranges::none_of(kWeights,
                                 [&](uint32_t weight) { return a / weight % kBase != 0 && b / weight % kBase != 0; }))
          separate_from_[a].push_back(b);
      }
    }
  }

  Table of(const BooleanFormula& formula, const std::vector<uint32_t>& values) const {
    std::vector<Table> parts;
    parts.reserve(formula.operands.size());
    for (const BooleanFormula& operand : formula.operands) parts.push_back(of(operand, values));
    Table table(kHeaps * counts_, formula.kind == Connective::wand);
    const uint32_t a = values[formula.first];
    const uint32_t b = values[formula.second];
    for (uint32_t at = 0; at < table.size(); ++at) {
      if (formula.kind <= Connective::equal)
        table[at] = formula.kind == Connective::emp ? at == 0 : formula.kind == Connective::truth || a == b;
      if (formula.kind == Connective::points_to) table[at] = a != 0 && at == (b + 1) * kWeights[a - 1];
      if (formula.kind == Connective::negation) table[at] = !parts[0][at];
      if (formula.kind == Connective::conjunction)
        table[at] = std::ranges::all_of(parts, [&](const Table& part) { return part[at]; });
      if (formula.kind == Connective::disjunction) table[at] = parts[0][at] || parts[1][at];
      if (formula.kind < Connective::separation || !parts[0][at]) continue;
      for (const uint32_t cells : separate_from_[at % kHeaps]) {
        for (uint32_t count = 0; count < counts_; ++count) {
          const uint32_t other = cells + kHeaps * count;
          const uint32_t both = at % kHeaps + cells + kHeaps * std::min(at / kHeaps + count, counts_ - 1);
          if (formula.kind == Connective::separation && parts[1][other]) table[both] = true;
          if (formula.kind == Connective::wand && !parts[1][both]) table[other] = false;
        }
      }
    }
    return table;
  }

 private:
  /// A digit for each location: 0 if it is free, and else 1 more than its value, of which 4 is one that no variable
  /// has.
  static constexpr uint32_t kBase = 6;
  static constexpr uint32_t kWeights[] = {1, kBase, kBase* kBase};
  static constexpr uint32_t kHeaps = kBase * kBase * kBase;

  uint32_t counts_;
  std::vector<std::vector<uint32_t>> separate_from_{kHeaps};
};

uint32_t cells_told_apart(const BooleanFormula& formula) {
  uint32_t number = formula.kind == Connective::emp || formula.kind == Connective::points_to ? 1 : 0;
  for (const BooleanFormula& operand : formula.operands)
    number = formula.kind == Connective::separation ? number + cells_told_apart(operand)
                                                    : std::max(number, cells_told_apart(operand));
  return number;
}

/// `part` has a bit for each location of the heap.
bool holds_on_part(const BooleanFormula& formula, std::vector<uint32_t>& values, const SmallHeap& heap, uint32_t part) {
  const auto operand = [&](size_t index, uint32_t cells) {
    return holds_on_part(formula.operands[index], values, heap, cells);
  };
  const auto has = [&](uint32_t location) { return location != 0 && (part >> (location - 1) & 1U) != 0; };
  switch (formula.kind) {
    case Connective::truth: return true;
    case Connective::emp: return part == 0;
    case Connective::equal: return values[formula.first] == values[formula.second];
    case Connective::points_to: {
      const uint32_t source = values[formula.first];
      return has(source) && part == 1U << (source - 1) && heap[source - 1] == values[formula.second];
    }
    case Connective::segment:
      for (uint32_t at = values[formula.first]; at != values[formula.second]; at = heap[at - 1]) {
        if (!has(at)) return false;
        part ^= 1U << (at - 1);
      }
      return part == 0;
    case Connective::negation: return !operand(0, part);
    case Connective::conjunction:
      return std::ranges::all_of(formula.operands,
                                 [&](const BooleanFormula& one) { return holds_on_part(one, values, heap, part); });
    case Connective::disjunction: return operand(0, part) || operand(1, part);
    case Connective::separation:
      for (uint32_t left = 0; left <= part; ++left) {
        if ((left & ~part) == 0 && operand(0, left) && operand(1, part ^ left)) return true;
      }
      return false;
    default:
      // The heap and the stack mention at most one location beyond the heap's own, and each quantifier gets another.
      values.resize(std::max<size_t>(values.size(), formula.first + 1));
      for (uint32_t value = 0; value <= heap.size() + formula.first - kFreeVariables + 1; ++value) {
        values[formula.first] = value;
        if (operand(0, part)) return true;
      }
      return false;
  }
}

/// Each variable is nil, an earlier one's location, or the next location.
bool some_stack(const std::function<bool(const std::vector<uint32_t>&)>& accept, std::vector<uint32_t> stack = {}) {
  if (stack.size() == kFreeVariables) return accept(stack);
  const uint32_t next = stack.empty() ? 1 : std::ranges::max(stack) + 1;
  for (stack.push_back(0); stack.back() <= next; ++stack.back()) {
    if (some_stack(accept, stack)) return true;
  }
  return false;
}

}  // namespace

BooleanFormula random_boolean_formula(Generator& random, BooleanShape shape) {
  BooleanFormula formula{Connective::conjunction};
  for (const uint32_t size = 2 + random.below(2); formula.operands.size() < size;) {
    BooleanFormula part = random_part(random, shape, shape.depth, kFreeVariables);
    formula.operands.push_back(
        formula.operands.size() == 1 ? BooleanFormula{Connective::negation, 0, 0, {std::move(part)}} : std::move(part));
  }
  return formula;
}

std::string to_smtlib(const BooleanFormula& formula, const std::string& location) {
  std::string text = location == "Int" ? "" : fmt::format("(declare-sort {} 0)\n", location);
  text += fmt::format(
      "(declare-heap ({0} {0}))\n(declare-const x1 {0}) (declare-const x2 {0}) (declare-const x3 {0})\n", location);
  if (count_of(formula, {Connective::segment}) > 0) {
    text += fmt::format(
        "(define-fun-rec ls ((a {0}) (b {0})) Bool\n  (or (and (= a b) sep.emp) (exists ((n {0})) (and (distinct a b) "
        "(sep (pto a n) (ls n b))))))\n",
        location);
  }
  return text + fmt::format("(assert {})\n", smtlib_term(formula, location));
}

std::string to_sl(const BooleanFormula& formula) {
  const auto name = [&](uint32_t variable) { return variable == 0 ? "nil" : fmt::format("x{}", variable); };
  switch (formula.kind) {
    case Connective::truth: return "true";
    case Connective::emp: return "emp";
    case Connective::equal: return fmt::format("({} == {} and true)", name(formula.first), name(formula.second));
    case Connective::points_to: return fmt::format("{} |-> ({})", name(formula.first), name(formula.second));
    case Connective::segment: return fmt::format("ls({}, {})", name(formula.first), name(formula.second));
    case Connective::negation: return "not " + to_sl(formula.operands[0]);
    case Connective::exists: return fmt::format("(exists {}: {})", name(formula.first), to_sl(formula.operands[0]));
    default: break;
  }
  constexpr const char* kOperators[] = {" and ", " or ", " * ", " -* "};
  std::string text;
  for (const BooleanFormula& operand : formula.operands)
    text +=
        (text.empty() ? "("
                      : kOperators[static_cast<size_t>(formula.kind) - static_cast<size_t>(Connective::conjunction)]) +
        to_sl(operand);
  return text + ")";
}

bool holds_on(const BooleanFormula& formula, const std::vector<uint32_t>& stack, const SmallHeap& heap) {
  std::vector<uint32_t> values{0, stack[0], stack[1], stack[2]};
  uint32_t whole = 0;
  for (size_t i = 0; i < heap.size(); ++i) whole |= heap[i] == kNone ? 0 : 1U << i;
  return holds_on_part(formula, values, heap, whole);
}

bool has_small_model(const BooleanFormula& formula) {
  if (count_of(formula, {Connective::exists, Connective::segment}) == 0) {
    const HeapTables tables(cells_told_apart(formula));
    return some_stack([&](const std::vector<uint32_t>& stack) {
      return std::ranges::count(tables.of(formula, {0, stack[0], stack[1], stack[2]}), true) > 0;
    });
  }
  constexpr uint32_t kLocations = 4;
  constexpr uint32_t kChoices = kLocations + 3;
  return some_stack([&](const std::vector<uint32_t>& stack) {
    for (uint32_t code = 0; code < kChoices * kChoices * kChoices * kChoices; ++code) {
      SmallHeap heap;
      for (uint32_t rest = code; heap.size() < kLocations; rest /= kChoices) heap.push_back(rest % kChoices - 1);
      if (holds_on(formula, stack, heap)) return true;
    }
    return false;
  });
}

}  // namespace cairn::harness
