#include "tree/skeleton.hpp"

#include <algorithm>

namespace cairn::tree {

namespace {

/// The disequalities between the cells of a `sep` only spare the engines some work.
constexpr size_t kMostCellsCompared = 32;

class WitnessNamer {
 public:
  WitnessNamer(Problem& problem, bool name_choices, Budget& budget)
      : problem_(problem), terms_(problem.terms), name_choices_(name_choices), budget_(budget) {}

  /// On the whole heap, two occurrences of a formula can share their witnesses. Inside a `sep` they cannot.
  Term name(Term term, bool positive, bool inside) {
    const Node& node = terms_[term];
    if (!node.quantified && !(name_choices_ && node.spatial)) return term;
    if (const auto known = done_.find({term, positive}); known != done_.end() && !inside) return known->second;
    budget_.tick(4);
    Term result = term;
    if (node.op == Op::exists && positive) {
      TermList witnesses;
      result = name(problem_.open(term, false, witnesses), true, inside);
    } else if (is_connective(node) || (node.op == Op::separate && positive)) {
      auto parts = node.arguments;
      for (Term& part : parts)
        part = name(part, positive != (node.op == Op::negation), inside || node.op == Op::separate);
      if (name_choices_ && inside && positive && node.op == Op::disjunction && node.spatial) guard(parts);
      result = terms_.rebuild(term, parts);
    }
    if (!inside) done_[{term, positive}] = result;
    return result;
  }

 private:
  void guard(std::span<Term> alternatives) {
    Term none_before = kTrue;
    for (Term& alternative : alternatives) {
      const Term taken = &alternative == &alternatives.back() ? kTrue : terms_.variable("choice", kBool);
      alternative = terms_.all(std::array{none_before, taken, alternative});
      none_before = terms_.both(none_before, terms_.negation(taken));
    }
  }

  Problem& problem_;
  Terms& terms_;
  bool name_choices_;
  Budget& budget_;
  std::map<std::pair<Term, bool>, Term> done_;
};

}  // namespace

Term with_witnesses(Problem& problem, Term formula, bool name_choices, Budget& budget) {
  return WitnessNamer(problem, name_choices, budget).name(formula, true, false);
}

Skeleton::Skeleton(Problem& problem, Term formula, Budget& budget)
    : problem_(problem), terms_(problem.terms), formula_(with_witnesses(problem, formula, true, budget)) {
  const Term outline = abstract(formula_);
  TermSet seen;
  terms_.visit(formula_, seen, [&](Term part) {
    budget.tick();
    const Node& node = terms_[part];
    const bool is_atom =
        node.type == kBool && node.op != Op::constant && node.op != Op::anything && !is_connective(node);
    if (is_atom && (node.is_plain() || abstracted_.contains(part))) atoms_.push_back(part);
    return true;
  });
  abstraction_ = terms_.both(outline, terms_.all(facts_));
}

Term Skeleton::abstract(Term part) {
  return terms_.rewrite(part, abstracted_, [&](Term term) {
    if (terms_[term].is_plain()) return term;
    if (is_connective(terms_[term])) return Term();
    const Term name = terms_.variable("atom", kBool);
    facts_.push_back(terms_.implies(name, consequences_of(term)));
    return name;
  });
}

/// A plain formula that holds wherever the spatial one does.
Term Skeleton::consequences_of(Term spatial) {
  const Node& node = terms_[spatial];
  if (node.is_plain()) return spatial;
  if (const auto known = consequences_.find(spatial); known != consequences_.end()) return known->second;
  TermList parts;
  if (node.op == Op::points_to) {
    parts.push_back(terms_.distinct(node.arguments[0], problem_.space_of(terms_[node.arguments[0]].type)->nil));
  } else if (node.op == Op::conjunction || node.op == Op::disjunction || node.op == Op::separate) {
    TermList cells;
    for (const Term part : node.arguments) {
      parts.push_back(consequences_of(part));
      if (node.op != Op::separate || !terms_.is(part, Op::points_to) || cells.size() == kMostCellsCompared) continue;
      for (const Term other : cells) parts.push_back(terms_.negation(problem_.collide(part, other)));
      cells.push_back(part);
    }
  }
  const Term result = node.op == Op::disjunction ? terms_.any(parts) : terms_.all(parts);
  return consequences_[spatial] = result;
}

Term Skeleton::clause_against(const Literals& literals) {
  TermList parts;
  for (const auto& [atom, value] : literals) parts.push_back(terms_.literal(abstract(atom), !value));
  return terms_.any(parts);
}

std::pair<Term, Term> Skeleton::entailment_for(const Literals& literals) {
  Substitution known;
  for (const auto& [atom, value] : literals) {
    if (terms_[atom].is_plain()) known[atom] = Terms::truth(value);
  }
  TermList facts;
  TermList left;
  TermList right;
  for (const auto& [atom, value] : literals) {
    auto arguments = terms_[atom].arguments;
    for (Term& argument : arguments) argument = terms_.rewrite(argument, known, [](Term /*part*/) { return Term(); });
    const Term simpler = terms_.rebuild(atom, arguments);
    if (terms_[atom].is_plain()) {
      facts.push_back(terms_.literal(simpler, value));
    } else {
      (value ? left : right).push_back(simpler);
    }
  }
  TermList both = left;
  both.insert(both.end(), right.begin(), right.end());
  left.push_back(facts_about(terms_, facts, both));
  return {terms_.all(left), terms_.any(right)};
}

Term facts_about(Terms& terms, TermSpan facts, TermSpan subjects) {
  const auto each_variable = [&](Term term, TermSet& seen, const auto& visitor) {
    terms.visit(term, seen, [&](Term part) {
      const Node& node = terms[part];
      if (node.op == Op::variable && node.type != kBool) visitor(part);
      return !node.type.is_collection();
    });
  };
  std::multimap<Term, Term> facts_with;
  for (const Term fact : facts) {
    TermSet seen;
    if (!terms.contains(fact, [&](Term part) { return terms[part].type.is_collection(); }))
      each_variable(fact, seen, [&](Term variable) { facts_with.emplace(variable, fact); });
  }
  TermList reached(subjects.begin(), subjects.end());
  TermSet seen;
  for (size_t next = 0; next < reached.size(); ++next) {
    each_variable(reached[next], seen, [&](Term variable) {
      for (auto [entry, end] = facts_with.equal_range(variable); entry != end; ++entry)
        reached.push_back(entry->second);
    });
  }
  return terms.all(TermSpan(reached).subspan(subjects.size()));
}

}  // namespace cairn::tree
