#include "solver/cyclic/sequent.hpp"

namespace cairn::solver::cyclic {

using proof::Rule;

namespace {

Vars with_nil(const Vars& arguments) {
  Vars known{kNil};
  known.insert(known.end(), arguments.begin(), arguments.end());
  return known;
}

AtomList take(AtomList& atoms, Positions positions) {
  AtomList taken;
  for (const uint32_t position : positions) taken.push_back(atoms[position]);
  std::ranges::sort(positions, std::greater());
  for (const uint32_t position : positions) atoms.erase(atoms.begin() + position);
  return taken;
}

Atom take_one(AtomList& atoms, uint32_t position) {
  Atom taken = std::move(atoms[position]);
  atoms.erase(atoms.begin() + position);
  return taken;
}

AtomList renamed_atoms(const Atoms& atoms, const Vars& renaming) {
  AtomList result = spatial_atoms(atoms);
  for (Atom& atom : result) {
    for (Var& argument : atom.arguments) argument = renaming[argument];
  }
  return result;
}

template <class List>
void add_renamed(List& list, const std::vector<VarPair>& pairs, const Vars& renaming) {
  for (const auto& [a, b] : pairs) list.push_back({renaming[a], renaming[b]});
}

Vars numbers(const AtomList& atoms, const Positions& positions) {
  Vars result;
  for (const uint32_t position : positions) result.push_back(atoms[position].number);
  return result;
}

uint32_t position_of(const AtomList& atoms, uint32_t number) {
  return static_cast<uint32_t>(std::ranges::find(atoms, number, &Atom::number) - atoms.begin());
}

Constraint equation(Var a, Var b) { return Constraint::equal(LinearTerm::of(a), LinearTerm::of(b)); }

}  // namespace

AtomList spatial_atoms(const Atoms& atoms) {
  AtomList result;
  result.reserve(atoms.cells.size() + atoms.calls.size());
  for (const PointsTo& cell : atoms.cells) {
    Atom& atom = result.emplace_back(Atom{{}, cell.record, cell.only_field, {cell.source}});
    atom.arguments.insert(atom.arguments.end(), cell.values.begin(), cell.values.end());
  }
  for (const Call& call : atoms.calls) result.push_back({call.predicate, {}, kNone, call.arguments});
  return result;
}

void append(Atoms& atoms, const Atom& atom) {
  if (atom.is_cell()) {
    atoms.cells.push_back(
        {atom.arguments[0], atom.record, {atom.arguments.begin() + 1, atom.arguments.end()}, atom.field});
  } else {
    atoms.calls.push_back({atom.predicate, atom.arguments});
  }
}

Sequent::Sequent(const Theory& theory, const proof::Statement& statement)
    : outside(statement.outside), theory_(&theory) {
  Vars renaming = extend({}, statement.left, false);
  // The left side's equalities must reach the right side, so they wait until both are there.
  add_left(statement.left, renaming, {.depth = kNone});
  for (Atom& atom : left) atom.ancestor = atom.number;
  renaming.resize(statement.left.free_count + 1);
  add_right(statement.right, extend(renaming, statement.right, true), 0);
  apply_pending_equalities();
}

Vars Sequent::extend(Vars known, const Formula& formula, bool existential) {
  while (known.size() < formula.variables.size()) {
    sorts_.push_back(formula.variables[known.size()].sort);
    existential_.push_back(existential);
    known.push_back(count(sorts_) - 1);
  }
  return known;
}

void Sequent::replace(Var from, Var to) {
  const auto rename = [&](Var& variable) { variable = variable == from ? to : variable; };
  const auto rename_pairs = [&](auto& pairs) {
    for (VarPair& pair : pairs) rename(pair.left), rename(pair.right);
  };
  const auto rename_addresses = [&](std::vector<FieldAddress>& addresses) {
    for (FieldAddress& address : addresses) rename(address.address), rename(address.base);
  };
  for (Atom& atom : right) std::ranges::for_each(atom.arguments, rename);
  rename_pairs(demands.equal);
  rename_pairs(demands.distinct);
  rename_addresses(demands.addresses);
  if (is_existential(from)) return;
  replacements_.push_back({from, to});
  for (Atom& atom : left) std::ranges::for_each(atom.arguments, rename);
  std::ranges::for_each(outside, rename);
  rename_pairs(pending_equalities_);
  rename_addresses(addresses_);
  rename_pairs(distinct);
  for (auto& [a, b] : distinct) {
    if (a > b) std::swap(a, b);
    pointers_contradict_ |= a == b;
  }
}

Var Sequent::current(Var variable) const {
  for (const auto& [from, to] : replacements_) variable = variable == from ? to : variable;
  return variable;
}

void Sequent::assume_equal(Var a, Var b) {
  pending_equalities_.push_back({a, b});
  apply_pending_equalities();
}

void Sequent::apply_pending_equalities() {
  while (!pending_equalities_.empty()) {
    const VarPair pair = pending_equalities_.back();
    pending_equalities_.pop_back();
    if (pair.left != pair.right) replace(std::max(pair.left, pair.right), std::min(pair.left, pair.right));
  }
  solve_demands();
}

void Sequent::assume_distinct(Var a, Var b) {
  pointers_contradict_ |= a == b;
  distinct.push_back({std::min(a, b), std::max(a, b)});
}

void Sequent::assume(const Constraint& constraint) {
  assumptions.push_back(constraint);
  facts.add(constraint);
}

Vars Sequent::allocated_by(const Atom& atom) const {
  if (atom.is_cell()) return atom.field == kNone ? Vars{atom.arguments[0]} : Vars();
  Vars sources;
  for (const Var parameter : theory_->invariants[atom.predicate].allocated)
    sources.push_back(atom.arguments[parameter - 1]);
  return sources;
}

void Sequent::add_left(const Formula& formula, const Vars& renaming, const Atom& origin) {
  Atoms atoms{.addresses = formula.addresses, .arithmetic = formula.arithmetic};
  atoms.rename(renaming);
  for (const auto& [a, b] : formula.distinct) assume_distinct(renaming[a], renaming[b]);
  for (const Constraint& constraint : atoms.arithmetic) assume(constraint);
  addresses_.insert(addresses_.end(), atoms.addresses.begin(), atoms.addresses.end());
  Vars elsewhere = outside;
  elsewhere.push_back(kNil);
  for (const Atom& atom : left) std::ranges::copy(allocated_by(atom), std::back_inserter(elsewhere));
  for (Atom& atom : renamed_atoms(formula, renaming)) {
    atom.number = next_atom_++;
    atom.depth = origin.depth + 1;
    atom.ancestor = origin.ancestor;
    atom.rewritten = origin.rewritten;
    const Vars sources = allocated_by(atom);
    for (const Var source : sources) {
      for (const Var other : elsewhere) assume_distinct(source, other);
    }
    elsewhere.insert(elsewhere.end(), sources.begin(), sources.end());
    if (atom.is_cell() && sources.empty()) assume_distinct(atom.arguments[0], kNil);
    if (!atom.is_cell()) {
      for (const Constraint& fact :
           instance(theory_->invariants[atom.predicate], atom.arguments, proof::size_variable(atom.number)))
        assume(fact);
    }
    left.push_back(std::move(atom));
  }
  theory_->budget.tick(16 + distinct.size() / 4 + 8 * assumptions.size());
  add_renamed(pending_equalities_, formula.equal, renaming);
}

void Sequent::add_right(const Formula& formula, const Vars& renaming, uint32_t depth) {
  demands.append({.addresses = formula.addresses, .arithmetic = formula.arithmetic}, renaming);
  add_renamed(demands.equal, formula.equal, renaming);
  add_renamed(demands.distinct, formula.distinct, renaming);
  for (Atom& atom : renamed_atoms(formula, renaming)) {
    atom.number = next_atom_++;
    atom.depth = depth;
    right.push_back(std::move(atom));
  }
  solve_demands();
}

void Sequent::demand_equal(Var a, Var b) {
  if (a == b) return;
  if (is_integer(a)) {
    demands.arithmetic.push_back(equation(a, b));
  } else {
    demands.equal.push_back({a, b});
  }
}

void Sequent::solve_demands() {
  for (bool changed = true; changed;) {
    for (const VarPair& pair : demands.equal) {
      if (is_existential(pair.right)) {
        replace(pair.right, pair.left);
      } else if (is_existential(pair.left)) {
        replace(pair.left, pair.right);
      }
    }
    std::erase_if(demands.equal, [](VarPair pair) { return pair.left == pair.right; });
    changed =
        0 < std::erase_if(demands.addresses, [&](const FieldAddress& wanted) {
          const auto known = std::ranges::find_if(addresses_, [&](const FieldAddress& other) {
            return other.field == wanted.field && (other.base == wanted.base || other.address == wanted.address);
          });
          if (known != addresses_.end())
            demands.equal.insert(demands.equal.end(), {{known->base, wanted.base}, {known->address, wanted.address}});
          return known != addresses_.end();
        });
  }
}

Sequent Sequent::unfolded_left(uint32_t position, const Formula& rule) const {
  Sequent next = *this;
  const Atom call = take_one(next.left, position);
  next.add_left(rule, next.extend(with_nil(call.arguments), rule, false), call);
  next.apply_pending_equalities();
  return next;
}

bool Sequent::unfold_right(uint32_t position, uint32_t rule, Steps& steps) {
  const Atom call = take_one(right, position);
  steps.push_back({Rule::unfold_right, {call.number}, rule});
  const Formula& body = theory_->definitions.rule({call.predicate, rule});
  const size_t undecided = demands.equal.size();
  add_right(body, extend(with_nil(call.arguments), body, true), call.depth + 1);
  return demands.equal.size() <= undecided;
}

bool Sequent::match(uint32_t left_position, uint32_t right_position, Steps& steps) {
  const Atom given = take_one(left, left_position);
  const Atom wanted = take_one(right, right_position);
  steps.push_back({Rule::match, {given.number, wanted.number}});
  const size_t undecided = demands.equal.size();
  for (size_t i = 0; i < given.arguments.size(); ++i) demand_equal(given.arguments[i], wanted.arguments[i]);
  solve_demands();
  std::ranges::copy(allocated_by(given), std::back_inserter(outside));
  framed |= is_nonempty(given);
  return demands.equal.size() <= undecided;
}

bool Sequent::rewrite_left(const proof::Statement& lemma, uint32_t number, const Positions& atoms,
                           const std::vector<VarPair>& values, const std::vector<VarPair>& pinned, Steps& steps) {
  proof::Step& step = steps.emplace_back(proof::Step{Rule::lemma_left, numbers(left, atoms), number, values});
  const Var first_new = count(sorts_);
  Vars renaming = extend({kNil}, lemma.left, false);
  for (const auto& [variable, value] : pinned) step.constraints.push_back(equation(renaming[variable], value));
  smt::Conjunction conditions = step.constraints;
  const AtomList patterns = spatial_atoms(lemma.left);
  const AtomList taken = take(left, atoms);
  for (size_t i = 0; i < patterns.size(); ++i) {
    for (size_t place = 0; place < taken[i].arguments.size(); ++place) {
      Var& image = renaming[patterns[i].arguments[place]];
      if (is_integer(image)) {
        conditions.push_back(equation(image, taken[i].arguments[place]));
      } else {
        image = taken[i].arguments[place];
      }
    }
  }
  for (const auto& [variable, value] : values) renaming[variable] = value;
  Atoms premise = lemma.left;
  premise.rename(renaming);
  const auto elsewhere = [&](Var variable) {
    return is_outside(renaming[variable]) || std::ranges::any_of(left, [&](const Atom& atom) {
             return std::ranges::count(allocated_by(atom), renaming[variable]) > 0;
           });
  };
  if (!std::ranges::all_of(premise.distinct, [&](VarPair pair) { return known_distinct(pair.left, pair.right); }) ||
      !std::ranges::all_of(lemma.outside, elsewhere)) {
    return false;
  }
  conditions.insert(conditions.end(), premise.arithmetic.begin(), premise.arithmetic.end());
  const std::optional<smt::Conjunction> missing =
      facts.missing_for(conditions, [&](Var v) { return v >= first_new && v < sorts_.size(); });
  if (!missing || !missing->empty()) return false;
  for (const Constraint& condition : conditions) assume(condition);
  renaming.resize(lemma.left.free_count + 1);
  add_left(lemma.right, extend(renaming, lemma.right, false), {.depth = kNone, .rewritten = number});
  apply_pending_equalities();
  return true;
}

bool Sequent::discharge(const Vars& gone, const Atoms& promised) {
  const auto is_gone = [&](Var variable) { return std::ranges::count(gone, variable) > 0; };
  std::erase_if(demands.distinct, [&](VarPair pair) {
    return (is_gone(pair.left) || is_gone(pair.right)) &&
           std::ranges::count(promised.distinct, pair) +
                   std::ranges::count(promised.distinct, VarPair{pair.right, pair.left}) >
               0;
  });
  smt::Conjunction owed;
  std::erase_if(demands.arithmetic, [&](const Constraint& constraint) {
    const bool affected = std::ranges::any_of(constraint.term.monomials, is_gone, &Monomial::variable);
    if (affected) owed.push_back(constraint);
    return affected;
  });
  bool used = false;
  demands.each_variable([&](Var variable) { used |= is_gone(variable); });
  for (const Atom& atom : right) used |= std::ranges::any_of(atom.arguments, is_gone);
  if (used || owed.empty()) return !used;
  Facts known(promised.arithmetic);
  known.add_all(demands.arithmetic);
  return std::ranges::all_of(owed, [&](const Constraint& constraint) { return known.implies(constraint); });
}

bool Sequent::rewrite_right(const proof::Statement& lemma, const Positions& atoms) {
  Vars instance = extend({kNil}, lemma.left, true);
  Vars renaming(instance.begin(), instance.begin() + lemma.left.free_count + 1);
  renaming.resize(lemma.right.variables.size(), kNone);
  const AtomList patterns = spatial_atoms(lemma.right);
  const AtomList taken = take(right, atoms);
  Vars gone;
  for (size_t i = 0; i < patterns.size(); ++i) {
    for (size_t place = 0; place < taken[i].arguments.size(); ++place) {
      const Var variable = patterns[i].arguments[place];
      const Var value = taken[i].arguments[place];
      if (!lemma.right.is_existential(variable)) {
        demand_equal(value, renaming[variable]);
      } else if (renaming[variable] != value) {
        if (renaming[variable] != kNone || !is_existential(value) || std::ranges::count(gone, value) > 0) return false;
        gone.push_back(renaming[variable] = value);
      }
    }
  }
  Atoms promised = lemma.right;
  promised.rename(renaming);
  if (!discharge(gone, promised)) return false;
  // A stand-in atom follows the lemma's outside variables through the solving of the demands.
  const uint32_t kept = count(right);
  Atom& watched = right.emplace_back();
  for (const Var variable : lemma.outside) watched.arguments.push_back(instance[variable]);
  add_right(lemma.left, instance, 0);
  const Vars wanted_outside = take_one(right, kept).arguments;
  return std::ranges::all_of(wanted_outside, [&](Var variable) {
    return is_outside(variable) || std::ranges::any_of(std::span(right).first(kept), [&](const Atom& atom) {
             return atom.is_cell() && atom.field == kNone && atom.arguments[0] == variable;
           });
  });
}

bool Sequent::cancel(const proof::Statement& lemma, uint32_t number, const Positions& left_atoms,
                     const Positions& right_atoms, Steps& steps) {
  steps.push_back({Rule::lemma_right, numbers(right, right_atoms), number});
  const Vars given = numbers(left, left_atoms);
  uint32_t wanted = next_atom_;
  const size_t undecided = demands.equal.size();
  if (!rewrite_right(lemma, right_atoms)) return false;
  for (const uint32_t atom : given) match(position_of(left, atom), position_of(right, wanted++), steps);
  return demands.equal.size() <= undecided;
}

bool Sequent::hopeless() const {
  const auto nonempty = [&](const Atom& atom) { return is_nonempty(atom); };
  if ((right.empty() && std::ranges::any_of(left, nonempty)) || (left.empty() && std::ranges::any_of(right, nonempty)))
    return true;
  if (std::ranges::any_of(demands.distinct, [](VarPair pair) { return pair.left == pair.right; }) ||
      std::ranges::any_of(demands.equal, [&](VarPair pair) { return known_distinct(pair.left, pair.right); })) {
    return true;
  }
  Vars taken;
  for (const Atom& atom : right) {
    const Vars sources = allocated_by(atom);
    if (std::ranges::any_of(sources,
                            [&](Var source) { return is_outside(source) || std::ranges::count(taken, source) > 0; }))
      return true;
    taken.insert(taken.end(), sources.begin(), sources.end());
  }
  return false;
}

std::optional<smt::Conjunction> Sequent::missing_arithmetic() const {
  if (!theory_->has_integers) return smt::Conjunction();
  smt::Conjunction goals = demands.arithmetic;
  Vars sizes;
  LinearTerm surplus;
  bool measured = true;
  for (const auto& [atoms, sign] : {std::pair(&left, 1), std::pair(&right, -1)}) {
    for (const Atom& atom : *atoms) {
      const Var size = proof::size_variable(atom.number);
      surplus.add(atom.is_cell() ? LinearTerm::number(1) : LinearTerm::of(size), sign);
      measured &= is_measured(atom);
      if (atom.is_cell() || sign > 0) continue;
      sizes.push_back(size);
      std::ranges::move(instance(theory_->invariants[atom.predicate], atom.arguments, size), std::back_inserter(goals));
    }
  }
  if (measured) goals.push_back({surplus, Relation::equal});
  theory_->budget.tick(30 * goals.size());
  return facts.missing_for(std::move(goals), [&](Var variable) {
    return is_existential(variable) || std::ranges::count(sizes, variable) > 0;
  });
}

std::optional<VarPair> Sequent::missing_disequality() const {
  for (const auto& [a, b] : demands.distinct) {
    if (!is_existential(a) && !is_existential(b) && !known_distinct(a, b)) return VarPair{a, b};
  }
  return std::nullopt;
}

bool Sequent::is_axiom() const {
  if (!left.empty() || !right.empty() || hopeless() || !demands.equal.empty() || !demands.addresses.empty() ||
      missing_disequality())
    return false;
  const std::optional<smt::Conjunction> missing = missing_arithmetic();
  return missing && missing->empty();
}

proof::Statement Sequent::statement() const {
  proof::Statement result;
  Formula& given = result.left;
  for (const Atom& atom : left) append(given, atom);
  given.addresses = addresses_;
  Atoms wanted = demands;
  for (const Atom& atom : right) append(wanted, atom);
  std::map<Var, Var> sizes;
  for (Constraint constraint : assumptions) {
    constraint.term = constraint.term.renamed([&](Var v) {
      return v < sorts_.size() ? v : sizes.try_emplace(v, sorts_.size() + sizes.size()).first->second;
    });
    given.arithmetic.push_back(std::move(constraint));
  }

  Vars renaming(sorts_.size() + sizes.size(), kNone);
  renaming[kNil] = kNil;
  const auto declare = [&](Formula& formula, Var variable) {
    if (renaming[variable] == kNone)
      renaming[variable] = formula.add_variable({"", is_integer(variable) ? Sort::integer : Sort::pointer});
  };
  wanted.each_variable([&](Var variable) {
    if (!is_existential(variable)) declare(given, variable);
  });
  given.free_count = count(given.variables) - 1;
  result.right = {wanted, given.variables, given.free_count};
  given.each_variable([&](Var variable) { declare(given, variable); });
  wanted.each_variable([&](Var variable) { declare(result.right, variable); });
  for (const VarPair& pair : distinct) {
    if (renaming[pair.left] != kNone && renaming[pair.right] != kNone) given.distinct.push_back(pair);
  }
  for (const Var variable : outside) {
    if (renaming[variable] != kNone) result.outside.push_back(renaming[variable]);
  }
  given.rename(renaming);
  result.right.rename(renaming);
  return result;
}

}  // namespace cairn::solver::cyclic
