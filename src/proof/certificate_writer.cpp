#include <nlohmann/json.hpp>

#include "proof/certificate.hpp"
#include "proof/vocabulary.hpp"

namespace cairn::proof {

namespace {

using Json = nlohmann::json;

/// Members that are empty lists are left out.
template <class Items, class Convert>
void put(Json& object, const char* key, const Items& items, const Convert& convert) {
  for (const auto& item : items) object[key].push_back(convert(item));
}

Json pair_json(const VarPair& pair) { return {pair.left, pair.right}; }

Json constraint_json(const Constraint& constraint) {
  Json object{{"relation", kRelationNames[static_cast<size_t>(constraint.relation)]},
              {"constant", constraint.term.constant}};
  put(object, "sum", constraint.term.monomials,
      [](const Monomial& monomial) { return Json{monomial.coefficient, monomial.variable}; });
  return object;
}

/// Tuples are named by their length.
Json record_json(const Record& record) { return record.is_tuple() ? Json(record.fields.size()) : Json(record.name); }

Json formula_json(const Definitions& definitions, const Formula& formula) {
  std::string sorts;
  for (const Variable& variable : std::span(formula.variables).subspan(1))
    sorts += variable.sort == Sort::integer ? 'i' : 'p';
  Json object{{"sorts", sorts}, {"free", formula.free_count}};
  put(object, "cells", formula.cells, [&](const PointsTo& cell) {
    Json item{{"at", cell.source}, {"record", record_json(definitions.records[cell.record])}};
    put(item, "values", cell.values, std::identity());
    if (!cell.whole()) item["field"] = cell.only_field;
    return item;
  });
  put(object, "calls", formula.calls, [&](const Call& call) {
    Json item{{"predicate", definitions.predicates[call.predicate].name}};
    put(item, "arguments", call.arguments, std::identity());
    return item;
  });
  put(object, "equal", formula.equal, pair_json);
  put(object, "distinct", formula.distinct, pair_json);
  put(object, "arithmetic", formula.arithmetic, constraint_json);
  return object;
}

Json step_json(const Step& step) {
  Json object{{"rule", kRuleNames[static_cast<size_t>(step.rule)]}};
  if (step.rule == Rule::unfold_right || step.uses_lemma()) object["number"] = step.number;
  put(object, "atoms", step.atoms, std::identity());
  put(object, "pairs", step.pairs, pair_json);
  put(object, "constraints", step.constraints, constraint_json);
  return object;
}

Json item_json(const Definitions& definitions, const Item& item) {
  Json object = Json::object();
  if (item.predicate.valid()) object["predicate"] = definitions.predicates[item.predicate].name;
  if (item.record.valid()) object["record"] = record_json(definitions.records[item.record]);
  put(object, "arguments", item.arguments, std::identity());
  return object;
}

Json unnamed_json(const Unnamed& unnamed) {
  Json object{{"allocated", unnamed.allocated}};
  put(object, "apart", unnamed.apart, std::identity());
  return object;
}

Json reading_json(const Definitions& definitions, const Reading& reading) {
  Json object{{"unknowns", reading.unknown_count}};
  put(object, "hidden", reading.hidden, unnamed_json);
  put(object, "pieces", reading.pieces, [&](const Piece& piece) {
    Json item{{"head", item_json(definitions, piece.head)}};
    put(item, "holes", piece.holes, [&](const Item& hole) { return item_json(definitions, hole); });
    return item;
  });
  put(object, "equal", reading.equal, pair_json);
  put(object, "distinct", reading.distinct, pair_json);
  put(object, "avoids", reading.avoids,
      [](const auto& avoid) { return Json{{"variable", avoid.first}, {"values", unnamed_json(avoid.second)}}; });
  return object;
}

Json fixed_point_json(const Definitions& definitions, const FixedPoint& point) {
  Json object = Json::object();
  put(object, "productions", point.productions, [&](const Production& production) {
    return Json{
        {"lemma", production.lemma}, {"head", item_json(definitions, production.head)}, {"cell", production.has_cell}};
  });
  put(object, "states", point.states, [&](const State& state) {
    Json item{{"predicate", definitions.predicates[state.predicate].name}};
    put(item, "equal", state.equal, pair_json);
    put(item, "distinct", state.distinct, pair_json);
    put(item, "allocated", state.allocated, std::identity());
    put(item, "readings", state.readings, [&](const Reading& reading) { return reading_json(definitions, reading); });
    return item;
  });
  put(object, "transitions", point.transitions, [&](const Transition& transition) {
    Json item = Json::object();
    if (transition.rule.predicate.valid()) {
      item = {{"predicate", definitions.predicates[transition.rule.predicate].name},
              {"rule", transition.rule.index},
              {"result", transition.result}};
    }
    put(item, "children", transition.children, std::identity());
    put(item, "assemblies", transition.assemblies, [](const Assembly& assembly) {
      Json lists = Json::object();
      put(lists, "choices", assembly.choices, std::identity());
      put(lists, "heads", assembly.heads, std::identity());
      put(lists, "fillers", assembly.fillers, std::identity());
      return lists;
    });
    return item;
  });
  return object;
}

}  // namespace

std::string write_cases(const Cases& cases) {
  return Json{{"cairn-proof", kVersionOfCases}, {"cases", cases}}.dump() + "\n";
}

std::string write_proof(const Definitions& definitions, const Proof& proof) {
  Json object{{"cairn-proof", kVersion}};
  for (const PredicateId id : proof.invariants.ids()) {
    const Invariant& invariant = proof.invariants[id];
    if (!invariant.nonempty && invariant.allocated.empty() && invariant.arithmetic.empty()) continue;
    Json item{{"predicate", definitions.predicates[id].name}, {"nonempty", invariant.nonempty}};
    put(item, "allocated", invariant.allocated, std::identity());
    put(item, "arithmetic", invariant.arithmetic, constraint_json);
    object["invariants"].push_back(std::move(item));
  }
  put(object, "lemmas", proof.lemmas, [&](const Lemma& lemma) {
    Json item = Json::object();
    if (&lemma != proof.lemmas.data()) {
      item = {{"left", formula_json(definitions, lemma.statement.left)},
              {"right", formula_json(definitions, lemma.statement.right)}};
      put(item, "outside", lemma.statement.outside, std::identity());
    }
    put(item, "steps", lemma.steps, step_json);
    return item;
  });
  if (proof.fixed_point) object["fixed-point"] = fixed_point_json(definitions, *proof.fixed_point);
  return object.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace cairn::proof
