#include "contracts/reading/contract_file.hpp"

#include <fmt/format.h>

#include "contracts/language/contract_text.hpp"
#include "contracts/reading/inlining.hpp"
#include "contracts/reading/meanings.hpp"
#include "logic/notation.hpp"

namespace cairn::contracts {

namespace {

constexpr std::string_view kRequires = "_requires";
constexpr std::string_view kEnsures = "_ensures";

std::string side_of(const std::string& function, std::string_view side, Supplement supplement) {
  return fmt::format("{}{}{}", function, side, suffix_of(supplement));
}

std::string rules_as_text(const Definitions& definitions, PredicateId predicate) {
  std::vector<std::string> cases;
  for (const Formula& rule : definitions.predicates[predicate].rules)
    cases.push_back(Notation(definitions, rule, true).text());
  return cases.empty() ? "false" : join(cases, " || ");
}

std::vector<Clause> clauses_for(const ProgramDefinitions& definitions, PredicateId predicate, Polarity polarity,
                                bool is_declared, const std::vector<StructLayout>& layouts, Meanings& meanings,
                                const Shapes& shapes, Budget& budget) {
  std::vector<Clause> clauses = clauses_of(definitions, predicate, budget);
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

class ContractFile {
 public:
  ContractFile(Source source, const program::Module& module);

  GivenContracts fit(program::Module& module, Budget& budget) const;

 private:
  /// An error at the name of the predicate.
  [[noreturn]] void fail(const std::string& predicate, const std::string& message) const;
  void check_parameters(const std::string& function, Supplement supplement, const program::Signature& signature,
                        const program::Interface& interface) const;
  GivenContract read(const std::string& function, Supplement supplement, const program::Signature& signature,
                     const program::Interface& interface,
                     const std::function<std::vector<Clause>(PredicateId, bool is_before)>& clauses) const;

  Source source_;
  ProgramContext context_;
  ProgramDefinitions read_ = read_sl_for_program({source_}, context_);
  const Document& document_ = read_.document;
};

ContractFile::ContractFile(Source source, const program::Module& module)
    : source_(std::move(source)), context_{structs_of(module.interface), {}, false} {
  bool has_contract = false;
  const Definitions& definitions = document_.definitions;
  for (const PredicateId predicate : definitions.predicates.ids()) {
    const std::string& whole = definitions.predicates[predicate].name;
    for (const Supplement supplement : kSupplements) {
      for (const auto& [own, other] : {std::pair(kRequires, kEnsures), std::pair(kEnsures, kRequires)}) {
        const std::string ending = side_of("", own, supplement);
        if (!whole.ends_with(ending)) continue;
        const std::string partner = side_of(whole.substr(0, whole.size() - ending.size()), other, supplement);
        if (!definitions.find_predicate(partner).valid())
          fail(whole, "a contract has two parts, and '" + partner + "' is missing");
        document_.require_defined(definitions.call_of(predicate));
        has_contract = true;
      }
    }
  }
  if (!has_contract)
    throw InputError(kUsageError, "this file has no contract, which is two predicates NAME_requires and NAME_ensures",
                     source_.name());
}

void ContractFile::fail(const std::string& predicate, const std::string& message) const {
  const size_t at = source_.text().find("pred " + predicate);
  if (at == std::string_view::npos) throw InputError(kTypeError, message, source_.name());
  source_.fail(source_.text().substr(at + std::string_view("pred ").size(), predicate.size()), kTypeError, message);
}

void ContractFile::check_parameters(const std::string& function, Supplement supplement,
                                    const program::Signature& signature, const program::Interface& interface) const {
  const auto sorts_of = [&](std::string_view side) {
    std::vector<cairn::Sort> sorts;
    const Definitions& definitions = document_.definitions;
    for (const cairn::Variable& one :
         definitions.predicates[definitions.find_predicate(side_of(function, side, supplement))].parameters)
      sorts.push_back(one.sort);
    return sorts;
  };
  const auto sort_of = [&](uint32_t type) {
    return interface.types[type].kind == program::Type::Kind::pointer ? cairn::Sort::pointer : cairn::Sort::integer;
  };
  std::vector<cairn::Sort> sorts = sorts_of(kRequires);
  if (sorts.size() < signature.parameters.size())
    fail(side_of(function, kRequires, supplement),
         fmt::format("'{}' has {}, and its contract has to begin with them", function,
                     counted(signature.parameters.size(), "parameter")));
  for (size_t i = 0; i < signature.parameters.size(); ++i) {
    if (sorts[i] != sort_of(signature.parameters[i].type))
      fail(side_of(function, kRequires, supplement),
           fmt::format("parameter {} of '{}' is {}", i + 1, function,
                       sorts[i] == cairn::Sort::pointer ? "an 'int'" : "a pointer"));
  }
  if (sorts_of(kEnsures) == sorts) return;
  if (signature.results.size() == 1) sorts.push_back(sort_of(signature.result));
  if (sorts_of(kEnsures) != sorts)
    fail(side_of(function, kEnsures, supplement),
         fmt::format("this needs the parameters of '{}'{}", side_of(function, kRequires, supplement),
                     signature.results.size() != 1          ? ""
                     : sorts.back() == cairn::Sort::pointer ? ", and then a pointer for the result"
                                                            : ", and then an 'int' for the result"));
}

GivenContract ContractFile::read(const std::string& function, Supplement supplement,
                                 const program::Signature& signature, const program::Interface& interface,
                                 const std::function<std::vector<Clause>(PredicateId, bool)>& clauses) const {
  const Definitions& definitions = document_.definitions;
  const PredicateId before = definitions.find_predicate(side_of(function, kRequires, supplement));
  const PredicateId after = definitions.find_predicate(side_of(function, kEnsures, supplement));
  GivenContract contract{.before_text = rules_as_text(definitions, before),
                         .after_text = rules_as_text(definitions, after),
                         .supplement = supplement};
  for (const cairn::Variable& parameter : definitions.predicates[before].parameters)
    contract.names.push_back(parameter.name);
  try {
    if (!signature.obstacle.empty()) throw GiveUp("the function has " + signature.obstacle);
    check_parameters(function, supplement, signature, interface);
    contract.before = clauses(before, true);
    contract.after = clauses(after, false);
  } catch (const BudgetExhausted&) {
    throw;
  } catch (const GiveUp& reason) {
    contract.obstacle = "the contract of '" + function + "' is not supported, because " + reason.what();
  }
  return contract;
}

GivenContracts ContractFile::fit(program::Module& module, Budget& budget) const {
  const Definitions& definitions = document_.definitions;
  GivenContracts given{.layouts = lay_out(definitions, module)};
  Meanings meanings(source_, context_, read_, given.layouts, given.shapes, budget);
  for (const auto* signatures : {&module.interface.declared, &module.interface.signatures}) {
    const bool is_declared = signatures == &module.interface.declared;
    const auto clauses = [&](PredicateId side, bool is_before) {
      return clauses_for(read_, side, is_before == is_declared ? Polarity::proved : Polarity::assumed, is_declared,
                         given.layouts, meanings, given.shapes, budget);
    };
    for (const program::Signature& signature : *signatures) {
      const std::string& name = module.program.functions[signature.function].name;
      for (const Supplement supplement : kSupplements) {
        if (definitions.find_predicate(side_of(name, kRequires, supplement)).valid())
          given.by_function[signature.function].push_back(read(name, supplement, signature, module.interface, clauses));
      }
    }
  }
  const auto is_assumed = [&](const program::Signature& one) { return given.by_function.contains(one.function); };
  if (const size_t at = source_.text().find(kNoFailedAllocation);
      at != std::string_view::npos && module.program.semantics.allocation_may_fail &&
      std::ranges::any_of(module.interface.declared, is_assumed))
    source_.fail(source_.text().substr(at, kNoFailedAllocation.size()), kUsageError,
                 "these contracts can be assumed only with --malloc-never-fails");
  guess_shapes(module, given.shapes);
  return given;
}

}  // namespace

GivenContracts read_contracts(Source source, program::Module& module, Budget& budget) {
  return ContractFile(std::move(source), module).fit(module, budget);
}

}  // namespace cairn::contracts
