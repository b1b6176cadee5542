#include "viper/theory/reasoner.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "smt/patterns.hpp"
#include "viper/theory/messages.hpp"

namespace cairn::viper {

namespace {

using Outcome = smt::Prover::Outcome;

constexpr uint64_t kStepsPerMillisecond = 10'000;

constexpr uint32_t kStepsForHint = 50'000;

}  // namespace

Reasoner::Reasoner(Theory& shared, Provers* prover, Budget& limits)
    : theory(shared),
      terms(shared.terms),
      budget(limits),
      path(shared.terms),
      most_failures(shared.settings.errors_per_member),
      prover_(prover) {
  if (prover != nullptr) prover->forget_path();
}

void Reasoner::assume(const Learned& learned) {
  assume(learned.knowledge);
  path.add(learned.licences, Role::licence);
}

Reasoner::Learned Reasoner::learned_since(smt::Path::Point start) {
  TermList knowledge;
  TermList licences;
  for (const auto& [formula, role] : path.between(start, path.here())) {
    if (role != Role::lemma) (role == Role::licence ? licences : knowledge).push_back(formula);
  }
  return {terms.all(knowledge), terms.all(licences)};
}

void Reasoner::generalise(const Learned& learned, const TermList& variables, const TermList& patterns) {
  const auto close = [&](Term facts) {
    return smt::quantify_with_patterns(terms, smt::Op::forall, variables, patterns, facts);
  };
  assume({close(learned.knowledge), close(learned.licences)});
}

void Reasoner::mention(Term term, bool always) {
  const auto is_fixed = [&](Term variable) { return terms[variable].data < fixed; };
  absl::flat_hash_set<Term> seen;
  for (TermList open{term}; !open.empty();) {
    const Term part = open.back();
    open.pop_back();
    const smt::Terms::Node& node = terms[part];
    if (node.arguments.empty() || node.op >= smt::Op::forall || !seen.insert(part).second) continue;
    if (node.op != smt::Op::apply) {
      open.insert(open.end(), node.arguments.begin(), node.arguments.end());
    } else if (always || std::ranges::all_of(terms.free_variables(part), is_fixed)) {
      assume(theory.mentioned(part));
    }
  }
}

smt::Prover::Answer Reasoner::ask(smt::Prover::Question question, const Obligation* obligation) {
  smt::Prover::Answer answer;
  Watched shown;
  question.steps = kStepsForHint;
  if (obligation != nullptr) {
    const uint64_t chosen = theory.settings.prover_milliseconds * kStepsPerMillisecond;
    question.steps = chosen > 0 ? static_cast<uint32_t>(std::min<uint64_t>(chosen, INT32_MAX)) : smt::Prover::kNoLimit;
  }
  if (prover_ != nullptr) {
    instantiate_axioms(theory, budget);
    if (std::optional<smt::Prover::Answer> quick = prover_->ask_quickly(path, question, budget))
      return std::move(*quick);
    if (obligation != nullptr && theory.settings.counterexamples && watched) shown = watched();
    for (const auto& [name, term] : shown) question.watched.push_back(term);
    instantiate_axioms(theory, budget);
    answer = prover_->ask_z3(path, question, budget);
  }
  if (answer.outcome == Outcome::proved || obligation == nullptr) return answer;
  failures.push_back(describe(*obligation, answer.outcome == Outcome::limit, turns ? turns() : std::vector<Turn>()));
  for (size_t i = 0; i < answer.values.size(); ++i)
    failures.back().values.emplace_back(shown[i].first, answer.values[i]);
  name_references(failures.back().values);
  if (failures.size() == most_failures) throw EnoughErrors();
  return answer;
}

void Reasoner::fail(const Obligation& obligation, bool at_limit) {
  failures.push_back(describe(obligation, at_limit, {}));
}

bool Reasoner::holds(Term formula) {
  if (evident(formula)) return true;
  if ((formula != kFalse && evident(terms.negation(formula))) || ask({formula}, nullptr).outcome != Outcome::proved)
    return false;
  path.add(formula, Role::lemma);
  return true;
}

bool Reasoner::holds_easily(Term formula, uint64_t most_steps) {
  if (evident(formula)) return true;
  if (prover_ == nullptr || evident(terms.negation(formula))) return false;
  instantiate_axioms(theory, budget);
  if (!prover_->proves_within(most_steps, path, formula, budget)) return false;
  path.add(formula, Role::lemma);
  return true;
}

void Reasoner::require(Term goal, const Obligation& obligation) {
  if (evident(goal)) return;
  path.add(goal, ask({goal}, &obligation).outcome == Outcome::proved ? Role::lemma : Role::knowledge);
}

std::optional<std::vector<uint32_t>> Reasoner::needed_for(size_t switches, const std::function<Term(TermSpan)>& goal,
                                                          const Obligation* obligation) {
  if (path.contradictory()) return std::vector<uint32_t>();
  smt::Prover::Question question;
  for (uint32_t i = 0; i < switches; ++i) question.switches.push_back(terms.variable(kSwitchVariables + i, smt::kBool));
  question.goal = goal(question.switches);
  smt::Prover::Answer answer = ask(question, obligation);
  if (answer.outcome == Outcome::proved) return std::move(answer.needed);
  if (obligation != nullptr) assume(goal(TermList(switches, kTrue)));
  return {};
}

Term Reasoner::fresh(std::string_view name, Sort sort) {
  return terms.fresh({.name = std::string(name), .range = sort, .never_triggers = true}, bound);
}

Term Reasoner::name(Term term) {
  if (terms[term].free == 0) return terms.name(term);
  const TermList variables = terms.free_variables(term);
  const Term named = terms.fresh({.name = "named", .range = terms.sort_of(term), .never_triggers = true}, variables);
  terms.add_axiom(terms.for_all(variables, named, terms.equal(named, term), 0));
  return named;
}

Term Reasoner::fresh_amount(TermSpan location) {
  const TermList variables = joined(bound, location);
  const Term amount =
      terms.fresh({.name = "amount", .range = smt::kReal, .never_triggers = true, .positive = true}, variables);
  terms.add_axiom(terms.for_all(variables, amount, terms.less(theory.zero, amount)));
  return amount;
}

}  // namespace cairn::viper
