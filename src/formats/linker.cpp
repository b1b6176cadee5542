#include "formats/linker.hpp"

#include <fmt/core.h>

namespace cairn {

namespace {
/// Each suggestion looks at all predicates.
constexpr size_t kMostSuggestions = 10;
}  // namespace

PredicateId PredicateNames::find(const Definitions& definitions, std::string_view name) {
  for (; indexed_ < definitions.predicates.size(); ++indexed_)
    ids_.try_emplace(definitions.predicates[PredicateId{indexed_}].name, PredicateId{indexed_});
  const auto found = ids_.find(absl::string_view(name.data(), name.size()));
  return found == ids_.end() ? PredicateId() : found->second;
}

std::string PredicateNames::unused(const Definitions& definitions, const std::string& stem) {
  std::string name = stem;
  while (find(definitions, name).valid()) name = fmt::format("{}{}", stem, 1 + ++last_numbers_[stem]);
  return name;
}

PredicateId Linker::declare(const Source& source, std::string_view name, std::vector<Variable> parameters) {
  if (parameters.size() > kMaxParameters) {
    source.fail(name, kTypeError, fmt::format("'{}' has more than the limit of {} parameters", name, kMaxParameters));
  }
  if (find(name).valid()) source.fail(name, kTypeError, fmt::format("the predicate '{}' is defined twice", name));
  return document_.definitions.predicates.add({std::string(name), std::move(parameters)});
}

PredicateId Linker::resolve(const Source& source, std::string_view name, size_t argument_count) {
  Definitions& definitions = document_.definitions;
  PredicateId id = find(name);
  if (!id.valid()) {
    std::string message = fmt::format("the predicate '{}' is not defined", name);
    if (document_.undefined_calls.size() < kMostSuggestions) message += suggestion(name, definitions.predicate_names());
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

RecordId Linker::tuple(const Source& source, std::string_view place, size_t length) {
  if (length > kMaxFields)
    source.fail(place, kTypeError, fmt::format("this cell has more than the limit of {} fields", kMaxFields));
  return document_.definitions.tuple(length);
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

std::vector<Formula> separate_formulas(std::vector<Atoms> all, const std::vector<Variable>& table,
                                       std::span<const Var> free, Budget& budget) {
  std::vector<Formula> formulas;
  formulas.reserve(all.size());
  absl::InlinedVector<Var, 32> renaming(table.size(), kNone);
  renaming[kNil] = kNil;
  absl::InlinedVector<Var, 32> used;
  const auto use = [&](Var variable) {
    budget.tick();
    if (renaming[variable] != kNone) return;
    used.push_back(variable);
    renaming[variable] = count(used);
  };
  for (Atoms& atoms : all) {
    budget.tick();
    std::ranges::for_each(free, use);
    atoms.each_variable(use);
    atoms.rename(renaming);
    Formula& formula = formulas.emplace_back(Formula{std::move(atoms), {}, count(free)});
    formula.variables.reserve(used.size() + 1);
    formula.variables.push_back(table[kNil]);
    for (const Var variable : used) {
      formula.variables.push_back(table[variable]);
      renaming[variable] = kNone;
    }
    used.clear();
  }
  return formulas;
}

Formula any_of(Definitions& definitions, PredicateNames& names, std::vector<Formula> alternatives,
               std::span<const Variable> free) {
  if (alternatives.size() == 1) return std::move(alternatives.front());
  return definitions.call_of(definitions.predicates.add(
      {names.unused(definitions, "either"), {free.begin(), free.end()}, std::move(alternatives)}));
}

}  // namespace cairn
