#include "match/fragment.hpp"

#include <algorithm>
#include <numeric>

#include "support/partition.hpp"

namespace cairn::match {

namespace {

class Scheduler {
 public:
  explicit Scheduler(const Formula& rule) : rule_(rule), known_(rule.variables.size()) {
    std::fill_n(known_.begin(), rule.free_count + 1, true);
    const auto postpone = [&](Condition::Kind kind, size_t number) {
      for (uint32_t index = 0; index < number; ++index) waiting_.push_back({kind, index});
    };
    postpone(Condition::Kind::equal, rule.equal.size());
    postpone(Condition::Kind::distinct, rule.distinct.size());
    postpone(Condition::Kind::address, rule.addresses.size());
    postpone(Condition::Kind::arithmetic, rule.arithmetic.size());
  }

  Schedule result() {
    std::vector<uint32_t> cells(rule_.cells.size());
    std::iota(cells.begin(), cells.end(), 0U);
    while (std::erase_if(waiting_, [&](Condition atom) { return place(atom); }) > 0 ||
           std::erase_if(cells, [&](uint32_t index) { return place_cell(index); }) > 0) {
    }
    const auto unknown = std::find(known_.begin(), known_.end(), false);
    if (unknown != known_.end()) result_.unknown = static_cast<Var>(unknown - known_.begin());
    return std::move(result_);
  }

 private:
  bool place(Condition atom) {
    Vars unknown = variables_of(rule_, atom);
    unknown.erase(std::remove_if(unknown.begin(), unknown.end(), [&](Var variable) { return bool{known_[variable]}; }),
                  unknown.end());
    const bool computes = atom.kind == Condition::Kind::arithmetic
                              ? rule_.arithmetic[atom.index].relation == Relation::equal
                              : atom.kind != Condition::Kind::distinct;
    if (unknown.size() > (computes ? 1 : 0)) return false;
    result_.actions.push_back({false, atom, unknown.empty() ? kNone : unknown[0]});
    if (!unknown.empty()) known_[unknown[0]] = true;
    return true;
  }

  bool place_cell(uint32_t index) {
    if (!known_[rule_.cells[index].source]) return false;
    Schedule::Action& action = result_.actions.emplace_back(Schedule::Action{true, {.index = index}});
    for (const Var value : rule_.cells[index].values) {
      action.sets.push_back(!known_[value]);
      known_[value] = true;
    }
    return true;
  }

  const Formula& rule_;
  std::vector<bool> known_;
  std::vector<Condition> waiting_;
  Schedule result_;
};

/// Whether two constraints on the same sum of variables contradict each other.
bool contradict(const Constraint& a, const Constraint& b) {
  for (const int64_t sign : {1, -1}) {
    const LinearTerm gap = LinearTerm(b.term).add(a.term, -sign);  // b = sign * a + gap
    if (!gap.is_constant()) continue;
    if (a.relation == Relation::equal) return !b.holds_at(gap.constant);
    if (a.relation == Relation::at_most && b.relation == Relation::at_most && sign < 0 && gap.constant > 0) return true;
  }
  return false;
}

/// Whether no arguments and heap fit the atoms of both rules. The two read the same heap, so atoms with the same source
/// have the same values.
bool exclusive(const Formula& first, const Formula& second) {
  Formula both = first;
  Vars parameters(first.free_count);
  std::iota(parameters.begin(), parameters.end(), 1U);
  both.instantiate(second, parameters);
  Partition classes(both.variables.size());
  for (const auto& [left, right] : both.equal) classes.merge(left, right);
  const auto same = [&](Var a, Var b) { return classes.find(a) == classes.find(b); };
  const auto starts_no_record = [&](Var variable) {
    return same(variable, kNil) ||
           std::ranges::any_of(both.addresses, [&](const FieldAddress& a) { return same(a.address, variable); });
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (const FieldAddress& a : both.addresses) {
      if (same(a.address, kNil) || starts_no_record(a.base)) return true;
      for (const FieldAddress& b : both.addresses) {
        if (same(a.address, b.address) && a.field != b.field) return true;
        if (same(a.address, b.address)) changed |= classes.merge(a.base, b.base);
        if (same(a.base, b.base) && a.field == b.field) changed |= classes.merge(a.address, b.address);
      }
    }
    for (const PointsTo& a : both.cells) {
      if (starts_no_record(a.source)) return true;
      for (const PointsTo& b : both.cells) {
        if (!same(a.source, b.source)) continue;
        if (a.record != b.record) return true;
        if (!a.whole() && a.only_field != b.only_field) continue;
        for (uint32_t i = 0; i < b.values.size(); ++i)
          changed |= classes.merge(a.values[a.whole() ? b.field_of(i) : 0], b.values[i]);
      }
    }
  }
  if (std::ranges::any_of(both.distinct, [&](VarPair pair) { return same(pair.left, pair.right); })) return true;
  for (Constraint& constraint : both.arithmetic)
    constraint.term = constraint.term.renamed([&](Var v) { return classes.find(v); });
  return std::ranges::any_of(both.arithmetic, [&](const Constraint& a) {
    return std::ranges::any_of(both.arithmetic, [&](const Constraint& b) { return contradict(a, b); });
  });
}

Fragment judge(const Predicate& predicate, Budget& budget) {
  Fragment result;
  for (uint32_t index = 0; index < predicate.rules.size(); ++index) {
    const Formula& rule = predicate.rules[index];
    if (!result.consumes_nothing && rule.cells.empty() && !rule.calls.empty()) result.consumes_nothing = index;
    if (const Var unknown = schedule(rule).unknown; !result.leaves_unknown && unknown != kNone)
      result.leaves_unknown = {index, unknown};
    for (uint32_t earlier = 0; earlier < index && !result.overlap; ++earlier) {
      budget.tick(32);
      if (!exclusive(predicate.rules[earlier], rule)) result.overlap = {earlier, index};
    }
  }
  return result;
}

}  // namespace

Vars variables_of(const Formula& rule, Condition atom) {
  switch (atom.kind) {
    case Condition::Kind::equal: return {rule.equal[atom.index].left, rule.equal[atom.index].right};
    case Condition::Kind::distinct: return {rule.distinct[atom.index].left, rule.distinct[atom.index].right};
    case Condition::Kind::address: return {rule.addresses[atom.index].address, rule.addresses[atom.index].base};
    case Condition::Kind::arithmetic: break;
  }
  Vars variables;
  for (const Monomial& monomial : rule.arithmetic[atom.index].term.monomials) variables.push_back(monomial.variable);
  return variables;
}

Schedule schedule(const Formula& rule) { return Scheduler(rule).result(); }

IdVector<PredicateId, Fragment> classify(const Definitions& definitions, const std::vector<PredicateId>& predicates,
                                         Budget& budget) {
  IdVector<PredicateId, Fragment> fragments(definitions.predicates.size());
  std::vector<uint32_t> outside;
  for (const PredicateId id : predicates) {
    const Fragment& fragment = fragments[id] = judge(definitions.predicates[id], budget);
    if (fragment.consumes_nothing || fragment.leaves_unknown || fragment.overlap) outside.push_back(id.index);
  }
  const std::vector<bool> calls_outside = reachable(reversed(definitions.call_graph()), std::move(outside));
  for (const PredicateId id : predicates) fragments[id].linear = !calls_outside[id.index];
  return fragments;
}

}  // namespace cairn::match
