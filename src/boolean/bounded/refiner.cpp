#include "boolean/bounded/refiner.hpp"

#include <algorithm>

#include "boolean/bounded/unifier.hpp"
#include "tree/skeleton.hpp"

namespace cairn::boolean {

using namespace tree;

namespace {

constexpr uint32_t kDeepestInnerUnfolding = 4;

size_t number_in(PureSolver& solver, const TermList& count) {
  return std::ranges::count_if(count, [&](Term more) { return solver.holds(more); });
}

Term unfold_calls(Problem& problem, Term term, bool positive, uint32_t depth, bool keep_calls,
                  std::map<std::tuple<Term, bool, uint32_t>, Term>& done, Budget& budget) {
  Terms& terms = problem.terms;
  const Node& node = terms[term];
  if (!node.calls || depth == 0 || (node.op == Op::call && !positive)) return term;
  if (const auto known = done.find({term, positive, depth}); known != done.end()) return known->second;
  budget.tick(64);
  Term result;
  if (node.op == Op::call) {
    result =
        unfold_calls(problem, problem.split_cells(problem.unfold(term)), true, depth - 1, keep_calls, done, budget);
    if (keep_calls) result = terms.either(term, result);
  } else {
    auto parts = node.arguments;
    for (Term& part : parts) {
      const bool flips = node.op == Op::negation || (node.op == Op::wand && &part == parts.data());
      part = unfold_calls(problem, part, positive != flips, depth, keep_calls, done, budget);
    }
    result = terms.rebuild(term, parts);
  }
  return done[{term, positive, depth}] = result;
}

}  // namespace

Term unfolded(Problem& problem, Term formula, uint32_t depth, bool keep_calls, Budget& budget) {
  std::map<std::tuple<Term, bool, uint32_t>, Term> done;
  return unfold_calls(problem, formula, true, depth, keep_calls, done, budget);
}

Refiner::Namer::Namer(Refiner& owner, const TermList& preferred) : owner_(owner) {
  const auto note = [&](Term term) {
    const Node& node = owner.terms_[term];
    if (node.is_plain() && node.type != kBool && node.op != Op::anything)
      names_.try_emplace(owner.solver.value(term), term);
    return true;
  };
  TermSet seen;
  for (const Term formula : preferred) {
    owner.add_to_pool(formula);
    owner.terms_.visit(formula, seen, note);
  }
  owner.budget_.tick(4 * owner.pool_.size());
  std::ranges::for_each(owner.pool_, note);
}

Term Refiner::Namer::name(Term constant, bool by_equality) {
  Terms& terms = owner_.terms_;
  const Node& node = terms[constant];
  if (const auto known = names_.find(constant); known != names_.end()) return known->second;
  if (node.type.is_collection()) {
    Term whole = terms.constant(node.type, 0);
    for (const auto& [element, number] : terms.bag_of(constant)) {
      const std::array arguments{name(terms.constant(node.type.element(), element), false), terms.integer(number)};
      whole = terms.make(node.type.shape == Type::Shape::set ? Op::join : Op::merge, whole,
                         terms.make(Op::singleton, arguments, 0, node.type));
    }
    return whole;
  }
  if (node.type == kBool) return constant;
  if (node.type == kInt && !by_equality) {
    for (const int64_t step : {1, -1}) {
      const auto neighbour = names_.find(terms.integer(checked_add(node.data, -step)));
      if (neighbour != names_.end()) return terms.make(Op::sum, neighbour->second, terms.integer(step));
    }
    return constant;
  }
  const Term spare = terms.variable("spare", node.type);
  for (const Term other : owner_.pool_) {
    if (terms[other].type == node.type) owner_.solver.add(terms.distinct(spare, other));
  }
  if (node.type.is_declared()) owner_.taken_as_infinite_.insert(node.type);
  owner_.add_to_pool(spare);
  return names_[constant] = spare;
}

Term Refiner::Namer::named(TermSpan variables, bool integers) const {
  Terms& terms = owner_.terms_;
  TermList conditions;
  for (const Term variable : variables) {
    const Type type = terms[variable].type;
    if (!type.is_declared() && !(integers && type == kInt)) continue;
    TermList options;
    for (const auto& [value, name] : names_) {
      if (terms[value].type == type) options.push_back(terms.equal(variable, value));
    }
    conditions.push_back(terms.any(options));
  }
  return terms.all(conditions);
}

Refiner::Refiner(Problem& problem, Term formula, Settings settings, Budget& budget)
    : solver(problem, budget, settings.eliminate_quantifiers),
      encoder(problem, formula, settings.extra_addresses, solver, budget),
      problem_(problem),
      terms_(problem.terms),
      settings_(settings),
      budget_(budget) {
  for (const Space& space : problem.spaces) add_to_pool(space.nil);
  add_to_pool(formula);
  for (const Term address : encoder.addresses()) add_to_pool(address);
}

void Refiner::add_to_pool(Term formula) {
  terms_.visit(formula, pooled_, [&](Term term) {
    const Node& node = terms_[term];
    if (node.is_plain() && node.type != kBool && node.op != Op::anything) pool_.push_back(term);
    // Sorts are not empty.
    if (node.op == Op::variable && node.open && node.type.is_declared()) add_to_pool(terms_.constant(node.type, 0));
    return true;
  });
}

bool Refiner::solve(TermSpan assumptions) {
  while (solver.check(assumptions)) {
    bool refined = false;
    for (size_t i = 0, known = encoder.obligations().size(); i < known; ++i) {
      const Obligation& obligation = encoder.obligations()[i];
      if (solver.holds(obligation.switch_on)) refined |= refine(obligation);
    }
    if (!refined) return true;
  }
  return false;
}

void Refiner::require(const Obligation& obligation, Term instance) {
  solver.add(terms_.implies(obligation.switch_on, instance));
}

/// Tells whether it has added an instance.
bool Refiner::refine(const Obligation& obligation) {
  const Op op = terms_[obligation.formula].op;
  if (op == Op::wand) return refine_wand(obligation);
  const Unifier::Outcome outcome = Unifier(*this, obligation).run();
  if (outcome != Unifier::Outcome::stuck) return outcome == Unifier::Outcome::refined;
  return op == Op::separate ? refine_split(obligation) : refine_values(obligation);
}

TermList Refiner::atoms_of(const Obligation& obligation) {
  TermList atoms;
  for (const auto& [guard, atom] : heap_of(obligation).entries) {
    if (solver.holds(guard)) atoms.push_back(atom);
  }
  return atoms;
}

std::unique_ptr<Refiner> Refiner::inner_for(Term ground, const Obligation& obligation, HeapId& heap) {
  budget_.tick(2000);
  auto inner = std::make_unique<Refiner>(
      problem_, ground, Settings{0, settings_.spare_elements, settings_.eliminate_quantifiers}, budget_);
  inner->encoder.take_heaps_literally();
  for (const Space& space : problem_.spaces) inner->solver.add(terms_.equal(space.nil, solver.value(space.nil)));
  // The rules of predicates may mention the script's constants.
  for (const Term term : terms_[ground].calls ? problem_.variables : TermList())
    inner->solver.add(terms_.equal(term, solver.value(term)));
  for (const Term term : settings_.spare_elements ? TermList() : pool_) inner->add_to_pool(solver.value(term));
  SymbolicHeap concrete = heap_of(obligation);
  for (auto& [guard, atom] : concrete.entries) {
    guard = solver.value(guard);
    atom = solver.value(atom);
    if (guard == kTrue) inner->add_to_pool(atom);
  }
  concrete.unnamed.assign(number_in(solver, concrete.unnamed), kTrue);
  heap = inner->encoder.add(std::move(concrete));
  return inner;
}

std::optional<TermList> Refiner::name_solution(Refiner& inner, TermSpan variables, const TermList& preferred) {
  Namer namer(*this, preferred);
  const bool found = inner.solve(std::array{namer.named(variables, true)}) ||
                     inner.solve(std::array{namer.named(variables, false)}) ||
                     (settings_.spare_elements && inner.solve());
  if (!found) return std::nullopt;
  TermList names;
  for (const Term variable : variables)
    names.push_back(namer.name(inner.solver.value(variable), !inner.solver.uses_z3()));
  return names;
}

bool Refiner::refine_values(const Obligation& obligation) {
  const Node& node = terms_[obligation.formula];
  TermList preferred = atoms_of(obligation);
  const uint32_t depth = std::min(count(preferred) + 1, kDeepestInnerUnfolding);
  TermList variables;
  Substitution kept;
  for (const Term bound : node.variables()) kept[bound] = variables.emplace_back(terms_.copy_of(bound, false));
  const Term ground = terms_.bind(solver.value(unfolded(problem_, node.body(), depth, true, budget_)), std::move(kept));
  HeapId heap;
  const std::unique_ptr<Refiner> inner = inner_for(ground, obligation, heap);
  inner->solver.add(inner->encoder.encode(ground, heap, true));
  preferred.push_back(obligation.formula);
  const std::optional<TermList> names = name_solution(*inner, variables, preferred);
  if (!names) return false;
  Substitution values;
  for (size_t i = 0; i < variables.size(); ++i) values[node.arguments[i]] = (*names)[i];
  const Term instance = terms_.bind(node.body(), std::move(values));
  if (!instances_.insert({{obligation.switch_on, instance}, {}}).second) return false;
  require(obligation, terms_.negation(encoder.encode(instance, obligation.heap, false)));
  return true;
}

bool Refiner::refine_split(const Obligation& obligation) {
  const Node& node = terms_[obligation.formula];
  const uint32_t depth = std::min(count(atoms_of(obligation)) + 1, kDeepestInnerUnfolding);
  TermList operands;
  for (const Term operand : node.arguments)
    operands.push_back(solver.value(unfolded(problem_, operand, depth, true, budget_)));
  HeapId heap;
  const std::unique_ptr<Refiner> inner = inner_for(terms_.separate(operands), obligation, heap);
  std::vector<HeapId> parts;
  inner->solver.add(inner->encoder.split(operands, heap, parts));
  if (!inner->solve()) return false;
  // The part with the most unnamed cells takes any that there may be besides, and also the entries that are not there.
  std::vector<size_t> unnamed;
  unnamed.reserve(parts.size());
  for (const HeapId part : parts) unnamed.push_back(number_in(inner->solver, inner->encoder[part].unnamed));
  const size_t largest = std::max_element(unnamed.rbegin(), unnamed.rend()).base() - unnamed.begin() - 1;
  const SymbolicHeap& whole = heap_of(obligation);
  auto next_unnamed = whole.unnamed.begin();
  std::vector<SymbolicHeap> pieces(parts.size());
  std::vector<bool> key;
  for (size_t i = 0; i < parts.size(); ++i) {
    for (size_t entry = 0; entry < whole.entries.size(); ++entry) {
      const bool is_there = solver.holds(whole.entries[entry].guard);
      key.push_back(is_there ? inner->solver.holds(inner->encoder[parts[i]].entries[entry].guard) : i == largest);
      if (key.back()) pieces[i].entries.push_back(whole.entries[entry]);
    }
    for (size_t n = 0; n < whole.unnamed.size(); ++n) key.push_back(n < unnamed[i]);
    for (size_t n = 0; i != largest && n < unnamed[i]; ++n) pieces[i].unnamed.push_back(*next_unnamed++);
  }
  pieces[largest].unnamed.assign(next_unnamed, whole.unnamed.end());
  if (!instances_.insert({{obligation.switch_on}, key}).second) return false;
  TermList holding;
  for (size_t i = 0; i < parts.size(); ++i)
    holding.push_back(encoder.encode(node.arguments[i], encoder.add(std::move(pieces[i])), false));
  require(obligation, terms_.negation(terms_.all(holding)));
  return true;
}

bool Refiner::refine_wand(const Obligation& obligation) {
  const Node& node = terms_[obligation.formula];
  const std::array sides{
      solver.value(unfolded(problem_, node.arguments[0], kDeepestInnerUnfolding - 1, false, budget_)),
      solver.value(node.arguments[1])};
  if (sides[0] == kFalse || sides[1] == kTrue) return false;
  HeapId heap;
  const std::unique_ptr<Refiner> inner = inner_for(terms_.make(Op::wand, sides), obligation, heap);
  for (const Term term : settings_.spare_elements ? TermList() : pool_) {
    if (problem_.space_of(terms_[term].type) != nullptr) inner->encoder.add_address(solver.value(term));
  }
  HeapId found;
  inner->solver.add(inner->encoder.refute_wand(sides[0], sides[1], heap, found));
  const SymbolicHeap& concrete = inner->encoder[found];
  Namer namer(*this, {obligation.formula});
  TermList modest{concrete.unnamed.empty() ? kTrue : terms_.negation(concrete.unnamed[0])};
  for (const auto& [guard, atom] : concrete.entries)
    modest.push_back(terms_.implies(guard, namer.named(terms_[atom].arguments, false)));
  if (!inner->solve(modest) && !(settings_.spare_elements && inner->solve())) return false;
  SymbolicHeap extension{.unnamed = TermList(number_in(inner->solver, concrete.unnamed), kTrue)};
  TermList key{obligation.switch_on, terms_.integer(std::ssize(extension.unnamed))};
  for (const auto& [guard, atom] : concrete.entries) {
    if (!inner->solver.holds(guard)) continue;
    auto arguments = terms_[atom].arguments;
    for (Term& argument : arguments)
      argument = namer.name(inner->solver.value(argument), !node.quantified && !node.calls);
    extension.entries.push_back({kTrue, key.emplace_back(terms_.rebuild(atom, arguments))});
  }
  if (!instances_.insert({key, {}}).second) return false;
  for (const Space& space : extension.unnamed.empty() ? std::vector<Space>() : problem_.spaces)
    taken_as_infinite_.insert(space.type);
  require(obligation, encoder.wand_instance(obligation.formula, obligation.heap, extension, true));
  return true;
}

}  // namespace cairn::boolean
