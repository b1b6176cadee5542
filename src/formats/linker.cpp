#include "formats/linker.hpp"

#include <fmt/core.h>

namespace cairn {

Linker::Linker(Document& document) : document_(document) {
  for (const PredicateId id : document.definitions.predicates.ids())
    ids_[document.definitions.predicates[id].name] = id;
}

PredicateId Linker::find(std::string_view name) const {
  const auto found = ids_.find(absl::string_view(name.data(), name.size()));
  return found == ids_.end() ? PredicateId() : found->second;
}

PredicateId Linker::declare(const Source& source, std::string_view name, std::vector<Variable> parameters) {
  if (parameters.size() > kMaxParameters) {
    source.fail(name, kTypeError, fmt::format("'{}' has more than the limit of {} parameters", name, kMaxParameters));
  }
  const auto [place, is_new] = ids_.try_emplace(std::string(name));
  if (!is_new) source.fail(name, kTypeError, fmt::format("the predicate '{}' is defined twice", name));
  return place->second = document_.definitions.predicates.add({std::string(name), std::move(parameters)});
}

PredicateId Linker::resolve(const Source& source, std::string_view name, size_t argument_count) {
  Definitions& definitions = document_.definitions;
  PredicateId id = find(name);
  if (!id.valid()) {
    std::string message = fmt::format("the predicate '{}' is not defined", name);
    message += suggestion(name, definitions.predicate_names());
    id = declare(source, name, std::vector<Variable>(argument_count));
    definitions.predicates[id].defined = false;
    document_.undefined_calls.push_back({id, source.diagnose(name, kTypeError, std::move(message))});
  }
  const size_t arity = definitions.predicates[id].parameters.size();
  if (arity != argument_count) {
    source.fail(name, kTypeError,
                fmt::format("'{}' takes {}, but gets {} here", name, counted(arity, "argument"), argument_count));
  }
  return id;
}

PredicateId Linker::postpone(std::string_view name) {
  postponed_.push_back(name);
  return {count(postponed_) - 1};
}

void UntypedFormula::reset() {
  formula_ = {};
  formula_.variables.reserve(8);
  ids_.clear();
}

Var UntypedFormula::variable(std::string_view name) {
  if (name == "nil" || name == "null") return kNil;
  const auto [place, is_new] = ids_.try_emplace(name);
  if (is_new) place->second = formula_.add_variable({std::string(name)});
  return place->second;
}

Formula any_of(Definitions& definitions, std::vector<Formula> alternatives, std::span<const Variable> free) {
  if (alternatives.size() == 1) return std::move(alternatives.front());
  return definitions.call_of(definitions.predicates.add(
      {definitions.unused_name("either"), {free.begin(), free.end()}, std::move(alternatives)}));
}

}  // namespace cairn
