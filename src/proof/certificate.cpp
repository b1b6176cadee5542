#include "proof/certificate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <sstream>

namespace cairn::proof {

namespace {

using Json = nlohmann::json;

constexpr int kVersion = 1;
constexpr std::array<std::string_view, 12> kRuleNames = {
    "axiom",       "contradiction",  "unfold-left",      "unfold-right",
    "match",       "split-pointers", "split-integers",   "lemma-left",
    "lemma-right", "segment-empty",  "segment-nonempty", "segment-prefix"};
constexpr std::array<std::string_view, 3> kRelationNames = {"=", "!=", "<="};

struct Malformed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Members that are empty lists are left out.
template <class Items, class Convert>
void put(Json& object, const char* key, const Items& items, const Convert& convert) {
  for (const auto& item : items) object[key].push_back(convert(item));
}

template <class Items, class Convert>
void get(const Json& object, const char* key, Items& items, const Convert& convert) {
  if (!object.is_object()) throw Malformed("expected an object");
  if (!object.contains(key)) return;
  for (const Json& item : object[key].get_ref<const Json::array_t&>()) items.push_back(convert(item));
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
  if (step.rule == Rule::unfold_right || step.rule == Rule::lemma_left || step.rule == Rule::lemma_right)
    object["number"] = step.number;
  put(object, "atoms", step.atoms, std::identity());
  put(object, "pairs", step.pairs, pair_json);
  put(object, "constraints", step.constraints, constraint_json);
  return object;
}

int64_t read_integer(const Json& item) {
  const bool fits =
      item.is_number_unsigned() ? item.get<uint64_t>() <= INT64_MAX : item.is_number_integer() && item != INT64_MIN;
  if (!fits) throw Malformed("expected an integer of at most 64 bits");
  return item.get<int64_t>();
}

uint32_t read_index(const Json& item) {
  const int64_t number = read_integer(item);
  if (number < 0 || number >= kNone) throw Malformed("a number is out of range");
  return static_cast<uint32_t>(number);
}

VarPair read_pair(const Json& item) { return {read_index(item.at(0)), read_index(item.at(1))}; }

template <class Enum, size_t kSize>
Enum read_name(const Json& item, const std::array<std::string_view, kSize>& names) {
  const auto* found = std::ranges::find(names, item.get<std::string>());
  if (found == names.end()) throw Malformed(fmt::format("'{}' has no meaning here", item.get<std::string>()));
  return static_cast<Enum>(found - names.begin());
}

Constraint read_constraint(const Json& item) {
  Constraint constraint{LinearTerm::number(read_integer(item.at("constant"))),
                        read_name<Relation>(item.at("relation"), kRelationNames)};
  std::vector<Monomial> sum;
  get(item, "sum", sum,
      [](const Json& monomial) { return Monomial{read_index(monomial.at(1)), read_integer(monomial.at(0))}; });
  for (const auto& [variable, coefficient] : sum) constraint.term.add(variable, coefficient);
  return constraint;
}

PredicateId read_predicate(const Definitions& definitions, const Json& item) {
  const PredicateId id = definitions.find_predicate(item.get<std::string>());
  if (!id.valid()) throw ForeignProof(fmt::format("the problem has no predicate '{}'", item.get<std::string>()));
  return id;
}

RecordId read_record(const Definitions& definitions, const Json& item) {
  if (!item.is_primitive()) throw Malformed("expected the name of a record");
  for (const RecordId id : definitions.records.ids()) {
    if (record_json(definitions.records[id]) == item) return id;
  }
  throw ForeignProof(fmt::format("the problem has no record {}", item.dump()));
}

Formula read_formula(const Definitions& definitions, const Json& object) {
  Formula formula;
  for (const char sort : object.at("sorts").get<std::string>()) {
    if (sort != 'i' && sort != 'p') throw Malformed("a sort is 'p' or 'i'");
    formula.add_variable({"", sort == 'i' ? Sort::integer : Sort::pointer});
  }
  formula.free_count = read_index(object.at("free"));
  get(object, "cells", formula.cells, [&](const Json& item) {
    PointsTo cell{read_index(item.at("at")), read_record(definitions, item.at("record"))};
    get(item, "values", cell.values, read_index);
    if (item.contains("field")) cell.only_field = read_index(item["field"]);
    return cell;
  });
  get(object, "calls", formula.calls, [&](const Json& item) {
    Call call{read_predicate(definitions, item.at("predicate"))};
    get(item, "arguments", call.arguments, read_index);
    return call;
  });
  get(object, "equal", formula.equal, read_pair);
  get(object, "distinct", formula.distinct, read_pair);
  get(object, "arithmetic", formula.arithmetic, read_constraint);
  return formula;
}

Step read_step(const Json& object) {
  Step step{read_name<Rule>(object.at("rule"), kRuleNames)};
  if (object.contains("number")) step.number = read_index(object["number"]);
  get(object, "atoms", step.atoms, read_index);
  get(object, "pairs", step.pairs, read_pair);
  get(object, "constraints", step.constraints, read_constraint);
  return step;
}

Proof read_proof(const Definitions& definitions, const Json& object) {
  if (object.at("cairn-proof") != kVersion)
    throw Malformed(fmt::format("this Cairn reads version {} of the format", kVersion));
  Proof proof{Invariants(definitions.predicates.size())};
  std::vector<PredicateId> listed;
  get(object, "invariants", listed, [&](const Json& item) {
    const PredicateId id = read_predicate(definitions, item.at("predicate"));
    get(item, "allocated", proof.invariants[id].allocated, read_index);
    get(item, "arithmetic", proof.invariants[id].arithmetic, read_constraint);
    proof.invariants[id].nonempty = item.at("nonempty").get<bool>();
    return id;
  });
  get(object, "lemmas", proof.lemmas, [&](const Json& item) {
    Lemma lemma;
    if (!proof.lemmas.empty()) {
      lemma.statement = {read_formula(definitions, item.at("left")), read_formula(definitions, item.at("right"))};
      get(item, "outside", lemma.statement.outside, read_index);
    }
    get(item, "steps", lemma.steps, read_step);
    return lemma;
  });
  return proof;
}

}  // namespace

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
  return object.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Proof CertificateReader::next(const Definitions& definitions) {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  const std::string_view start = rest_;
  try {
    std::istringstream stream{std::string(rest_)};
    Json object;
    stream >> object;
    rest_.remove_prefix(stream.tellg() < 0 ? rest_.size() : static_cast<size_t>(stream.tellg()));
    return read_proof(definitions, object);
  } catch (const Json::parse_error& error) {
    source_.fail(start.substr(std::min(error.byte - 1, start.size()), 0), kSyntaxError,
                 "this is not JSON, so it is no certificate");
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    source_.fail(start.substr(0, 1), kSyntaxError,
                 fmt::format("this is no certificate: {}", message.substr(message.find(' ') + 1)));
  } catch (const Malformed& error) {
    source_.fail(start.substr(0, 1), kSyntaxError, fmt::format("this is no certificate: {}", error.what()));
  }
}

}  // namespace cairn::proof
