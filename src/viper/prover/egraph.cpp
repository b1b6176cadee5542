// Classes and congruence.
#include "viper/prover/egraph.hpp"

#include <algorithm>
#include <utility>

namespace cairn::viper {

namespace {

constexpr uint32_t kSignatureBits = 14;
constexpr uint64_t kSignatureMixer = 0x9E3779B97F4A7C15;

}  // namespace

EGraph::EGraph() : buckets_(size_t{1} << kSignatureBits, kNone) {
  add({smt::Op::truth, smt::kBool}, {}, 0);
  add({smt::Op::falsity, smt::kBool}, {}, 0);
}

std::span<const uint32_t> EGraph::applications_of(uint32_t symbol) const {
  return symbol < applications_.size() ? std::span(applications_[symbol]) : std::span<const uint32_t>();
}

std::optional<bool> EGraph::value(Literal literal) const {
  const uint32_t truth = root(literal.node());
  return truth > kFalseNode ? std::nullopt : std::optional((truth == kTrueNode) != literal.negated());
}

std::optional<smt::Rational> EGraph::number_of(uint32_t node) const {
  const Head& head = nodes_[root(node)].head;
  return head.op == smt::Op::number ? std::optional(numbers_[head.label]) : std::nullopt;
}

uint32_t EGraph::bucket_of(const Head& head, std::span<const Literal> arguments) const {
  uint64_t hash = (uint64_t{head.label} << 8U | static_cast<uint64_t>(head.op)) * kSignatureMixer;
  for (const Literal argument : arguments) {
    hash += (uint64_t{root(argument.node())} + 1) * kSignatureMixer;
    // An equation hashes alike in both orders.
    if (head.op != smt::Op::equal) hash = (hash ^ hash >> 29U) * kSignatureMixer;
  }
  return (hash ^ hash >> 31U) * kSignatureMixer >> (64 - kSignatureBits);
}

std::optional<EGraph::Equation> EGraph::congruent(uint32_t bucket, const Head& head, std::span<const Literal> own,
                                                  uint32_t except) {
  const auto equal = [&](Literal a, Literal b) {
    return root(a.node()) == root(b.node()) && a.negated() == b.negated();
  };
  for (uint32_t entry = buckets_[bucket]; entry != kNone; entry = entries_[entry].next, ++steps_) {
    const uint32_t node = entries_[entry].node;
    if (node == except || nodes_[node].head != head || nodes_[node].arity != own.size()) continue;
    const std::span<const Literal> other = arguments(node);
    const bool swapped = head.op == smt::Op::equal && !equal(own[0], other[0]);
    Reasons reasons = 0;
    size_t i = 0;
    for (; i < own.size() && equal(own[i], other[swapped ? 1 - i : i]); ++i) {
      const Literal partner = other[swapped ? 1 - i : i];
      if (own[i].code != partner.code) reasons |= reasons_of(own[i]) | reasons_of(partner);
    }
    if (i == own.size()) return Equation{node, except, reasons};
  }
  return {};
}

void EGraph::enter(uint32_t node, uint32_t bucket) {
  entries_.push_back({node, bucket, buckets_[bucket]});
  buckets_[bucket] = count(entries_) - 1;
}

uint32_t EGraph::add(Head head, std::span<const Literal> own, uint32_t generation) {
  ++steps_;
  const uint32_t node = size();
  const uint32_t bucket = bucket_of(head, own);
  const std::optional<Equation> twin = congruent(bucket, head, own, node);
  // A twin that rests on no decision stays one for as long as the new node would live.
  if (twin && twin->reasons == 0) return twin->a;
  nodes_.push_back({.head = head,
                    .first = count(arguments_),
                    .arity = count(own),
                    .root = node,
                    .next = node,
                    .generation = generation,
                    .symbols = bit_of(head)});
  if (parents_.size() < nodes_.size()) parents_.emplace_back();
  arguments_.insert(arguments_.end(), own.begin(), own.end());
  for (const Literal argument : own) {
    if (root(argument.node()) > kFalseNode) parents_[root(argument.node())].push_back(node);
  }
  trail_.push_back({Change::Kind::node, node});
  enter(node, bucket);
  if (twin) equations_.push_back(*twin);
  if (head.op > smt::Op::apply) unexamined_.push_back(node);
  return node;
}

uint32_t EGraph::add_number(smt::Rational value, smt::Sort sort) {
  const auto [found, is_new] = number_labels_.try_emplace({value.numerator, value.denominator}, count(numbers_));
  if (is_new) numbers_.push_back(value);
  return add({smt::Op::number, sort, found->second}, {}, 0);
}

void EGraph::propagate() {
  while (!conflict_) {
    ++steps_;
    if (!equations_.empty()) {
      const Equation equation = equations_.back();
      equations_.pop_back();
      merge(equation);
    } else if (std::vector<uint32_t>& waiting = unexamined_.empty() ? newly_relevant_ : unexamined_; !waiting.empty()) {
      const uint32_t node = waiting.back();
      waiting.pop_back();
      if (&waiting == &newly_relevant_) spread_relevance(node);
      examine(node);
    } else {
      return;
    }
  }
  equations_.clear();
  unexamined_.clear();
  newly_relevant_.clear();
}

void EGraph::merge(Equation equation) {
  uint32_t absorbed = root(equation.a);
  uint32_t kept = root(equation.b);
  if (absorbed == kept) return;
  const Reasons reasons = equation.reasons | nodes_[equation.a].to_root | nodes_[equation.b].to_root;
  if (is_constant(absorbed) && is_constant(kept)) {
    conflict_ = reasons;
    return;
  }
  if (is_constant(absorbed) || (!is_constant(kept) && nodes_[absorbed].size > nodes_[kept].size))
    std::swap(absorbed, kept);
  uint32_t member = absorbed;
  do {
    Node& node = nodes_[member];
    node.root = kept;
    if ((node.to_root | reasons) != node.to_root)
      trail_.push_back({Change::Kind::reasons, member, 0, std::exchange(node.to_root, node.to_root | reasons)});
    if (kept <= kFalseNode) {
      if (node.head.op > smt::Op::apply) unexamined_.push_back(member);
      if (node.relevant) report_value(member);
    }
    member = node.next;
    ++steps_;
  } while (member != absorbed);
  trail_.push_back({Change::Kind::merge, absorbed, count(parents_[kept]), nodes_[kept].symbols});
  std::swap(nodes_[absorbed].next, nodes_[kept].next);
  nodes_[kept].size += nodes_[absorbed].size;
  nodes_[kept].symbols |= nodes_[absorbed].symbols;
  const smt::Sort sort = nodes_[kept].head.sort;
  if (sort == smt::kInt || sort == smt::kReal) news_.numeric.push_back(absorbed);
  tell_parents(absorbed, kept);
}

void EGraph::tell_parents(uint32_t absorbed, uint32_t kept) {
  const auto regroup = [&](uint32_t parent) {
    if (nodes_[parent].relevant && nodes_[parent].head.op == smt::Op::apply) news_.regrouped.push_back(parent);
  };
  if ((nodes_[absorbed].symbols & nested_symbols_) != 0) {
    steps_ += parents_[kept].size();
    std::ranges::for_each(parents_[kept], regroup);
  }
  for (const uint32_t parent : parents_[absorbed]) {
    ++steps_;
    const Head head = nodes_[parent].head;
    regroup(parent);
    if (head.op > smt::Op::apply) unexamined_.push_back(parent);
    if (head.op == smt::Op::disjunction) continue;
    const uint32_t bucket = bucket_of(head, arguments(parent));
    if (const std::optional<Equation> twin = congruent(bucket, head, arguments(parent), parent))
      equations_.push_back(*twin);
    enter(parent, bucket);
  }
  if (kept > kFalseNode)
    parents_[kept].insert(parents_[kept].end(), parents_[absorbed].begin(), parents_[absorbed].end());
}

EGraph::Mark EGraph::mark() const {
  return {trail_.size(),
          arguments_.size(),
          entries_.size(),
          {news_.applications.size(), news_.regrouped.size(), news_.decided.size(), news_.open.size(),
           news_.numeric.size()},
          conflict_};
}

void EGraph::undo(const Mark& mark) {
  for (; trail_.size() > mark.trail; trail_.pop_back()) take_back(trail_.back());
  for (; entries_.size() > mark.entries; entries_.pop_back()) buckets_[entries_.back().bucket] = entries_.back().next;
  arguments_.resize(mark.arguments);
  const std::array lists{&news_.applications, &news_.regrouped, &news_.decided, &news_.open, &news_.numeric};
  for (size_t i = 0; i < lists.size(); ++i) lists[i]->resize(mark.news[i]);
  conflict_ = mark.conflict;
  equations_.clear();
  unexamined_.clear();
  newly_relevant_.clear();
}

void EGraph::take_back(const Change& change) {
  Node& node = nodes_[change.node];
  switch (change.kind) {
    case Change::Kind::node:
      for (const Literal argument : arguments(change.node)) {
        if (root(argument.node()) > kFalseNode) parents_[root(argument.node())].pop_back();
      }
      return nodes_.pop_back();
    case Change::Kind::relevance:
      if (node.head.op == smt::Op::apply) applications_[node.head.label].pop_back();
      node.relevant = false;
      return;
    case Change::Kind::reasons: node.to_root = change.before; return;
    case Change::Kind::merge: break;
  }
  Node& kept = nodes_[node.root];
  parents_[node.root].resize(change.parents);
  kept.symbols = change.before;
  kept.size -= node.size;
  std::swap(node.next, kept.next);
  uint32_t member = change.node;
  do {
    nodes_[member].root = change.node;
    member = nodes_[member].next;
  } while (member != change.node);
}

}  // namespace cairn::viper
