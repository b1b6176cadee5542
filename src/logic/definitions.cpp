#include "logic/definitions.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cairn {

PredicateId Definitions::find_predicate(std::string_view name) const {
  for (const PredicateId id : predicates.ids()) {
    if (predicates[id].name == name) return id;
  }
  return {};
}

RecordId Definitions::find_record(std::string_view name) const {
  for (const RecordId id : records.ids()) {
    if (records[id].name == name) return id;
  }
  return {};
}

std::vector<std::string> Definitions::predicate_names() const {
  std::vector<std::string> names;
  for (const Predicate& predicate : predicates) {
    if (predicate.defined) names.push_back(predicate.name);
  }
  return names;
}

std::string Definitions::unused_name(std::string_view stem) const {
  std::string name(stem);
  for (int number = 2; find_predicate(name).valid(); ++number) name = fmt::format("{}{}", stem, number);
  return name;
}

RecordId Definitions::tuple(uint32_t length) {
  for (const RecordId id : records.ids()) {
    if (records[id].is_tuple() && records[id].fields.size() == length) return id;
  }
  Record record;
  for (uint32_t field = 1; field <= length; ++field) record.fields.push_back({"f" + std::to_string(field)});
  return records.add(std::move(record));
}

Formula Definitions::call_of(PredicateId predicate) const {
  Formula formula;
  Call call{predicate};
  for (const Variable& parameter : predicates[predicate].parameters) {
    call.arguments.push_back(formula.add_variable(parameter));
  }
  formula.free_count = count(call.arguments);
  formula.calls.push_back(std::move(call));
  return formula;
}

Graph Definitions::call_graph() const {
  Graph graph(predicates.size());
  for (const PredicateId id : predicates.ids()) {
    for (const Formula& body : predicates[id].rules) {
      for (const Call& call : body.calls) graph[id.index].push_back(call.predicate.index);
    }
  }
  return graph;
}

std::vector<PredicateId> Definitions::reachable_from(const Atoms& atoms) const {
  constexpr size_t kUsualPredicates = 8;
  std::vector<PredicateId> found;
  found.reserve(kUsualPredicates);
  IdVector<PredicateId, bool> seen(predicates.size());
  const auto visit = [&](const Atoms& caller) {
    for (const Call& call : caller.calls) {
      if (!seen[call.predicate]) found.push_back(call.predicate);
      seen[call.predicate] = true;
    }
  };
  visit(atoms);
  for (size_t next = 0; next < found.size(); ++next) {
    for (const Formula& body : predicates[found[next]].rules) visit(body);
  }
  return found;
}

void Features::add(const Atoms& atoms) {
  arithmetic |= !atoms.arithmetic.empty();
  single_fields |= !std::ranges::all_of(atoms.cells, &PointsTo::whole);
  field_addresses |= !atoms.addresses.empty();
}

Features Features::of(const Definitions& definitions, const Atoms& atoms) {
  Features features;
  features.add(atoms);
  for (const PredicateId id : definitions.reachable_from(atoms)) {
    for (const Formula& rule : definitions.predicates[id].rules) features.add(rule);
  }
  return features;
}

void Document::require_defined(const Atoms& atoms) const {
  if (undefined_calls.empty()) return;
  for (const PredicateId id : definitions.reachable_from(atoms)) {
    const auto call = std::ranges::find(undefined_calls, id, &UndefinedCall::predicate);
    if (call != undefined_calls.end()) throw InputError(call->diagnostic);
  }
}

}  // namespace cairn
