#include "tree/problem.hpp"

#include <algorithm>
#include <utility>

namespace cairn::tree {

namespace {

Type type_of(const Variable& variable) { return variable.sort == Sort::integer ? kInt : Type::of_sort(0); }

/// Whether the formula has an atom that says which cells it is about.
bool picks_a_part(const Terms& terms, Term formula) {
  const Node& node = terms[formula];
  const auto picks = [&](Term part) { return picks_a_part(terms, part); };
  if (node.op == Op::conjunction) return std::ranges::any_of(node.arguments, picks);
  return node.spatial && node.op != Op::negation &&
         (node.op != Op::disjunction || std::ranges::all_of(node.arguments, picks)) &&
         (node.op != Op::exists || picks(node.body()));
}

}  // namespace

const Space* Problem::space_of(Type type) const {
  const auto found = std::ranges::find(spaces, type, &Space::type);
  return found == spaces.end() ? nullptr : &*found;
}

bool Problem::is_nil(Term term) const { return std::ranges::count(spaces, term, &Space::nil) > 0; }

Term Problem::unfold(Term call) {
  const Node& node = terms[call];
  const Definition& definition = (node.op == Op::call ? predicates : functions)[node.data];
  Substitution values;
  for (size_t i = 0; i < node.arguments.size(); ++i) values[definition.parameters[i]] = node.arguments[i];
  return terms.rewrite(definition.body, values, [&](Term part) {
    if (!terms[part].open) return part;
    return terms.is(part, Op::variable) ? terms.copy_of(part, true) : Term();
  });
}

Term Problem::open(Term quantifier, bool bound, TermList& fresh) {
  Substitution values;
  for (const Term variable : terms[quantifier].variables())
    values[variable] = fresh.emplace_back(terms.copy_of(variable, bound));
  return terms.bind(terms[quantifier].body(), std::move(values));
}

Term Problem::split_cells(Term term) {
  if (!by_field) return term;
  Substitution done;
  return terms.rewrite(term, done, [&](Term part) {
    const Node& node = terms[part];
    if (node.op != Op::points_to) return node.spatial ? Term() : part;
    if (!node.place().whole() || node.arguments.size() == 1) return part;
    TermList fields;
    for (uint32_t field = 0; field + 1 < node.arguments.size(); ++field) {
      fields.push_back(terms.at(Op::points_to, {node.place().record, field},
                                std::array{node.arguments[0], node.arguments[field + 1]}));
    }
    return terms.separate(fields);
  });
}

Term Problem::is_location(Term address) {
  const Type type = terms[address].type;
  if (!takes_addresses && !(type.is_declared() && terms.is_constant(address)))
    return terms.distinct(address, space_of(type)->nil);
  return terms.all(std::array{terms.less(terms.constant(type, 0), address),
                              terms.less(address, terms.constant(type, kFieldStride))});
}

Term Problem::collide(Term a, Term b) {
  const Node& one = terms[a];
  const Node& other = terms[b];
  const bool other_field = one.place().record == other.place().record && !one.place().whole() &&
                           !other.place().whole() && one.place().field != other.place().field;
  if (other_field || terms[one.arguments[0]].type != terms[other.arguments[0]].type) return kFalse;
  return terms.equal(one.arguments[0], other.arguments[0]);
}

Term Problem::with_values(Term atom) {
  auto arguments = terms[atom].arguments;
  for (Term& value : arguments) {
    if (terms.is(value, Op::anything)) value = terms.variable("value", terms[value].type);
  }
  return terms.rebuild(atom, arguments);
}

Term Problem::describes(Term atom, Term cell) {
  const Node& wanted = terms[atom];
  const Node& given = terms[cell];
  if (wanted.op != given.op || wanted.data != given.data) return kFalse;
  TermList equations;
  for (size_t i = 0; i < wanted.arguments.size(); ++i) {
    if (equations.emplace_back(terms.equal(wanted.arguments[i], given.arguments[i])) == kFalse) return kFalse;
  }
  return terms.all(equations);
}

Term Problem::exists(TermSpan bound, Term body) {
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Term variable : bound) {
      for (const Term conjunct : terms.conjuncts(body)) {
        const Node& node = terms[conjunct];
        const Term value =
            node.open && !node.spatial && !node.quantified ? terms.solve_for(variable, conjunct) : Term();
        if (!value.valid()) continue;
        body = terms.bind(body, {{variable, value}});
        changed = true;
        break;
      }
    }
  }
  return terms.exists(bound, body);
}

TermList Problem::with_predicates(Term term) const {
  TermList reached{term};
  std::vector<bool> met(predicates.size());
  TermSet seen;
  for (size_t next = 0; next < reached.size(); ++next) {
    terms.visit(reached[next], seen, [&](Term part) {
      const Node& node = terms[part];
      if (node.op == Op::call && !met[node.data]) {
        met[node.data] = true;
        reached.push_back(predicates[node.data].body);
      }
      return node.calls;
    });
  }
  return reached;
}

void Problem::use_untyped_pointers() {
  if (definitions.records.empty()) definitions.tuple(1);
  Space space{Type::of_sort(0), terms.constant(Type::of_sort(0), 0)};
  field_types = {};
  for (const RecordId id : definitions.records.ids()) {
    space.records.push_back(id);
    std::vector<Type>& types = field_types[field_types.add({})];
    std::ranges::transform(definitions.records[id].fields, std::back_inserter(types), type_of);
  }
  spaces = {std::move(space)};
}

Term Problem::import(const Formula& flat, TermSpan free) {
  const auto number_of = [&](PredicateId id) {
    return std::ranges::find(predicates, id, &Definition::flat) - predicates.begin();
  };
  const auto convert = [&](const Formula& source, TermSpan given) {
    TermList values{terms.constant(Type::of_sort(0), 0)};
    values.insert(values.end(), given.begin(), given.end());
    const std::vector<uint32_t> uses = source.use_counts();
    std::vector<bool> is_field(uses.size());
    for (const PointsTo& cell : source.cells) {
      for (const Var value : cell.values) is_field[value] = true;
    }
    TermList hidden;
    for (Var variable = count(values); variable < source.variables.size(); ++variable) {
      const Variable& declared = source.variables[variable];
      values.push_back(uses[variable] == 1 && is_field[variable]
                           ? terms.anything(type_of(declared))
                           : hidden.emplace_back(terms.variable(declared.name, type_of(declared), true)));
    }
    const auto list = [&](TermList start, const Vars& more) {
      for (const Var variable : more) start.push_back(values[variable]);
      return start;
    };
    TermList spatial;
    TermList parts;
    for (const PointsTo& cell : source.cells) {
      by_field |= !cell.whole();
      spatial.push_back(
          terms.at(Op::points_to, {cell.record, cell.only_field}, list({values[cell.source]}, cell.values)));
    }
    takes_addresses |= !source.addresses.empty();
    for (const Call& call : source.calls)
      spatial.push_back(terms.make(Op::call, list({}, call.arguments), number_of(call.predicate)));
    for (const auto& [left, right] : source.equal) parts.push_back(terms.equal(values[left], values[right]));
    for (const auto& [left, right] : source.distinct) parts.push_back(terms.distinct(values[left], values[right]));
    for (const auto& [address, base, record, field] : source.addresses)
      parts.push_back(terms.at(Op::field_address, {record, field}, std::array{values[address], values[base]}));
    for (const auto& [term, relation] : source.arithmetic) {
      std::array<TermList, 2> sides{TermList(), TermList{terms.scaled(-1, terms.integer(term.constant))}};
      for (const auto& [variable, factor] : term.monomials)
        sides[factor < 0 ? 1 : 0].push_back(
            terms.scaled(factor < 0 ? checked_multiply(factor, -1) : factor, values[variable]));
      const Term comparison = terms.make(relation == Relation::at_most ? Op::at_most : Op::equal,
                                         std::array{terms.make(Op::sum, sides[0]), terms.make(Op::sum, sides[1])});
      parts.push_back(terms.literal(comparison, relation != Relation::distinct));
    }
    parts.push_back(terms.separate(spatial));
    return exists(hidden, terms.all(parts));
  };
  const size_t known = predicates.size();
  for (const PredicateId id : flat.calls.empty() ? std::vector<PredicateId>() : definitions.reachable_from(flat)) {
    if (number_of(id) < std::ssize(predicates)) continue;
    Definition& added = predicates.emplace_back(Definition{.name = definitions.predicates[id].name, .flat = id});
    for (const Variable& parameter : definitions.predicates[id].parameters)
      added.parameters.push_back(terms.variable(parameter.name, type_of(parameter), true));
  }
  for (Definition& added : std::span(predicates).subspan(known)) {
    TermList rules;
    for (const Formula& rule : definitions.predicates[added.flat].rules)
      rules.push_back(convert(rule, added.parameters));
    added.body = terms.any(rules);
  }
  return convert(flat, free);
}

Term on_some_part(Terms& terms, Term formula) {
  if (!terms[formula].spatial) return formula;
  if (picks_a_part(terms, formula)) return terms.separate(std::array{formula, kTrue});
  auto arguments = terms[formula].arguments;
  for (Term& argument : arguments) argument = on_some_part(terms, argument);
  return terms.rebuild(formula, arguments);
}

}  // namespace cairn::tree
