#include "viper/prover/inequalities.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <numeric>

namespace cairn::viper {

namespace {

constexpr size_t kMostRowsGathered = 80;
constexpr size_t kMostRowsDerived = 300;

/// The sum of the multiples and the constant is related to 0. All numbers stay below Rational::kBound.
struct Row {
  enum class Relation : uint8_t { equal, at_most, below };
  struct Multiple {
    uint32_t variable;
    int64_t factor;
  };

  Relation relation;
  Reasons reasons = 0;
  int64_t constant = 0;
  absl::InlinedVector<Multiple, 4> multiples;  ///< in the order of the variables

  int64_t factor_of(uint32_t variable) const {
    const auto found = std::ranges::find(multiples, variable, &Multiple::variable);
    return found == multiples.end() ? 0 : found->factor;
  }
};

/// `x * a + y * b`, where only an equation may get a negative factor. None if a number grows too large.
std::optional<Row> combination(int64_t x, const Row& a, int64_t y, const Row& b) {
  Row sum{std::max(a.relation, b.relation), a.reasons | b.reasons, x * a.constant + y * b.constant};
  const auto* left = a.multiples.begin();
  const auto* right = b.multiples.begin();
  while (left != a.multiples.end() || right != b.multiples.end()) {
    const uint32_t variable = std::min(left == a.multiples.end() ? kNone : left->variable,
                                       right == b.multiples.end() ? kNone : right->variable);
    int64_t factor = 0;
    if (left != a.multiples.end() && left->variable == variable) factor += x * (left++)->factor;
    if (right != b.multiples.end() && right->variable == variable) factor += y * (right++)->factor;
    if (std::abs(factor) >= smt::Rational::kBound) return {};
    if (factor != 0) sum.multiples.push_back({variable, factor});
  }
  return std::abs(sum.constant) < smt::Rational::kBound ? std::optional(std::move(sum)) : std::nullopt;
}

class Elimination {
 public:
  Elimination(const EGraph& graph, uint64_t& steps) : graph_(graph), steps_(steps) {}

  std::optional<Reasons> run(std::span<const uint32_t> news) {
    for (const uint32_t node : news) {
      describe(node);
      if (graph_[node].head.op != smt::Op::at_most && !graph_.number_of(node)) variable_for(graph_.root(node));
      // A class that has become a number is no variable, but what stood on it has changed.
      if (graph_.number_of(node)) describe_neighbours(node, graph_.parents(node));
    }
    for (uint32_t next = 0; next < roots_.size() && rows_.size() < kMostRowsGathered && !conflict_; ++next)
      describe_neighbours(roots_[next], graph_.parents(roots_[next]));
    while (!conflict_ && eliminate_by_equation()) steps_ += rows_.size();
    while (!conflict_ && !rows_.empty() && rows_.size() < kMostRowsDerived) eliminate_by_bounds();
    return conflict_;
  }

 private:
  using Relation = Row::Relation;
  struct Summand {
    smt::Rational factor;
    uint32_t node;
  };

  uint32_t variable_for(uint32_t root) {
    const auto [found, is_new] = variables_.try_emplace(root, count(roots_));
    if (is_new) roots_.push_back(root);
    return found->second;
  }

  void describe_neighbours(uint32_t node, const std::vector<uint32_t>& parents) {
    uint32_t member = node;
    do describe(member);
    while ((member = graph_[member].next) != node);
    for (const uint32_t parent : parents) describe(parent);
  }

  void describe(uint32_t node) {
    ++steps_;
    const smt::Op op = graph_[node].head.op;
    const bool has_row = op == smt::Op::numeral || (op >= smt::Op::at_most && op <= smt::Op::to_real);
    if (!has_row || !graph_[node].relevant || rows_.size() >= kMostRowsGathered || !described_.insert(node).second)
      return;
    if (op == smt::Op::numeral) return add(Relation::at_most, {{{-1}, node}}, smt::Rational::kBound / 2, 0);
    const uint32_t a = graph_.arguments(node).front().node();
    const uint32_t b = graph_.arguments(node).back().node();
    if (op == smt::Op::at_most) {
      if (graph_.root(node) == EGraph::kTrueNode)
        add(Relation::at_most, {{{1}, a}, {{-1}, b}}, 0, graph_[node].to_root);
      if (graph_.root(node) == EGraph::kFalseNode) add(Relation::below, {{{-1}, a}, {{1}, b}}, 0, graph_[node].to_root);
    } else if (op == smt::Op::sum || op == smt::Op::to_real) {
      std::vector<Summand> summands{{{-1}, node}};
      for (const Literal part : graph_.arguments(node)) summands.push_back({{1}, part.node()});
      add(Relation::equal, summands, 0, 0);
    } else if (op == smt::Op::product) {
      const auto [number, other] = graph_.number_of(a) ? std::pair(a, b) : std::pair(b, a);
      if (const auto factor = graph_.number_of(number))
        add(Relation::equal, {{{-1}, node}, {*factor, other}}, 0, graph_[number].to_root);
    } else if (const auto divisor = graph_.number_of(b); divisor && divisor->numerator > 0 && op != smt::Op::ratio) {
      // The remainder is from 0 up to the divisor, without it.
      const std::vector<Summand> rest = op == smt::Op::remainder ? std::vector<Summand>{{{1}, node}}
                                                                 : std::vector<Summand>{{{1}, a}, {-*divisor, node}};
      add(Relation::below, rest, -divisor->numerator, graph_[b].to_root);
      std::vector<Summand> negated = rest;
      for (Summand& summand : negated) summand.factor = -summand.factor;
      add(Relation::at_most, negated, 0, graph_[b].to_root);
    }
  }

  void add(Relation relation, const std::vector<Summand>& summands, int64_t constant, Reasons reasons) {
    Row row{relation, reasons, constant};
    int64_t scale = 1;  // by which the row has been multiplied, to keep its numbers whole
    for (const auto& [factor, node] : summands) {
      const std::optional<smt::Rational> number = graph_.number_of(node);
      const std::optional<smt::Rational> part = factor.times(number.value_or(smt::Rational{1}));
      const std::optional<smt::Rational> scaled = part ? part->times({scale}) : std::nullopt;
      if (!scaled) return;
      scale *= scaled->denominator;
      if (scale >= smt::Rational::kBound) return;
      Row unit{Relation::equal, graph_[node].to_root, number ? 1 : 0};
      if (!number) unit.multiples.push_back({variable_for(graph_.root(node)), 1});
      const std::optional<Row> sum = combination(scaled->denominator, row, scaled->numerator, unit);
      if (!sum) return;
      row = *sum;
      steps_ += row.multiples.size() / 4;
    }
    keep(row);
  }

  void keep(std::optional<Row> derived) {
    if (!derived) return;
    Row& row = *derived;
    steps_ += 2 + row.multiples.size();
    int64_t common = 0;
    bool whole = true;
    for (const auto& [variable, factor] : row.multiples) {
      common = std::gcd(common, factor);
      whole = whole && graph_[roots_[variable]].head.sort == smt::kInt;
    }
    if (whole && row.relation == Relation::below) {
      row.relation = Relation::at_most;
      ++row.constant;
    }
    const bool unsolvable =
        row.relation == Relation::equal && (common == 0 ? row.constant != 0 : whole && row.constant % common != 0);
    if (unsolvable || (common == 0 && row.constant > 0)) conflict_ = row.reasons;
    if (unsolvable || common == 0) return;
    if (!whole) common = std::gcd(common, row.constant);
    for (Row::Multiple& multiple : row.multiples) multiple.factor /= common;
    row.constant = row.constant / common + (row.constant % common > 0 ? 1 : 0);
    rows_.push_back(std::move(row));
  }

  bool eliminate_by_equation() {
    const auto found = std::ranges::find(rows_, Relation::equal, &Row::relation);
    if (found == rows_.end()) return false;
    const Row equation = std::move(*found);
    *found = rows_.back();
    rows_.pop_back();
    const auto [variable, pivot] =
        std::ranges::min(equation.multiples, {}, [](const Row::Multiple& one) { return std::abs(one.factor); });
    const auto concerned =
        std::ranges::partition(rows_, [&, x = variable](const Row& row) { return row.factor_of(x) == 0; });
    const std::vector<Row> old(concerned.begin(), concerned.end());
    rows_.erase(concerned.begin(), concerned.end());
    for (const Row& row : old)
      keep(combination(std::abs(pivot), row, pivot > 0 ? -row.factor_of(variable) : row.factor_of(variable), equation));
    return true;
  }

  void eliminate_by_bounds() {
    std::vector<std::array<uint32_t, 2>> bounds(roots_.size());
    for (const Row& row : rows_) {
      for (const auto& [variable, factor] : row.multiples) ++bounds[variable][factor > 0 ? 1 : 0];
    }
    steps_ += rows_.size();
    // A variable that is bounded on one side only can always satisfy its rows.
    const auto is_free = [&](const Row::Multiple& one) {
      return bounds[one.variable][0] == 0 || bounds[one.variable][1] == 0;
    };
    if (std::erase_if(rows_, [&](const Row& row) { return std::ranges::any_of(row.multiples, is_free); }) > 0) return;
    const auto pairs = [](const std::array<uint32_t, 2>& sides) { return sides[0] == 0 ? kNone : sides[0] * sides[1]; };
    const auto variable = static_cast<uint32_t>(std::ranges::min_element(bounds, {}, pairs) - bounds.begin());
    const auto concerned = std::ranges::partition(rows_, [&](const Row& row) { return row.factor_of(variable) == 0; });
    const std::vector<Row> old(concerned.begin(), concerned.end());
    rows_.erase(concerned.begin(), concerned.end());
    for (const Row& upper : old) {
      for (const Row& lower : upper.factor_of(variable) > 0 ? std::span(old) : std::span<const Row>()) {
        if (lower.factor_of(variable) < 0 && rows_.size() < kMostRowsDerived)
          keep(combination(-lower.factor_of(variable), upper, upper.factor_of(variable), lower));
      }
    }
  }

  const EGraph& graph_;
  uint64_t& steps_;
  absl::flat_hash_map<uint32_t, uint32_t> variables_;  ///< by root
  std::vector<uint32_t> roots_;
  absl::flat_hash_set<uint32_t> described_;
  std::vector<Row> rows_;
  std::optional<Reasons> conflict_;
};

}  // namespace

std::optional<Reasons> arithmetic_conflict(const EGraph& graph, std::span<const uint32_t> news, uint64_t& steps) {
  return news.empty() ? std::nullopt : Elimination(graph, steps).run(news);
}

}  // namespace cairn::viper
