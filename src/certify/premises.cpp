#include "certify/premises.hpp"

#include <algorithm>

#include "certify/flaw.hpp"
#include "support/partition.hpp"

namespace cairn::certify {

namespace {

void require_well_formed(const Definitions& definitions, const Formula& formula) {
  const auto expect = [&](Var variable, Sort sort) {
    require(variable < formula.variables.size() && formula.variables[variable].sort == sort,
            "a lemma misuses a variable");
  };
  require(formula.free_count < formula.variables.size() && formula.addresses.empty(), "a lemma is malformed");
  for (const PointsTo& cell : formula.cells) {
    const std::vector<Variable>& fields = definitions.records[cell.record].fields;
    require(
        cell.whole() ? cell.values.size() == fields.size() : cell.values.size() == 1 && cell.only_field < fields.size(),
        "a cell of a lemma does not fit its record");
    expect(cell.source, Sort::pointer);
    for (uint32_t i = 0; i < cell.values.size(); ++i) expect(cell.values[i], fields[cell.field_of(i)].sort);
  }
  for (const Call& call : formula.calls) {
    const Predicate& callee = definitions.predicates[call.predicate];
    require(callee.defined && call.arguments.size() == callee.parameters.size(),
            "a call of a lemma does not fit its predicate");
    for (size_t i = 0; i < call.arguments.size(); ++i) expect(call.arguments[i], callee.parameters[i].sort);
  }
  for (const auto* pairs : {&formula.equal, &formula.distinct}) {
    for (const auto& [left, right] : *pairs) expect(left, Sort::pointer), expect(right, Sort::pointer);
  }
  for (const Constraint& constraint : formula.arithmetic) {
    for (const Monomial& monomial : constraint.term.monomials) expect(monomial.variable, Sort::integer);
  }
}

void require_preserved(const Formula& rule, const proof::Invariant& claimed, const proof::Invariants& invariants,
                       smt::Arithmetic& arithmetic) {
  Partition classes(rule.variables.size());
  for (const auto& [left, right] : rule.equal) classes.merge(left, right);
  std::vector<bool> allocated(rule.variables.size());
  for (const PointsTo& cell : rule.cells) {
    if (cell.whole()) allocated[classes.find(cell.source)] = true;
  }
  bool nonempty = !rule.cells.empty();
  smt::Conjunction facts = rule.arithmetic;
  LinearTerm size = LinearTerm::number(std::ssize(rule.cells));
  for (uint32_t i = 0; i < rule.calls.size(); ++i) {
    const auto& [callee, arguments] = rule.calls[i];
    for (const Var parameter : invariants[callee].allocated) allocated[classes.find(arguments[parameter - 1])] = true;
    nonempty |= invariants[callee].nonempty;
    std::ranges::move(instance(invariants[callee], arguments, proof::size_variable(i)), std::back_inserter(facts));
    size.add(proof::size_variable(i), 1);
  }
  facts.push_back(Constraint::equal(LinearTerm::of(0), size));
  require(std::ranges::all_of(claimed.allocated,
                              [&](Var parameter) -> bool { return allocated[classes.find(parameter)]; }) &&
              (nonempty || !claimed.nonempty) && arithmetic.implies(facts, {}, claimed.arithmetic),
          "an invariant does not hold");
}

}  // namespace

void require_well_formed(const Definitions& definitions, const proof::Statement& statement) {
  const auto& [left, right, outside] = statement;
  require_well_formed(definitions, left);
  require_well_formed(definitions, right);
  require(std::ranges::equal(left.free_variables(), right.free_variables(), {}, &Variable::sort, &Variable::sort) &&
              std::ranges::all_of(
                  outside, [&](Var variable) { return variable < left.variables.size() && left.is_pointer(variable); }),
          "a lemma is malformed");
}

void require_inductive(const Definitions& definitions, const proof::Invariants& invariants,
                       smt::Arithmetic& arithmetic) {
  for (const PredicateId id : definitions.predicates.ids()) {
    const std::vector<Variable>& parameters = definitions.predicates[id].parameters;
    const auto is = [&](Var parameter, Sort sort) {
      return parameter >= 1 && parameter <= parameters.size() && parameters[parameter - 1].sort == sort;
    };
    for (const Var parameter : invariants[id].allocated)
      require(is(parameter, Sort::pointer), "an invariant is malformed");
    for (const Constraint& constraint : invariants[id].arithmetic) {
      for (const Monomial& monomial : constraint.term.monomials) {
        require(monomial.variable == 0 || is(monomial.variable, Sort::integer), "an invariant is malformed");
      }
    }
  }
  for (const PredicateId id : definitions.predicates.ids()) {
    if (invariants[id].allocated.empty() && !invariants[id].nonempty && invariants[id].arithmetic.empty()) continue;
    for (const Formula& rule : definitions.predicates[id].rules)
      require_preserved(rule, invariants[id], invariants, arithmetic);
  }
}

}  // namespace cairn::certify
