#include "viper/evaluation/termination.hpp"

#include <algorithm>

#include "viper/evaluation/evaluator.hpp"

namespace cairn::viper {

Measure Termination::measure(const Nodes& clauses, const Context& context) {
  const auto clause = std::ranges::find(clauses, "", &Node::name);
  if (clause == clauses.end()) return {};
  Context inside = context;
  inside.blame = {"termination.failed", &(*clause)->place};
  inside.descent = nullptr;
  Measure result{value((**clause)[1], inside)};
  reasoner_.under(result.condition, [&] { result.tuple = values((**clause)[0].children, inside); });
  return result;
}

Term Termination::termination_condition(const Nodes& clauses, const Context& context) {
  TermList conditions;
  for (const Node* clause : clauses) {
    // The condition of `decreases _` is evaluated nowhere else.
    Context inside = context;
    inside.checked = context.checked || clause->name == "_";
    inside.blame = {"termination.failed", &clause->place};
    if (clause->name != "*") conditions.push_back(value((*clause)[1], inside));
  }
  return terms_.any(conditions);
}

void Termination::require_decrease(const Nodes& clauses, const Context& context, const Measure& before,
                                   const Node& blamed) {
  const Blame blame{"termination.failed", &blamed.place};
  const Measure after = measure(clauses, context);
  reasoner_.require(after.condition, {blame, "tuple.condition.false", &blamed});
  const Member* decreasing = theory_.program.find_member("decreasing");
  const Member* bounded = theory_.program.find_member("bounded");
  const auto is_order = [](const Member* function, size_t arity) {
    return function != nullptr && function->domain != nullptr && function->domain->parameters.size() == 1 &&
           function->parameters.size() == arity && function->type()->is("Bool") &&
           std::ranges::all_of(function->parameters,
                               [](const Node* one) { return one->type->kind == Type::Kind::parameter; });
  };
  size_t comparable = 0;
  while (is_order(decreasing, 2) && is_order(bounded, 1) &&
         comparable < std::min(before.tuple.size(), after.tuple.size()) &&
         terms_.sort_of(before.tuple[comparable]) == terms_.sort_of(after.tuple[comparable])) {
    ++comparable;
  }
  // A tuple is above those that extend it.
  Term smaller = comparable == before.tuple.size() && comparable < after.tuple.size() ? kTrue : kFalse;
  for (size_t i = comparable; i-- > 0;) {
    const std::vector<Sort> sort{terms_.sort_of(before.tuple[i])};
    const Term drops =
        terms_.both(terms_.apply(theory_.domain_function(*decreasing, sort), {after.tuple[i], before.tuple[i]}),
                    terms_.apply(theory_.domain_function(*bounded, sort), {before.tuple[i]}));
    smaller = terms_.either(drops, terms_.both(theory_.equal(after.tuple[i], before.tuple[i]), smaller));
  }
  reasoner_.require(smaller, {blame, "tuple.false", &blamed});
}

void Termination::check_descent(const Node& call, const Context& callee_context, const Descent& descent) {
  const Member& callee = *call.member;
  reasoner_.under(descent.measure.condition, [&] {
    if (theory_.dependencies.recursive_together(*descent.caller, callee)) {
      require_decrease(callee.measures, callee_context, descent.measure, call);
    } else {
      reasoner_.require(termination_condition(callee.measures, callee_context),
                        {{"termination.failed", &call.place}, "termination.condition.false", &call});
    }
  });
}

}  // namespace cairn::viper
