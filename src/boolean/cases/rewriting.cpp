// Rules for the cases that symbolic heaps cannot express. Each turns "P entails N" into other formulas, which must all
// be refuted:
//
// - To prove a wand, add its left side to P. To use one, give up a part of P that entails its left side for its right.
// - To get at such a wand, or at a Boolean combination inside a `sep`, cancel the other operands of N against parts of
// P.
//   A call of P is unfolded if N needs a cell of it.
// - If the sets or bags of all calls hold just the keys of their cells, prove the entailment without them. Both sides
//   then describe one heap, so they have the same keys, and that leaves a plain formula.
#include <algorithm>
#include <bit>

#include "boolean/bounded/bounded.hpp"
#include "boolean/cases/case_search.hpp"
#include "support/partition.hpp"

namespace cairn::boolean {

using namespace tree;

namespace {

constexpr uint32_t kDeepestRewriting = 24;
constexpr size_t kMostAtomsDivided = 7;
constexpr uint64_t kStepsForBounds = 300'000;

Term key_of(const Terms& terms, Term cell, Place key) {
  return terms[cell].place().record == key.record ? terms[cell].arguments[key.field + 1] : Term();
}

}  // namespace

class CaseSearch::Rewriter {
 public:
  /// `facts` are plain, and `given` has no existentials.
  Rewriter(CaseSearch& owner, Term facts, Case given, Term wanted)
      : owner_(owner),
        problem_(owner.problem_),
        terms_(owner.terms_),
        given_(std::move(given)),
        wanted_(wanted),
        pure_(problem_, owner.budget_) {
    facts_ = terms_.both(facts, terms_.all(std::exchange(given_.conditions, {})));
    // Cells are apart from nil and from each other, and that is worth keeping when they are cancelled.
    for (size_t i = 0; i < given_.cells.size(); ++i) {
      const Term address = terms_[given_.cells[i]].arguments[0];
      TermList apart{facts_, terms_.distinct(address, problem_.space_of(terms_[address].type)->nil)};
      for (size_t j = 0; j < i; ++j)
        apart.push_back(terms_.negation(problem_.collide(given_.cells[i], given_.cells[j])));
      facts_ = terms_.all(apart);
    }
    for (const Term fact : terms_.conjuncts(facts_)) {
      if (terms_[fact].is_plain()) pure_.add(fact);
    }
  }

  bool proves() {
    if (!pure_.check()) return true;
    const Node& goal = terms_[wanted_];
    if (goal.op == Op::wand)
      return entails(terms_.separate(std::array{terms_.separate(given_.spatial_parts()), goal.arguments[0]}),
                     goal.arguments[1]);
    if (use_wand()) return true;
    return std::ranges::any_of(cases_of(problem_, wanted_, owner_.budget_),
                               [&](const Case& wanted) { return proves(wanted); });
  }

 private:
  bool entails(Term left, Term right) {
    return owner_.refutes(terms_.all(std::array{facts_, left, terms_.negation(right)}));
  }
  bool follows(Term condition) {
    return terms_[condition].is_plain() && (condition == kTrue || !pure_.check(std::array{terms_.negation(condition)}));
  }

  bool has_collections(const Case& one) const {
    return std::ranges::any_of(one.calls, [&](Term call) {
      return std::ranges::any_of(terms_[call].arguments,
                                 [&](Term argument) { return terms_[argument].type.is_collection(); });
    });
  }

  /// Whether `use` accepts the rest of the atoms for some part that entails the formula. Small parts come first.
  template <class Use>
  bool with_part_for(const TermList& atoms, Term formula, const Use& use) {
    if (const auto same = std::ranges::find(atoms, formula); same != atoms.end()) {
      TermList rest = atoms;
      rest.erase(rest.begin() + (same - atoms.begin()));
      return use(rest);
    }
    if (atoms.size() > kMostAtomsDivided) return false;
    Vars subsets = consecutive(0, size_t{1} << atoms.size());
    std::ranges::stable_sort(subsets, {},
                             [](uint32_t subset) { return subset == 0 ? 2 : 2 * std::popcount(subset) - 1; });
    for (const uint32_t subset : subsets) {
      std::array<TermList, 2> halves;
      for (size_t i = 0; i < atoms.size(); ++i) halves[subset >> i & 1U].push_back(atoms[i]);
      if (entails(terms_.separate(halves[1]), formula)) return use(halves[0]);
    }
    return false;
  }

  bool use_wand() {
    for (const Term wand : given_.others) {
      if (!terms_.is(wand, Op::wand)) continue;
      TermList atoms = given_.spatial_parts();
      atoms.erase(std::ranges::find(atoms, wand));
      const auto go_on = [&](TermList rest) {
        rest.push_back(terms_[wand].arguments[1]);
        return entails(terms_.separate(rest), wanted_);
      };
      if (with_part_for(atoms, terms_[wand].arguments[0], go_on)) return true;
    }
    return false;
  }

  bool proves(const Case& wanted) {
    const bool is_flat = wanted.others.empty() && !has_collections(wanted);
    if (is_flat && !has_collections(given_)) return false;
    if (wanted.others.empty() && proves_by_keys(wanted)) return true;
    if (is_flat) return false;
    for (const Term cell : wanted.cells) {
      if (const std::optional<bool> outcome = cancel_cell(wanted, cell)) return *outcome;
    }
    TermList parts = wanted.spatial_parts();
    const auto closed =
        std::ranges::find_if(parts, [&](Term part) { return part != kTrue && terms_.unknowns(part).empty(); });
    if (parts.size() < 2 || closed == parts.end()) return false;
    const Term first = *closed;
    parts.erase(closed);
    const Term others =
        terms_.exists(wanted.existentials, terms_.both(terms_.all(wanted.conditions), terms_.separate(parts)));
    return with_part_for(given_.spatial_parts(), first,
                         [&](const TermList& rest) { return entails(terms_.separate(rest), others); });
  }

  /// The cell of the left side that is at the same address, or an invalid term.
  Term partner_of(Term cell, const TermList& cells) {
    const auto found = std::ranges::find_if(
        cells, [&](Term own) { return terms_[own].data == terms_[cell].data && follows(problem_.collide(own, cell)); });
    return found == cells.end() ? Term() : *found;
  }

  /// Nothing if the left side has no cell there, and no call that starts there.
  std::optional<bool> cancel_cell(Case wanted, Term cell) {
    const Term address = terms_[cell].arguments[0];
    if (terms_[address].open) return std::nullopt;
    Case rest = given_;
    if (const Term partner = partner_of(cell, given_.cells); partner.valid()) {
      rest.cells.erase(std::ranges::find(rest.cells, partner));
      wanted.cells.erase(std::ranges::find(wanted.cells, cell));
      wanted.conditions.push_back(problem_.describes(cell, partner));
      return entails(rest.formula(terms_), without_forced_existentials(wanted));
    }
    for (Term& call : rest.calls) {
      const auto& arguments = terms_[call].arguments;
      if (arguments.empty() || terms_[arguments[0]].type != terms_[address].type ||
          !follows(terms_.equal(arguments[0], address)))
        continue;
      call = problem_.unfold(call);
      return entails(rest.formula(terms_), wanted_);
    }
    return std::nullopt;
  }

  Term without_forced_existentials(const Case& wanted) {
    return problem_.exists(wanted.existentials,
                           terms_.both(terms_.all(wanted.conditions), terms_.separate(wanted.spatial_parts())));
  }

  /// For a right side with one call, whose cells are cells of the left side.
  bool proves_by_keys(Case wanted) {
    if (wanted.calls.size() != 1 || wanted.loose || given_.loose || !given_.others.empty()) return false;
    Flattening& flattening = *owner_.flattening_;
    const Node& call = terms_[wanted.calls[0]];
    const std::optional<Contents> contents = flattening.contents(call.data);
    if (!contents || !contents->exact) return false;
    const Term collection = call.arguments[contents->parameter];
    const auto mentions_it = [&](Term part) { return terms_.mentions(part, collection); };
    const bool is_free =
        std::ranges::count(wanted.existentials, collection) > 0 && std::ranges::none_of(wanted.conditions, mentions_it);
    if (is_free) return proves_shape(wanted.formula(terms_));
    const Type type = terms_[collection].type;
    TermList cells = given_.cells;
    for (const Term cell : wanted.cells) {
      const Term partner = partner_of(cell, cells);
      if (!partner.valid()) return false;
      cells.erase(std::ranges::find(cells, partner));
      wanted.conditions.push_back(problem_.describes(cell, partner));
    }
    Term keys = terms_.constant(type, 0);
    const auto add = [&](Term more) {
      keys = terms_.make(type.shape == Type::Shape::set ? Op::join : Op::merge, keys, more);
    };
    for (const Term cell : cells) {
      if (const Term key = key_of(terms_, cell, contents->key); key.valid())
        add(terms_.make(Op::singleton, std::array{key, terms_.integer(1)}, 0, type));
    }
    for (const Term own : given_.calls) {
      const std::optional<Contents> inner = flattening.contents(terms_[own].data);
      if (!inner || inner->key != contents->key || terms_[terms_[own].arguments[inner->parameter]].type != type)
        return false;
      add(terms_[own].arguments[inner->parameter]);
    }
    wanted.conditions.push_back(terms_.equal(collection, keys));
    // What is plain now must follow from the facts, and the engines get the rest.
    TermList shape;
    for (const Term conjunct : terms_.conjuncts(without_forced_existentials(wanted))) {
      if (!terms_[conjunct].is_plain())
        shape.push_back(conjunct);
      else if (!follows(conjunct))
        return false;
    }
    return proves_shape(terms_.all(shape));
  }

  bool proves_shape(Term wanted) {
    Flattening& flattening = *owner_.flattening_;
    const Term spatial = terms_.separate(given_.spatial_parts());
    const Term known = terms_.both(spatial, facts_about(terms_, terms_.conjuncts(facts_), std::array{spatial, wanted}));
    const Flattening::Entailment flat = flattening.entailment(known, wanted, true);
    bool holds = false;
    owner_.ran_out_of_steps_ |= !owner_.budget_.venture(owner_.steps_, [&] {
      holds = solver::solve(flattening.definitions(),
                            {.kind = Query::Kind::entailment, .left = flat.left, .right = flat.right}, false,
                            owner_.budget_)
                  .holds;
    });
    return holds;
  }

  CaseSearch& owner_;
  Problem& problem_;
  Terms& terms_;
  Case given_;
  Term wanted_;
  Term facts_;
  PureSolver pure_;
};

bool CaseSearch::refutes(Term formula) {
  if (formula == kFalse) return true;
  if (depth_ >= kDeepestRewriting) return false;
  std::string ignored;
  std::optional<Verdict> verdict;
  budget_.venture(UINT64_MAX,
                  [&] { verdict = decide_bounded(problem_, formula, 0, kStepsForBounds, ignored, budget_); });
  if (verdict) return !verdict->model;
  CaseSearch inner(problem_, formula, budget_, Purpose::refutation, depth_ + 1);
  verdict = inner.run(steps_, ignored);
  ran_out_of_steps_ |= inner.ran_out_of_steps_;
  return verdict.has_value();
}

bool CaseSearch::refutes_by_rewriting(const Literals& part) {
  TermList facts;
  for (const auto& [atom, value] : part) {
    if (terms_[atom].is_plain()) facts.push_back(terms_.literal(atom, value));
  }
  const auto [left, right] = skeleton_.entailment_for(part);
  const auto needs_rules = [&](Term term) {
    const Node& node = terms_[term];
    return node.type.is_collection() ||
           (node.spatial && (node.op == Op::wand || node.op == Op::negation || node.op == Op::conjunction));
  };
  bool refuted = false;
  const auto rewrite = [&] {
    refuted = std::ranges::all_of(cases_of(problem_, left, budget_), [&](Case given) {
      Substitution witnesses;
      for (const Term variable : std::exchange(given.existentials, {}))
        witnesses[variable] = terms_.copy_of(variable, false);
      for (TermList* list : {&given.conditions, &given.cells, &given.calls, &given.others}) {
        for (Term& term : *list) term = terms_.bind(term, witnesses);
      }
      for (Term& cell : given.cells) cell = problem_.with_values(cell);
      return Rewriter(*this, terms_.all(facts), std::move(given), right).proves();
    });
  };
  if (terms_.contains(terms_.both(left, terms_.negation(right)),
                      [&](Term term) { return term != terms_.negation(right) && needs_rules(term); }))
    budget_.venture(UINT64_MAX, rewrite);
  return refuted;
}

/// Choices in separate structures multiply the cases. This proves a `sep` from another, group by group, where operands
/// are in one group if they share a pointer.
bool CaseSearch::refutes_in_parts() {
  TermList facts;
  std::array<TermList, 2> sides;
  for (const Term conjunct : terms_.conjuncts(with_witnesses(problem_, formula_, false, budget_))) {
    const bool denied = terms_.is(conjunct, Op::negation);
    const Term atom = denied ? terms_[conjunct].arguments[0] : conjunct;
    const TermList inner = terms_.conjuncts(atom);
    const auto separation = std::ranges::find_if(inner, [&](Term one) { return terms_.is(one, Op::separate); });
    if (!terms_[conjunct].spatial) facts.push_back(conjunct);
    if (separation == inner.end() || !sides[denied ? 1 : 0].empty()) continue;
    TermList& operands = sides[denied ? 1 : 0];
    operands.assign(terms_[*separation].arguments.begin(), terms_[*separation].arguments.end());
    for (const Term one : inner) {
      if (terms_[one].spatial && one != *separation) return false;
      if (one != *separation) operands[0] = terms_.both(operands[0], one);
    }
  }
  TermList operands = sides[0];
  operands.insert(operands.end(), sides[1].begin(), sides[1].end());
  Partition groups(operands.size());
  std::map<Term, uint32_t> holders;
  for (uint32_t i = 0; i < operands.size(); ++i) {
    TermSet seen;
    terms_.visit(operands[i], seen, [&](Term term) {
      const Node& node = terms_[term];
      for (const Term argument :
           node.op == Op::points_to || node.op == Op::call ? TermSpan(node.arguments) : TermSpan()) {
        const bool is_pointer =
            !terms_[argument].open && !problem_.is_nil(argument) && flattening_->sort_of(argument) == Sort::pointer;
        if (is_pointer) groups.merge(i, holders.try_emplace(argument, i).first->second);
      }
      return node.spatial;
    });
  }
  std::map<uint32_t, std::array<TermList, 2>> parts;
  for (uint32_t i = 0; i < operands.size(); ++i)
    parts[groups.find(i)][i < sides[0].size() ? 0 : 1].push_back(operands[i]);
  return parts.size() > 1 && !sides[0].empty() && !sides[1].empty() &&
         std::ranges::all_of(parts, [&](const auto& entry) {
           const auto& [given, wanted] = entry.second;
           return refutes(terms_.all(
               std::array{terms_.all(facts), terms_.separate(given), terms_.negation(terms_.separate(wanted))}));
         });
}

}  // namespace cairn::boolean
