#include "viper/prover/instances.hpp"

#include <algorithm>

namespace cairn::viper {

Literal Instances::literal_of(smt::Term formula) {
  inside_instance_ = false;
  generation_ = 0;
  ground_.resize(terms_.size(), kNone);
  in_instance_.resize(terms_.size());
  return build(formula);
}

Literal Instances::build(smt::Term term) {
  if (inside_instance_ && terms_[term].free != 0) {
    if (in_instance_[term.index].first != instance_) in_instance_[term.index] = {instance_, build_anew(term)};
    return in_instance_[term.index].second;
  }
  if (ground_[term.index] == kNone) {
    ground_[term.index] = build_anew(term).code;
    ground_order_.push_back(term);
  }
  return {ground_[term.index]};
}

uint32_t Instances::node_of(Literal literal) {
  return literal.negated() ? graph_.add({smt::Op::disjunction, smt::kBool}, std::array{literal}, generation_)
                           : literal.node();
}

Literal Instances::build_anew(smt::Term term) {
  using smt::Op;
  const smt::Terms::Node& node = terms_[term];
  if (node.op == Op::truth || node.op == Op::falsity)
    return Literal::of(node.op == Op::truth ? EGraph::kTrueNode : EGraph::kFalseNode);
  if (node.op == Op::number) return Literal::of(graph_.add_number(*terms_.value_of(term), node.sort));
  if (node.op == Op::negation) return !build(node.arguments[0]);
  const bool is_junction = node.op >= Op::conjunction && node.op <= Op::implication;
  const bool is_quantifier = node.op >= Op::forall;
  const size_t first = operands_.size();
  for (const smt::Term argument : is_quantifier ? smt::TermSpan(terms_.free_variables(term)) : node.arguments) {
    const Literal part = build(argument);
    const bool flipped = node.op == Op::conjunction || (node.op == Op::implication && operands_.size() == first);
    operands_.push_back(is_junction ? (flipped ? !part : part) : Literal::of(node_of(part)));
  }
  EGraph::Head head{node.op, node.sort, is_quantifier ? term.index : node.op <= Op::apply ? node.data : 0};
  if (is_junction) head.op = Op::disjunction;
  if (node.op == Op::less) {
    head.op = Op::at_most;
    std::swap(operands_[first], operands_[first + 1]);
  }
  const Literal made = Literal::of(graph_.add(head, std::span(operands_).subspan(first), generation_));
  operands_.resize(first);
  return node.op == Op::conjunction || node.op == Op::less ? !made : made;
}

void Instances::enter(uint32_t quantifier, std::span<const uint32_t> values, uint32_t generation) {
  const smt::Term term{graph_[quantifier].head.label};
  inside_instance_ = true;
  generation_ = generation;
  ++instance_;
  const smt::TermList& outer = terms_.free_variables(term);
  for (size_t i = 0; i < outer.size(); ++i) in_instance_[outer[i].index] = {instance_, graph_.arguments(quantifier)[i]};
  const smt::TermSpan own = terms_.variables_of(term);
  for (size_t i = 0; i < values.size(); ++i) in_instance_[own[i].index] = {instance_, Literal::of(values[i])};
}

void Instances::assume_body(uint32_t quantifier, std::span<const uint32_t> values, uint32_t generation) {
  enter(quantifier, values, generation);
  const Literal body = build(terms_[smt::Term{graph_[quantifier].head.label}].arguments[0]);
  graph_.assume(graph_.root(quantifier) == EGraph::kTrueNode ? body : !body, graph_[quantifier].to_root);
}

void Instances::act_on_value(uint32_t node) {
  const EGraph::Node decided = graph_[node];
  if (decided.head.op == smt::Op::equal) {
    // Of two numbers that differ, one is the larger.
    const std::array sides{graph_.arguments(node)[0], graph_.arguments(node)[1]};
    if (graph_.number_of(sides[0].node()) && graph_.number_of(sides[1].node())) return;
    const auto exceeds = [&](Literal a, Literal b) {
      return !Literal::of(graph_.add({smt::Op::at_most, smt::kBool}, std::array{a, b}, decided.generation));
    };
    const std::array cases{exceeds(sides[0], sides[1]), exceeds(sides[1], sides[0])};
    return graph_.assume(Literal::of(graph_.add({smt::Op::disjunction, smt::kBool}, cases, decided.generation)),
                         decided.to_root);
  }
  if ((decided.head.op == smt::Op::forall) == (decided.root == EGraph::kTrueNode)) return activate(node);
  // A witness is labelled by its position among the nodes, so it is like no other.
  std::vector<uint32_t> witnesses;
  for (const smt::Term variable : terms_.variables_of(smt::Term{decided.head.label}))
    witnesses.push_back(
        graph_.add({smt::Op::pattern, terms_.sort_of(variable), graph_.size()}, {}, decided.generation));
  assume_body(node, witnesses, decided.generation);
}

void Instances::activate(uint32_t quantifier) {
  const Compiled& patterns = compiled(smt::Term{graph_[quantifier].head.label});
  const uint32_t rule = count(rules_);
  rules_.push_back({quantifier, &patterns, values_.size()});
  enter(quantifier, {}, graph_[quantifier].generation);
  for (const smt::Term part : patterns.fixed_parts) values_.push_back(node_of(build(part)));
  graph_.propagate();
  for (const Program& program : patterns.programs) {
    const uint32_t symbol = program.code[0].head.label;
    if (symbol >= triggers_.size()) triggers_.resize(2 * symbol + 1);
    triggers_[symbol].push_back({rule, &program});
  }
  for (const size_t first : patterns.first_of_pattern) {
    const Program& program = patterns.programs[first];
    for (const uint32_t node : graph_.applications_of(program.code[0].head.label)) start({rule, &program}, node);
  }
}

void Instances::saturate(uint64_t step_limit) {
  // Patterns are seldom deeper.
  constexpr unsigned kLevelsAbove = 3;
  step_limit_ = step_limit;
  const EGraph::News& news = graph_.news();
  auto& [applications, regrouped, decided] = seen_news_;
  const auto goes_on = [&] {
    graph_.propagate();
    return !graph_.conflict() && steps() < step_limit;
  };
  while (goes_on()) {
    if (decided < news.decided.size()) {
      act_on_value(news.decided[decided++]);
      continue;
    }
    ++round_;
    matched_in_round_.resize(std::max<size_t>(matched_in_round_.size(), graph_.size()));
    for (; applications < news.applications.size(); ++applications) {
      const uint32_t node = news.applications[applications];
      match_from(node, graph_[graph_.root(node)].size > 1 ? kLevelsAbove : 0);
    }
    for (; regrouped < news.regrouped.size(); ++regrouped) match_from(news.regrouped[regrouped], kLevelsAbove - 1);
    if (matches_.empty()) break;
    for (const Match& match : matches_) {
      assume_body(rules_[match.rule].node, match.values, match.generation);
      if (!goes_on()) break;
    }
    matches_.clear();
  }
  matches_.clear();
}

Instances::Mark Instances::mark() const {
  return {seen_news_, rules_.size(), values_.size(), fingerprint_order_.size(), ground_order_.size()};
}

void Instances::undo(const Mark& mark) {
  seen_news_ = mark.seen_news;
  for (; rules_.size() > mark.rules; rules_.pop_back()) {
    for (const Program& program : rules_.back().compiled->programs) triggers_[program.code[0].head.label].pop_back();
  }
  values_.resize(mark.values);
  for (; fingerprint_order_.size() > mark.fingerprints; fingerprint_order_.pop_back())
    fingerprints_.erase(fingerprint_order_.back());
  for (; ground_order_.size() > mark.ground; ground_order_.pop_back()) ground_[ground_order_.back().index] = kNone;
}

}  // namespace cairn::viper
