#include "monitor/contracts/contract.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cairn::monitor {

namespace {

constexpr std::string_view kRequires = "_requires";
constexpr std::string_view kEnsures = "_ensures";

const char* sort_text(Sort sort) { return sort == Sort::pointer ? "a pointer" : "an integer"; }

void require_sort(const Predicate& predicate, size_t place, Sort sort, const std::string& where) {
  const Variable& parameter = predicate.parameters[place];
  if (parameter.sort == sort) return;
  throw InputError(kTypeError, fmt::format("'{}' is {} in {}, but {} {}", parameter.name, sort_text(parameter.sort),
                                           predicate.name, sort_text(sort), where));
}

/// A ghost may have the name of a global that the function does not use. It is then what some field holds.
bool is_held_by_field(const Predicate& predicate, Var parameter) {
  return std::ranges::any_of(predicate.rules, [&](const Formula& rule) {
    return std::ranges::any_of(rule.cells,
                               [&](const PointsTo& cell) { return std::ranges::count(cell.values, parameter) > 0; }) ||
           std::ranges::any_of(rule.calls, [&](const Call& call) {
             return !call.arguments.empty() &&
                    std::count(call.arguments.begin() + 1, call.arguments.end(), parameter) > 0;
           });
  });
}

}  // namespace

std::vector<std::string> contracted_functions(const Definitions& definitions) {
  std::vector<std::string> functions;
  for (const Predicate& predicate : definitions.predicates) {
    for (const std::string_view suffix : {kRequires, kEnsures}) {
      if (!predicate.defined || !predicate.name.ends_with(suffix)) continue;
      const std::string function = predicate.name.substr(0, predicate.name.size() - suffix.size());
      if (std::ranges::count(functions, function) == 0) functions.push_back(function);
    }
  }
  return functions;
}

Contract contract_of(const Site& site, const Function& function, const GlobalFinder& find_global,
                     Vocabulary& vocabulary) {
  const Definitions& definitions = vocabulary.definitions();
  Contract contract{spelled(site.place)};
  contract.parameters = std::span(site.variables).first(site.variables.size() - (function.has_result ? 1 : 0));
  const auto find = [&](std::string_view suffix, std::optional<Formula>& call) -> const Predicate* {
    const PredicateId id = definitions.find_predicate(contract.function + std::string(suffix));
    if (!id.valid()) return nullptr;
    const Predicate& predicate = definitions.predicates[id];
    if (predicate.parameters.size() < contract.parameters.size()) {
      throw InputError(kTypeError,
                       fmt::format("{} has {}, but the function has {}", predicate.name,
                                   counted(predicate.parameters.size(), "parameter"), contract.parameters.size()));
    }
    for (size_t i = 0; i < contract.parameters.size(); ++i)
      require_sort(predicate, i, contract.parameters[i].sort(), "in the program");
    vocabulary.prepare(call.emplace(definitions.call_of(id)));
    return &predicate;
  };
  const Predicate* before = find(kRequires, contract.before);
  const Predicate* after = find(kEnsures, contract.after);
  const Predicate& first = before != nullptr ? *before : *after;
  const bool ends_in_result =
      before == nullptr && function.has_result && first.parameters.size() > contract.parameters.size();
  const size_t shared = first.parameters.size() - (ends_in_result ? 1 : 0);
  if (after != nullptr) {
    if (after->parameters.size() < shared || after->parameters.size() > shared + (function.has_result ? 1 : 0)) {
      throw InputError(kTypeError,
                       fmt::format("{} must have the {} of {}{}", after->name, counted(shared, "parameter"), first.name,
                                   function.has_result ? ", and then one for the result"
                                                       : " and no more, as the function returns no number or pointer"));
    }
    for (size_t i = 0; i < shared; ++i) require_sort(*after, i, first.parameters[i].sort, "in " + first.name);
    if (after->parameters.size() > shared) {
      contract.result = &site.variables.back();
      require_sort(*after, shared, contract.result->sort(), "in the program");
    }
  }
  contract.arguments.resize(shared);
  for (size_t i = contract.parameters.size(); i < shared; ++i) {
    if (first.parameters[i].sort == Sort::pointer && !is_held_by_field(first, i + 1))
      contract.arguments[i] = find_global(first.parameters[i].name).value_or(Binding());
  }
  return contract;
}

}  // namespace cairn::monitor
