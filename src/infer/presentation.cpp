#include "infer/presentation.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "infer/naming.hpp"
#include "infer/parameters.hpp"
#include "support/partition.hpp"

namespace cairn::infer {

namespace {

/// Substitutes existentials away, so that only parameters and nil are left in equalities.
void solve_equalities(Formula& rule) {
  Partition classes(rule.variables.size());
  for (const auto& [left, right] : std::exchange(rule.equal, {})) classes.merge(left, right);
  Vars renaming(rule.variables.size());
  for (Var variable = 0; variable < renaming.size(); ++variable) renaming[variable] = classes.find(variable);
  rule.rename(renaming);
  Vars parameters(rule.free_count);
  std::iota(parameters.begin(), parameters.end(), 1U);
  for (const Var parameter : parameters) {
    if (renaming[parameter] == kNil) {
      rule.equal.push_back({parameter, kNil});
    } else if (renaming[parameter] != parameter) {
      rule.equal.push_back({renaming[parameter], parameter});
    }
  }
  rule.set_free(parameters);
}

/// The clause's own, and those that hold anyway and tell it from the others, so that matching takes linear time.
std::vector<VarPair> guards_of(const Grammar& grammar, const Nonterminal& owner, const Clause& clause) {
  std::vector<VarPair> guards = clause.distinct;
  const auto guard = [&](Var left, Var right) {
    if (std::ranges::count(guards, VarPair{left, right}) == 0) guards.push_back({left, right});
  };
  const auto is_never_empty = [&](const Call& call) {
    return std::ranges::all_of(grammar[call.predicate].clauses, &RecordId::valid, &Clause::record);
  };
  for (const Clause& other : owner.clauses) {
    // An outward parameter is no cell of the call.
    for (size_t end = 1; end < other.head.size() && !other.record.valid() && other.head[0] != kNil; ++end) {
      if (!owner.parameters[end].inward && other.head[end] == other.head[0]) guard(clause.head[0], clause.head[end]);
    }
    for (const Call& call : clause.calls) {
      const size_t slot = clause.slot_of(call);
      if (other.record != clause.record || other.cell[slot] != kNil || !is_never_empty(call)) continue;
      guard(call.arguments[0], kNil);
      break;
    }
  }
  return guards;
}

Formula rule_of(const Corpus& corpus, const Grammar& grammar, const Nonterminal& owner, Clause clause) {
  Formula rule;
  rule.free_count = count(clause.head);
  rule.variables.resize(rule.free_count + clause.variable_count);
  clause.rename([&](Var variable) { return variable == kNil ? kNil : variable + rule.free_count; });
  for (Var parameter = 1; parameter <= rule.free_count; ++parameter)
    rule.equal.push_back({parameter, clause.head[parameter - 1]});
  rule.calls = clause.calls;
  rule.distinct = clause.distinct;
  if (clause.record.valid()) {
    const Layout& layout = corpus.layouts[clause.record];
    PointsTo cell{clause.cell[0], clause.record};
    for (const Variable& field : corpus.records[clause.record].fields) {
      const auto* link = std::ranges::find(layout.links, count(cell.values));
      cell.values.push_back(link == layout.links.end()
                                ? rule.add_variable({"", field.sort})
                                : clause.cell[layout.ports.size() + (link - layout.links.begin())]);
    }
    rule.cells.push_back(cell);
    const std::vector<uint32_t> uses = rule.use_counts();
    for (size_t port = 1; port < layout.ports.size(); ++port) {
      if (uses[clause.cell[port]] > 0)
        rule.addresses.push_back({clause.cell[port], cell.source, cell.record, layout.ports[port]});
    }
    rule.distinct = guards_of(grammar, owner, clause);
  }
  solve_equalities(rule);
  return rule;
}

class Presenter {
 public:
  Presenter(const Corpus& corpus, const Grammar& grammar) : corpus_(corpus), grammar_(grammar) {
    definitions_.records = corpus.records;
    for (const Nonterminal& nonterminal : grammar) {
      Predicate predicate{.parameters = std::vector<Variable>(nonterminal.parameters.size())};
      for (const Clause& clause : nonterminal.clauses)
        predicate.rules.push_back(rule_of(corpus, grammar, nonterminal, clause));
      definitions_.predicates.add(std::move(predicate));
    }
  }

  Presentation result() {
    for (bool changed = true; std::exchange(changed, false);) {
      for (const PredicateId id : grammar_.ids()) {
        if (!is_worth_inlining(id)) continue;
        inline_calls_of(id);
        changed = true;
      }
    }
    std::vector<PredicateId> tops(corpus_.groups.size());
    for (const PredicateId id : grammar_.ids()) {
      if (grammar_[id].is_top()) tops[grammar_[id].group] = id;
    }
    std::vector<PredicateId> order;
    if (tops.size() == 1) order = tops = {unwrapped(tops[0])};
    for (const bool intact : {true, false}) {
      for (const PredicateId top : tops) list_callees(top, intact, order);
    }
    if (tops.size() > 1) order.insert(order.end(), tops.begin(), tops.end());
    return renumbered(order, tops);
  }

 private:
  /// A predicate stays if it is recursive, or if it describes something that repeats: below several fields, or below
  /// each cell of a recursive structure.
  bool is_worth_inlining(PredicateId id) const {
    const std::vector<Formula>& rules = definitions_.predicates[id].rules;
    if (grammar_[id].is_top() || rules.empty()) return false;
    std::vector<RuleRef> sites;
    for (const PredicateId caller : grammar_.ids()) {
      for (uint32_t index = 0; index < definitions_.predicates[caller].rules.size(); ++index) {
        const auto calls = std::ranges::count(definitions_.rule({caller, index}).calls, id, &Call::predicate);
        if (calls > 0 && caller == id) return false;
        sites.insert(sites.end(), calls, {caller, index});
      }
    }
    const bool only_in_tops =
        std::ranges::all_of(sites, [&](RuleRef site) { return grammar_[site.predicate].is_top(); });
    if (rules.size() == 1 && rules[0].calls.empty() && rules[0].cells.size() == 1 && only_in_tops) return true;
    if (sites.size() != 1) return false;
    if (rules.size() > 1) return only_in_tops && definitions_.rule(sites[0]).calls.size() == 1;
    const Components components = strongly_connected_components(definitions_.call_graph());
    const uint32_t caller = sites[0].predicate.index;
    return !components.cyclic[caller] || components.number[caller] == components.number[id.index];
  }

  void inline_calls_of(PredicateId id) {
    const std::vector<Formula> bodies = std::exchange(definitions_.predicates[id].rules, {});
    for (Predicate& caller : definitions_.predicates) {
      for (size_t index = 0; index < caller.rules.size();) {
        Formula rest = caller.rules[index];
        const auto call = std::ranges::find(rest.calls, id, &Call::predicate);
        if (call == rest.calls.end()) {
          ++index;
          continue;
        }
        const Vars arguments = call->arguments;
        rest.calls.erase(call);
        auto place = caller.rules.erase(caller.rules.begin() + static_cast<ptrdiff_t>(index));
        for (const Formula& body : bodies) {
          Formula rule = rest;
          rule.instantiate(body, arguments);
          solve_equalities(rule);
          place = caller.rules.insert(place, std::move(rule)) + 1;
        }
      }
    }
  }

  /// The predicate that `top` passes its parameters to, if that is all it does.
  PredicateId unwrapped(PredicateId top) const {
    const std::vector<Formula>& rules = definitions_.predicates[top].rules;
    if (rules.size() != 1 || rules[0].calls.size() != 1) return top;
    const PredicateId callee = rules[0].calls[0].predicate;
    const bool as_many = definitions_.predicates[callee].parameters.size() == rules[0].free_count;
    return as_many && static_cast<const Atoms&>(rules[0]) == definitions_.call_of(callee) ? callee : top;
  }

  void list_callees(PredicateId top, bool intact, std::vector<PredicateId>& order) const {
    for (const PredicateId id : definitions_.reachable_from(definitions_.call_of(top))) {
      if (!grammar_[id].is_top() && grammar_[id].intact == intact && std::ranges::count(order, id) == 0)
        order.push_back(id);
    }
  }

  Presentation renumbered(const std::vector<PredicateId>& order, const std::vector<PredicateId>& tops) {
    Presentation result;
    Definitions& definitions = result.document.definitions;
    definitions.records = definitions_.records;
    IdVector<PredicateId, PredicateId> renumbering(grammar_.size());
    IdVector<PredicateId, Meaning> meanings;
    for (const PredicateId id : order) {
      renumbering[id] = definitions.predicates.add(std::move(definitions_.predicates[id]));
      meanings.add({grammar_[id].parameters});
    }
    for (Predicate& predicate : definitions.predicates) {
      for (Formula& rule : predicate.rules) {
        for (Call& call : rule.calls) call.predicate = renumbering[call.predicate];
      }
    }
    for (uint32_t group = 0; group < tops.size(); ++group) {
      result.of_group.push_back(renumbering[tops[group]]);
      meanings[result.of_group.back()].group = group;
    }
    result.document.first_predicate = PredicateId{0};
    give_names(corpus_, meanings, definitions);
    return result;
  }

  const Corpus& corpus_;
  const Grammar& grammar_;
  Definitions definitions_;
};

}  // namespace

Presentation present(const Corpus& corpus, Grammar grammar) {
  forbid_unseen_empty_calls(grammar);
  drop_redundant_parameters(grammar);
  return Presenter(corpus, grammar).result();
}

}  // namespace cairn::infer
