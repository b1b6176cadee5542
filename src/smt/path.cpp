#include "smt/path.hpp"

#include <algorithm>

namespace cairn::smt {

void Path::add(Term formula, Role role) {
  const Terms::Node& node = terms_[formula];
  const auto found = known_.find(formula);
  const bool repeated =
      formula == kTrue ||
      (found != known_.end() && (role == Role::lemma || found->second.told > 0 || node.op == Op::conjunction));
  // A condition must start its stretch, and a licence must be found in its own, even if they are known already.
  if (role == Role::licence ? formula == kTrue : role != Role::condition && repeated) return;
  if (node.op == Op::conjunction) {
    for (const Term part : node.arguments) {
      add(part, role);
      if (role == Role::condition) role = Role::knowledge;
    }
    // Remembered, so that a conjunction that is shared many times is taken apart once.
    if (role == Role::licence) return;
    role = Role::lemma;
  }
  if (role != Role::lemma && formula != kTrue && known_.contains(terms_.negation(formula))) formula = kFalse;
  enter(steps_.add({{formula, role}, here(), count(current_) + 1}));
}

void Path::enter(Point point) {
  current_.push_back(point);
  Counts& counts = known_[(*this)[point].formula];
  ++counts.all;
  counts.told += (*this)[point].role == Role::lemma ? 0 : 1;
}

Path::Point Path::common_start(Point a, Point b) const {
  while (a != b) {
    Point& deeper = depth(a) > depth(b) ? a : b;
    deeper = steps_[deeper].previous;
  }
  return a;
}

void Path::go_to(Point point) {
  const Point start = common_start(here(), point);
  for (; here() != start; current_.pop_back()) {
    const auto found = known_.find((*this)[here()].formula);
    found->second.told -= (*this)[here()].role == Role::lemma ? 0 : 1;
    if (--found->second.all == 0) known_.erase(found);
  }
  std::vector<Point> rest;
  for (; point != start; point = steps_[point].previous) rest.push_back(point);
  std::for_each(rest.rbegin(), rest.rend(), [&](Point next) { enter(next); });
}

std::vector<Path::Fact> Path::between(Point from, Point to) const {
  std::vector<Fact> facts;
  for (; to != from; to = steps_[to].previous) facts.push_back((*this)[to]);
  std::ranges::reverse(facts);
  return facts;
}

bool Path::evident(Term formula) const {
  // Formulas share parts, so without a bound the search could take exponential time.
  unsigned fuel = 256;
  return contradictory() || evident(formula, fuel);
}

bool Path::evident(Term formula, unsigned& fuel) const {
  if (formula == kTrue || known_.contains(formula)) return true;
  if (fuel == 0) return false;
  --fuel;
  const Terms::Node& node = terms_[formula];
  const auto holds = [&](Term part) { return evident(part, fuel); };
  const auto fails = [&](Term part) { return evident(terms_.negation(part), fuel); };
  switch (node.op) {
    case Op::conjunction: return std::ranges::all_of(node.arguments, holds);
    case Op::disjunction: return std::ranges::any_of(node.arguments, holds);
    case Op::implication: return holds(node.arguments[1]) || fails(node.arguments[0]);
    case Op::at_most: return known_.contains(terms_.less(node.arguments[0], node.arguments[1]));
    case Op::negation: {
      const Terms::Node& inner = terms_[node.arguments[0]];
      if (inner.op == Op::conjunction) return std::ranges::any_of(inner.arguments, fails);
      return inner.op == Op::disjunction && std::ranges::all_of(inner.arguments, fails);
    }
    default: return false;
  }
}

}  // namespace cairn::smt
