#include <fmt/core.h>

#include <algorithm>
#include <istream>
#include <nlohmann/json.hpp>

#include "proof/certificate.hpp"
#include "proof/vocabulary.hpp"
#include "support/json_stream.hpp"

namespace cairn::proof {

namespace {

using Json = nlohmann::json;

struct Malformed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class Items, class Convert>
void get(const Json& object, const char* key, Items& items, const Convert& convert) {
  if (!object.is_object()) throw Malformed("expected an object");
  if (!object.contains(key)) return;
  for (const Json& item : object[key].get_ref<const Json::array_t&>()) items.push_back(convert(item));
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

VarPair read_pair(const Json& item) {
  if (item.size() != 2) throw Malformed("expected a pair");
  return {read_index(item.at(0)), read_index(item.at(1))};
}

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
  std::ranges::sort(sum);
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
    const Record& record = definitions.records[id];
    if (record.is_tuple() ? item == record.fields.size() : item == record.name) return id;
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

Item read_item(const Definitions& definitions, const Json& object) {
  Item item;
  get(object, "arguments", item.arguments, read_index);
  if (object.contains("predicate")) {
    item.predicate = read_predicate(definitions, object["predicate"]);
  } else if (object.contains("record")) {
    item.record = read_record(definitions, object["record"]);
  }
  return item;
}

Unnamed read_unnamed(const Json& object) {
  Unnamed unnamed{object.at("allocated").get<bool>()};
  get(object, "apart", unnamed.apart, read_index);
  return unnamed;
}

Reading read_reading(const Definitions& definitions, const Json& object) {
  Reading reading{.unknown_count = read_index(object.at("unknowns"))};
  get(object, "hidden", reading.hidden, read_unnamed);
  get(object, "pieces", reading.pieces, [&](const Json& item) {
    Piece piece{read_item(definitions, item.at("head"))};
    get(item, "holes", piece.holes, [&](const Json& hole) { return read_item(definitions, hole); });
    return piece;
  });
  get(object, "equal", reading.equal, read_pair);
  get(object, "distinct", reading.distinct, read_pair);
  get(object, "avoids", reading.avoids,
      [](const Json& item) { return std::pair(read_index(item.at("variable")), read_unnamed(item.at("values"))); });
  return reading;
}

FixedPoint read_fixed_point(const Definitions& definitions, const Json& object) {
  FixedPoint point;
  get(object, "productions", point.productions, [&](const Json& item) {
    return Production{read_index(item.at("lemma")), read_item(definitions, item.at("head")),
                      item.at("cell").get<bool>()};
  });
  get(object, "states", point.states, [&](const Json& item) {
    State state{read_predicate(definitions, item.at("predicate"))};
    get(item, "equal", state.equal, read_pair);
    get(item, "distinct", state.distinct, read_pair);
    get(item, "allocated", state.allocated, read_index);
    get(item, "readings", state.readings, [&](const Json& reading) { return read_reading(definitions, reading); });
    return state;
  });
  get(object, "transitions", point.transitions, [&](const Json& item) {
    Transition transition;
    if (item.contains("predicate")) {
      transition = {{read_predicate(definitions, item["predicate"]), read_index(item.at("rule"))},
                    {},
                    read_index(item.at("result"))};
    }
    get(item, "children", transition.children, read_index);
    get(item, "assemblies", transition.assemblies, [](const Json& lists) {
      Assembly assembly;
      get(lists, "choices", assembly.choices, read_index);
      get(lists, "heads", assembly.heads, read_index);
      get(lists, "fillers", assembly.fillers, read_index);
      return assembly;
    });
    return transition;
  });
  return point;
}

bool is_list_of_cases(const Json& object) {
  const Json& version = object.at("cairn-proof");
  if (version != kVersion && version != kVersionOfCases)
    throw Malformed(fmt::format("this Cairn reads versions {} and {} of the format", kVersion, kVersionOfCases));
  return version == kVersionOfCases;
}

Proof read_proof(const Definitions& definitions, const Json& object) {
  if (is_list_of_cases(object))
    throw ForeignProof("the certificate has cases where the problem has a single entailment");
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
  if (object.contains("fixed-point")) proof.fixed_point = read_fixed_point(definitions, object["fixed-point"]);
  return proof;
}

}  // namespace

template <class Reader>
auto CertificateReader::read_object(Budget& budget, const Reader& read) {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  const std::string_view start = rest_;
  try {
    JsonStream text(source_, source_.text().size() - rest_.size(), budget);
    Json object;
    std::istream stream(&text);
    stream >> object;
    auto content = read(object);
    rest_ = source_.text().substr(text.offset());
    return content;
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

Proof CertificateReader::next(const Definitions& definitions, Budget& budget) {
  return read_object(budget, [&](const Json& object) { return read_proof(definitions, object); });
}

Proof CertificateReader::next(const Definitions& definitions) {
  Budget unlimited;
  return next(definitions, unlimited);
}

Cases CertificateReader::next_cases(Budget& budget) {
  return read_object(budget, [](const Json& object) {
    if (!is_list_of_cases(object))
      throw ForeignProof("the certificate has a single entailment where the problem has cases");
    Cases cases;
    get(object, "cases", cases, [](const Json& literals) {
      std::vector<int64_t> numbers;
      for (const Json& number : literals.get_ref<const Json::array_t&>()) numbers.push_back(read_integer(number));
      return numbers;
    });
    return cases;
  });
}

}  // namespace cairn::proof
