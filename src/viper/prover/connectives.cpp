// How values and relevance spread through the nodes that have a meaning of their own.
#include <algorithm>

#include "viper/prover/egraph.hpp"

namespace cairn::viper {

void EGraph::assign(Literal literal, bool truth, Reasons reasons) {
  if (value(literal) != truth)
    equations_.push_back({literal.node(), truth != literal.negated() ? kTrueNode : kFalseNode, reasons});
}

void EGraph::assume(Literal literal, Reasons reasons) {
  assign(literal, true, reasons);
  make_relevant(literal.node());
}

void EGraph::make_relevant(uint32_t node) {
  if (std::exchange(nodes_[node].relevant, true)) return;
  trail_.push_back({Change::Kind::relevance, node});
  newly_relevant_.push_back(node);
  if (root(node) <= kFalseNode) report_value(node);
  const Head& head = nodes_[node].head;
  if (head.op != smt::Op::apply) return;
  if (head.label >= applications_.size()) applications_.resize(2 * head.label + 1);
  applications_[head.label].push_back(node);
}

void EGraph::report_value(uint32_t node) {
  const smt::Op op = nodes_[node].head.op;
  if (op >= smt::Op::forall) news_.decided.push_back(node);
  if (op == smt::Op::at_most) news_.numeric.push_back(node);
  if (op != smt::Op::equal || root(node) != kFalseNode) return;
  const smt::Sort sort = nodes_[arguments(node)[0].node()].head.sort;
  if (sort == smt::kInt || sort == smt::kReal) news_.decided.push_back(node);
}

void EGraph::spread_relevance(uint32_t node) {
  const Head& head = nodes_[node].head;
  if (head.op == smt::Op::apply) news_.applications.push_back(node);
  if (head.sort == smt::kBool && (head.op == smt::Op::disjunction || root(node) > kFalseNode))
    news_.open.push_back(node);
  if (head.op == smt::Op::disjunction || head.op >= smt::Op::forall) return;
  for (const Literal argument : head.op == smt::Op::choice ? arguments(node).first(1) : arguments(node))
    make_relevant(argument.node());
}

void EGraph::examine(uint32_t node) {
  const smt::Op op = nodes_[node].head.op;
  if (op == smt::Op::disjunction) return examine_disjunction(node);
  if (op == smt::Op::equal) return examine_equation(node);
  if (op >= smt::Op::at_most && op <= smt::Op::to_real) return fold(node);
  if (op != smt::Op::choice) return;
  const Literal condition = arguments(node)[0];
  if (const std::optional<bool> truth = value(condition)) {
    const uint32_t chosen = arguments(node)[*truth ? 1 : 2].node();
    equations_.push_back({node, chosen, reasons_of(condition)});
    if (nodes_[node].relevant) make_relevant(chosen);
  }
}

void EGraph::examine_disjunction(uint32_t node) {
  const Literal whole = Literal::of(node);
  const bool relevant = nodes_[node].relevant;
  steps_ += nodes_[node].arity / 4;
  if (value(whole) == false) {
    for (const Literal part : arguments(node)) {
      assign(part, false, reasons_of(whole));
      if (relevant) make_relevant(part.node());
    }
    return;
  }
  Reasons others_fail = 0;
  std::optional<Literal> holding;
  std::optional<Literal> undecided;
  uint32_t undecided_count = 0;
  for (const Literal part : arguments(node)) {
    const std::optional<bool> truth = value(part);
    if (!truth) {
      undecided = part;
      ++undecided_count;
    } else if (!*truth) {
      others_fail |= reasons_of(part);
    } else if (!holding || nodes_[part.node()].relevant) {
      holding = part;
    }
  }
  if (holding) {
    assign(whole, true, reasons_of(*holding));
    if (relevant) make_relevant(holding->node());
  } else if (!undecided) {
    assign(whole, false, others_fail);
  } else if (undecided_count == 1 && value(whole) == true) {
    assign(*undecided, true, others_fail | reasons_of(whole));
  }
}

void EGraph::examine_equation(uint32_t node) {
  const Literal whole = Literal::of(node);
  const Literal a = arguments(node)[0];
  const Literal b = arguments(node)[1];
  if (root(a.node()) == root(b.node())) return assign(whole, true, reasons_of(a) | reasons_of(b));
  if (value(whole) == true) return equations_.push_back({a.node(), b.node(), reasons_of(whole)});
  if (is_constant(root(a.node())) && is_constant(root(b.node())))
    return assign(whole, false, reasons_of(a) | reasons_of(b));
  if (value(whole) != false) return;
  for (const auto& [one, other] : {std::pair(a, b), std::pair(b, a)}) {
    if (const std::optional<bool> truth = value(one)) assign(other, !*truth, reasons_of(whole) | reasons_of(one));
  }
}

void EGraph::fold(uint32_t node) {
  const Head head = nodes_[node].head;
  const std::span<const Literal> parts = arguments(node);
  Reasons reasons = 0;
  for (const Literal part : parts) reasons |= reasons_of(part);
  if (head.op == smt::Op::at_most && root(parts[0].node()) == root(parts[1].node()))
    return assign(Literal::of(node), true, reasons);
  if (head.op == smt::Op::sum || head.op == smt::Op::product) {
    const smt::Rational neutral{head.op == smt::Op::sum ? 0 : 1};
    const auto counts = [&](Literal part) { return number_of(part.node()) != neutral; };
    if (std::ranges::count_if(parts, counts) == 1) {
      reasons = 0;
      for (const Literal part : parts) reasons |= counts(part) ? 0 : reasons_of(part);
      return equations_.push_back({node, std::ranges::find_if(parts, counts)->node(), reasons});
    }
  }
  if (!std::ranges::all_of(parts, [&](Literal part) { return number_of(part.node()).has_value(); })) return;
  std::optional<smt::Rational> result = number_of(parts[0].node());
  const smt::Rational last = *number_of(parts.back().node());
  if (head.op == smt::Op::at_most) return assign(Literal::of(node), !(last < *result), reasons);
  if (head.op == smt::Op::sum || head.op == smt::Op::product) {
    for (const Literal part : parts.subspan(1)) {
      if (result)
        result =
            head.op == smt::Op::sum ? result->plus(*number_of(part.node())) : result->times(*number_of(part.node()));
    }
  } else if (head.op != smt::Op::to_real) {
    return;
  }
  if (result) equations_.push_back({node, add_number(*result, head.sort), reasons});
}

}  // namespace cairn::viper
