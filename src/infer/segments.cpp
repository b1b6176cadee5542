#include "infer/segments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "logic/names.hpp"
#include "logic/slice.hpp"
#include "solver/solver.hpp"

namespace cairn::infer {

namespace {

constexpr uint64_t kStepsPerFolding = 20'000'000;

Vars concatenated(Vars first, const Vars& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The segments that start at the members of one recursion and end at one of them.
class SegmentFamily {
 public:
  SegmentFamily(Definitions& definitions, const std::vector<PredicateId>& members, PredicateId hole, NamePool& names)
      : definitions_(definitions), hole_(hole) {
    const Predicate& predicate = definitions.predicates[hole];
    for (uint32_t position = 0; position < predicate.parameters.size(); ++position) {
      const auto changes = [&](const Call& call) {
        return call.predicate == hole && call.arguments[position] != position + 1;
      };
      const auto has_change = [&](const Formula& rule) { return std::ranges::any_of(rule.calls, changes); };
      if (members.size() > 1 || std::ranges::any_of(predicate.rules, has_change)) changing_.push_back(position);
    }
    for (const PredicateId member : members) declare(member, names);
    for (const PredicateId member : members) define(member);
  }

  PredicateId segment_of(PredicateId member) const { return segments_.at(member); }

  std::vector<Query> foldings(PredicateId member) const {
    std::vector<Query> queries;
    const PredicateId segment = segment_of(member);
    const std::string& name = definitions_.predicates[segment].name;
    const Vars start = first_variables(definitions_.predicates[member].parameters.size());
    const Formula prefix = definitions_.call_of(segment);
    // The arguments of the call that the segment leaves open.
    Vars open = first_variables(definitions_.predicates[hole_].parameters.size());
    for (uint32_t i = 0; i < changing_.size(); ++i) open[changing_[i]] = count(start) + 1 + i;

    Formula filled = prefix;
    filled.calls.push_back({hole_, open});
    queries.push_back(folding("fill " + name, filled, {member, start}));

    Formula joined = prefix;
    const Vars end = add_hole_variables(joined, "far_");
    joined.calls.push_back({segment_of(hole_), concatenated(open, end)});
    queries.push_back(folding("join " + name, joined, {segment, concatenated(start, end)}));

    uint32_t number = 0;
    for (const Formula& rule : definitions_.predicates[hole_].rules) {
      for (size_t index = 0; index < rule.calls.size(); ++index) {
        if (rule.calls[index].predicate != hole_) continue;
        Formula longer = prefix;
        longer.instantiate(rule, open);
        Vars arguments = start;
        for (const uint32_t position : changing_) arguments.push_back(longer.calls[1 + index].arguments[position]);
        longer.calls.erase(longer.calls.begin() + static_cast<ptrdiff_t>(1 + index));
        queries.push_back(folding(fmt::format("extend {} {}", name, ++number), longer, {segment, arguments}));
      }
    }
    return queries;
  }

 private:
  Vars add_hole_variables(Formula& formula, const std::string& prefix) const {
    Vars added;
    for (const uint32_t position : changing_) {
      Variable variable = definitions_.predicates[hole_].parameters[position];
      variable.name = prefix + variable.name;
      added.push_back(formula.add_variable(std::move(variable)));
    }
    return added;
  }

  void declare(PredicateId member, NamePool& names) {
    Formula head = definitions_.call_of(member);
    add_hole_variables(head, "hole_");
    const std::string& name = definitions_.predicates[member].name;
    const std::string stem =
        member == hole_ ? name + "_with_hole" : name + "_to_" + definitions_.predicates[hole_].name;
    segments_[member] =
        definitions_.predicates.add({names.take(stem), {head.variables.begin() + 1, head.variables.end()}});
  }

  void define(PredicateId member) {
    const PredicateId segment = segment_of(member);
    Formula blank = definitions_.call_of(segment);
    const Vars all = std::exchange(blank.calls, {})[0].arguments;
    const Vars start(all.begin(), all.end() - changing_.size());
    const Vars end(all.end() - changing_.size(), all.end());
    std::vector<Formula>& rules = definitions_.predicates[segment].rules;
    if (member == hole_) {
      rules.push_back(blank);
      for (size_t i = 0; i < changing_.size(); ++i) rules.back().equate(start[changing_[i]], end[i]);
    }
    for (const Formula& rule : definitions_.predicates[member].rules) {
      for (size_t index = 0; index < rule.calls.size(); ++index) {
        if (!segments_.contains(rule.calls[index].predicate)) continue;
        Formula& step = rules.emplace_back(blank);
        step.instantiate(rule, start);
        Call& call = step.calls[index];
        call = {segment_of(call.predicate), concatenated(call.arguments, end)};
      }
    }
  }

  static Query folding(std::string name, Formula left, Call head) {
    Formula right;
    right.calls = {std::move(head)};
    // What the head does not mention stays existential.
    Vars free;
    for (const Var argument : right.calls[0].arguments) {
      if (argument != kNil && std::ranges::count(free, argument) == 0) free.push_back(argument);
    }
    for (const Var variable : free) {
      if (left.variables[variable].name.empty()) left.variables[variable].name = "value";
    }
    right.variables = left.variables;
    left.set_free(free);
    right.set_free(free);
    return {Query::Kind::entailment, std::move(name), std::move(left), std::move(right)};
  }

  Definitions& definitions_;
  PredicateId hole_;
  Vars changing_;  ///< positions among the hole's parameters
  std::map<PredicateId, PredicateId> segments_;
};

/// Adds the segments of each recursion, and shows each family with its hole and its members.
template <class Visit>
void for_new_families(Definitions& definitions, const Visit& visit) {
  const Components components = strongly_connected_components(definitions.call_graph());
  std::map<uint32_t, std::vector<PredicateId>> recursions;
  for (const PredicateId id : definitions.predicates.ids()) {
    if (components.cyclic[id.index]) recursions[components.number[id.index]].push_back(id);
  }
  NamePool names(definitions.predicate_names());
  for (const PredicateId hole : definitions.predicates.ids()) {
    if (!components.cyclic[hole.index]) continue;
    const std::vector<PredicateId>& members = recursions[components.number[hole.index]];
    visit(SegmentFamily(definitions, members, hole, names), hole, members);
  }
}

}  // namespace

bool is_proved(const Definitions& definitions, const Query& query, uint64_t steps, Budget& budget) {
  if (const std::optional<Slice> slice = slice_for(definitions, query))
    return is_proved(slice->definitions, slice->query, steps, budget);
  bool proved = false;
  budget.venture(steps, [&] {
    const solver::Answer answer = solver::solve(definitions, query, true, budget);
    proved = answer.holds && answer.proof;
  });
  return proved;
}

void add_segments(Definitions& definitions) {
  for_new_families(definitions, [](const auto&... /*family*/) {});
}

Segments derive_segments(Definitions& definitions, Budget& budget) {
  Segments result{IdVector<PredicateId, PredicateId>(definitions.predicates.size())};
  for_new_families(definitions, [&](const SegmentFamily& family, PredicateId hole, const auto& members) {
    result.of[hole] = family.segment_of(hole);
    for (const PredicateId member : members) {
      for (Query& query : family.foldings(member)) {
        if (is_proved(definitions, query, kStepsPerFolding, budget)) {
          result.foldings.push_back(std::move(query));
        } else {
          result.unproved.push_back(query.name);
        }
      }
    }
  });
  return result;
}

}  // namespace cairn::infer
