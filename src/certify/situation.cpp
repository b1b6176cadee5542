#include "certify/situation.hpp"

#include <algorithm>

namespace cairn::certify {

Situation::Situation(const Formula& rule) : distinct_(rule.distinct) {
  while (values_.size() < rule.variables.size()) add(Kind::given);
  values_[kNil].cells = 1;  // Nil differs from every cell, as a cell of its own would.
  for (const PointsTo& cell : rule.cells) {
    require(cell.whole(), "a fixed point cannot speak of single fields");
    ++values_[cell.source].cells;
  }
  for (const auto& [a, b] : rule.equal) assume_equal(a, b);
}

Var Situation::add(Kind kind) {
  values_.push_back({count(values_), kind});
  return count(values_) - 1;
}

Var Situation::add(const proof::Unnamed& unnamed, const Vars& variables) {
  const Var value = add(Kind::given);
  values_[value].cells = unnamed.allocated ? 1 : 0;
  for (const Var other : unnamed.apart) distinct_.push_back({value, at(variables, other)});
  return value;
}

void Situation::assume(const proof::State& state, const Vars& variables) {
  for (const auto& [a, b] : state.equal) assume_equal(at(variables, a), at(variables, b));
  for (const auto& [a, b] : state.distinct) distinct_.push_back({at(variables, a), at(variables, b)});
  for (const Var parameter : state.allocated) ++values_[find(at(variables, parameter))].cells;
}

Var Situation::find(Var value) const {
  while (values_[value].parent != value) value = values_[value].parent;
  return value;
}

void Situation::assume_equal(Var a, Var b) {
  a = find(a);
  b = find(b);
  if (a == b) return;
  values_[b].parent = a;
  values_[a].cells += values_[b].cells;
}

void Situation::unify(Var a, Var b) {
  if (kind(b) != Kind::free) std::swap(a, b);
  require(find(a) == find(b) || kind(b) == Kind::free, "two pieces do not fit together");
  assume_equal(a, b);
}

bool Situation::distinct(Var a, Var b) const {
  const auto ends = std::minmax({find(a), find(b)});
  return ends.first != ends.second &&
         ((allocated(a) && allocated(b)) || std::ranges::any_of(distinct_, [&](VarPair pair) {
            return std::minmax({find(pair.left), find(pair.right)}) == ends;
          }));
}

bool Situation::contradictory() const {
  return std::ranges::any_of(values_, [](const Value& value) { return value.cells > 1; }) ||
         std::ranges::any_of(distinct_, [&](VarPair pair) { return find(pair.left) == find(pair.right); });
}

}  // namespace cairn::certify
