#include "match/explanation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "logic/notation.hpp"
#include "match/fragment.hpp"

namespace cairn::match {

namespace {

constexpr size_t kMostCellsNamed = 10;

std::string left_over_text(const Heap& heap, const std::vector<Cover>& parts) {
  const size_t cells = std::ranges::count(parts, kNone, &Cover::field);
  std::vector<std::string> amounts;
  if (cells > 0) amounts.push_back(counted(cells, "cell"));
  if (cells < parts.size()) amounts.push_back(counted(parts.size() - cells, "field"));
  return fmt::format("{} left over: {}", join(amounts, " and "), cell_list(names_of(heap, parts)));
}

/// The pointer that led to the trouble: a field of the calling rule's cell, if one holds the address.
uint32_t leading_field(const Heap& heap, const Mismatch& mismatch) {
  const bool follows_pointer = mismatch.kind == Mismatch::Kind::not_allocated ||
                               mismatch.kind == Mismatch::Kind::wrong_type ||
                               mismatch.kind == Mismatch::Kind::owned_twice;
  if (!follows_pointer || mismatch.came_from == kNone || !heap.allocated(mismatch.came_from)) return kNone;
  const std::span<const Value> fields = heap.fields(mismatch.came_from);
  const Value target =
      mismatch.kind == Mismatch::Kind::not_allocated ? mismatch.found : Value::location(mismatch.location);
  const auto found = std::find(fields.rbegin(), fields.rend(), target);
  return found == fields.rend() ? kNone : static_cast<uint32_t>(fields.rend() - found - 1);
}

std::string field_text(const Heap& heap, uint32_t location, uint32_t field) {
  return fmt::format("field {} of cell {}", heap.field_name(location, field), heap.name_of(location));
}

std::string condition_text(const Definitions& definitions, const Formula& rule, const Heap& heap,
                           const Mismatch& mismatch) {
  const Notation notation(definitions, rule, true);
  const Vars variables = variables_of(rule, mismatch.condition);
  const uint32_t index = mismatch.condition.index;
  std::string text;
  switch (mismatch.condition.kind) {
    case Condition::Kind::equal: text = notation.name(variables[0]) + " == " + notation.name(variables[1]); break;
    case Condition::Kind::distinct: text = notation.name(variables[0]) + " != " + notation.name(variables[1]); break;
    case Condition::Kind::address: text = notation.text(rule.addresses[index]); break;
    case Condition::Kind::arithmetic: text = notation.text(rule.arithmetic[index]); break;
  }
  std::vector<std::string> values;
  for (const Var variable : variables) {
    const Value value = mismatch.values[variable];
    if (variable != kNil && value.kind != Value::Kind::absent)
      values.push_back(fmt::format("{} is {}", notation.name(variable), heap.describe(value)));
  }
  return values.empty() ? text + ", which cannot hold there" : fmt::format("{}, but {}", text, join(values, " and "));
}

std::string type_text(std::string_view name, size_t fields) {
  return name.empty() ? "a cell with " + counted(fields, "field")
                      : fmt::format("a {} with {}", name, counted(fields, "field"));
}

}  // namespace

std::string cell_list(const std::vector<std::string>& names) {
  if (names.size() <= kMostCellsNamed) return join(names, ", ");
  return fmt::format("{} and {} more", join({names.begin(), names.begin() + kMostCellsNamed}, ", "),
                     names.size() - kMostCellsNamed);
}

std::string name_of(const Heap& heap, const Cover& part) {
  const std::string cell(heap.name_of(part.location));
  return part.field == kNone ? cell : fmt::format("{}->{}", cell, heap.field_name(part.location, part.field));
}

std::vector<std::string> names_of(const Heap& heap, const std::vector<Cover>& parts) {
  std::vector<std::string> names;
  names.reserve(parts.size());
  for (const Cover& part : parts) names.push_back(name_of(heap, part));
  return names;
}

std::pair<uint32_t, uint32_t> place_of(const Heap& heap, const Mismatch& mismatch) {
  if (const uint32_t field = leading_field(heap, mismatch); field != kNone) return {mismatch.came_from, field};
  return {mismatch.location == kNone ? mismatch.came_from : mismatch.location, mismatch.field};
}

std::string mismatch_text(const Definitions& definitions, const Formula& formula, const Heap& heap,
                          const Mismatch& mismatch) {
  const std::string rule = to_text(definitions, mismatch.rule);
  const auto [location, field] = place_of(heap, mismatch);
  const std::string after = location == kNone ? ""
                                              : fmt::format("{} cell {}, ", mismatch.location == kNone ? "after" : "at",
                                                            heap.name_of(location));
  const std::string lead =
      leading_field(heap, mismatch) == kNone ? "" : "following " + field_text(heap, location, field) + ", ";
  switch (mismatch.kind) {
    case Mismatch::Kind::no_rule:
      return fmt::format("{}no rule of {} fits", after,
                         mismatch.rule.predicate.valid() ? definitions.predicates[mismatch.rule.predicate].name : rule);
    case Mismatch::Kind::too_few_cells:
      return fmt::format("{}{} needs a cell, and none that is left fits", after, rule);
    case Mismatch::Kind::base_condition:
    case Mismatch::Kind::condition:
      return fmt::format(
          "{}{} needs {}", after, rule,
          condition_text(definitions, mismatch.rule.predicate.valid() ? definitions.rule(mismatch.rule) : formula, heap,
                         mismatch));
    case Mismatch::Kind::not_allocated:
      if (lead.empty())
        return fmt::format("{}{} needs a cell at {}, and there is none", after, rule, heap.describe(mismatch.found));
      return fmt::format("{} is {}, where {} needs a cell and there is none", field_text(heap, location, field),
                         heap.describe(mismatch.found), rule);
    case Mismatch::Kind::wrong_type: {
      const CellType& type = heap.types[heap.type_of(mismatch.location)];
      const Record& record = definitions.records[mismatch.record];
      return fmt::format("{}cell {} is {}, but {} needs {}", lead, heap.name_of(mismatch.location),
                         type_text(type.name, type.fields.size()), rule, type_text(record.name, record.fields.size()));
    }
    case Mismatch::Kind::owned_twice:
      return fmt::format("{}{} needs cell {}, which is described already (a cycle, or a shared cell)", lead, rule,
                         heap.name_of(mismatch.location));
    case Mismatch::Kind::missing_field:
      return fmt::format("{} needs {}, which the heap lacks", rule, field_text(heap, location, field));
    case Mismatch::Kind::wrong_sort:
      return fmt::format("{} is {}, but {} expects an integer", field_text(heap, location, field),
                         heap.describe(mismatch.found), rule);
    case Mismatch::Kind::wrong_value:
      return fmt::format("{} is {}, but {} expects {}", field_text(heap, location, field),
                         heap.describe(mismatch.found), rule,
                         mismatch.expected == Value::absent() ? "another value" : heap.describe(mismatch.expected));
    case Mismatch::Kind::no_integers: return "the cells fit, but no integers satisfy the arithmetic";
    case Mismatch::Kind::left_over: break;
  }
  return left_over_text(heap, mismatch.left_over);
}

}  // namespace cairn::match
