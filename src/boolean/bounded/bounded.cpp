#include "boolean/bounded/bounded.hpp"

#include <algorithm>

#include "boolean/bounded/refiner.hpp"
#include "boolean/bounded/subsumption.hpp"
#include "boolean/pure/recursion.hpp"
#include "tree/skeleton.hpp"

namespace cairn::boolean {

using namespace tree;

namespace {

constexpr uint64_t kStepsForSubsumption = 5'000'000;

/// Puts what the plain conjuncts say into the others: one name for variables that are equal, and the value of each
/// atom.
Term with_known_facts(Terms& terms, Term formula) {
  TermList plain;
  TermList others;
  for (const Term conjunct : terms.conjuncts(formula))
    (terms[conjunct].is_plain() ? plain : others).push_back(conjunct);
  Substitution names;
  const auto name_of = [&](Term term) {
    Term name = term;
    while (names.contains(name)) name = names[name];
    while (term != name) term = std::exchange(names[term], name);
    return name;
  };
  for (const Term fact : plain) {
    const Node& node = terms[fact];
    if (node.op != Op::equal ||
        std::ranges::any_of(node.arguments, [&](Term side) { return terms[side].op > Op::variable; }))
      continue;
    Term kept = name_of(node.arguments[0]);
    Term replaced = name_of(node.arguments[1]);
    if (terms.is_constant(replaced)) std::swap(kept, replaced);
    if (kept != replaced && !terms.is_constant(replaced)) names[replaced] = kept;
  }
  Substitution done;
  const auto renamed = [&](Term term) {
    return terms.rewrite(term, done, [&](Term part) { return names.contains(part) ? name_of(part) : Term(); });
  };
  Substitution values;
  for (const Term fact : plain) {
    const Term atom = renamed(fact);
    if (atom == kFalse) return kFalse;
    const bool denied = terms.is(atom, Op::negation);
    if (atom != kTrue) values[denied ? terms[atom].arguments[0] : atom] = Terms::truth(!denied);
  }
  plain.push_back(terms.replace(renamed(terms.all(others)), std::move(values)));
  return terms.all(plain);
}

/// What must fail for the asserted conjuncts not to imply a denied one.
Term differences(Problem& problem, Term formula, Budget& budget) {
  Terms& terms = problem.terms;
  TermList needed;
  TermList asserted;
  TermList denied;
  for (const Term conjunct : terms.conjuncts(formula)) {
    const bool denies = terms.is(conjunct, Op::negation) && !terms[conjunct].is_plain();
    (denies ? denied : terms[conjunct].is_plain() ? needed : asserted).push_back(terms.literal(conjunct, !denies));
  }
  budget.attempt(kStepsForSubsumption, [&] {
    if (denied.empty()) return;
    const Term wanted = terms.any(denied);
    needed.push_back(terms.negation(subsumption(problem, terms.all(asserted), wanted, budget)));
  });
  return terms.all(needed);
}

class BoundedSearch {
 public:
  BoundedSearch(Problem& problem, Term original, Term formula, Refiner::Settings settings, Budget& budget)
      : problem_(problem),
        terms_(problem.terms),
        original_(original),
        formula_(formula),
        settings_(settings),
        budget_(budget),
        refiner_(problem, formula, settings, budget) {}

  std::optional<Verdict> run(std::string& obstacle) {
    PureSolver& solver = refiner_.solver;
    const Term needed = differences(problem_, formula_, budget_);
    solver.add(needed);
    if (needed != formula_ && !solver.check()) return refuted();
    const HeapId heap =
        terms_[formula_].spatial ? refiner_.encoder.assert_somewhere(formula_) : refiner_.encoder.add({});
    if (!terms_[formula_].spatial) solver.add(refiner_.encoder.encode(formula_, heap, true));
    // A model is most likely a real one if it has no call that is left folded, and no cell that a quantifier might
    // reach.
    TermList wishes;
    if (terms_[formula_].calls) wishes.push_back(terms_.negation(refiner_.encoder.frontier()));
    const TermList& unnamed = refiner_.encoder[heap].unnamed;
    if ((terms_[formula_].quantified || terms_[formula_].calls) && !unnamed.empty())
      wishes.push_back(terms_.negation(unnamed[0]));
    for (; !refiner_.solve(wishes); wishes.pop_back()) {
      if (wishes.empty()) return refuted();
    }
    Model model = model_with(heap);
    if (!is_model(problem_, original_, model, obstacle, budget_)) return std::nullopt;
    return Verdict{std::move(model)};
  }

  const std::set<Type>& taken_as_infinite() const { return refiner_.taken_as_infinite(); }

 private:
  Verdict refuted() const {
    return {.basis = refiner_.solver.uses_z3() ? Verdict::Basis::z3 : Verdict::Basis::cadical};
  }

  Cells named_cells(HeapId heap) {
    Cells cells;
    for (const auto& [guard, atom] : refiner_.encoder[heap].entries) {
      if (terms_.is(atom, Op::points_to) && refiner_.solver.holds(guard)) cells.push_back(refiner_.solver.value(atom));
    }
    return cells;
  }

  size_t unnamed_count(HeapId heap) {
    return std::ranges::count_if(refiner_.encoder[heap].unnamed,
                                 [&](Term more) { return refiner_.solver.holds(more); });
  }

  Model model_with(HeapId heap) {
    Model model{refiner_.solver.values(), named_cells(heap)};
    std::set<Term> constants;
    for (const Term term : refiner_.pool()) constants.insert(refiner_.solver.value(term));
    for (const auto& [key, value] : model.values) constants.insert(value);
    for (const HeapId extension : refiner_.encoder.extensions()) {
      Cells& cells = model.extensions.emplace_back(named_cells(extension));
      cells.insert(cells.end(), unnamed_count(extension), kTrue);
    }
    for (int64_t number = 1, missing = static_cast<int64_t>(unnamed_count(heap)); missing > 0; ++number) {
      const Space& space = problem_.spaces[0];
      TermList arguments{terms_.constant(space.type, number)};
      if (!constants.insert(arguments[0]).second) continue;
      for (const Type type : problem_.field_types[space.records[0]]) arguments.push_back(terms_.constant(type, 0));
      const bool one_field = problem_.by_field && arguments.size() > 1;
      model.cells.push_back(terms_.at(Op::points_to, {space.records[0], one_field ? 0 : kNone},
                                      TermSpan(arguments).first(one_field ? 2 : arguments.size())));
      --missing;
    }
    for (const Term constant : settings_.spare_elements ? std::set<Term>() : constants) {
      const Type type = terms_[constant].type;
      if (!type.is_declared() || (terms_[original_].calls && problem_.space_of(type) != nullptr)) continue;
      // What the model leaves out is 0.
      TermList& domain = model.domains.try_emplace(type.sort, TermList{terms_.constant(type, 0)}).first->second;
      if (constant != domain[0]) domain.push_back(constant);
    }
    return model;
  }

  Problem& problem_;
  Terms& terms_;
  Term original_;
  Term formula_;
  Refiner::Settings settings_;
  Budget& budget_;
  Refiner refiner_;
};

/// The bound on unnamed cells holds only for predicates that cannot count them.
bool has_counting_predicate(const Problem& problem, Term formula) {
  const TermList reached = problem.with_predicates(formula);
  return std::any_of(reached.begin() + 1, reached.end(), [&](Term body) {
    return problem.terms.contains(body, [&](Term part) {
      const Node& node = problem.terms[part];
      return node.spatial && (node.op == Op::negation || node.op == Op::wand);
    });
  });
}

/// Whether the formula's models may differ with the size of the sort (Problem::finite_sorts).
bool may_be_finite(const Problem& problem, Term formula, Type type) {
  if (!problem.finite_sorts || !type.is_declared()) return false;
  if (problem.terms[formula].calls) return problem.space_of(type) == nullptr;
  return problem.terms.contains(formula, [&](Term part) {
    return problem.terms[part].open && problem.terms[part].type.kind == Type::Kind::declared;
  });
}

}  // namespace

std::optional<Verdict> decide_bounded(Problem& problem, Term formula, uint32_t effort, uint64_t steps,
                                      std::string& obstacle, Budget& budget) {
  Terms& terms = problem.terms;
  Term prepared;
  const bool is_prepared = budget.attempt(steps, [&] {
    prepared = with_witnesses(problem, unfolded(problem, problem.split_cells(formula), effort + 1, false, budget),
                              false, budget);
    // Unfolding and witnesses would hide that a denied formula is just like an asserted one.
    if (terms[formula].calls || terms[formula].quantified)
      prepared = terms.both(prepared, differences(problem, formula, budget));
    const Term equations = defining_equations(problem, prepared, 2U << (2 * effort), budget);
    prepared = with_known_facts(terms, terms.both(prepared, with_witnesses(problem, equations, false, budget)));
  });
  if (!is_prepared) return std::nullopt;
  const bool roams = terms[prepared].spatial && (terms[prepared].quantified || terms[prepared].calls);
  // A predicate that is unfolded to its end leaves no call behind, but its locations are still infinite.
  // A case of the problem may lack the quantifiers that make a sort finite.
  const auto is_open = [&](Type type) {
    return may_be_finite(problem, terms[formula].calls ? formula : prepared, type) ||
           (formula != problem.formula &&
            may_be_finite(problem, with_witnesses(problem, problem.formula, false, budget), type));
  };
  for (const bool spare_elements : {true, false}) {
    BoundedSearch search(problem, formula, prepared,
                         {roams ? effort : 0, spare_elements, effort % 2 == 1 && terms[prepared].quantified}, budget);
    std::optional<Verdict> verdict;
    budget.attempt(steps, [&] { verdict = search.run(obstacle); });
    if (verdict && verdict->model) return verdict;
    if (verdict && has_counting_predicate(problem, formula)) {
      obstacle = "a predicate whose rules have a negation or a wand can only be shown to have models";
      break;
    }
    if (std::ranges::none_of(search.taken_as_infinite(), is_open)) return verdict;
    if (verdict)
      obstacle =
          "there is no model in which the declared sorts are infinite, and none was found in which they are small";
  }
  return std::nullopt;
}

}  // namespace cairn::boolean
