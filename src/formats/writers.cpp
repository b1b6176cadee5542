#include "formats/writers.hpp"

#include "logic/names.hpp"

namespace cairn {

namespace {

/// Keeps a name like `link.next`, whose parts are plain identifiers.
std::string plain_field_name(const std::string& name, NamePool& pool) {
  const size_t dot = name.find('.');
  if (dot != std::string::npos) {
    NamePool inner;
    if (NamePool().take(name.substr(0, dot)) + "." + plain_field_name(name.substr(dot + 1), inner) == name) return name;
  }
  return pool.take(name);
}

}  // namespace

Document prepared_for_writing(const Document& document, const std::vector<std::string>& reserved) {
  if (!document.undefined_calls.empty()) throw InputError(document.undefined_calls.front().diagnostic);
  for (const Query& query : document.queries) {
    if (!query.unsupported.empty()) throw InputError(kUsageError, "cannot convert a query: " + query.unsupported);
  }
  Document result = document;
  Definitions& definitions = result.definitions;
  NamePool record_names(reserved);
  for (Record& record : definitions.records) {
    if (record.is_tuple()) continue;
    record.name = record_names.take(record.name);
    NamePool field_names;
    for (Variable& field : record.fields) field.name = plain_field_name(field.name, field_names);
  }
  NamePool predicate_names(reserved);
  for (const PredicateId id : writing_order(document)) {
    Predicate& predicate = definitions.predicates[id];
    predicate.name = predicate_names.take(predicate.name);
    // A rule that only calls its own predicate adds no unfolding.
    if (predicate.rules.empty()) predicate.rules.push_back(definitions.call_of(id));
  }
  return result;
}

std::vector<PredicateId> writing_order(const Document& document) {
  std::vector<PredicateId> order;
  if (document.first_predicate.valid()) order.push_back(document.first_predicate);
  for (const PredicateId id : document.definitions.predicates.ids()) {
    if (id != document.first_predicate) order.push_back(id);
  }
  return order;
}

}  // namespace cairn
