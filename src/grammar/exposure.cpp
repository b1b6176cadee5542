#include "grammar/exposure.hpp"

#include <algorithm>

namespace cairn::grammar {

namespace {

class Exposure {
 public:
  Exposure(const NormalForm& form, PredicateId nonterminal, Var parameter)
      : form_(form), places_{{nonterminal, parameter}} {
    for (size_t next = 0; next < places_.size(); ++next) {
      std::vector<Descent> descents;
      for (const Formula& rule : form.definitions.predicates[places_[next].nonterminal].rules)
        descents.push_back(descent_in(rule, places_[next].parameter));
      descents_.push_back(std::move(descents));
    }
  }

  bool is_direct() const { return std::ranges::count(descents_[0], kNone, &Descent::call) == std::ssize(descents_[0]); }

  /// Adds the contexts, and returns a predicate that has the wanted rules.
  PredicateId define(Definitions& definitions) const {
    Predicate whole = form_.definitions.predicates[places_[0].nonterminal];
    whole.rules.clear();
    for (uint32_t hole = 0; hole < count(places_); ++hole) {
      const PredicateId first{count(definitions.predicates)};
      for (uint32_t place = 0; place < count(places_); ++place) definitions.predicates.add(context(place, hole, first));
      for (const Descent& descent : descents_[hole]) {
        if (descent.call != kNone) continue;
        Formula& rule = whole.rules.emplace_back(blank_formula(arity(0) + arity(hole)));
        const Vars all = first_variables(std::exchange(rule.free_count, arity(0)));
        rule.calls.push_back({first, all});
        rule.instantiate(*descent.rule, std::span(all).subspan(arity(0)));
      }
    }
    return definitions.predicates.add(std::move(whole));
  }

 private:
  /// Where the cell may be on its way down.
  struct Place {
    PredicateId nonterminal;
    Var parameter;

    bool operator==(const Place&) const = default;
  };
  /// A rule that has the cell, or hands it to a call.
  struct Descent {
    const Formula* rule;
    uint32_t call = kNone;
    uint32_t place = kNone;
  };

  uint32_t arity(uint32_t place) const {
    return count(form_.definitions.predicates[places_[place].nonterminal].parameters);
  }

  Descent descent_in(const Formula& rule, Var cell) {
    for (uint32_t call = 0; call < count(rule.calls); ++call) {
      const auto& [callee, arguments] = rule.calls[call];
      const Place place{callee, static_cast<Var>(std::ranges::find(arguments, cell) - arguments.begin() + 1)};
      if (place.parameter > form_.inside[callee]) continue;
      const auto number = static_cast<uint32_t>(std::ranges::find(places_, place) - places_.begin());
      if (number == places_.size()) places_.push_back(place);
      return {&rule, call, number};
    }
    return {&rule};
  }

  /// Its parameters are those of the place and then those of the hole. The contexts of one hole are numbered in a row.
  Predicate context(uint32_t place, uint32_t hole, PredicateId first) const {
    const Formula blank = blank_formula(arity(place) + arity(hole));
    const Vars all = first_variables(blank.free_count);
    Predicate predicate{"context", {blank.variables.begin() + 1, blank.variables.end()}};
    if (place == hole) {
      Formula& empty = predicate.rules.emplace_back(blank);
      for (Var variable = 1; variable <= arity(hole); ++variable) empty.equate(variable, variable + arity(hole));
    }
    for (const Descent& descent : descents_[place]) {
      if (descent.call == kNone) continue;
      Formula& rule = predicate.rules.emplace_back(blank);
      rule.instantiate(*descent.rule, std::span(all).first(arity(place)));
      Call& call = rule.calls[descent.call];
      call.predicate = {first.index + descent.place};
      call.arguments.insert(call.arguments.end(), all.begin() + arity(place), all.end());
    }
    return predicate;
  }

  const NormalForm& form_;
  std::vector<Place> places_;
  std::vector<std::vector<Descent>> descents_;
};

}  // namespace

std::vector<Formula> rules_exposing(NormalForm& form, PredicateId nonterminal, Var parameter, Budget& budget) {
  const Exposure exposure(form, nonterminal, parameter);
  if (exposure.is_direct()) return form.definitions.predicates[nonterminal].rules;
  Definitions source = form.definitions;
  const PredicateId whole = exposure.define(source);
  // It has the unfoldings of a nonterminal, and so a single case.
  return form.definitions.predicates[form.add(source, {whole}, budget).at(0)].rules;
}

}  // namespace cairn::grammar
