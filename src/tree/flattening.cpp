#include "tree/flattening.hpp"

#include <algorithm>

#include "support/partition.hpp"

namespace cairn::tree {

namespace {

constexpr size_t kMostGlobals = 16;

struct NotFlat {};

bool is_about_collections(const Terms& terms, Term condition) {
  return terms.contains(condition, [&](Term part) { return terms[part].type.is_collection(); });
}

void limit_to_truth_values(Var variable, Atoms& atoms) {
  atoms.arithmetic.push_back(Constraint::at_most({}, LinearTerm::of(variable)));
  atoms.arithmetic.push_back(Constraint::at_most(LinearTerm::of(variable), LinearTerm::number(1)));
}

/// Whether the rule says that the parameter is the union of its calls' and of its cells' keys.
template <class ContentsOf>
bool collects_keys(Terms& terms, const Case& rule, Term parameter, Place key, const ContentsOf& contents_of,
                   bool& says_more) {
  TermList wanted;
  for (const Term cell : rule.cells) {
    if (terms[cell].place().record == key.record) wanted.push_back(terms[cell].arguments[key.field + 1]);
  }
  for (const Term call : rule.calls) {
    const std::optional<Contents> inner = contents_of(terms[call].data);
    if (!inner || inner->key != key) return false;
    const Term part = terms[call].arguments[inner->parameter];
    const bool is_own = part == parameter || std::ranges::count(rule.existentials, part) > 0;
    says_more |= !inner->exact || !is_own || std::ranges::count(wanted, part) > 0;
    wanted.push_back(part);
  }
  const auto is_union = [&](Term whole) {
    const std::optional<TermList> given = whole.valid() ? summands_of(terms, whole) : std::nullopt;
    return given && std::ranges::is_permutation(*given, wanted);
  };
  const bool is_passed_on = is_union(parameter);
  const auto defines = [&](Term condition) { return is_union(terms.solve_for(parameter, condition)); };
  if (rule.loose || !rule.others.empty() || (!is_passed_on && std::ranges::none_of(rule.conditions, defines)))
    return false;
  says_more |= std::ranges::count_if(rule.conditions, [&](Term condition) {
                 return is_about_collections(terms, condition);
               }) > (is_passed_on ? 0 : 1);
  return true;
}

/// Whether the rule tells true from false.
bool tests_truth(const Terms& terms, const Case& rule) {
  const auto is_truth = [&](Term part) { return part == kTrue || part == kFalse; };
  const auto has_truth = [&](Term atom) { return std::ranges::any_of(terms[atom].arguments, is_truth); };
  const auto has_flag = [&](Term condition) {
    return terms.contains(condition,
                          [&](Term part) { return terms.is(part, Op::variable) && terms[part].type == kBool; });
  };
  return std::ranges::any_of(rule.cells, has_truth) || std::ranges::any_of(rule.calls, has_truth) ||
         std::ranges::any_of(rule.conditions, has_flag);
}

}  // namespace

/// Writes cases as atoms over one table of variables.
class Flattening::Writer {
 public:
  enum class Side { left, right, rule };

  Writer(Flattening& owner, bool shapes_only)
      : owner_(owner), terms_(owner.problem_.terms), shapes_only_(shapes_only) {}

  void add_parameter(Term parameter, Sort sort) { free_.push_back(add(parameter, sort)); }

  /// Nothing for a case of the right side that cannot be written whole.
  std::optional<Atoms> write(const Case& one, Side side) {
    side_ = side;
    atoms_ = {};
    existentials_ = {one.existentials.begin(), one.existentials.end()};
    for (const Term part : one.spatial_parts()) owner_.addresses_.learn_from(part);
    for (const Term condition : one.conditions) owner_.addresses_.learn_from(condition);
    bool whole = one.others.empty();
    bool loose = one.loose || !whole;
    const auto written = [&](Term atom) {
      owner_.budget_.tick(8);
      try {
        write_atom(atom);
        return true;
      } catch (const NotFlat&) {
        return false;
      }
    };
    for (const TermList* list : {&one.cells, &one.calls}) {
      for (const Term atom : *list) {
        if (!written(atom)) whole = false, loose = true;
      }
    }
    for (const Term condition : one.conditions) {
      if (!is_about_collections(terms_, condition)) {
        whole = written(condition) && whole;
      } else {
        exact = false;
        whole = whole && side == Side::rule;
      }
    }
    for (const Term variable : one.existentials) {
      const auto known = variables_.find({variable, Sort::integer});
      if (terms_[variable].type != kBool || known == variables_.end()) continue;
      // A field is a truth value anyway. To say so only burdens the proofs, unless some rule asks which.
      const auto holds_it = [&](Term cell) { return std::ranges::count(terms_[cell].arguments, variable) > 0; };
      if (side == Side::left || owner_.tests_truth_ || std::ranges::none_of(one.cells, holds_it))
        limit_to_truth_values(known->second, atoms_);
    }
    if (loose) atoms_.calls.push_back({owner_.any_heap()});
    whole = whole && (side == Side::left || !needs_spare_elements());
    exact = exact && whole;
    exact_shape = exact_shape && whole;
    if (side == Side::right && !whole) return std::nullopt;
    return std::move(atoms_);
  }

  Formula finish(Atoms atoms, Side side) const {
    for (const Var variable : free_) {
      if (side == Side::left && terms_[meanings_[variable]].type == kBool) limit_to_truth_values(variable, atoms);
    }
    Formula formula{std::move(atoms), table_.variables};
    owner_.budget_.tick(formula.variables.size());
    formula.set_free(free_);
    return formula;
  }

  TermList free_terms() const {
    TermList result;
    for (const Var variable : free_) result.push_back(meanings_[variable]);
    return result;
  }

  bool exact = true;
  bool exact_shape = true;
  Globals globals;  ///< that a rule mentions, but has no parameters for

 private:
  Var add(Term term, Sort sort) {
    meanings_.push_back(term);
    const Var variable =
        table_.add_variable({term.valid() && terms_.is(term, Op::variable) ? terms_.name_of(term) : "", sort});
    if (term.valid()) variables_[{term, sort}] = variable;
    return variable;
  }

  /// A bound variable has one sort. Any other term may be a free variable of each.
  Var named(Term term, Sort sort) {
    if (sort == Sort::pointer && owner_.problem_.is_nil(term)) return kNil;
    if (const auto known = variables_.find({term, sort}); known != variables_.end()) return known->second;
    if (terms_[term].type.is_collection()) throw NotFlat();
    if (existentials_.contains(term) && owner_.sort_of(term) == sort) return add(term, sort);
    if (!terms_[term].is_plain()) throw NotFlat();
    if (side_ == Side::rule) {
      globals.emplace_back(term, sort);
      throw NotFlat();
    }
    exact = exact && (terms_.is(term, Op::variable) || terms_.is_constant(term)) &&
            !variables_.contains({term, sort == Sort::pointer ? Sort::integer : Sort::pointer});
    return free_.emplace_back(add(term, sort));
  }

  LinearTerm linear(Term term) {
    owner_.budget_.tick();
    const Node& node = terms_[term];
    if (node.op == Op::constant) return LinearTerm::number(node.data);
    if (node.op == Op::product && node.arguments.size() == 2 && terms_.is_constant(node.arguments[1]))
      return linear(node.arguments[0]).scaled(terms_[node.arguments[1]].data);
    if (node.op != Op::sum) return LinearTerm::of(named(term, Sort::integer));
    LinearTerm sum;
    for (const Term part : node.arguments) sum.add(linear(part));
    return sum;
  }

  Var argument(Term term, Sort sort) {
    if (terms_.is(term, Op::anything)) {
      const Var any = add({}, sort);
      if (terms_[term].type == kBool) limit_to_truth_values(any, atoms_);
      return any;
    }
    if (sort == Sort::pointer) return named(term, sort);
    const LinearTerm value = linear(term);
    if (value.is_variable()) return value.monomials[0].variable;
    const Var name = add({}, sort);
    atoms_.arithmetic.push_back(Constraint::equal(LinearTerm::of(name), value));
    return name;
  }

  void write_atom(Term atom) {
    const Node& node = terms_[atom];
    if (node.op == Op::points_to) {
      const auto [record, field] = node.place();
      PointsTo cell{argument(node.arguments[0], Sort::pointer), record, {}, field};
      for (const Term value : TermSpan(node.arguments).subspan(1))
        cell.values.push_back(
            argument(value, owner_.definitions_.records[record].fields[cell.field_of(count(cell.values))].sort));
      atoms_.cells.push_back(std::move(cell));
    } else if (node.op == Op::call) {
      const Flat& callee = owner_.predicates_[node.data];
      if (side_ == Side::right && !callee.exact && !(shapes_only_ && callee.contents && callee.contents->exact))
        throw NotFlat();
      exact = exact && (side_ == Side::rule || callee.exact);
      Call call{callee.id};
      for (const Term value : node.arguments) {
        if (terms_[value].type.is_collection()) continue;
        call.arguments.push_back(
            argument(value, owner_.definitions_.predicates[callee.id].parameters[call.arguments.size()].sort));
      }
      for (const auto& [global, sort] : callee.globals) call.arguments.push_back(named(global, sort));
      atoms_.calls.push_back(std::move(call));
    } else {
      write_condition(node.op == Op::negation ? node.arguments[0] : atom, node.op != Op::negation);
    }
  }

  void write_condition(Term atom, bool holds) {
    const Node& node = terms_[atom];
    const auto& operands = node.arguments;
    const auto is_pointer = [&](Term operand) { return owner_.sort_of(operand) == Sort::pointer; };
    if (node.op == Op::field_address && holds) {
      atoms_.addresses.push_back({named(operands[0], Sort::pointer), named(operands[1], Sort::pointer),
                                  node.place().record, node.place().field});
    } else if (node.op == Op::equal && std::ranges::any_of(operands, is_pointer)) {
      const VarPair pair{named(operands[0], Sort::pointer), named(operands[1], Sort::pointer)};
      (holds ? atoms_.equal : atoms_.distinct).push_back(pair);
    } else if (node.op == Op::equal || node.op == Op::at_most) {
      const LinearTerm left = linear(operands[0]);
      const LinearTerm right = linear(operands[1]);
      const Constraint constraint =
          node.op == Op::equal ? Constraint::equal(left, right) : Constraint::at_most(left, right);
      atoms_.arithmetic.push_back(holds ? constraint : constraint.negated());
    } else if (node.op == Op::variable) {
      atoms_.arithmetic.push_back(Constraint::equal(linear(atom), LinearTerm::number(holds ? 1 : 0)));
    } else {
      throw NotFlat();
    }
  }

  /// Whether an existential that is no part of the heap must differ from something, here or in a predicate that gets
  /// it. A finite sort may not allow that. Locations are infinite in rules, and for the arguments of calls.
  bool needs_spare_elements() const {
    if (!owner_.problem_.finite_sorts || (atoms_.distinct.empty() && atoms_.calls.empty())) return false;
    Partition classes(table_.variables.size());
    for (const auto& [left, right] : atoms_.equal) classes.merge(left, right);
    for (const Var variable : free_) classes.merge(kNil, variable);
    Atoms{atoms_.cells}.each_variable([&](Var variable) { classes.merge(kNil, variable); });
    const auto is_key = [&](Var variable) {
      const Type type = meanings_[variable].valid() ? terms_[meanings_[variable]].type : kInt;
      return type.is_declared() && owner_.problem_.space_of(type) == nullptr;
    };
    for (const Call& call : atoms_.calls) {
      for (const Var argument : call.arguments) classes.merge(is_key(argument) ? argument : kNil, argument);
    }
    const auto is_spare = [&](Var variable) {
      return classes.find(variable) != kNil && terms_[meanings_[variable]].type.is_declared() &&
             (side_ != Side::rule || is_key(variable));
    };
    const auto may_have_to_differ = [&](Var variable) {
      return is_spare(variable) && some_rule_tells_apart(terms_[meanings_[variable]].type);
    };
    return std::ranges::any_of(atoms_.distinct,
                               [&](VarPair pair) { return is_spare(pair.left) || is_spare(pair.right); }) ||
           std::ranges::any_of(
               atoms_.calls, [&](const Call& call) { return std::ranges::any_of(call.arguments, may_have_to_differ); });
  }

  bool some_rule_tells_apart(Type type) const {
    const auto is_disequality = [&](Term condition) {
      const Node& atom = terms_[terms_.is(condition, Op::negation) ? terms_[condition].arguments[0] : kTrue];
      return atom.op == Op::equal && terms_[atom.arguments[0]].type == type;
    };
    return std::ranges::any_of(owner_.predicates_, [&](const Flat& flat) {
      owner_.budget_.tick(flat.rules.size());
      return std::ranges::any_of(
          flat.rules, [&](const Case& rule) { return std::ranges::any_of(rule.conditions, is_disequality); });
    });
  }

  Flattening& owner_;
  Terms& terms_;
  bool shapes_only_;
  Side side_ = Side::rule;
  Formula table_;
  TermList meanings_{Term()};
  std::map<std::pair<Term, Sort>, Var> variables_;
  Vars free_;
  TermSet existentials_;
  Atoms atoms_;
};

Flattening::Flattening(Problem& problem, Budget& budget)
    : problem_(problem),
      budget_(budget),
      addresses_(problem),
      definitions_(problem.definitions),
      predicates_(problem.predicates.size()) {
  budget.tick(8 * definitions_.predicates.size());
  for (const RecordId record : definitions_.records.ids()) {
    for (uint32_t field = 0; field < problem.field_types[record].size(); ++field)
      definitions_.records[record].fields[field].sort = addresses_.sort_of(record, field);
  }
  for (size_t i = 0; i < predicates_.size(); ++i) predicates_[i].id = problem.predicates[i].flat;
}

void Flattening::reach(Term formula) {
  Terms& terms = problem_.terms;
  predicates_.resize(problem_.predicates.size());
  std::vector<int64_t> added;
  TermSet seen;
  for (const Term part : problem_.with_predicates(formula)) {
    terms.visit(part, seen, [&](Term term) {
      const Node& node = terms[term];
      if (node.op == Op::call && !predicates_[node.data].id.valid() && std::ranges::count(added, node.data) == 0)
        added.push_back(node.data);
      return node.calls;
    });
  }
  try {
    for (const int64_t number : added) {
      predicates_[number].rules = cases_of(problem_, problem_.predicates[number].body, budget_);
      predicates_[number].id =
          definitions_.predicates.add({definitions_.unused_name(problem_.predicates[number].name)});
      for (const Case& rule : predicates_[number].rules) tests_truth_ |= tests_truth(terms, rule);
    }
    for (Globals globals; !write_rules(added, globals);) {
    }
  } catch (...) {
    // A predicate that lacks rules would prove too much.
    for (const int64_t number : added) predicates_[number] = {};
    throw;
  }
  for (bool changed = true; std::exchange(changed, false);) {
    for (const int64_t number : added) {
      for (const Case& rule : predicates_[number].rules) {
        const bool loses =
            std::ranges::any_of(rule.calls, [&](Term call) { return !predicates_[terms[call].data].exact; });
        changed |= loses && std::exchange(predicates_[number].exact, false);
      }
    }
  }
  find_contents(added);
}

/// False if the rules mention further constants of the script, which are then added to `globals`.
bool Flattening::write_rules(const std::vector<int64_t>& added, Globals& globals) {
  const Terms& terms = problem_.terms;
  std::vector<Writer> writers(added.size(), Writer(*this, false));
  for (size_t i = 0; i < added.size(); ++i) {
    Globals parameters;
    for (const Term parameter : problem_.predicates[added[i]].parameters) {
      writers[i].exact = writers[i].exact && !terms[parameter].type.is_collection();
      if (!terms[parameter].type.is_collection()) parameters.emplace_back(parameter, sort_of(parameter));
    }
    parameters.insert(parameters.end(), globals.begin(), globals.end());
    predicates_[added[i]].globals = globals;
    Predicate& predicate = definitions_.predicates[predicates_[added[i]].id];
    predicate = {predicate.name};
    for (const auto& [parameter, sort] : parameters) {
      predicate.parameters.push_back({terms.is(parameter, Op::variable) ? terms.name_of(parameter) : "", sort});
      writers[i].add_parameter(parameter, sort);
    }
  }
  const size_t known = globals.size();
  for (size_t i = 0; i < added.size(); ++i) {
    Flat& flat = predicates_[added[i]];
    for (const Case& rule : flat.rules) {
      Formula written = writers[i].finish(*writers[i].write(rule, Writer::Side::rule), Writer::Side::rule);
      definitions_.predicates[flat.id].rules.push_back(std::move(written));
    }
    flat.exact = writers[i].exact;
    flat.exact_shape = writers[i].exact_shape;
    for (const auto& global : writers[i].globals) {
      if (std::ranges::count(globals, global) == 0 && globals.size() < kMostGlobals) globals.push_back(global);
    }
  }
  return globals.size() == known;
}

/// Assumes of all new predicates that they collect one field, and withdraws that until it is borne out.
void Flattening::find_contents(const std::vector<int64_t>& added) {
  Terms& terms = problem_.terms;
  const auto is_collection = [&](Term parameter) { return terms[parameter].type.is_collection(); };
  const auto contents_of = [&](int64_t number) { return contents(number); };
  for (const RecordId record : definitions_.records.ids()) {
    for (uint32_t field = 0; field < problem_.field_types[record].size(); ++field) {
      std::vector<int64_t> assumed;
      for (const int64_t number : added) {
        const TermList& parameters = problem_.predicates[number].parameters;
        if (contents(number) || std::ranges::count_if(parameters, is_collection) != 1) continue;
        const auto position =
            static_cast<uint32_t>(std::ranges::find_if(parameters, is_collection) - parameters.begin());
        predicates_[number].contents = {position, {record, field}, predicates_[number].exact_shape};
        assumed.push_back(number);
      }
      bool changed = true;
      const auto is_withdrawn = [&](int64_t number) {
        Flat& flat = predicates_[number];
        const Term parameter = problem_.predicates[number].parameters[flat.contents->parameter];
        bool says_more = false;
        const bool holds = std::ranges::all_of(flat.rules, [&](const Case& rule) {
          return collects_keys(terms, rule, parameter, {record, field}, contents_of, says_more);
        });
        changed |= !holds || (says_more && std::exchange(flat.contents->exact, false));
        if (!holds) flat.contents.reset();
        return !holds;
      };
      while (std::exchange(changed, false)) std::erase_if(assumed, is_withdrawn);
    }
  }
}

PredicateId Flattening::any_heap() {
  if (any_heap_.valid()) return any_heap_;
  const PredicateId self{count(definitions_.predicates)};
  std::vector<Formula> rules(1);
  const auto add_rule = [&](RecordId record, uint32_t only_field) {
    Formula& rule = rules.emplace_back();
    PointsTo cell{rule.add_variable({"x"}), record, {}, only_field};
    for (uint32_t field = 0; field < problem_.field_types[record].size(); ++field) {
      if (!cell.whole() && field != only_field) continue;
      cell.values.push_back(rule.add_variable({"", definitions_.records[record].fields[field].sort}));
      if (problem_.field_types[record][field] == kBool) limit_to_truth_values(cell.values.back(), rule);
    }
    rule.cells.push_back(std::move(cell));
    rule.calls.push_back({self});
  };
  for (const Space& space : problem_.spaces) {
    for (const RecordId record : space.records) {
      add_rule(record, kNone);
      const size_t fields = problem_.field_types[record].size();
      for (uint32_t field = 0; problem_.by_field && fields <= kMaxSplitFields && field < fields; ++field)
        add_rule(record, field);
    }
  }
  return any_heap_ = definitions_.predicates.add({definitions_.unused_name("any_heap"), {}, std::move(rules)});
}

/// `empty` has the free variables, and no atoms.
Formula Flattening::one_of(std::vector<Formula> alternatives, const Formula& empty) {
  if (alternatives.size() == 1) return std::move(alternatives[0]);
  if (alternatives.empty()) return {{.distinct = {{kNil, kNil}}}, empty.variables, empty.free_count};
  const std::span<const Variable> free = empty.free_variables();
  return definitions_.call_of(definitions_.predicates.add(
      {definitions_.unused_name("either"), {free.begin(), free.end()}, std::move(alternatives)}));
}

Flattening::Entailment Flattening::entailment(Term left, Term right, bool shapes_only) {
  reach(left);
  reach(right);
  Writer writer(*this, shapes_only);
  const auto write = [&](Term formula, Writer::Side side) {
    std::vector<Atoms> written;
    for (const Case& one : cases_of(problem_, formula, budget_)) {
      if (std::optional<Atoms> atoms = writer.write(one, side)) written.push_back(std::move(*atoms));
    }
    return written;
  };
  const auto finish = [&](std::vector<Atoms> written, Writer::Side side) {
    std::vector<Formula> formulas;
    formulas.reserve(written.size());
    for (Atoms& atoms : written) formulas.push_back(writer.finish(std::move(atoms), side));
    return one_of(std::move(formulas), writer.finish({}, Writer::Side::rule));
  };
  std::vector<Atoms> given = write(left, Writer::Side::left);
  std::vector<Atoms> wanted = write(right, Writer::Side::right);
  const bool denies_nothing = wanted.empty();
  return {finish(std::move(given), Writer::Side::left), finish(std::move(wanted), Writer::Side::right),
          writer.free_terms(), writer.exact, denies_nothing};
}

std::optional<Flattening::Entailment> Flattening::exactly(Term formula) {
  // As a right side, it is also checked for what finite sorts would change.
  Entailment result = entailment(kFalse, formula);
  if (!result.exact) return std::nullopt;
  result.left = std::exchange(result.right, {});
  return result;
}

std::optional<TermList> summands_of(const Terms& terms, Term collection) {
  constexpr size_t kMostSummands = 1000;
  TermList found;
  for (TermList waiting{collection}; !waiting.empty();) {
    const Term term = waiting.back();
    waiting.pop_back();
    const Node& node = terms[term];
    if (node.op == (node.type.shape == Type::Shape::set ? Op::join : Op::merge) && found.size() < kMostSummands) {
      waiting.insert(waiting.end(), node.arguments.begin(), node.arguments.end());
    } else if (node.op == Op::singleton && terms.is_constant(node.arguments[1]) && terms[node.arguments[1]].data == 1) {
      found.push_back(node.arguments[0]);
    } else if (node.op == Op::variable) {
      found.push_back(term);
    } else if (node.op != Op::constant || node.data != 0) {
      return std::nullopt;
    }
  }
  return found;
}

}  // namespace cairn::tree
