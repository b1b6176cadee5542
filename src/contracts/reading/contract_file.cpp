#include "contracts/reading/contract_file.hpp"

#include <fmt/format.h>

#include "contracts/reading/inlining.hpp"
#include "formats/sl.hpp"
#include "logic/notation.hpp"

namespace cairn::contracts {

namespace {

constexpr std::string_view kRequires = "_requires";
constexpr std::string_view kEnsures = "_ensures";

std::string side_of(const std::string& function, std::string_view side) { return function + std::string(side); }

std::string rules_as_text(const Definitions& definitions, PredicateId predicate) {
  std::vector<std::string> cases;
  for (const Formula& rule : definitions.predicates[predicate].rules)
    cases.push_back(Notation(definitions, rule, true).text());
  return cases.empty() ? "false" : join(cases, " || ");
}

std::vector<Clause> clauses_for(const Definitions& definitions, PredicateId predicate, Polarity polarity,
                                bool is_declared, const std::vector<StructLayout>& layouts, Meanings& meanings,
                                const Shapes& shapes) {
  std::vector<Clause> clauses = clauses_of(definitions, predicate);
  const auto check = [&](const StructLayout& layout) {
    if (!layout.obstacle.empty()) throw GiveUp(layout.obstacle);
    if (layout.is_opaque && !is_declared) throw GiveUp("the program has no struct '" + layout.form.struct_name + "'");
  };
  for (Clause& clause : clauses) {
    for (const PointsTo& cell : clause.formula.cells) {
      if (!cell.whole()) throw GiveUp("it owns a single field of a struct");
      check(layouts[cell.record.index]);
    }
    for (const FieldAddress& address : clause.formula.addresses) check(layouts[address.record.index]);
    for (const Call& call : std::exchange(clause.formula.calls, {})) {
      clause.spines.push_back(meanings.spine_for(call, polarity));
      const uint32_t record = shapes[clause.spines.back().shape].variants[0].record;
      check(*std::ranges::find_if(layouts, [&](const StructLayout& one) { return one.form.record == record; }));
    }
  }
  return clauses;
}

}  // namespace

ContractFile::ContractFile(const std::string& path, Budget& budget)
    : source_(Source::read(path, budget)), document_(read_sl(source_, budget)) {
  const Definitions& definitions = document_.definitions;
  for (const PredicateId predicate : definitions.predicates.ids()) {
    const std::string& name = definitions.predicates[predicate].name;
    for (const auto& [own, other] : {std::pair(kRequires, kEnsures), std::pair(kEnsures, kRequires)}) {
      if (!name.ends_with(own)) continue;
      const std::string function = name.substr(0, name.size() - own.size());
      if (!definitions.find_predicate(side_of(function, other)).valid())
        fail(name, "a contract has two parts, and '" + side_of(function, other) + "' is missing");
      document_.require_defined(definitions.call_of(predicate));
      if (own == kRequires) functions_.push_back(function);
    }
  }
  if (functions_.empty())
    throw InputError(kUsageError, "this file has no contract, which is two predicates NAME_requires and NAME_ensures",
                     path);
}

void ContractFile::fail(const std::string& predicate, const std::string& message) const {
  const size_t at = source_.text().find("pred " + predicate);
  if (at == std::string_view::npos) throw InputError(kTypeError, message, path());
  source_.fail(source_.text().substr(at + std::string_view("pred ").size(), predicate.size()), kTypeError, message);
}

void ContractFile::check_parameters(const std::string& function, const program::Signature& signature,
                                    const program::Interface& interface) const {
  const auto sorts_of = [&](std::string_view side) {
    std::vector<cairn::Sort> sorts;
    const Definitions& definitions = document_.definitions;
    for (const cairn::Variable& one :
         definitions.predicates[definitions.find_predicate(side_of(function, side))].parameters)
      sorts.push_back(one.sort);
    return sorts;
  };
  const auto sort_of = [&](uint32_t type) {
    return interface.types[type].kind == program::Type::Kind::pointer ? cairn::Sort::pointer : cairn::Sort::integer;
  };
  std::vector<cairn::Sort> sorts = sorts_of(kRequires);
  if (sorts.size() < signature.parameters.size())
    fail(side_of(function, kRequires), fmt::format("'{}' has {}, and its contract has to begin with them", function,
                                                   counted(signature.parameters.size(), "parameter")));
  for (size_t i = 0; i < signature.parameters.size(); ++i) {
    if (sorts[i] != sort_of(signature.parameters[i].type))
      fail(side_of(function, kRequires), fmt::format("parameter {} of '{}' is {}", i + 1, function,
                                                     sorts[i] == cairn::Sort::pointer ? "an 'int'" : "a pointer"));
  }
  if (sorts_of(kEnsures) == sorts) return;
  if (signature.results.size() == 1) sorts.push_back(sort_of(signature.result));
  if (sorts_of(kEnsures) != sorts)
    fail(side_of(function, kEnsures),
         fmt::format("this needs the parameters of '{}'{}", side_of(function, kRequires),
                     signature.results.size() != 1          ? ""
                     : sorts.back() == cairn::Sort::pointer ? ", and then a pointer for the result"
                                                            : ", and then an 'int' for the result"));
}

GivenContracts ContractFile::fit(program::Module& module, Budget& budget) const {
  const Definitions& definitions = document_.definitions;
  GivenContracts given{.layouts = lay_out(definitions, module)};
  Meanings meanings(source_, definitions, given.layouts, given.shapes, budget);
  for (const auto* signatures : {&module.interface.declared, &module.interface.signatures}) {
    const bool is_declared = signatures == &module.interface.declared;
    for (const program::Signature& signature : *signatures) {
      const std::string& name = module.program.functions[signature.function].name;
      if (std::ranges::count(functions_, name) == 0) continue;
      const PredicateId before = definitions.find_predicate(side_of(name, kRequires));
      const PredicateId after = definitions.find_predicate(side_of(name, kEnsures));
      GivenContract& contract = given.by_function[signature.function] = {
          .before_text = rules_as_text(definitions, before), .after_text = rules_as_text(definitions, after)};
      for (const cairn::Variable& parameter : definitions.predicates[before].parameters)
        contract.names.push_back(parameter.name);
      try {
        if (!signature.obstacle.empty()) throw GiveUp("the function has " + signature.obstacle);
        check_parameters(name, signature, module.interface);
        const auto read = [&](PredicateId side, bool is_assumed) {
          return clauses_for(definitions, side, is_assumed ? Polarity::assumed : Polarity::proved, is_declared,
                             given.layouts, meanings, given.shapes);
        };
        contract.before = read(before, !is_declared);
        contract.after = read(after, is_declared);
      } catch (const BudgetExhausted&) {
        throw;
      } catch (const GiveUp& reason) {
        contract.obstacle = "the contract of '" + name + "' is not supported, because " + reason.what();
      }
    }
  }
  guess_shapes(module, given.shapes);
  return given;
}

}  // namespace cairn::contracts
