#include "boolean/pure/pure_solver.hpp"

#include <algorithm>

namespace cairn::boolean {

using namespace tree;

PureSolver::PureSolver(Problem& problem, Budget& budget, bool takes_quantifiers)
    : problem_(problem),
      takes_quantifiers_(takes_quantifiers),
      terms_(problem.terms),
      budget_(budget),
      valuation_(problem, values_, false, budget) {}

Term PureSolver::name_of(Term formula) {
  const Term name = terms_.variable("quantifier", kBool);
  add(terms_.equal(name, formula));
  return name;
}

void PureSolver::add(Term formula) {
  contradictory_ |= formula == kFalse;
  if (formula != kTrue) formulas_.push_back(formula);
}

bool PureSolver::check(TermSpan assumptions) {
  if (contradictory_ || std::ranges::count(assumptions, kFalse) > 0) return false;
  const TermSpan unsent = TermSpan(formulas_).subspan(formulas_sent_);
  if (!z3_) {
    if (formulas_.empty() && assumptions.empty()) return true;
    if (!equalities_) equalities_.emplace(terms_, budget_);
    const auto is_taken = [&](Term formula) { return equalities_->takes(formula); };
    if (std::ranges::all_of(unsent, is_taken) && std::ranges::all_of(assumptions, is_taken)) {
      for (const Term formula : unsent) equalities_->add(formula);
      formulas_sent_ = formulas_.size();
      if (!equalities_->check(assumptions, values_)) return false;
      valuation_.forget();
      return true;
    }
    // Pointers alone often contradict each other.
    for (const Term formula : unsent) {
      for (const Term conjunct : terms_.conjuncts(formula)) {
        if (is_taken(conjunct)) equalities_->add(conjunct);
      }
    }
    contradictory_ = !equalities_->check({}, values_);
    if (contradictory_) return false;
    equalities_.reset();
    z3_.emplace(terms_, budget_, takes_quantifiers_);
    formulas_sent_ = 0;
  }
  for (; formulas_sent_ < formulas_.size(); ++formulas_sent_) z3_->add(lowered(formulas_[formulas_sent_]));
  TermList assumed;
  for (const Term assumption : assumptions) assumed.push_back(lowered(assumption));
  instantiate_comparisons();
  if (!z3_->check(assumed)) return false;
  read_z3_model();
  return true;
}

void PureSolver::note_element(Term element) {
  budget_.tick(elements_.size() / 16);
  if (std::ranges::count(elements_, element) == 0) elements_.push_back(element);
}

/// The same term, in which sets and bags occur only as variables whose elements are counted.
Term PureSolver::lowered(Term term) {
  return terms_.rewrite(term, lowered_, [&](Term part) {
    budget_.tick();
    const Node& node = terms_[part];
    if (node.op == Op::constant && node.type.is_declared()) constants_.insert(part);
    if (node.op == Op::variable && node.type.is_declared() && problem_.takes_addresses)
      z3_->add(terms_.make(Op::at_most, terms_.constant(node.type, 0), part));
    const auto is_collection = [&](Term argument) { return terms_[argument].type.is_collection(); };
    if (node.op == Op::apply && (node.type.is_collection() || std::ranges::any_of(node.arguments, is_collection)))
      throw GiveUp("functions that take or return sets or bags are not decided");
    if (node.op == Op::field_address) {
      const Term base = lowered(node.arguments[1]);
      const Term field = terms_.make(Op::sum, base, terms_.integer(node.place().field * kFieldStride));
      return terms_.both(lowered(problem_.is_location(base)), terms_.equal(lowered(node.arguments[0]), field));
    }
    if (node.arguments.empty() || !is_collection(node.arguments[0])) return Term();
    if (node.op == Op::count) {
      const Term element = lowered(node.arguments[1]);
      note_element(element);
      return occurrences(node.arguments[0], element);
    }
    const Term name = terms_.variable("comparison", kBool);
    const Term witness = terms_.variable("element", terms_[node.arguments[0]].type.element());
    note_element(witness);
    z3_->add(terms_.implies(holds_at(part, witness), name));
    comparisons_.push_back({part, name});
    return name;
  });
}

Term PureSolver::occurrences(Term collection, Term element) {
  if (const auto known = occurrences_.find({collection, element}); known != occurrences_.end()) return known->second;
  budget_.tick(8);
  const Node& node = terms_[collection];
  const Term zero = terms_.integer(0);
  const auto larger = [&](Term a, Term b) { return terms_.choice(terms_.less(a, b), b, a); };
  const auto if_it_is = [&](Term member, Term then, Term otherwise) {
    note_element(member);
    return terms_.choice(terms_.equal(element, member), then, otherwise);
  };
  Term result = zero;
  if (node.op == Op::constant) {
    for (const auto& [member, number] : terms_.bag_of(collection))
      result = if_it_is(lowered(terms_.constant(node.type.element(), member)), terms_.integer(number), result);
  } else if (node.op == Op::variable) {
    result = terms_.make(Op::count, collection, element);
    z3_->add(terms_.make(Op::at_most, zero, result));
    if (node.type.shape == Type::Shape::set) z3_->add(terms_.make(Op::at_most, result, terms_.integer(1)));
  } else if (node.op == Op::singleton) {
    result = if_it_is(lowered(node.arguments[0]), larger(lowered(node.arguments[1]), zero), zero);
  } else if (node.op == Op::choice) {
    result = terms_.choice(lowered(node.arguments[0]), occurrences(node.arguments[1], element),
                           occurrences(node.arguments[2], element));
  } else if (node.op == Op::apply) {
    throw GiveUp("functions that take or return sets or bags are not decided");
  } else {
    const Term a = occurrences(node.arguments[0], element);
    const Term b = occurrences(node.arguments[1], element);
    if (node.op == Op::join) result = larger(a, b);
    if (node.op == Op::meet) result = terms_.choice(terms_.less(a, b), a, b);
    if (node.op == Op::merge) result = terms_.make(Op::sum, a, b);
    if (node.op == Op::without) result = larger(terms_.make(Op::sum, a, terms_.scaled(-1, b)), zero);
  }
  return occurrences_[{collection, element}] = result;
}

Term PureSolver::holds_at(Term atom, Term element) {
  const Node& node = terms_[atom];
  const Term left = occurrences(node.arguments[0], element);
  return terms_.make(node.op == Op::equal ? Op::equal : Op::at_most, left, occurrences(node.arguments[1], element));
}

void PureSolver::instantiate_comparisons() {
  for (bool changed = true; std::exchange(changed, false);) {
    for (size_t i = 0; i < comparisons_.size(); ++i) {
      for (; comparisons_[i].elements_done < elements_.size(); ++comparisons_[i].elements_done) {
        const auto [atom, name, next] = comparisons_[i];
        if (terms_[terms_[atom].arguments[0]].type.element() != terms_[elements_[next]].type) continue;
        z3_->add(terms_.implies(name, holds_at(atom, elements_[next])));
        changed = true;
      }
    }
  }
}

/// The elements of declared sorts are numbered anew from 1, unless the numbers are addresses of fields.
void PureSolver::read_z3_model() {
  values_.clear();
  valuation_.forget();
  Substitution renamed;
  std::map<Type, int64_t> last_numbers;
  std::map<Term, Bag> bags;
  // Inner terms come first, so the arguments of each term have their values by then.
  Substitution known;
  const auto evaluated = [&](Term term) { return terms_.rewrite(term, known, [](Term /*part*/) { return Term(); }); };
  for (const auto& [term, number] : z3_->values()) {
    const Node& node = terms_[term];
    Term value = terms_.constant(node.type, number);
    if (node.type.is_declared() && !problem_.takes_addresses && !constants_.contains(value) && number != 0) {
      Term& other = renamed[value];
      while (!other.valid() || constants_.contains(other))
        other = terms_.constant(node.type, ++last_numbers[node.type]);
      value = other;
    }
    known[term] = value;
    auto arguments = node.arguments;
    for (Term& argument : arguments) argument = evaluated(argument);
    if (node.op == Op::count && number > 0) bags[node.arguments[0]][terms_[arguments[1]].data] = number;
    if (node.op == Op::variable || node.op == Op::apply) values_[terms_.rebuild(term, arguments)] = value;
  }
  for (const auto& [variable, bag] : bags) values_[variable] = terms_.constant(terms_[variable].type, bag);
}

}  // namespace cairn::boolean
