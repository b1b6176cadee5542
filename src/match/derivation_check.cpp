#include "match/derivation_check.hpp"

#include <algorithm>

#include "support/partition.hpp"

namespace cairn::match {

namespace {

/// A node's summary is a word for each parameter (the least equal parameter, and two flags), then pairs of distinct
/// ones.
using Word = uint16_t;
constexpr Word kNonNil = 1U << 14U;
constexpr Word kAllocated = 1U << 15U;
static_assert(kMaxParameters < kNonNil);

class Checker {
 public:
  bool check(const Formula& rule, const Derivation& derivation, uint32_t node) {
    const std::span<const uint32_t> children = derivation.children(node);
    if (children.size() != rule.calls.size()) return false;
    classes_.reset(rule.variables.size());
    flags_.assign(rule.variables.size(), 0);
    distinct_ = rule.distinct;
    for (const auto& [left, right] : rule.equal) classes_.merge(left, right);
    for (const PointsTo& cell : rule.cells) {
      if (!add_flags(cell.source, kAllocated | kNonNil)) return false;
    }
    for (size_t call = 0; call < children.size(); ++call) {
      const uint32_t child = children[call];
      if (child >= node || derivation.rule(child).predicate != rule.calls[call].predicate) return false;
      if (!assume(std::span(words_).subspan(ends_[child], ends_[child + 1] - ends_[child]), rule.calls[call].arguments))
        return false;
    }
    for (Var variable = 1; variable < flags_.size(); ++variable) {
      const Var root = classes_.find(variable);
      if (root != variable && !add_flags(root, std::exchange(flags_[variable], 0))) return false;
    }
    for (auto& [left, right] : distinct_) {
      std::tie(left, right) = std::minmax({classes_.find(left), classes_.find(right)});
      if (left == right) return false;
      if (left == kNil) flags_[right] |= kNonNil;
    }
    return flags_[kNil] == 0;
  }

  /// Parameters have the least numbers, so a class with a parameter is named by one.
  void summarise(uint32_t parameter_count) {
    for (Var parameter = 1; parameter <= parameter_count; ++parameter)
      words_.push_back(classes_.find(parameter) | flags_[parameter]);
    std::ranges::sort(distinct_);
    distinct_.erase(std::unique(distinct_.begin(), distinct_.end()), distinct_.end());
    for (const auto& [left, right] : distinct_) {
      if (left != kNil && right <= parameter_count)
        words_.insert(words_.end(), {static_cast<Word>(left), static_cast<Word>(right)});
    }
    ends_.push_back(words_.size());
  }

  Var find(Var variable) { return classes_.find(variable); }

 private:
  bool add_flags(Var variable, Word flags) {
    const bool allocated_twice = (flags_[variable] & flags & kAllocated) != 0;
    flags_[variable] |= flags;
    return !allocated_twice;
  }

  bool assume(std::span<const Word> summary, std::span<const Var> arguments) {
    for (size_t i = 0; i < arguments.size(); ++i) {
      const size_t least = summary[i] % kNonNil;
      if (least != i + 1) classes_.merge(arguments[i], least == 0 ? kNil : arguments[least - 1]);
      if (!add_flags(arguments[i], summary[i] - least)) return false;
    }
    for (size_t i = arguments.size(); i < summary.size(); i += 2)
      distinct_.push_back({arguments[summary[i] - 1], arguments[summary[i + 1] - 1]});
    return true;
  }

  std::vector<Word> words_;
  std::vector<size_t> ends_{0};
  Partition classes_;
  std::vector<Word> flags_;
  std::vector<VarPair> distinct_;
};

}  // namespace

std::optional<Vars> check_derivation(const Definitions& definitions, const Formula& formula,
                                     const Derivation& derivation, Budget& budget) {
  if (Features::of(definitions, formula).any()) {
    throw GiveUp(
        "the smallest witness is too large to write out, and only those with whole records and no arithmetic can be "
        "checked otherwise");
  }
  if (derivation.node_count() == 0) return std::nullopt;
  Checker checker;
  for (uint32_t node = 0; node < derivation.root(); ++node) {
    const auto [predicate, index] = derivation.rule(node);
    if (predicate.index >= definitions.predicates.size() || index >= definitions.predicates[predicate].rules.size())
      return std::nullopt;
    const Formula& rule = definitions.predicates[predicate].rules[index];
    budget.tick(1 + rule.variables.size() / 4);
    if (!checker.check(rule, derivation, node)) return std::nullopt;
    checker.summarise(rule.free_count);
  }
  if (!checker.check(formula, derivation, derivation.root())) return std::nullopt;
  Vars classes;
  for (Var variable = 1; variable <= formula.free_count; ++variable) classes.push_back(checker.find(variable));
  return classes;
}

}  // namespace cairn::match
