#include "monitor/assertion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "formats/sl.hpp"
#include "formats/writers.hpp"
#include "match/explanation.hpp"

namespace cairn::monitor {

namespace {

/// Nothing unless the type has each of the record's fields.
std::optional<TypeView> view_as(const Type& type, const Definitions& definitions, RecordId id) {
  const Record& record = definitions.records[id];
  TypeView view{{record.name}, {}, id};
  for (const Variable& field : record.fields) {
    const auto found = std::ranges::find(type.fields, field.name, &Slot::name);
    if (found == type.fields.end() || found->sort() != field.sort) return std::nullopt;
    view.type.fields.push_back(field.name);
    view.fields.push_back(&*found);
  }
  return view;
}

std::set<RecordId> records_in_reach(const Definitions& definitions, const Formula& formula) {
  std::set<RecordId> records;
  for (const PointsTo& cell : formula.cells) records.insert(cell.record);
  for (const PredicateId id : definitions.reachable_from(formula)) {
    for (const Formula& rule : definitions.predicates[id].rules) {
      for (const PointsTo& cell : rule.cells) records.insert(cell.record);
    }
  }
  return records;
}

}  // namespace

Assertion::Assertion(const Catalogue& catalogue, const std::vector<Source>& definitions, const Site& site,
                     const std::string& text)
    : document_(read_sl(definitions, catalogue.records())),
      formula_(read_sl_formula(Source("the formula", text), document_)) {
  document_.require_defined(formula_);
  bind_variables(site);
  bind_types(catalogue);
  walker_.emplace(document_.definitions, formula_, views_);
}

void Assertion::bind_variables(const Site& site) {
  for (const Variable& variable : formula_.free_variables()) {
    const auto found = std::ranges::find(site.variables, variable.name, &Slot::name);
    if (found == site.variables.end())
      throw InputError(kTypeError, fmt::format("the program has no variable '{}' here", variable.name));
    if (found->sort() != variable.sort) {
      const bool is_integer = variable.sort == Sort::integer;
      throw InputError(kTypeError,
                       fmt::format("'{}' is {} in the formula, but {} in the program", variable.name,
                                   is_integer ? "an integer" : "a pointer", is_integer ? "a pointer" : "an integer"));
    }
    variables_.push_back({&*found, 0});
    positions_.push_back(found - site.variables.begin());
  }
}

void Assertion::bind_types(const Catalogue& catalogue) {
  const Definitions& definitions = document_.definitions;
  const std::deque<Type>& types = catalogue.types();
  views_ = plain_views(catalogue);
  for (const RecordId id : records_in_reach(definitions, formula_)) {
    const Record& record = definitions.records[id];
    if (record.is_tuple())
      throw InputError(kTypeError, "the cells of a program have types, so write 'x |-> STRUCT{...}'");
    const bool has_namesake = std::ranges::count(types, record.name, &Type::name) > 0;
    bool fits = false;
    for (size_t type = 0; type < types.size(); ++type) {
      if (has_namesake && types[type].name != record.name) continue;
      const std::optional<TypeView> view = view_as(types[type], definitions, id);
      if (!view) continue;
      fits = true;
      const TypeView& other = views_[type];
      const bool is_better = other.type.name != types[type].name && view->fields.size() > other.fields.size();
      if (has_namesake || !other.record.valid() || is_better) views_[type] = *view;
    }
    if (fits) continue;
    std::vector<std::string> fields;
    fields.reserve(record.fields.size());
    for (const Variable& field : record.fields) fields.push_back(declaration(definitions, field, field.name));
    const std::string subject =
        has_namesake ? "the program's struct of that name does not have" : "no struct of the program has";
    throw InputError(kTypeError,
                     fmt::format("the definitions describe a struct '{}' with the fields {}, and {} them all",
                                 record.name, join(fields, ", "), subject));
  }
}

std::optional<Violation> Assertion::check(Registry& registry, const uint64_t* values) {
  for (size_t i = 0; i < variables_.size(); ++i) variables_[i].value = values[positions_[i]];
  if (walker_->confirms(registry, variables_)) return std::nullopt;
  Heap heap = capture(registry, views_, variables_, CellNames::by_address);
  Budget budget;
  if (!matcher_) matcher_.emplace(document_.definitions, formula_, budget);
  const match::Result result = matcher_->match(heap, match::Extent::partial, budget);
  if (result.holds) return std::nullopt;
  std::string reason = match::mismatch_text(document_.definitions, formula_, heap, result.mismatch);
  return Violation{std::move(heap), std::move(reason)};
}

std::string Assertion::as_file() const {
  Document file{document_.definitions};
  const std::span<const Variable> parameters = formula_.free_variables();
  file.first_predicate = file.definitions.predicates.add(
      {file.definitions.unused_name("assertion"), {parameters.begin(), parameters.end()}, {formula_}});
  return write_sl(file);
}

}  // namespace cairn::monitor
