#include "boolean/cases/case_search.hpp"

#include <algorithm>

#include "tree/flat_models.hpp"

namespace cairn::boolean {

using namespace tree;

namespace {

/// Most formulas have few cases, and a smaller clause would not pay for the search for it.
constexpr size_t kCasesBeforeShrinking = 3;
constexpr size_t kCasesBeforeParts = 6;
constexpr uint64_t kLeastStepsToShrink = 50'000;
constexpr size_t kMostOpenCases = 16;

}  // namespace

CaseSearch::CaseSearch(Problem& problem, Term formula, Budget& budget, Purpose purpose, uint32_t depth)
    : problem_(problem),
      terms_(problem.terms),
      formula_(formula),
      budget_(budget),
      purpose_(purpose),
      depth_(depth),
      skeleton_(problem, formula, budget),
      pure_(problem, budget) {
  pure_.add(skeleton_.abstraction());
}

std::optional<Verdict> CaseSearch::run(uint64_t steps, std::string& obstacle) {
  steps_ = steps;
  ran_out_of_steps_ = false;
  const Term round = terms_.variable("round", kBool);
  size_t open_cases = 0;
  for (size_t cases = 1; pure_.check(open_cases == 0 ? TermSpan() : TermSpan(&round, 1)); ++cases) {
    const Literals literals = choose_literals();
    if (cases == kCasesBeforeParts && purpose_ != Purpose::certificate && refutes_in_parts()) {
      all_are_plain_entailments_ = false;
      return Verdict{.basis = Verdict::Basis::engines};
    }
    const Outcome outcome = decide(literals);
    if (outcome == Outcome::satisfied) return Verdict{std::move(model_)};
    if (outcome == Outcome::refuted) continue;
    if (!obstacle_.empty()) obstacle = obstacle_;
    // Only a model can come of this round now, which is of no use to a refutation.
    if (++open_cases == kMostOpenCases || purpose_ == Purpose::refutation) return std::nullopt;
    pure_.add(terms_.implies(round, skeleton_.clause_against(literals)));
  }
  if (open_cases > 0) return std::nullopt;
  if (refuted_.empty()) return Verdict{.basis = pure_.uses_z3() ? Verdict::Basis::z3 : Verdict::Basis::cadical};
  return Verdict{.basis = all_have_proofs_ ? Verdict::Basis::proofs : Verdict::Basis::engines};
}

std::optional<std::vector<std::vector<int64_t>>> CaseSearch::proved_cases() const {
  if (!all_are_plain_entailments_) return std::nullopt;
  std::vector<std::vector<int64_t>> cases;
  for (const Literals& literals : refuted_) {
    std::vector<int64_t>& numbers = cases.emplace_back();
    for (const auto& [atom, value] : literals) {
      const auto found = std::ranges::find(skeleton_.atoms(), atom);
      if (found == skeleton_.atoms().end()) return std::nullopt;
      numbers.push_back((found - skeleton_.atoms().begin() + 1) * (value ? 1 : -1));
    }
  }
  return cases;
}

Literals CaseSearch::choose_literals() {
  Literals literals;
  TermSet seen;
  consulted_.clear();
  justify(skeleton_.formula(), literals, seen);
  return literals;
}

/// Adds literals that give the formula the value that it has in the model.
void CaseSearch::justify(Term formula, Literals& literals, TermSet& seen) {
  if (terms_.is_constant(formula) || !seen.insert(formula).second) return;
  budget_.tick(8);
  const Node& node = terms_[formula];
  const auto value_of = [&](Term part) { return pure_.holds(skeleton_.abstract(part)); };
  const bool value = value_of(formula);
  if (!is_connective(node)) {
    literals.push_back({formula, value});
    for (const Term argument : node.arguments) consult(argument, literals, seen);
  } else if (node.op == Op::negation || value == (node.op == Op::conjunction)) {
    for (const Term part : node.arguments) justify(part, literals, seen);
  } else {
    // One operand is enough, and the best is one that asks nothing new of the heap.
    justify(std::ranges::min(node.arguments, {},
                             [&](Term part) {
                               return std::tuple(value_of(part) != value, !seen.contains(part),
                                                 !terms_[part].is_plain());
                             }),
            literals, seen);
  }
}

/// Adds the literals of the plain conditions inside an atom, as far as they matter in the model.
void CaseSearch::consult(Term term, Literals& literals, TermSet& seen) {
  const Node& node = terms_[term];
  if (node.op == Op::anything) return;
  if (node.type == kBool && node.is_plain()) return justify(term, literals, seen);
  budget_.tick(4);
  if (!consulted_.insert(term).second) return;
  if (node.op == Op::choice && terms_[node.arguments[0]].is_plain()) {
    justify(node.arguments[0], literals, seen);
    return consult(node.arguments[pure_.holds(node.arguments[0]) ? 1 : 2], literals, seen);
  }
  for (const Term part :
       node.op == Op::conjunction || node.op == Op::disjunction ? TermSpan(node.arguments) : TermSpan()) {
    if (terms_[part].is_plain() && pure_.holds(part) == (node.op == Op::disjunction))
      return justify(part, literals, seen);
  }
  for (const Term part : node.arguments) consult(part, literals, seen);
}

CaseSearch::Outcome CaseSearch::decide(const Literals& literals) {
  Literals plain;
  Literals asserted;
  Literals denied;
  for (const Literal& literal : literals)
    (terms_[literal.atom].is_plain() ? plain : literal.value ? asserted : denied).push_back(literal);
  std::vector<Literals> givens;
  for (const Literal& one : asserted) givens.push_back({one});
  if (givens.empty()) givens.emplace_back();
  // Several denied atoms are most often refuted by one, and the engines are better at that.
  std::vector<Literals> wanteds;
  for (const Literal& one : denied) wanteds.push_back({one});
  if (denied.size() != 1) wanteds.push_back(denied);
  // Trying a countermodel loses the model of this case.
  arrangement_values_ = pure_.values();
  for (const Literals& wanted : wanteds) {
    for (const Literals& given : givens) {
      Literals part = plain;
      part.insert(part.end(), given.begin(), given.end());
      part.insert(part.end(), wanted.begin(), wanted.end());
      if (const Outcome outcome = ask_engines(part, literals); outcome != Outcome::open) return outcome;
    }
  }
  return Outcome::open;
}

CaseSearch::Attempt CaseSearch::attempt(const Literals& literals, uint64_t steps, Flattening::Entailment& flat) {
  if (!flattening_) flattening_.emplace(problem_, budget_);
  const uint64_t before = budget_.steps();
  Attempt result;
  try {
    const auto [left, right] = skeleton_.entailment_for(literals);
    flat = flattening_->entailment(left, right);
    Query query{.kind = Query::Kind::entailment, .left = flat.left, .right = flat.right};
    // Satisfiability has a decision procedure of its own.
    if (flat.denies_nothing) query.kind = Query::Kind::satisfiability;
    ran_out_of_steps_ |= !budget_.attempt(
        steps, [&] { result.answer = solver::solve(flattening_->definitions(), query, false, budget_); });
    if (result.answer && flat.denies_nothing) result.answer->holds = !result.answer->holds;
  } catch (const BudgetExhausted&) {
    throw;
  } catch (const GiveUp& reason) {
    obstacle_ = reason.what();
  }
  result.steps = budget_.steps() - before;
  return result;
}

CaseSearch::Outcome CaseSearch::ask_engines(const Literals& part, const Literals& whole) {
  Literals literals = part;
  for (const bool arranged : {false, true}) {
    Flattening::Entailment flat;
    const auto [answer, steps] = attempt(literals, steps_, flat);
    if (answer && answer->holds) {
      learn(std::move(literals), answer->proof.has_value(), steps);
      return Outcome::refuted;
    }
    if (answer && answer->witness->has_whole_heap() && try_countermodel(flat, *answer->witness->heap, whole))
      return Outcome::satisfied;
    const Literals more = answer && !arranged ? arrangement_of(flat) : Literals();
    if (more.empty()) break;
    literals.insert(literals.end(), more.begin(), more.end());
  }
  if (!refutes_by_rewriting(part)) return Outcome::open;
  all_have_proofs_ = all_are_plain_entailments_ = false;
  pure_.add(skeleton_.clause_against(refuted_.emplace_back(part)));
  return Outcome::refuted;
}

/// Drops runs of plain literals, of half the length each time, as long as the entailment is still proved as quickly.
void CaseSearch::learn(Literals literals, bool has_proof, uint64_t steps) {
  const bool was_short = ran_out_of_steps_;
  const TermList facts = terms_.conjuncts(skeleton_.formula());
  const auto must_stay = [&](const Literal& literal) {
    return !terms_[literal.atom].is_plain() ||
           std::ranges::count(facts, terms_.literal(literal.atom, literal.value)) > 0;
  };
  const auto fixed = std::ranges::stable_partition(literals, must_stay).begin() - literals.begin();
  for (auto run = std::ssize(literals) - fixed; run > 0 && refuted_.size() >= kCasesBeforeShrinking; run /= 2) {
    for (auto start = fixed; start < std::ssize(literals);) {
      Literals fewer = literals;
      fewer.erase(fewer.begin() + start, fewer.begin() + std::min(start + run, std::ssize(literals)));
      Flattening::Entailment flat;
      std::optional<solver::Answer> answer;
      const uint64_t limit = kLeastStepsToShrink + 2 * steps;
      budget_.attempt(limit, [&] { answer = attempt(fewer, limit, flat).answer; });
      if (answer && answer->holds && (answer->proof || !has_proof)) {
        literals = std::move(fewer);
      } else {
        start += run;
      }
    }
  }
  ran_out_of_steps_ = was_short;
  all_have_proofs_ = all_have_proofs_ && has_proof;
  pure_.add(skeleton_.clause_against(refuted_.emplace_back(std::move(literals))));
}

/// The engines do not know what functions and arithmetic say of the terms that they take for variables. This tells
/// them which are equal in the model, and which addresses are not.
Literals CaseSearch::arrangement_of(const Flattening::Entailment& flat) {
  Literals literals;
  const auto is_variable = [&](Term term) { return terms_.is(term, Op::variable); };
  if (problem_.space_of(kInt) == nullptr && problem_.functions.empty() && std::ranges::all_of(flat.free, is_variable))
    return literals;
  Valuation value_of(problem_, arrangement_values_, false, budget_);
  TermList known;
  for (const Space& space : problem_.spaces) known.push_back(space.nil);
  std::vector<Sort> sorts(known.size(), Sort::pointer);
  for (size_t i = 0; i < flat.free.size(); ++i) {
    const Term term = flat.free[i];
    const Sort sort = flat.left.variables[i + 1].sort;
    for (size_t j = 0; j < known.size(); ++j) {
      budget_.tick(4);
      if (sorts[j] != sort || terms_[known[j]].type != terms_[term].type || terms_[term].type == kBool) continue;
      const bool same = value_of(term) == value_of(known[j]);
      const Term equation = terms_.equal(term, known[j]);
      if (!terms_.is_constant(equation) && (same || sort == Sort::pointer)) literals.push_back({equation, same});
    }
    known.push_back(term);
    sorts.push_back(sort);
  }
  return literals;
}

bool CaseSearch::try_countermodel(const Flattening::Entailment& flat, const Heap& heap, const Literals& literals) {
  if (purpose_ == Purpose::refutation) return false;
  TermList assumptions = stack_conditions(problem_, flat.free, heap);
  assumptions.push_back(terms_.negation(skeleton_.clause_against(literals)));
  if (!pure_.check(assumptions)) return false;
  Model model{pure_.values()};
  model.cells = cells_of(problem_, flat.free, heap, model.values, budget_);
  if (!is_model(problem_, formula_, model, obstacle_, budget_)) return false;
  model_ = std::move(model);
  return true;
}

}  // namespace cairn::boolean
