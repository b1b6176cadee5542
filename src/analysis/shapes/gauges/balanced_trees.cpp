#include "analysis/shapes/gauges/balanced_trees.hpp"

#include <algorithm>

#include "analysis/numeric/numbers.hpp"

namespace cairn::analysis {

namespace {

constexpr int64_t kLargestDrop = 2;
constexpr int64_t kFarthestIndex = int64_t{1} << 62U;

/// What the fields of the record are for, by their numbers.
struct FieldRoles {
  RecordId record;
  std::vector<uint32_t> children;
  uint32_t factor = kNone;
  uint32_t parent = kNone;

  bool operator==(const FieldRoles&) const = default;
};

/// A rule that makes one cell, with a call for each child that is not nil.
struct CellRule {
  FieldRoles roles;
  int64_t factor = 0;
  std::array<int64_t, 2> drops{};  ///< 0 for nil
  Range heights;                   ///< for which it applies
};

/// A term for each variable; nothing unless the constraints make each a constant, or the height plus one.
std::optional<std::vector<Term>> solve_for_height(const Formula& rule, Numbers& numbers) {
  std::vector<Term> terms;
  terms.reserve(rule.variables.size());
  for (Var variable = 0; variable < count(rule.variables); ++variable)
    terms.push_back(rule.is_pointer(variable) ? Term() : numbers.fresh({-kFarthestIndex, kFarthestIndex}));
  // Once the equations are solved, the other constraints are bounds of one symbol, which the numbers keep exactly.
  for (const bool equations : {true, false}) {
    for (const auto& [term, relation] : rule.arithmetic) {
      if ((relation == Relation::equal) != equations) continue;
      Linear sum = term.constant;
      for (const auto& [variable, coefficient] : term.monomials) {
        if (std::abs(coefficient) != 1) return std::nullopt;
        sum.add(numbers.linear(terms[variable]), coefficient);
      }
      if (relation == Relation::distinct || !(equations ? numbers.assume_zero(sum) : numbers.assume(-sum)))
        return std::nullopt;
    }
    const auto is_determined = [&](const Term& term) {
      return numbers.linear(term).is_constant() ||
             (numbers.linear(term) - numbers.linear(terms[rule.free_count])).is_constant();
    };
    if (!std::ranges::all_of(terms, is_determined)) return std::nullopt;
  }
  return terms;
}

std::optional<CellRule> as_cell_rule(const Formula& rule, PredicateId predicate, Var root) {
  const auto is_nil = [&](Var variable) {
    return variable != root && variable <= rule.free_count && rule.is_pointer(variable);
  };
  const auto are_nil = [&](const VarPair& pair) { return is_nil(pair.left) && is_nil(pair.right); };
  Numbers numbers;
  const std::optional<std::vector<Term>> terms = solve_for_height(rule, numbers);
  if (!terms || rule.cells.empty() || !rule.distinct.empty() || !rule.addresses.empty() ||
      !std::ranges::all_of(rule.equal, are_nil))
    return std::nullopt;
  const Term height = (*terms)[rule.free_count];
  CellRule result{.roles = {rule.cells[0].record}, .heights = numbers.range(height)};
  std::map<uint32_t, Var> fields;
  std::vector<Var> pointing_back;
  for (const PointsTo& cell : rule.cells) {
    if (cell.record != result.roles.record) return std::nullopt;
    for (uint32_t i = 0; i < count(cell.values); ++i) {
      if (cell.source == root && fields.emplace(cell.field_of(i), cell.values[i]).second) continue;
      if (cell.values[i] != root || (!pointing_back.empty() && result.roles.parent != cell.field_of(i)))
        return std::nullopt;
      result.roles.parent = cell.field_of(i);
      pointing_back.push_back(cell.source);
    }
  }
  std::vector<Var> children;
  for (const auto& [field, value] : fields) {
    if (!rule.is_pointer(value)) {
      const Range factor = numbers.range((*terms)[value]);
      if (!factor.single() || std::exchange(result.roles.factor, field) != kNone) return std::nullopt;
      result.factor = factor.low;
      continue;
    }
    result.roles.children.push_back(field);
    if (is_nil(value)) continue;
    const auto call = std::ranges::find(rule.calls, value, [&](const cairn::Call& one) {
      return one.predicate == predicate ? one.arguments[root - 1] : kNil;
    });
    if (call == rule.calls.end() || !rule.is_existential(value) || result.roles.children.size() > 2 ||
        std::ranges::count(children, value) > 0 ||
        std::ranges::count_if(call->arguments, is_nil) + 2 != std::ssize(call->arguments))
      return std::nullopt;
    const Linear drop = numbers.linear(height) - numbers.linear((*terms)[call->arguments.back()]);
    if (!drop.is_constant() || drop.constant < 1 || drop.constant > kLargestDrop) return std::nullopt;
    result.drops.at(result.roles.children.size() - 1) = static_cast<int64_t>(drop.constant);
    children.push_back(value);
  }
  const bool is_linked = pointing_back.empty() || std::ranges::is_permutation(pointing_back, children);
  return is_linked && children.size() == rule.calls.size() && result.roles.children.size() == 2 &&
                 result.roles.factor != kNone
             ? std::optional(result)
             : std::nullopt;
}

/// Whether there is a rule for each cell that the gauge allows, if nil has this height.
bool has_each_rule(const std::vector<CellRule>& rules, const GaugeChoice& gauge, int64_t empty) {
  return std::ranges::all_of(gauge.drops, [&](const auto& entry) {
    const int64_t factor = entry.first;
    const std::array<int64_t, 2> drops = entry.second;
    const auto has_rule = [&](const std::array<int64_t, 2>& own, const Range& heights) {
      return std::ranges::any_of(rules, [&](const CellRule& rule) {
        return rule.factor == factor && rule.drops == own && rule.heights.covers(heights);
      });
    };
    // In the lowest cell with this factor, the lower subtree is empty.
    const int64_t most = std::max(drops[0], drops[1]);
    return has_rule({drops[0] < most ? drops[0] : 0, drops[1] < most ? drops[1] : 0}, Range::of(empty + most)) &&
           has_rule(drops, {empty + most + 1, kFarthestIndex / 2});
  });
}

}  // namespace

std::optional<BalancedTrees> as_balanced_trees(const Definitions& definitions, PredicateId predicate, Var root,
                                               const std::vector<Layout>& layouts) {
  const std::vector<Variable>& parameters = definitions.predicates[predicate].parameters;
  if (parameters.back().sort != Sort::integer) return std::nullopt;
  std::vector<CellRule> rules;
  for (const Formula& formula : definitions.predicates[predicate].rules) {
    std::optional<CellRule> rule = as_cell_rule(formula, predicate, root);
    if (!rule) return std::nullopt;
    rules.push_back(std::move(*rule));
  }
  const auto is_leaf = [](const CellRule& rule) { return rule.drops == std::array<int64_t, 2>{}; };
  const auto inner = std::ranges::find_if_not(rules, is_leaf);
  const auto leaf = std::ranges::find_if(rules, is_leaf);
  if (inner == rules.end() || leaf == rules.end()) return std::nullopt;
  const FieldRoles roles = inner->roles;
  const Layout& layout = layouts[roles.record.index];
  if (layout.record == kNone || layout.fields.size() != (roles.parent != kNone ? 4 : 3) ||
      roles.parent == roles.factor || std::ranges::count(roles.children, roles.parent) > 0)
    return std::nullopt;
  const program::Record::Field& factor = layout.fields[roles.factor];
  BalancedTrees trees{{.kind = GaugeChoice::Kind::factors,
                       .record = layout.record,
                       .offset = factor.offset,
                       .size = factor.size,
                       .children = {layout.fields[roles.children[0]].offset, layout.fields[roles.children[1]].offset}},
                      roles.parent != kNone ? layout.fields[roles.parent].offset : kNone};
  for (CellRule& rule : rules) {
    if (is_leaf(rule)) rule.roles.parent = roles.parent;
    if (rule.roles != roles || rule.factor < factor.type.lowest() || rule.factor > factor.type.highest())
      return std::nullopt;
    if (rule.drops[0] > 0 && rule.drops[1] > 0) trees.gauge.drops[rule.factor] = rule.drops;
  }
  const auto even = trees.gauge.drops.find(leaf->factor);
  return even != trees.gauge.drops.end() && has_each_rule(rules, trees.gauge, leaf->heights.low - even->second[0])
             ? std::optional(trees)
             : std::nullopt;
}

}  // namespace cairn::analysis
