#include "dialogue/model.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "match/boolean/evaluator.hpp"
#include "support/text.hpp"

namespace cairn::dialogue {

namespace {

std::string sort_text(const std::string& sort) {
  const std::optional<smtlib::CollectionSort> kind = smtlib::collection_of(sort);
  return kind ? fmt::format("({} {})", kind->is_bag ? "Bag" : "Set", smt_symbol(kind->element)) : smt_symbol(sort);
}

}  // namespace

void Model::read_heap(Budget& budget) {
  if (!heap_) return;
  reader_ = std::make_unique<smtlib::TreeReader>(scope_, std::vector<smtlib::TermPtr>(), budget);
  if (heap_->cell_count() > 0) reader_->declare_heap();
  tree::Problem& problem = reader_->problem();
  tree::Terms& terms = problem.terms;
  model_ = {};
  for (const auto& [name, value] : heap_->stack) {
    const tree::Term variable = reader_->read(scope_.functions.find(name)->second->body, budget)[0];
    model_.values[variable] = tree::constant_for(terms, value, terms[variable].type);
  }
  std::map<RecordId, std::pair<const tree::Space*, RecordId>> counterparts;
  for (const tree::Space& space : problem.spaces) {
    const auto records =
        scope_.records.find(scope_.heap.find(reader_->variant(space.records[0]).location_sort)->second);
    for (size_t i = 0; records != scope_.records.end() && i < records->second.size(); ++i)
      counterparts[records->second[i]] = {&space, space.records[i]};
  }
  for (uint32_t location = 0; location < heap_->location_count(); ++location) {
    if (!heap_->allocated(location)) continue;
    budget.tick(32);
    const auto [space, record] = counterparts.at({heap_->type_of(location)});
    tree::TermList arguments{tree::constant_for(terms, Value::location(location), space->type)};
    for (const Value value : heap_->fields(location))
      arguments.push_back(tree::constant_for(terms, value, problem.field_types[record][arguments.size() - 1]));
    model_.cells.push_back(terms.at(tree::Op::points_to, {record}, arguments));
  }
  heap_.reset();
}

tree::TermList Model::zeros(const std::string& sort) {
  tree::TermList value;
  for (const tree::Type type : reader_->layout_of(sort)) value.push_back(reader_->problem().terms.constant(type, 0));
  return value;
}

std::string Model::collection_text(const std::string& sort, tree::Term value) {
  tree::Terms& terms = reader_->problem().terms;
  const auto [is_bag, element_sort] = *smtlib::collection_of(sort);
  std::string text;
  for (const auto& [element, number] : terms.bag_of(value)) {
    const std::string member = text_of(element_sort, std::array{terms.constant(terms[value].type.element(), element)});
    const std::string single =
        is_bag ? fmt::format("(bag {} {})", member, number) : fmt::format("(set.singleton {})", member);
    text = text.empty() ? single : fmt::format("({} {} {})", is_bag ? "bag.union_disjoint" : "set.union", text, single);
  }
  return text.empty() ? fmt::format("(as {}.empty {})", is_bag ? "bag" : "set", sort_text(sort)) : text;
}

std::string Model::text_of(const std::string& sort, tree::TermSpan value) {
  const auto constructors = scope_.constructors.find(sort);
  if (constructors == scope_.constructors.end()) {
    const tree::Node& node = reader_->problem().terms[value[0]];
    if (node.type.is_collection()) return collection_text(sort, value[0]);
    if (node.type == tree::kBool) return value[0] == tree::kTrue ? "true" : "false";
    if (node.type == tree::kInt) return smt_number(node.data);
    return fmt::format("(as {} {})",
                       node.data == 0 && scope_.heap.contains(sort) ? "nil" : fmt::format("@a{}", node.data),
                       smt_symbol(sort));
  }
  size_t next = constructors->second.size() - 1;
  const size_t chosen = std::ranges::find(value.first(next), tree::kTrue) - value.begin();
  std::string text = smt_symbol(constructors->second[chosen]->name);
  for (size_t i = 0; i <= chosen; ++i) {
    for (const std::string& field : constructors->second[i]->parameter_sorts) {
      const size_t length = reader_->layout_of(field).size();
      if (i == chosen) text += " " + text_of(field, value.subspan(next, length));
      next += length;
    }
  }
  return constructors->second[chosen]->parameter_sorts.empty() ? text : "(" + text + ")";
}

std::string Model::value_text(const smtlib::TermPtr& term, Budget& budget) {
  read_heap(budget);
  tree::TermList value = reader_->read(term, budget);
  match::Evaluator evaluator(reader_->problem(), model_, budget);
  for (tree::Term& part : value) part = evaluator.value_of(part);
  if (!std::ranges::all_of(value, [&](tree::Term part) { return reader_->problem().terms.is_constant(part); }))
    throw GiveUp("it has a condition that is spatial or quantified");
  return text_of(term->sort, value);
}

/// A chain of `ite`, with a link for each list of arguments that the model has.
std::string Model::function_text(const smtlib::Function& function) {
  const tree::Terms& terms = reader_->problem().terms;
  const tree::TermList otherwise = zeros(function.sort);
  const int64_t first = reader_->first_function_of(function).value_or(INT64_MAX);
  std::map<tree::TermList, tree::TermList> table;
  for (const auto& [key, value] : model_.values) {
    const tree::Node& node = terms[key];
    if (node.op == tree::Op::apply && node.data >= first && node.data - first < std::ssize(otherwise))
      table.try_emplace({node.arguments.begin(), node.arguments.end()}, otherwise).first->second[node.data - first] =
          value;
  }
  std::vector<std::string> parameters;
  parameters.reserve(function.parameter_sorts.size());
  for (const std::string& sort : function.parameter_sorts)
    parameters.push_back(fmt::format("(x{} {})", parameters.size() + 1, sort_text(sort)));
  std::string body;
  for (const auto& [arguments, value] : table) {
    std::vector<std::string> tests;
    size_t next = 0;
    for (const std::string& sort : function.parameter_sorts) {
      const size_t length = reader_->layout_of(sort).size();
      tests.push_back(
          fmt::format("(= x{} {})", tests.size() + 1, text_of(sort, tree::TermSpan(arguments).subspan(next, length))));
      next += length;
    }
    body += fmt::format("(ite {} {} ", tests.size() == 1 ? tests[0] : "(and " + join(tests, " ") + ")",
                        text_of(function.sort, value));
  }
  return fmt::format("  (define-fun {} ({}) {} {}{}{})\n", smt_symbol(function.name), join(parameters, " "),
                     sort_text(function.sort), body, text_of(function.sort, otherwise), std::string(table.size(), ')'));
}

std::string Model::heap_text(Budget& budget) {
  if (scope_.heap.empty()) return "";
  tree::Problem& problem = reader_->problem();
  std::string cells;
  for (const tree::Term cell : model_.cells) {
    budget.tick(32);
    const tree::Node& node = problem.terms[cell];
    const smtlib::TreeReader::Variant& variant = reader_->variant(node.place().record);
    const std::string& sort = scope_.heap.find(variant.location_sort)->second;
    tree::TermList content = zeros(sort);
    for (const auto& [position, value] : variant.tags) content[position] = tree::Terms::truth(value);
    for (size_t i = 0; i < variant.fields.size(); ++i) content[variant.fields[i]] = node.arguments[i + 1];
    cells += fmt::format("\n    (pto {} {})", text_of(variant.location_sort, std::array{node.arguments[0]}),
                         text_of(sort, content));
  }
  if (model_.cells.size() > 1) cells = " (sep" + cells + ")";
  if (model_.cells.empty())
    cells =
        fmt::format(" (_ emp {} {})", sort_text(scope_.heap.begin()->first), sort_text(scope_.heap.begin()->second));
  if (const tree::Space* integers = problem.space_of(tree::kInt))
    cells +=
        fmt::format("\n    (= (as nil Int) {})",
                    text_of("Int", std::array{tree::Valuation(problem, model_.values, false, budget)(integers->nil)}));
  return "  (heap" + cells + ")\n";
}

std::string Model::text(Budget& budget) {
  read_heap(budget);
  std::string text = "(\n";
  for (const auto& [sort, kind] : scope_.sorts) {
    if (kind != smtlib::Scope::SortKind::location) continue;
    const auto domain = model_.domains.find(reader_->layout_of(sort)[0].sort);
    if (domain == model_.domains.end()) continue;
    std::vector<std::string> elements;
    for (const tree::Term element : domain->second) elements.push_back(text_of(sort, std::array{element}));
    text += fmt::format("  (universe {} {})\n", smt_symbol(sort), join(elements, " "));
  }
  // What has a recursive datatype is in no assertion, so any value will do.
  for (const smtlib::TermPtr& constant : scope_.constants) {
    budget.venture(UINT64_MAX, [&] {
      text += fmt::format("  (define-fun {} () {} {})\n", smt_symbol(constant->name), sort_text(constant->sort),
                          value_text(constant, budget));
    });
  }
  for (const auto& entry : scope_.functions) {
    if (entry.second->kind == smtlib::Function::Kind::declared)
      budget.venture(UINT64_MAX, [&] { text += function_text(*entry.second); });
  }
  return text + heap_text(budget) + ")\n";
}

}  // namespace cairn::dialogue
