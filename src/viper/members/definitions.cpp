#include "viper/members/definitions.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

namespace cairn::viper {

using smt::Op;

Definition::Definition(Reasoner& reasoner, const Member& member, bool checked, bool unbounded)
    : reasoner_(reasoner),
      theory_(reasoner.theory),
      terms_(reasoner.terms),
      member_(member),
      checked_(checked),
      unbounded_(unbounded),
      is_function_(member.sort == Member::Sort::function),
      evaluator_(reasoner, mapped_resources(member), &member),
      layout_(is_function_ ? theory_.function(member).layout : theory_.predicate(member).layout) {
  for (const Sort sort : layout_.sorts) slots_.push_back(reasoner.bind(sort));
  for (const Node* parameter : member.parameters)
    parameters_.push_back(reasoner.bind(theory_.sort_of(*parameter->type)));
  variables_ = reasoner.bound;
  reasoner.fixed = count(variables_);
  store_ = store_of(member, parameters_);
  reasoner.watched = [this] {
    Reasoner::Watched shown{{"null", theory_.null}};
    for (size_t i = 0; i < parameters_.size(); ++i) shown.emplace_back(member_.parameters[i]->name, parameters_[i]);
    return shown;
  };
}

Context Definition::context(std::string_view id, const Place* place, bool checked) {
  return {.store = &store_,
          .heap = &heap_,
          .blame = {id, place},
          .checked = checked && checked_,
          .exact = !is_function_ || theory_.settings.respect_function_amounts,
          .unbounded = unbounded_};
}

void Definition::inhale_footprint(const Context& context, bool permissions_only, std::vector<Claim>* claims) {
  heap_.clear();
  evaluator_.assertions.inhale(
      footprint(), context,
      {.heap = &heap_, .permissions_only = permissions_only, .layout = &layout_, .slots = &slots_, .claims = claims});
}

std::vector<Claim> Definition::claims_of_exhaled_side() {
  std::vector<Claim> claims;
  if (!layout_.two_sided) return claims;
  reasoner_.aside(kTrue, [&] {
    Heap empty;
    evaluator_.assertions.inhale(footprint(), context("not.wellformed", &member_.place, false),
                                 {.heap = &empty,
                                  .permissions_only = true,
                                  .exhaled_side = true,
                                  .layout = &layout_,
                                  .slots = &slots_,
                                  .claims = &claims});
  });
  return claims;
}

bool Definition::has_two_sided_postcondition() const {
  return std::ranges::any_of(member_.postconditions, [](const Node* clause) { return is_two_sided(*clause); });
}

void Definition::add_licensed_axiom(const TermList& patterns, Term formula) {
  const FunctionSymbols& symbols = theory_.function(member_);
  const Term licence = symbols.licence.valid() ? terms_.apply(symbols.licence, variables_) : kTrue;
  std::vector<std::vector<Symbol>> keys;
  for (const Term pattern : patterns) keys.push_back(terms_.symbols_in(pattern));
  // Without arguments there is nothing to trigger, and a call that leaves no term still leaves its licence.
  if (variables_.empty() && symbols.licence.valid()) keys.push_back({symbols.licence});
  terms_.add_axiom(terms_.quantify(Op::forall, variables_, patterns, terms_.implies(licence, formula)), keys);
}

/// Two applications that differ in their maps only are equal if the maps agree on what the assertion claims. An
/// assertion frames itself, so it does not matter in which of the two states its conditions are evaluated.
void Definition::add_frame_axiom(Symbol symbol, const std::vector<Claim>& claims) {
  if (layout_.slot_of_map.empty()) return;
  TermList twins;
  TermList other = variables_;
  for (const auto& [resource, slot] : layout_.slot_of_map) {
    twins.push_back(other[slot] = terms_.variable(kTwinVariables + slot, layout_.sorts[slot]));
  }
  TermList agreements;
  for (const Claim& claim : claims) {
    const uint32_t slot = layout_.slot_of_map.at(claim.resource->number);
    const Term same = terms_.equal(theory_.lookup(*claim.resource, slots_[slot], claim.location),
                                   theory_.lookup(*claim.resource, other[slot], claim.location));
    const Term premise = terms_.both(claim.guard, claim.condition);
    agreements.push_back(terms_.quantify(Op::forall, claim.variables, {}, terms_.implies(premise, same)));
  }
  const std::array applications{terms_.apply(symbol, variables_), terms_.apply(symbol, other)};
  const Term framed = terms_.implies(terms_.all(agreements), terms_.equal(applications[0], applications[1]));
  terms_.add_axiom(
      terms_.quantify(Op::forall, joined(variables_, twins), std::array{terms_.pattern(applications)}, framed));
}

void Definition::add_contract_axioms() {
  std::vector<Claim> claims = claims_of_exhaled_side();
  if (!is_function_) {
    if (layout_.slot_of_map.empty()) return;
    inhale_footprint(context("predicate.not.wellformed", &member_.place, false), true, &claims);
    return add_frame_axiom(theory_.predicate(member_).snapshot, claims);
  }
  const FunctionSymbols& symbols = theory_.function(member_);
  const Term limited = terms_.apply(symbols.limited, variables_);
  const std::array on_full{pattern_of(symbols.full)};
  const std::array on_limited{pattern_of(symbols.limited)};
  terms_.add_axiom(
      terms_.quantify(Op::forall, variables_, on_full, terms_.equal(terms_.apply(symbols.full, variables_), limited)),
      {{symbols.full}});
  terms_.add_axiom(terms_.quantify(Op::forall, variables_, on_limited, terms_.apply(symbols.marker, parameters_)),
                   {{symbols.marker}});
  evaluator_.assertions.check_exhaled_side(member_.preconditions, context("not.wellformed", nullptr, true));
  inhale_footprint(context("not.wellformed", nullptr, true), false, &claims);
  store_[member_.results[0]->number] = limited;
  TermList promises;
  const auto evaluate_promises = [&](bool exhaled_side) {
    promises.clear();
    return reasoner_.aside(kTrue, [&] {
      for (const Node* clause : member_.postconditions) {
        Context inside = context("not.wellformed", &clause->place, true);
        inside.exhaling = exhaled_side;
        promises.push_back(evaluator_.expressions.value(*clause, inside));
        reasoner_.assume(promises.back());
      }
    });
  };
  // With a body, that side is checked when it is proved.
  if (member_.body == nullptr && has_two_sided_postcondition()) evaluate_promises(true);
  const Reasoner::Learned learned = evaluate_promises(false);
  add_frame_axiom(symbols.limited, claims);
  promises.push_back(learned.licences);
  add_licensed_axiom({on_limited[0]}, terms_.all(promises));
}

/// A function that recurses into a predicate is also unrolled where that predicate is folded or unfolded.
TermList Definition::definition_patterns(Term body) {
  const FunctionSymbols& symbols = theory_.function(member_);
  TermList patterns{pattern_of(symbols.full)};
  if (member_.opaque || !theory_.dependencies.recursive(member_)) return patterns;
  TermList handed_on;
  absl::flat_hash_set<Term> seen;
  for (TermList open{body}; !open.empty();) {
    const Term term = open.back();
    open.pop_back();
    if (!seen.insert(term).second) continue;
    const TermSpan arguments = terms_[term].arguments;
    if (terms_.is_application_of(term, symbols.limited)) handed_on = joined(handed_on, arguments);
    open.insert(open.end(), arguments.begin(), arguments.end());
  }
  for (const Node* clause : member_.preconditions) {
    walk(*clause, [&](const Node& access) {
      const auto slot = layout_.slot_of_access.find(&access);
      if (slot == layout_.slot_of_access.end() || access[0].kind != Kind::predicate) return true;
      if (std::ranges::count(handed_on, slots_[slot->second]) > 0) return true;
      const Term opened = terms_.apply(theory_.predicate(*access[0].member).opened, {slots_[slot->second]});
      patterns.push_back(terms_.pattern(std::array{terms_.apply(symbols.limited, variables_), opened}));
      return true;
    });
  }
  return patterns;
}

void Definition::add_function_body() {
  const FunctionSymbols& symbols = theory_.function(member_);
  const Term limited = terms_.apply(symbols.limited, variables_);
  if (member_.body == nullptr) return;
  inhale_footprint(context("not.wellformed", nullptr, false), false);
  const smt::Path::Point start = reasoner_.path.here();
  const Term body =
      evaluator_.expressions.value(*member_.body, context("function.not.wellformed", &member_.place, true));
  const Term licences = reasoner_.learned_since(start).licences;
  store_[member_.results[0]->number] = body;
  if (checked_ && !member_.postconditions.empty()) {
    reasoner_.mention(body);
    evaluator_.assertions.exhale(member_.postconditions, context("postcondition.violated", nullptr, false), {});
  }
  if (reasoner_.failures.empty())
    add_licensed_axiom(definition_patterns(body), terms_.both(licences, terms_.equal(limited, body)));
}

/// A call gets its licence only after it is shown to descend, so the axioms of the function at hand are used by
/// induction alone.
void Definition::check_termination() {
  Descent descent{&member_, {kTrue}};
  Context checking = context("termination.failed", &member_.place, false);
  checking.descent = &descent;
  inhale_footprint(checking, false);
  descent.measure = evaluator_.termination.measure(member_.measures, context("termination.failed", nullptr, true));
  Term result = reasoner_.fresh("result", theory_.sort_of(*member_.type()));
  if (member_.body != nullptr) result = evaluator_.expressions.value(*member_.body, checking);
  store_[member_.results[0]->number] = result;
  // The calls on the exhaled side of `[a, b]` have served to prove the postconditions.
  if (has_two_sided_postcondition()) {
    reasoner_.aside(
        kTrue, [&] { evaluator_.assertions.exhale(member_.postconditions, checking, {.mode = Demand::Mode::trust}); });
  }
  evaluator_.assertions.inhale(member_.postconditions, checking, {.heap = &heap_});
}

/// Axioms may call it, and have no licences to hand on.
void Definition::license_for_axioms() {
  const FunctionSymbols& symbols = theory_.function(member_);
  if (!symbols.licence.valid()) return;
  terms_.add_axiom(terms_.quantify(Op::forall, variables_, std::array{pattern_of(symbols.limited)},
                                   terms_.apply(symbols.licence, variables_)),
                   {{symbols.limited}});
}

void Definition::check_predicate() {
  evaluator_.assertions.check_exhaled_side(footprint(), context("predicate.not.wellformed", &member_.place, true));
  inhale_footprint(context("predicate.not.wellformed", &member_.place, true), false);
}

}  // namespace cairn::viper
