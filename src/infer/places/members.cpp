#include "infer/places/members.hpp"

#include <algorithm>

namespace cairn::infer {

PredicateId Members::with(PredicateId id, const std::vector<RecordId>& records) {
  if (records.empty()) return id;
  if (const auto found = made_.find({id, records}); found != made_.end()) return found->second;
  const Predicate plain = definitions_.predicates[id];
  Predicate head{definitions_.unused_name(plain.name + (records.size() == 1 ? "_with" : "_with_two")),
                 plain.parameters};
  for (size_t i = 0; i < records.size(); ++i) {
    std::string name = i == 0 ? "member" : "other";
    const auto has_name = [&](const Formula& rule) {
      return std::ranges::count(rule.variables, name, &Variable::name) > 0;
    };
    while (std::ranges::any_of(plain.rules, has_name)) name += '_';
    head.parameters.push_back(
        {name, Sort::pointer, definitions_.records[records[i]].is_tuple() ? RecordId() : records[i]});
  }
  const PredicateId made = made_[{id, records}] = definitions_.predicates.add(head);
  std::vector<Formula> rules;
  for (Formula rule : plain.rules) {
    Vars free = first_variables(rule.free_count);
    for (const Variable& member : std::span(head.parameters).last(records.size()))
      free.push_back(rule.add_variable(member));
    rule.set_free(free);
    place(rule, records, {}, rules);
  }
  definitions_.predicates[made].rules = std::move(rules);
  return made;
}

bool Members::may_hold(const Call& call, RecordId record) const {
  return std::ranges::any_of(definitions_.reachable_from(Atoms{.calls = {call}}), [&](PredicateId id) {
    return std::ranges::any_of(definitions_.predicates[id].rules, [&](const Formula& rule) {
      return std::ranges::count(rule.cells, record, &PointsTo::record) > 0;
    });
  });
}

void Members::place(const Formula& rule, const std::vector<RecordId>& records, Vars homes,
                    std::vector<Formula>& rules) {
  const uint32_t cells = count(rule.cells);
  if (homes.size() < records.size()) {
    const RecordId record = records[homes.size()];
    homes.push_back(0);
    for (uint32_t& home = homes.back(); home < cells + rule.calls.size(); ++home) {
      if (home < cells ? rule.cells[home].record == record : may_hold(rule.calls[home - cells], record))
        place(rule, records, homes, rules);
    }
    return;
  }
  Formula placed = rule;
  std::vector<std::vector<RecordId>> passed(rule.calls.size());
  for (uint32_t i = 0; i < homes.size(); ++i) {
    const Var member = rule.free_count - count(records) + 1 + i;
    if (homes[i] < cells) {
      placed.equal.push_back({member, rule.cells[homes[i]].source});
    } else {
      placed.calls[homes[i] - cells].arguments.push_back(member);
      passed[homes[i] - cells].push_back(records[i]);
    }
  }
  for (size_t i = 0; i < passed.size(); ++i) placed.calls[i].predicate = with(rule.calls[i].predicate, passed[i]);
  rules.push_back(std::move(placed));
}

}  // namespace cairn::infer
